// Package memory says where each pointer points, which variables are the same
// memory, and what each instruction does to the memory that invocations share.
// It errs towards more: what it does not understand touches everything.
package memory

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Mode says how memory is touched.
type Mode uint8

// The modes.
const (
	Read Mode = 1 << iota
	Write
	Atomic
	// Coherent marks a plain access that other invocations are meant to
	// observe: Coherent, Volatile or, in the Vulkan memory model, non-private.
	Coherent
	// ReadOnly marks a read of a storage buffer or image that the module
	// declares NonWritable, and neither Coherent nor Aliased.
	ReadOnly
	// Volatile marks an access with that operand. It is Coherent too.
	Volatile
)

// Is reports whether any of the modes is set.
func (m Mode) Is(modes Mode) bool { return m&modes != 0 }

// The sets of storage classes.
const (
	// DeviceMemory is the memory that outlives a workgroup.
	DeviceMemory = spirv.UniformMemory | spirv.ImageMemory
	AllMemory    = DeviceMemory | spirv.WorkgroupMemory | spirv.OutputMemory
)

// Access is one way in which an instruction touches shared memory.
type Access struct {
	// Classes holds the bit that a barrier needs in order to cover it; all of
	// them where that is not known.
	Classes spirv.Semantics
	Mode    Mode
	// Root is the variable that is touched, or 0 if it could be any.
	Root spirv.ID
}

// Constant reports whether an access reads what no part of the shader writes.
// A read-only view of an address does not: another view of it may be writable.
func (a Access) Constant() bool { return a.Mode.Is(ReadOnly) && a.Root != 0 }

// anything stands for an instruction that is not understood.
var anything = Access{Classes: AllMemory, Mode: Read | Write | Atomic | Coherent}

// Table answers for the instructions of one module.
type Table struct {
	p *program.Program
	// pointers holds those of the instructions that give a pointer or an image,
	// and places says by index which is whose. The first is that of all others.
	pointers []Pointer
	places   []int32
	// coherentTypes holds the types with a Coherent member at any depth.
	coherentTypes map[spirv.ID]bool
	objects       map[spirv.ID]spirv.ID
	effects       []Effects // by function: those of the entry points that reach it
}

// New traces every pointer of a module to its variable.
func New(p *program.Program) *Table {
	t := &Table{p: p, places: make([]int32, p.Len()), coherentTypes: map[spirv.ID]bool{}}
	t.pointers = make([]Pointer, 1, 1+p.Count(grammar.OpVariable, grammar.OpFunctionParameter, grammar.OpAccessChain))
	t.traceAll()
	return t
}

// Signals reports whether another invocation may synchronise through an access:
// an atomic or, before the Vulkan memory model, a Coherent access.
func (t *Table) Signals(a Access) bool {
	return a.Mode.Is(Atomic) || a.Mode.Is(Coherent) && !t.p.VulkanModel()
}

// Pure reports whether an instruction only computes a value or an address, or
// is debug information.
func Pure(in spirv.Inst) bool {
	switch op := in.Op(); op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassRelationalAndLogical, grammar.ClassConversion,
		grammar.ClassComposite, grammar.ClassDebug, grammar.ClassMiscellaneous, grammar.ClassDerivative:
		// The one arithmetic instruction that calls a function.
		return op != grammar.OpCooperativeMatrixReduceNV
	case grammar.ClassExtension:
		return in.NonSemantic() || in.ExtSet() != 0 && program.Understood(in) && !hasPointerOperand(in)
	case grammar.ClassImage:
		// Sampled images cannot be written, so reading one is computation.
		return op != grammar.OpImageRead && op != grammar.OpImageSparseRead && op != grammar.OpImageWrite
	default:
		switch op {
		case grammar.OpVariable, grammar.OpUntypedVariableKHR, grammar.OpPhi, grammar.OpArrayLength,
			grammar.OpUntypedArrayLengthKHR, grammar.OpPtrEqual, grammar.OpPtrNotEqual, grammar.OpPtrDiff:
			return true
		}
		if op.Class() == grammar.ClassReserved && BaseArg(op) == 0 { // Vendors add dot products faster than the grammar sorts them.
			return op.HasType() && strings.Contains(op.String(), "Dot") && !hasPointerOperand(in)
		}
		return BaseArg(op) != 0
	}
}

func hasPointerOperand(in spirv.Inst) bool {
	for o := range in.Operands() {
		if o.Kind == grammar.KindIdRef {
			if _, _, ok := program.Pointee(in.Def(o.Arg)); ok {
				return true
			}
		}
	}
	return false
}

