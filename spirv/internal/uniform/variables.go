package uniform

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/access"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// pointer is where a pointer points: into a root, which is a variable or a
// pointer parameter. root is 0 where that is not known; no module starts with either.
type pointer struct {
	place
	root spirv.Index
}

// write is an instruction that may change a Function or Private root.
type write struct {
	root, at spirv.Index
	arg      int32 // the argument that is the pointer
}

// variables indexes a module's pointers, and the writes to the memory that is
// private to an invocation.
type variables struct {
	p        *program.Program
	pointers []pointer // by instruction
	writes   []write   // by root, then in module order
	written  []bool    // by instruction: a root that has a write

	// A root that may be reached under another name is pooled: all such roots
	// count as one variable, without regard to order. Pooling passes between an
	// argument and its parameter, so classes keeps those together.
	classes  []spirv.Index
	pooled   []bool
	tampered bool // an unknown instruction or function may write to the pool

	mentions []uint64 // by function: a hash of the Private variables in its call tree
}

func (b *builder) variables() *variables {
	if b.vars == nil {
		b.vars = newVariables(b.p)
	}
	return b.vars
}

func newVariables(p *program.Program) *variables {
	n := p.Len()
	v := &variables{
		p: p, pointers: make([]pointer, n), written: make([]bool, n),
		classes: make([]spirv.Index, n), pooled: make([]bool, n), mentions: make([]uint64, len(p.Functions)),
	}
	for in := range p.Range(0, p.Globals) {
		v.resolve(in)
	}
	// Callees first, to know which of a call's arguments it may write.
	for _, f := range slices.Backward(p.CallersFirst()) {
		for in := range p.Range(p.Functions[f].First, p.Functions[f].End) {
			if !v.resolve(in) {
				v.scan(in, f)
			}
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

func compareWrites(a, b write) int {
	return cmp.Or(cmp.Compare(a.root, b.root), cmp.Compare(a.at, b.at))
}

// resolve fills in where an instruction points, if it makes a pointer that can be followed.
func (v *variables) resolve(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpVariable, grammar.OpFunctionParameter:
		v.pointers[in.Index()].root = in.Index()
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpCopyObject:
		at := v.pointers[in.Def(2).Index()]
		for arg := 3; arg < len(in.Args()); arg++ {
			i := anyIndex
			if number, constant := in.Def(arg).Uint(); constant {
				i = indexOf(number)
			}
			at.place = at.step(i)
		}
		v.pointers[in.Index()] = at
	default:
		return false
	}
	return true
}

// private reports whether a value points to memory that is, or may be, an
// invocation's own.
func private(def spirv.Inst) bool {
	class, _, ok := program.Pointee(def)
	return ok && (class == grammar.StorageClassFunction || class == grammar.StorageClassPrivate || class == grammar.StorageClassGeneric)
}

// scan records what an instruction does with private pointers.
func (v *variables) scan(in spirv.Inst, f program.FuncID) {
	switch op := in.Op(); {
	case op == grammar.OpLoad:
		v.mention(in.Def(2), f)
	case op == grammar.OpStore:
		v.write(in, 0, f)
		v.lose(in.Def(1))
	case op == grammar.OpCopyMemory:
		v.write(in, 0, f)
		v.mention(in.Def(1), f)
	case op == grammar.OpFunctionCall:
		v.scanCall(in, f)
	case !program.Understood(in):
		for arg := range in.Args() {
			v.tampered = v.lose(in.Def(arg)) || v.tampered
		}
	case op.Class() == grammar.ClassArithmetic, op.Class() == grammar.ClassBit, op.Class() == grammar.ClassBarrier,
		op == grammar.OpLifetimeStart, op == grammar.OpLifetimeStop, in.NonSemantic():
	default:
		// An instruction either passes a pointer on, and then it is lost from
		// sight, or else may write through it.
		passes := access.Pure(in) || op == grammar.OpReturnValue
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
	if root := v.pointers[def.Index()].root; root != 0 && root < v.p.Globals && private(def) {
		return 1 << (root % 64)
	}
	return 0
}

func (v *variables) mention(def spirv.Inst, f program.FuncID) { v.mentions[f] |= v.mentionBit(def) }

func (v *variables) write(in spirv.Inst, arg int, f program.FuncID) {
	if def := in.Def(arg); private(def) {
		root := v.pointers[def.Index()].root
		v.writes, v.written[root] = append(v.writes, write{root, in.Index(), int32(arg)}), true
		v.mention(def, f)
	}
}

// lose pools the root of a private pointer, and reports whether def is one.
func (v *variables) lose(def spirv.Inst) bool {
	if !private(def) {
		return false
	}
	v.pooled[v.pointers[def.Index()].root] = true
	return true
}

const (
	firstArgument = 3   // of OpFunctionCall
	maxArguments  = 255 // SPIR-V's universal limit; those beyond it are not compared
)

// parameter returns the callee's parameter for an argument of a call.
func (v *variables) parameter(call spirv.Inst, arg int) spirv.Inst {
	return v.p.Inst(v.p.Parameters(v.p.Func(call.ID(2)))[arg-firstArgument])
}

func (v *variables) scanCall(call spirv.Inst, f program.FuncID) {
	callee := v.p.Func(call.ID(2))
	if callee == program.NoFunc {
		return
	}
	var earlier []pointer
	for i, parameter := range v.p.Parameters(callee) {
		def := call.Def(firstArgument + i)
		if !private(def) {
			continue
		}
		at := v.pointers[def.Index()]
		v.classes[v.class(at.root)] = v.class(parameter) + 1
		// The callee is analysed as if no two of its names meant the same memory.
		aliased := v.mentionBit(def)&v.mentions[callee] != 0 || len(earlier) > maxArguments || slices.ContainsFunc(earlier, func(other pointer) bool {
			o, _ := other.overlap(at.path)
			return other.root == at.root && o != disjoint
		})
		imported := v.p.Imported(callee)
		if v.tampered = v.tampered || imported; aliased || imported || at.root == 0 {
			v.pooled[at.root] = true
		}
		if earlier = append(earlier, at); v.written[parameter] {
			v.write(call, firstArgument+i, f)
		}
		v.mention(def, f)
	}
	v.mentions[f] |= v.mentions[callee]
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

func (v *variables) isPooled(root spirv.Index) bool { return root == 0 || v.pooled[v.class(root)] }

// target returns where a write goes.
func (v *variables) target(w write) pointer {
	return v.pointers[v.p.Inst(w.at).Def(int(w.arg)).Index()]
}

// writesTo returns the numbers of the writes to a root from first up to end.
func (v *variables) writesTo(root, first, end spirv.Index) (from, to int) {
	from, _ = slices.BinarySearchFunc(v.writes, write{root: root, at: first}, compareWrites)
	to, _ = slices.BinarySearchFunc(v.writes, write{root: root, at: end}, compareWrites)
	return from, to
}

// globalPart returns where in its variable a pointer to shared memory points.
func (v *variables) globalPart(def spirv.Inst) place {
	if at := v.pointers[def.Index()]; at.root != 0 && at.root < v.p.Globals {
		return at.place
	}
	return place{vague: true}
}
