package ssa

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Write is an instruction that may change a Function or Private root.
type Write struct {
	Root, At spirv.Index
	Arg      int32 // the argument that is the pointer
}

// variables indexes the writes to the memory that is private to an invocation.
type variables struct {
	p       *program.Program
	memory  *memory.Table
	writes  []Write // by root, then in module order
	written []bool  // by instruction: a root that has a write
	// Pooling passes between an argument and its parameter, so classes keeps those together.
	classes  []spirv.Index
	pooled   []bool
	tampered bool
	mentions []uint64 // by function: a hash of the Private variables in its call tree
}

func newVariables(p *program.Program, table *memory.Table) variables {
	n := p.Len()
	v := variables{
		p: p, memory: table, written: make([]bool, n),
		classes: make([]spirv.Index, n), pooled: make([]bool, n), mentions: make([]uint64, len(p.Functions)),
	}
	v.writes = make([]Write, 0, p.Count(grammar.OpStore))
	// Callees first, to know which of a call's arguments it may write.
	for _, f := range slices.Backward(p.CallersFirst()) {
		for in := range p.Range(p.Functions[f].First, p.Functions[f].End) {
			v.scan(in, f)
		}
	}
	for root, pooled := range v.pooled {
		if pooled {
			v.pooled[v.class(spirv.Index(root))] = true
		}
	}
	slices.SortFunc(v.writes, compareWrites)
	return v
}

func compareWrites(a, b Write) int {
	if a.Root != b.Root {
		return cmp.Compare(a.Root, b.Root)
	}
	return cmp.Compare(a.At, b.At)
}

// Pooled reports whether a root may be reached under another name. All such
// roots count as one variable, without regard to order, and have no cells.
func (v *variables) Pooled(root spirv.Index) bool { return root == 0 || v.pooled[v.class(root)] }

// Class returns one root for all that may be the same memory as a root, or 0 for the pool.
func (v *variables) Class(root spirv.Index) spirv.Index {
	if v.Pooled(root) {
		return 0
	}
	return v.class(root)
}

// Tampered reports whether an unknown instruction or function may write to the pool.
func (v *variables) Tampered() bool { return v.tampered }

// Writes returns all there are, by root and then in module order.
func (v *variables) Writes() []Write { return v.writes }

// Target returns where a write goes.
func (v *variables) Target(w Write) memory.Pointer {
	return v.memory.Pointer(v.p.Inst(w.At).Def(int(w.Arg)))
}

// Parameter returns the callee's parameter through which a call writes.
func (v *variables) Parameter(w Write) spirv.Index {
	callee := v.p.Func(view.Call(v.p.Inst(w.At)).Callee())
	return v.p.Parameters(callee)[w.Arg-view.FirstArgument]
}

func private(def spirv.Inst) bool { return memory.SpaceOf(def).MayBeOwn() }

// scan records what an instruction does with private pointers.
func (v *variables) scan(in spirv.Inst, f program.FuncID) {
	switch op := in.Op(); {
	case op == grammar.OpVariable, op == grammar.OpFunctionParameter, memory.Narrows(op):
	case op == grammar.OpLabel, op == grammar.OpBranch, op == grammar.OpSelectionMerge, op == grammar.OpLoopMerge, op == grammar.OpLine:
	case op == grammar.OpLoad:
		v.mention(view.Load(in).Pointer(), f)
	case op == grammar.OpStore:
		v.write(in, 0, f)
		v.lose(view.Store(in).Value())
	case op == grammar.OpCopyMemory:
		v.write(in, 0, f)
		v.mention(view.Copy(in).Source(), f)
	case op == grammar.OpFunctionCall:
		v.scanCall(in, f)
	case !program.Understood(in):
		for arg := range in.Args() {
			v.tampered = v.tampered || private(in.Def(arg))
			v.lose(in.Def(arg))
		}
	case op.Class() == grammar.ClassArithmetic, op.Class() == grammar.ClassBit, op.Class() == grammar.ClassBarrier,
		op == grammar.OpLifetimeStart, op == grammar.OpLifetimeStop, in.NonSemantic():
	default:
		// An instruction either passes a pointer on, and then it is lost from
		// sight, or else may write through it.
		passes := memory.Pure(in) || op == grammar.OpReturnValue
		for o := range in.Operands() {
			switch {
			case o.Kind != grammar.KindIdRef:
			case passes:
				v.lose(in.Def(o.Arg))
			default:
				v.write(in, o.Arg, f)
			}
		}
	}
}

func (v *variables) mentionBit(def spirv.Inst) uint64 {
	if root := v.memory.Pointer(def).Root; root != 0 && root < v.p.Globals && private(def) {
		return 1 << (root % 64)
	}
	return 0
}

func (v *variables) mention(def spirv.Inst, f program.FuncID) { v.mentions[f] |= v.mentionBit(def) }

func (v *variables) write(in spirv.Inst, arg int, f program.FuncID) {
	def := in.Def(arg)
	if !private(def) {
		return
	}
	root := v.memory.Pointer(def).Root
	v.writes = append(v.writes, Write{root, in.Index(), int32(arg)})
	v.written[root] = true
	v.mention(def, f)
}

// lose pools the root of a value, if that is a private pointer.
func (v *variables) lose(def spirv.Inst) {
	if private(def) {
		v.pooled[v.memory.Pointer(def).Root] = true
	}
}

// maxArguments is SPIR-V's universal limit. Those beyond it are not compared.
const maxArguments = 255

func (v *variables) scanCall(in spirv.Inst, f program.FuncID) {
	call := view.Call(in)
	callee := v.p.Func(call.Callee())
	if callee == program.NoFunc {
		return
	}
	imported := v.p.Imported(callee)
	var earlier []memory.Pointer
	for i, parameter := range v.p.Parameters(callee) {
		def := call.Argument(i)
		if !private(def) {
			continue
		}
		at := v.memory.Pointer(def)
		v.classes[v.class(at.Root)] = v.class(parameter) + 1
		// The callee is analysed as if no two of its names meant the same memory.
		aliased := v.mentionBit(def)&v.mentions[callee] != 0 || len(earlier) > maxArguments || overlapsAny(at, earlier)
		if aliased || imported || at.Root == 0 {
			v.pooled[at.Root] = true
		}
		v.tampered = v.tampered || imported
		earlier = append(earlier, at)
		if v.written[parameter] {
			v.write(in, view.FirstArgument+i, f)
		}
		v.mention(def, f)
	}
	v.mentions[f] |= v.mentions[callee]
}

func overlapsAny(at memory.Pointer, others []memory.Pointer) bool {
	return slices.ContainsFunc(others, func(other memory.Pointer) bool {
		o, _ := other.Overlap(at.Path)
		return other.Root == at.Root && o != memory.Disjoint
	})
}

// class returns the representative of a root's class. classes holds one more
// than a root's parent, and 0 or itself for a representative.
func (v *variables) class(root spirv.Index) spirv.Index {
	for {
		parent := v.classes[root] - 1
		if parent < 0 || parent == root {
			return root
		}
		if grandparent := v.classes[parent]; grandparent != 0 {
			v.classes[root] = grandparent
		}
		root = parent
	}
}

// writesTo returns the numbers of the writes to a root from first up to end.
func (v *variables) writesTo(root, first, end spirv.Index) (from, to int) {
	from, _ = slices.BinarySearchFunc(v.writes, Write{Root: root, At: first}, compareWrites)
	to, _ = slices.BinarySearchFunc(v.writes, Write{Root: root, At: end}, compareWrites)
	return from, to
}
