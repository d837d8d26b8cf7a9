package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// object is some memory that overlaps no other, unless it is open.
type object struct {
	classes spirv.Semantics
	// variable is 0 if it could be any, or has only an address.
	variable  spirv.ID
	addressed bool
	// aliased is set if it is declared to overlap others.
	aliased bool
}

// mayBe reports whether two may have a byte in common.
func (o object) mayBe(other object) bool {
	switch {
	case o.aliased && other.aliased && o.classes&memory.DeviceMemory != 0 && other.classes&memory.DeviceMemory != 0:
		return true
	case o.classes&other.classes == 0:
		return false
	case o.addressed || other.addressed:
		return o.addressed == other.addressed || o.any() || other.any()
	}
	return o.any() || other.any() || o.variable == other.variable
}

func (o object) any() bool { return o.variable == 0 && !o.addressed }

// use is what a module does to an object.
type use struct {
	written bool
	// needs holds the Make bits that a barrier takes to order its writes, and unordered if none can.
	needs spirv.Semantics
}

// unordered is a bit that no barrier has. Under the Vulkan memory model, a private access needs it.
const unordered spirv.Semantics = 1 << 31

// Session holds what the proofs of one module share.
type Session struct {
	in   uniform.Input
	uses map[object]use
	// vague lists the objects that may be others.
	vague []object
	// merged holds each object's use together with those of all that it may be.
	merged map[object]use
	// sites lists the instructions that access common memory.
	sites   []spirv.Index
	provers map[spirv.Semantics]*Prover
	// budget is the work that is left for all of them, and each the most that one may take.
	budget, each int64
}

// The budget of a proof, whose floor is about a quarter of a second, and how many such a module gets.
const (
	workFloor          = 32 << 20
	workPerInstruction = 256
	proofsPerModule    = 4
)

// NewSession goes through a sound module.
func NewSession(in uniform.Input) *Session {
	p := in.Program
	s := &Session{in: in, uses: map[object]use{}, merged: map[object]use{}, provers: map[spirv.Semantics]*Prover{}}
	s.each = int64(workFloor + workPerInstruction*p.Len())
	s.budget = proofsPerModule * s.each
	var list []memory.Access
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		list = in.Memory().AppendOwn(list[:0], inst)
		if len(list) == 0 || !in.Graph.Blocks[in.Graph.BlockOf(inst)].Reachable() {
			continue
		}
		s.sites = append(s.sites, inst.Index())
		for _, a := range list {
			s.add(inst, a)
		}
	}
	return s
}

func (s *Session) add(in spirv.Inst, a memory.Access) {
	key := s.of(in, a)
	u, known := s.uses[key]
	if !known && (key.variable == 0 || key.aliased) {
		s.vague = append(s.vague, key)
	}
	writes := a.Mode.Is(memory.Write)
	u.written = u.written || writes
	switch v := memory.VisibilityOf(s.in.Program, in); {
	case v.Private:
		u.needs |= unordered
	case !v.Coherent() && writes:
		u.needs |= spirv.MakeAvailable
	case !v.Coherent():
		u.needs |= spirv.MakeVisible
	}
	s.uses[key] = u
}

func (s *Session) of(in spirv.Inst, a memory.Access) object {
	key := object{classes: a.Classes, variable: s.in.Memory().Object(a.Root)}
	if a.Root != 0 {
		key.aliased = a.Classes&memory.DeviceMemory != 0 && s.in.Program.Decorations(a.Root).Is(program.Aliased)
		return key
	}
	key.aliased = s.in.Program.Decorated().Is(program.Aliased)
	key.addressed = a.Classes == spirv.UniformMemory
	for operand := range in.Operands() {
		class, _, isPointer := program.Pointee(in.Def(operand.Arg))
		if operand.Kind == grammar.KindIdRef && isPointer && class != grammar.StorageClassPhysicalStorageBuffer {
			key.addressed = key.addressed && memory.SpaceOf(in.Def(operand.Arg)).PerInvocation()
		}
	}
	return key
}

