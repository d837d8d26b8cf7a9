package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// maxPlaces is how many are looked into as counters or boards. Each takes a pass over the module's accesses.
const maxPlaces = 16

// place is a part of a variable at module scope.
type place struct {
	variable spirv.ID
	path     memory.Path
}

// write is an access that may change a variable.
type write struct {
	spirv.Inst
	memory.Access
}

// survey finds the counters and the boards on which a slice depends.
type survey struct {
	*Session
	lanes.Counting
	// needs holds what the slice must have besides, for a walk to follow them.
	needs map[spirv.Index]slice.Need
	// counters and boards hold whether each place that has been looked into can be followed as one.
	counters map[place]bool
	boards   map[spirv.ID]bool
}

func (s *Session) survey(within *slice.Slice) *survey {
	v := &survey{Session: s, needs: map[spirv.Index]slice.Need{}, counters: map[place]bool{}, boards: map[spirv.ID]bool{}}
	v.Drawers, v.Adders = map[spirv.Index]bool{}, map[spirv.Index]bool{}
	tallies := s.hasTally(within)
	for _, at := range s.sites {
		switch read := s.in.Program.Inst(at); {
		case within.Need(at) != slice.All:
		case adds(read):
			v.Drawers[at] = v.followCounter(read)
		case tallies && read.Op() == grammar.OpLoad && holdsIntegers(read.Type()):
			v.followBoard(read)
		}
	}
	return v
}

func adds(in spirv.Inst) bool {
	return in.Op() == grammar.OpAtomicIAdd || in.Op() == grammar.OpAtomicIIncrement
}

func holdsIntegers(typ spirv.Inst) bool {
	return typ.Op() == grammar.OpTypeInt || typ.Op() == grammar.OpTypeVector && typ.Def(1).Op() == grammar.OpTypeInt
}

// hasTally reports whether a slice has an operation by which a subgroup can count its lanes.
func (s *Session) hasTally(within *slice.Slice) bool {
	p := s.in.Program
	for in := range p.Range(p.Globals, spirv.Index(p.Len())) {
		counts := in.Op() == grammar.OpGroupNonUniformBallot || in.Op() == grammar.OpGroupNonUniformIAdd
		if counts && within.Need(in.Index()) == slice.All {
			return true
		}
	}
	return false
}

func (v *survey) isFull() bool { return len(v.counters)+len(v.boards) >= maxPlaces }

// followCounter reports whether an addition is to a counter that only goes up, unless a plain write resets it.
func (v *survey) followCounter(addition spirv.Inst) bool {
	table, pointer := v.in.Memory(), view.Atomic(addition).Pointer()
	counter := place{table.Variable(pointer), table.GlobalPlace(pointer).Path}
	shared := table.Classes(pointer) == spirv.WorkgroupMemory
	if followed, seen := v.counters[counter]; seen || v.isFull() || counter.variable == 0 {
		return followed
	}
	writes := v.writesNear(addition)
	// Another workgroup may be at any instruction, so nothing may reset a counter in a buffer.
	spoils := func(w write) bool {
		isReset := shared && !w.Mode.Is(memory.Atomic)
		return w.Root != counter.variable || v.mayReach(w, counter) && !adds(w.Inst) && !isReset
	}
	v.counters[counter] = (shared || table.Classes(pointer) == spirv.UniformMemory) && !slices.ContainsFunc(writes, spoils)
	if !v.counters[counter] {
		return false
	}
	for _, w := range writes {
		switch {
		case adds(w.Inst) && v.mayReach(w, counter):
			v.Adders[w.Index()], v.needs[w.Index()] = true, slice.All
		case shared && !w.Mode.Is(memory.Atomic):
			v.needs[w.Index()] = max(v.needs[w.Index()], slice.Place)
		}
	}
	if variable := v.in.Program.Def(counter.variable); shared && !slices.Contains(v.Counters, variable) {
		v.Counters = append(v.Counters, variable)
	}
	return true
}

// followBoard takes the variable that a load reads for one, if it is shared and only plain writes change it.
func (v *survey) followBoard(load spirv.Inst) {
	table, pointer := v.in.Memory(), view.Load(load).Pointer()
	variable := table.Variable(pointer)
	if _, seen := v.boards[variable]; seen || v.isFull() || variable == 0 || table.Classes(pointer) != spirv.WorkgroupMemory {
		return
	}
	writes := v.writesNear(load)
	spoils := func(w write) bool { return w.Root != variable || w.Mode.Is(memory.Atomic) }
	v.boards[variable] = !slices.ContainsFunc(writes, spoils)
	if !v.boards[variable] {
		return
	}
	for _, w := range writes {
		v.needs[w.Index()] = max(v.needs[w.Index()], slice.Place)
		if w.Op() == grammar.OpStore {
			v.needs[w.Index()] = slice.All
		}
	}
	v.Boards = append(v.Boards, v.in.Program.Def(variable))
}

// writesNear lists all that may change the variable which an instruction reads.
func (s *Session) writesNear(read spirv.Inst) (writes []write) {
	table := s.in.Memory()
	list := table.AppendOwn(nil, read)
	target := s.of(read, list[0])
	for _, at := range s.sites {
		in := s.in.Program.Inst(at)
		list = table.AppendOwn(list[:0], in)
		for _, a := range list {
			if a.Mode.Is(memory.Write) && target.mayBe(s.of(in, a)) {
				writes = append(writes, write{in, a})
			}
		}
	}
	return writes
}

// mayReach reports whether a write to a variable may touch a part of it.
func (s *Session) mayReach(w write, part place) bool {
	var pointer spirv.Inst
	switch {
	case s.of(w.Inst, w.Access).aliased: // Two of an array of bindings may overlap in any way.
		return true
	case w.Op() == grammar.OpStore:
		pointer = view.Store(w.Inst).Pointer()
	case w.Op().Class() == grammar.ClassAtomic:
		pointer = view.Atomic(w.Inst).Pointer()
	default:
		return true
	}
	overlap, _ := s.in.Memory().GlobalPlace(pointer).Overlap(part.path)
	return overlap != memory.Disjoint
}

// countingFor returns what a walk may follow.
func (w *watcher) countingFor(tickets bool) *lanes.Counting {
	if w.Absent != nil { // Who gets which slot depends on the barriers.
		return nil
	}
	counting := w.counting
	for at := range counting.Adders {
		tickets = tickets && w.isAtomicForAll(at)
	}
	if !tickets {
		counting.Adders = nil
	}
	return &counting
}

// isAtomicForAll reports whether an atomic is so for all who can see its memory.
func (w *watcher) isAtomicForAll(at spirv.Index) bool {
	pointer := view.Atomic(w.Shader.Program.Inst(at)).Pointer()
	if w.Shader.Memory.Classes(pointer) == spirv.WorkgroupMemory {
		return w.isAtomic(at, spirv.Workgroup)
	}
	return w.isAtomic(at, spirv.QueueFamily)
}
