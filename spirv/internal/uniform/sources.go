package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// cause is why a node may differ between invocations in its own right.
type cause uint8

const (
	noCause cause = iota

	deviceMemory
	sharedMemory
	undefinedValue

	unstructured
	unknownInstruction
	linkedCode
	outOfFuel

	input
	atomic
	perInvocation
	matrixElement

	// Only under [Input.WGSL].
	wgslInput
	wgslShared
	wgslWritable
	wgslPrivate
	nagaBuiltIn
	nagaWritable
)

func (c cause) verdict() Verdict {
	switch {
	case c >= input:
		return Divergent
	case c >= unstructured:
		return NotAnalyzed
	case c >= deviceMemory:
		return Unproven
	}
	return Uniform
}

// impure classifies an instruction whose result depends on more than its operands.
func (b *builder) impure(in spirv.Inst) {
	switch op := in.Op(); {
	case op == grammar.OpAtomicLoad && b.Memory().Classes(in.Def(2)) == spirv.WorkgroupMemory:
		// WGSL's workgroupUniformLoad of an atomic; its pointer operand makes it a load.
	case op.Class() == grammar.ClassAtomic:
		b.source(atomic)
	case op == grammar.OpImageRead || op == grammar.OpImageSparseRead:
		b.readImage(in)
	case op.Class() == grammar.ClassNonUniform, op.Class() == grammar.ClassGroup, op == grammar.OpReadClockKHR, crossLane(in),
		op == grammar.OpCooperativeMatrixLoadKHR, op == grammar.OpCooperativeMatrixLoadNV, op == grammar.OpCooperativeMatrixLoadTensorNV:
		// Even a subgroup's vote or sum differs from one subgroup to the next.
		b.source(perInvocation)
	default:
		b.source(unknownInstruction)
	}
}

func (b *builder) readImage(in spirv.Inst) {
	if b.WGSL {
		b.sourceIfAny(b.wgslResourceCause(in.Def(2)))
		return
	}
	b.loadShared(in)
}

// crossLane reports whether an extended instruction, though it touches no
// memory, looks at the clock or at which invocation is running.
func crossLane(in spirv.Inst) bool {
	return in.Op() == grammar.OpExtInst && (memory.Grouped(in) || memory.ReadsClock(in))
}

// wholeWorkgroup reports whether an instruction hands one result to the whole
// workgroup, whatever its operands: OpenCL's work_group_any and its like.
func wholeWorkgroup(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpGroupAll, grammar.OpGroupAny, grammar.OpGroupBroadcast:
	case grammar.OpGroupIAdd, grammar.OpGroupFAdd, grammar.OpGroupFMin, grammar.OpGroupUMin, grammar.OpGroupSMin,
		grammar.OpGroupFMax, grammar.OpGroupUMax, grammar.OpGroupSMax:
		if grammar.GroupOperation(in.Arg(3)) != grammar.GroupOperationReduce {
			return false
		}
	default:
		return false
	}
	scope, known := syncrules.Value(in.Def(2))
	return known && spirv.Scope(scope) == spirv.Workgroup
}

// load makes the current node depend on a part of what in reads through a pointer.
func (b *builder) load(in, pointer spirv.Inst, part memory.Path) {
	b.dependOn(b.operand(pointer, memory.Whole))
	if b.WGSL {
		b.loadInWGSL(in, pointer)
		return
	}
	switch memory.SpaceOf(pointer) {
	case memory.NoSpace:
		b.source(unknownInstruction)
	case memory.Own:
		b.use(b.contents(pointer, part, in))
	case memory.Input:
		b.loadInput(in, pointer, part)
	case memory.Generic:
		b.dependOn(b.pool())
		b.source(deviceMemory)
	case memory.Common:
		if class, _, _ := program.Pointee(pointer); class != grammar.StorageClassPushConstant {
			b.loadShared(in)
		}
	}
}

// loadShared judges an instruction by the shared memory that it reads, if any.
func (b *builder) loadShared(in spirv.Inst) {
	for _, a := range b.Memory().Append(nil, in) {
		switch {
		case !a.Mode.Is(memory.Read) || a.Mode.Is(memory.ReadOnly):
		case a.Classes == spirv.WorkgroupMemory || a.Classes == spirv.OutputMemory:
			b.shared = append(b.shared, sharedLoad{b.current, in.Index(), a, b.loadedPart(in)})
		default:
			b.source(deviceMemory)
		}
	}
}

// loadedPart returns the part of its variable that a load of shared memory reads.
func (b *builder) loadedPart(in spirv.Inst) memory.Path {
	if op := in.Op(); op != grammar.OpLoad && op != grammar.OpAtomicLoad {
		return memory.Whole
	}
	return b.Memory().GlobalPlace(view.Load(in).Pointer()).Part(b.nodes[b.current].path)
}

func (b *builder) loadInput(in, pointer spirv.Inst, part memory.Path) {
	at := b.Memory().Pointer(pointer)
	variable := b.p.Inst(at.Root)
	if variable.Op() != grammar.OpVariable || !b.uniformInput(in, variable, at.Part(part)) {
		b.source(input)
	}
}

// uniformInput reports whether a part of an Input variable is the same for the whole workgroup.
func (b *builder) uniformInput(in, variable spirv.Inst, part memory.Path) bool {
	if memory.UniformInput(b.p, variable, b.p.Stages(b.funcOf(in))) {
		return true
	}
	d := b.p.Decorations(variable.Result())
	isID := d.BuiltIn == grammar.BuiltInLocalInvocationId || d.BuiltIn == grammar.BuiltInGlobalInvocationId
	if axis := part.First().Number(); isID && axis >= 0 && axis < 3 {
		return b.spread(in)&(spreadX<<axis) == 0
	}
	return d.Is(program.HasBuiltIn) && b.spread(in) == 0
}