func (s *Session) use(in spirv.Inst, a memory.Access) use {
	key := s.of(in, a)
	all, known := s.merged[key]
	if known {
		return all
	}
	include := func(other object) {
		if key.mayBe(other) {
			all = use{all.written || s.uses[other].written, all.needs | s.uses[other].needs}
		}
	}
	include(key)
	for _, other := range s.vague {
		include(other)
	}
	include(object{classes: key.classes, variable: key.variable})
	if key.variable == 0 {
		for other := range s.uses {
			include(other)
		}
	}
	s.merged[key] = all
	return all
}

func (s *Session) mayBeWritten(in spirv.Inst, a memory.Access) bool { return s.use(in, a).written }

// Prover proves some classes of memory free of races.
type Prover struct {
	session *Session
	classes spirv.Semantics
	slice   *slice.Slice
	// Sites lists the accesses to memory of those classes that anything writes.
	Sites    []spirv.Index
	allNeeds spirv.Semantics
	counting lanes.Counting
	// plainSlice is the slice less what only counting needs. Walks take it once one has failed with the whole.
	plainSlice, walked *slice.Slice
	// tooDearToUnroll is set once that has used up a budget.
	tooDearToUnroll bool
}

// Prover returns the one for some classes.
func (s *Session) Prover(classes spirv.Semantics) *Prover {
	if p := s.provers[classes]; p != nil {
		return p
	}
	p := &Prover{session: s, classes: classes}
	s.provers[classes] = p
	watched := map[spirv.Index]bool{}
	var list []memory.Access
	for _, at := range s.sites {
		in := s.in.Program.Inst(at)
		list = s.in.Memory().AppendOwn(list[:0], in)
		for _, a := range list {
			needs := p.Needs(in, a)
			if needs != 0 && !watched[at] {
				watched[at], p.Sites = true, append(p.Sites, at)
			}
			p.allNeeds |= needs
		}
	}
	if p.Sites == nil {
		return p
	}
	p.plainSlice = p.sliceOf(watched, nil)
	found := s.survey(p.plainSlice)
	p.slice, p.counting = p.plainSlice, found.Counting
	if len(found.needs)+len(found.Boards) > 0 {
		p.slice = p.sliceOf(watched, found.needs)
	}
	p.walked = p.slice
	return p
}

// sliceOf leaves out the barriers, and the loops around them, if none has to do with the memory that is watched.
func (p *Prover) sliceOf(watched map[spirv.Index]bool, besides map[spirv.Index]slice.Need) *slice.Slice {
	in := p.session.in
	matters := func(site program.Site) bool {
		s := order.Read(in.Program.Inst(site.At))
		return s.Semantics&p.classes != 0 || p.classes&spirv.OutputMemory != 0
	}
	ordered := len(p.counting.Counters)+len(p.counting.Boards) > 0 || slices.ContainsFunc(in.Program.Barriers, matters)
	wants := func(inst spirv.Inst) slice.Need {
		switch {
		case watched[inst.Index()]:
			return max(slice.Place, besides[inst.Index()])
		case ordered && inst.Op().Class() == grammar.ClassBarrier:
			return slice.Reach
		}
		return besides[inst.Index()]
	}
	return slice.Of(in.Program, in.Graph, in.Memory(), in.SSA(), slice.Criterion{Wants: wants})
}

// Slice returns the part of the module that the proof looks at.
func (p *Prover) Slice() *slice.Slice { return p.slice }

// Needs implements [lanes.Watcher].
func (p *Prover) Needs(in spirv.Inst, a memory.Access) spirv.Semantics {
	// These two only hand memory on to the next stage.
	if a.Classes&p.classes == 0 || in.Op() == grammar.OpEmitMeshTasksEXT || in.Op() == grammar.OpSetMeshOutputsEXT {
		return 0
	}
	u := p.session.use(in, a)
	if !u.written {
		return 0
	}
	if !a.Mode.Is(memory.Write) {
		u.needs &^= order.MakeBits
	}
	return a.Classes&p.classes | u.needs
}

// AllNeeds implements [lanes.Watcher].
func (p *Prover) AllNeeds() spirv.Semantics { return p.allNeeds }
