package misuse

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// set is one of instructions.
type set = map[spirv.Index]bool

// variables is those of a module that could be misused.
type variables struct {
	uniform.Input
	shared, local set
	// accesses holds the instructions that read or write each, in module order.
	accesses map[spirv.Index][]spirv.Index
	// untraced holds those that go through a pointer which could be into any.
	untraced []spirv.Index
}

func survey(in uniform.Input) *variables {
	v := &variables{Input: in, shared: set{}, local: set{}, accesses: map[spirv.Index][]spirv.Index{}}
	for inst := range in.Program.All() {
		if inst.Op() == grammar.OpVariable {
			v.declare(inst)
		}
	}
	if len(v.shared)+len(v.local) == 0 {
		return v
	}
	for inst := range in.Program.Range(in.Program.Globals, spirv.Index(in.Program.Len())) {
		v.addAccesses(inst)
	}
	for variable := range v.local {
		if v.untraced == nil && v.plainlyFilled(variable) {
			delete(v.local, variable)
			delete(v.accesses, variable)
		}
	}
	return v
}

func (v *variables) declare(variable spirv.Inst) {
	const deepest = 8
	switch class, _, _ := program.Pointee(variable); {
	case class == grammar.StorageClassWorkgroup:
		v.shared[variable.Index()] = true
	case memory.SpaceOf(variable) != memory.Own || view.Variable(variable).Initializer().Exists():
	case holdsArray(v.Constants.Types.Pointee(variable), deepest, map[*types.Shape]bool{}):
		v.local[variable.Index()] = true
	}
}

func holdsArray(s *types.Shape, depth int, seen map[*types.Shape]bool) bool {
	if s.Array || s.Members == nil || depth == 0 || seen[s] {
		return s.Array
	}
	seen[s] = true
	return slices.ContainsFunc(s.Members, func(m types.Member) bool { return holdsArray(m.Shape, depth-1, seen) })
}

func (v *variables) addAccesses(in spirv.Inst) {
	for _, pointer := range pointersOf(in) {
		class, _, isPointer := program.Pointee(pointer)
		if !isPointer || class != grammar.StorageClassWorkgroup && memory.SpaceOf(pointer) != memory.Own {
			continue
		}
		root := v.Memory().Variable(pointer)
		if root == 0 {
			v.untraced = append(v.untraced, in.Index())
			continue
		}
		if class == grammar.StorageClassWorkgroup {
			root = v.Memory().Object(root)
		}
		if variable := v.Program.Def(root).Index(); v.shared[variable] || v.local[variable] {
			v.accesses[variable] = append(v.accesses[variable], in.Index())
		}
	}
}

// pointersOf returns the operands through which an instruction may read or write.
func pointersOf(in spirv.Inst) []spirv.Inst {
	switch op := in.Op(); {
	case op == grammar.OpLoad:
		return []spirv.Inst{view.Load(in).Pointer()}
	case op == grammar.OpStore:
		return []spirv.Inst{view.Store(in).Pointer()}
	case op == grammar.OpFunctionCall, op == grammar.OpVariable, op.Class() == grammar.ClassControlFlow,
		in.NonSemantic(), memory.Pure(in):
		return nil
	}
	var all []spirv.Inst
	for o := range in.Operands() {
		if o.Kind == grammar.KindIdRef {
			all = append(all, in.Def(o.Arg))
		}
	}
	return all
}

// plainlyFilled reports whether a store to all of a local variable comes before every other access.
func (v *variables) plainlyFilled(variable spirv.Index) bool {
	accesses := v.accesses[variable]
	if len(accesses) == 0 {
		return true
	}
	first := v.Program.Inst(accesses[0])
	if first.Op() != grammar.OpStore || view.Store(first).Pointer().Index() != variable {
		return false
	}
	return !slices.ContainsFunc(accesses[1:], func(at spirv.Index) bool {
		sameFunction := v.Program.FuncAt(at) == v.Program.FuncAt(first.Index())
		return !sameFunction || !v.Graph.Dominates(v.Graph.BlockOf(first), v.Graph.BlockOf(v.Program.Inst(at)))
	})
}

// accessesTo returns the instructions that may access some variables.
func (v *variables) accessesTo(watched set) set {
	sites := set{}
	for variable := range watched {
		for _, at := range v.accesses[variable] {
			sites[at] = true
		}
	}
	for _, at := range v.untraced {
		sites[at] = true
	}
	return sites
}

// slice returns what it takes to make some accesses, and to give other instructions what they need.
func (v *variables) slice(sites set, others func(spirv.Inst) slice.Need) *slice.Slice {
	wants := func(in spirv.Inst) slice.Need {
		if sites[in.Index()] {
			return max(slice.Place, others(in))
		}
		return others(in)
	}
	return slice.Of(v.Program, v.Graph, v.Memory(), v.SSA(), slice.Criterion{Wants: wants, ThroughMemory: true})
}

// communicates reports whether the values of a slice may pass from one invocation to another.
func (v *variables) communicates(part *slice.Slice) bool {
	writes := func(a memory.Access) bool { return a.Mode.Is(memory.Write) }
	for in := range v.Program.Range(v.Program.Globals, spirv.Index(v.Program.Len())) {
		need := part.Need(in.Index())
		if need != slice.None && memory.Grouped(in) {
			return true
		}
		if need == slice.All && slices.ContainsFunc(v.Memory().AppendOwn(nil, in), writes) {
			return true
		}
	}
	return false
}