// Append adds an instruction's accesses to list. A call has none of its own,
// and neither Function, Private nor constant memory is shared.
func (t *Table) Append(list []Access, in spirv.Inst) []Access {
	switch op := in.Op(); op {
	case grammar.OpLoad:
		load := view.Load(in)
		return t.pointer(list, load.Pointer(), Read|memoryOperand(load.Access()))
	case grammar.OpStore:
		store := view.Store(in)
		return t.pointer(list, store.Pointer(), Write|memoryOperand(store.Access()))
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized:
		mode := operandModes(in)
		list = t.pointer(list, view.Copy(in).Target(), Write|mode)
		return t.pointer(list, view.Copy(in).Source(), Read|mode)
	case grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixLoadNV, grammar.OpCooperativeVectorLoadNV:
		return t.pointer(list, in.Def(2), Read|operandModes(in))
	case grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixStoreNV, grammar.OpCooperativeVectorStoreNV:
		return t.pointer(list, in.Def(0), Write|operandModes(in))
	case grammar.OpAtomicLoad:
		return t.pointer(list, view.Atomic(in).Pointer(), Read|Atomic)
	case grammar.OpAtomicStore, grammar.OpAtomicFlagClear:
		return t.pointer(list, view.Atomic(in).Pointer(), Write|Atomic)
	case grammar.OpImageRead, grammar.OpImageSparseRead:
		return append(list, t.access(spirv.ImageMemory, in.Def(2), Read|operandModes(in)))
	case grammar.OpImageWrite:
		return append(list, t.access(spirv.ImageMemory, in.Def(0), Write|operandModes(in)))
	case grammar.OpEmitMeshTasksEXT: // hands the payload on
		return append(list, Access{Classes: spirv.WorkgroupMemory, Mode: Read})
	case grammar.OpSetMeshOutputsEXT: // has to precede every write of an output
		return append(list, Access{Classes: spirv.OutputMemory, Mode: Write})
	case grammar.OpFunction, grammar.OpFunctionParameter, grammar.OpFunctionCall, grammar.OpFunctionEnd,
		grammar.OpReadClockKHR, grammar.OpIsHelperInvocationEXT:
		return list
	}
	switch class := in.Op().Class(); {
	case class == grammar.ClassAtomic:
		return t.pointer(list, view.Atomic(in).Pointer(), Read|Write|Atomic)
	case class == grammar.ClassImage && t.SamplesAlias(in):
		return append(list, Access{Classes: spirv.ImageMemory, Mode: Read})
	case Pure(in), class == grammar.ClassControlFlow, class == grammar.ClassBarrier,
		class == grammar.ClassNonUniform:
		return list
	case class == grammar.ClassExtension && in.ExtSet() != 0 && program.Understood(in), class == grammar.ClassGroup,
		strings.HasPrefix(in.Op().String(), "OpRayQuery"):
		// These touch only the images and pointers that they are given.
		for o := range in.Operands() {
			if o.Kind != grammar.KindIdRef {
				continue
			}
			operand := in.Def(o.Arg)
			if _, _, ok := program.Pointee(operand); ok {
				list = t.pointer(list, operand, Read|Write)
			} else if operand.Type().Op() == grammar.OpTypeImage {
				list = append(list, t.access(spirv.ImageMemory, operand, Read|Write))
			}
		}
		return list
	}
	return append(list, anything)
}

// SamplesAlias reports whether an instruction that is otherwise [Pure] reads a
// sampled image which may be another name for memory that is written.
func (t *Table) SamplesAlias(in spirv.Inst) bool {
	return t.p.Decorated().Is(program.Aliased) && readsTexels(in.Op()) && Pure(in)
}

func memoryOperand(mask grammar.MemoryAccess) Mode {
	return visibility(mask, grammar.MemoryAccessVolatile, grammar.MemoryAccessNonPrivatePointer)
}

func visibility[Mask ~uint32](mask, volatile, nonPrivate Mask) Mode {
	switch {
	case mask&volatile != 0:
		return Coherent | Volatile
	case mask&nonPrivate != 0:
		return Coherent
	}
	return 0
}

// operandModes returns what an instruction's memory or image operands add.
func operandModes(in spirv.Inst) (mode Mode) {
	for o := range in.Operands() {
		switch o.Kind {
		case grammar.KindMemoryAccess:
			mode |= memoryOperand(grammar.MemoryAccess(o.Word))
		case grammar.KindImageOperands:
			mask := grammar.ImageOperands(o.Word)
			mode |= visibility(mask, grammar.ImageOperandsVolatileTexel, grammar.ImageOperandsNonPrivateTexel)
		}
	}
	return mode
}

func (t *Table) pointer(list []Access, pointer spirv.Inst, mode Mode) []Access {
	if classes := t.Classes(pointer); classes != 0 {
		return append(list, t.access(classes, pointer, mode))
	}
	return list
}

func (t *Table) access(classes spirv.Semantics, through spirv.Inst, mode Mode) Access {
	flags := t.flags(through)
	if flags.Is(program.Coherent) {
		mode |= Coherent
	}
	if mode == Read && flags&(program.NonWritable|program.Aliased) == program.NonWritable {
		mode |= ReadOnly
	}
	return Access{classes, mode, t.Variable(through)}
}
