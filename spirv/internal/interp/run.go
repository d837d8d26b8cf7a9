package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// quantum is how many steps an invocation runs before the next has a turn, so
// that one that spins does not starve the one that it waits for.
const quantum = 4096

// shortQuantum takes its place under [Run.KeepInStep]. It is a statement or two.
const shortQuantum = 16

// Run is one execution of some workgroups, and afterwards what came of it.
type Run struct {
	*Shader
	Steps int64
	// Owed is steps of an observer's that count only once the turn is over, so that they do not cut it short.
	Owed int64
	// Bytes is about how much memory it holds. An observer adds its own.
	Bytes int64
	// Finished is set if every invocation ended, and Cut if the run had had [Config.Enough].
	Finished, Cut bool
	Obstacles     []Obstacle
	Divergences   map[spirv.Index]Divergence
	// Used is what decided any branch, or any address of memory that is written.
	Used Taint
	// Taken says what it has done.
	Taken Coverage
	// Lookout is set if the shader was compiled with a [Watch], and must then be the observer.
	Lookout *Lookout

	config   Config
	observer Observer
	quantum  int64
	groups   []group
	over     bool // a barrier has diverged
	// withoutParked is set for the round after one in which nobody could go on.
	withoutParked bool
	changes       int64 // how many writes have changed memory
	instances     int32 // of barriers so far
	novel         bool  // it has taken an edge that is not Familiar
	operands      fold.Operands
	moments       arena.Arena[level]
	storage
	store
}

// storage is what one run can take over from another. Nothing that comes of a run points into it.
type storage struct {
	// testedIn holds the [invocation.outermostLoop] in which each edge was last tested.
	testedIn    []address
	invocations []invocation
	registers   []slot
	together    []*invocation // scratch

	decidedBy []Taint                // by address: what a branch's condition came from
	compared  [][2]slot              // by address: the last operands that came from inputs
	ways      map[uint64]cfg.BlockID // where the first to come to each instance of a branch went
}

// zeroed returns n zeros, in the room of a list if that has enough.
func zeroed[T any](list []T, n int) []T {
	if cap(list) < n {
		return make([]T, n)
	}
	clear(list[:n])
	return list[:n]
}

type state uint8

const (
	running state = iota
	waitingForSubgroup
	waitingForWorkgroup
	yielding // it is spinning, and gives up the rest of its turn
	parked   // until memory changes
	ended
	halted // at an obstacle
)

type invocation struct {
	index  int // within its workgroup
	number int // within the run
	spin   spin
	// arrivals counts those at split barriers.
	arrivals int32
	regs     []slot
	pc       address
	state    state
	control  Taint   // Guarded if being here depends on what was chosen; with Config.Partings, FromID likewise
	nest     []level // the calls and loops that it is in, outermost first
}

// level is a call or one iteration of a loop.
type level struct {
	pc        address
	iteration int32
	// node is its place in Run.moments, if it has one. There it is the parent's.
	node    arena.Ref
	control Taint // the caller's
	call    bool
}

// wait is an operation that invocations carry out together.
type wait struct {
	state state
	sync  *Sync                     // for a barrier
	run   func(*Run, []*invocation) // for anything else
}

// maxWaysReused keeps one long run from making every short one after it clear a large map.
const maxWaysReused = 1 << 10

// Start prepares a run, so that an observer can refer to it.
func (s *Shader) Start(config Config) *Run {
	n := s.Invocations() * (1 + len(config.Others))
	r := &Run{
		Shader: s, config: config, Steps: int64(n*len(s.template)/4 + len(s.code)),
		Taken: s.newCoverage(), Divergences: map[spirv.Index]Divergence{},
		Bytes: int64((n*len(s.template) + opSlots*len(s.code)) * slotBytes),
		store: newStore(), quantum: quantum,
	}
	if old := config.Reuse; old != nil {
		r.storage, old.storage, r.config.Reuse = old.storage, storage{}, nil
	}
	r.decidedBy, r.compared = zeroed(r.decidedBy, len(s.code)), zeroed(r.compared, len(s.code))
	r.testedIn = r.testedIn[:0]
	if config.Partings {
		r.testedIn = zeroed(r.testedIn, len(s.edges))
	}
	if len(r.ways) > maxWaysReused || r.ways == nil {
		r.ways = map[uint64]cfg.BlockID{}
	}
	clear(r.ways)
	r.invocations = slices.Grow(r.invocations[:0], n)[:n]
	r.registers = slices.Grow(r.registers[:0], n*len(s.template))[:n*len(s.template)]
	r.together = slices.Grow(r.together[:0], n)
	r.formGroups()
	start := s.starts[s.entry]
	for i := range r.invocations {
		inv := &r.invocations[i]
		*inv = invocation{index: i % s.Invocations(), number: i, pc: start, nest: inv.nest[:0]}
		inv.regs = r.registers[i*len(s.template):][:len(s.template)]
		copy(inv.regs, s.template)
		r.setBuiltIns(inv)
	}
	r.separateSharedMemory()
	if s.watch != nil {
		r.Lookout = newLookout(r)
	}
	return r
}

// KeepInStep has the invocations take short turns, so that none gets far ahead. Call it before [Run.Go].
func (r *Run) KeepInStep() { r.quantum = shortQuantum }

// SubgroupSize returns how many invocations a subgroup has in this run.
func (r *Run) SubgroupSize() int { return int(r.config.SubgroupSize) }

// Go runs the workgroups as far as they can go.
func (r *Run) Go(observer Observer) {
	r.observer = observer
	for busy := true; busy; {
		busy = false
		for i := range r.groups {
			if r.config.Backwards {
				i = len(r.groups) - 1 - i
			}
			busy = r.turn(&r.groups[i]) || busy
			if r.over {
				return
			}
		}
		busy = busy || slices.ContainsFunc(r.invocations, r.mayWake)
		// A lock's holder may be at a subgroup operation that those who spin for the lock will not join.
		r.withoutParked = !busy && !r.withoutParked && slices.ContainsFunc(r.invocations, isParked)
		busy = busy || r.withoutParked
	}
	r.Finished = !slices.ContainsFunc(r.invocations, func(inv invocation) bool { return inv.state != ended })
	r.noteEndlessLoop()
}

// turn gives each subgroup of a workgroup one, and reports whether any can go on.
func (r *Run) turn(g *group) (busy bool) {
	for _, subgroup := range g.subgroups {
		busy = r.advance(subgroup) || busy
		if r.outOfSteps() {
			r.forgetOpenLoops()
			r.over = true
			return false
		}
	}
	return busy || r.meet(g)
}

func (r *Run) outOfSteps() bool {
	switch {
	case r.Steps >= r.config.Steps || r.Bytes > maxBytes:
		at := r.p.Functions[r.entry].First
		for _, inv := range r.invocations {
			if inv.state == running && len(inv.nest) > 0 {
				at = cmp.Or(r.code[inv.pc].at, at)
			}
		}
		reason := fmt.Sprintf("the run did not end within %d steps", r.config.Steps)
		if r.Bytes > maxBytes {
			reason = "the run touches too much memory"
		}
		r.note(Obstacle{At: at, Reason: reason, Avoidable: true, Limit: true})
		return true
	case r.config.Enough != 0 && r.Steps >= r.config.Enough && !r.novel:
		r.Cut = !r.awaitsSecondTrip()
	}
	return r.Cut
}

// advance gives each invocation of a subgroup a turn. Once none can go on, it
// lets those that are furthest behind do their subgroup operation together,
// which is how they would meet under maximal reconvergence.
func (r *Run) advance(subgroup []invocation) (busy bool) {
	var behind *invocation
	stuck := false
	for i := range subgroup {
		if r.config.Backwards {
			i = len(subgroup) - 1 - i
		}
		inv := &subgroup[i]
		r.Steps += int64(1 + len(inv.nest)/4)
		if inv.state == parked && r.mayWake(*inv) {
			inv.state = running
		}
		if inv.state == running && r.Bytes <= maxBytes {
			room := cap(inv.nest)
			r.execute(inv, r.Steps+r.quantum)
			r.Steps, r.Owed = r.Steps+r.Owed, 0
			r.Bytes += int64(cap(inv.nest)-room) * r.moments.ItemSize()
		}
		if inv.state == yielding {
			inv.state = running
		}
		busy, stuck = busy || inv.state == running, stuck || inv.state == halted || inv.state == parked && !r.withoutParked
		if inv.state == waitingForSubgroup && (behind == nil || comparePlaces(inv, behind) < 0) {
			behind = inv
		}
	}
	if busy || stuck || behind == nil {
		return busy
	}
	together := r.together[:0]
	for i := range subgroup {
		if inv := &subgroup[i]; inv.state == waitingForSubgroup && comparePlaces(inv, behind) == 0 {
			together = append(together, inv)
		}
	}
	r.release(together)
	return true
}

// meet lets a workgroup past a barrier, and reports whether it could.
func (r *Run) meet(g *group) bool {
	waiting := r.together[:0]
	for i := range g.invocations {
		switch inv := &g.invocations[i]; inv.state {
		case halted, waitingForSubgroup, parked:
			return false
		case waitingForWorkgroup:
			waiting = append(waiting, inv)
		}
	}
	if len(waiting) == 0 {
		return false
	}
	first := slices.MinFunc(waiting, comparePlaces)
	elsewhere := func(inv *invocation) bool { return inv.state == ended || comparePlaces(first, inv) != 0 }
	for i := range g.invocations {
		if other := &g.invocations[i]; elsewhere(other) {
			r.diverged(first, other)
			r.release(slices.DeleteFunc(waiting, elsewhere))
			r.over = !r.config.Partings
			return true
		}
	}
	sync := r.code[first.pc].wait.sync
	r.release(waiting)
	if sync != nil && g == &r.groups[0] {
		r.observer.Met(sync)
	}
	return true
}

// diverged records the first time that an instruction is reached by some and not by all.
func (r *Run) diverged(arrives, missing *invocation) {
	d := Divergence{Arrives: arrives.index, Missing: missing.index}
	if missing.state == waitingForWorkgroup {
		d.Elsewhere = r.code[missing.pc].at
	}
	if _, known := r.Divergences[r.code[arrives.pc].at]; !known {
		r.Divergences[r.code[arrives.pc].at] = d
	}
}

// syncCost covers what an observer keeps of each invocation's passage.
const syncCost = 8

func (r *Run) release(together []*invocation) {
	w := r.code[together[0].pc].wait
	r.Steps += int64(len(together) * (syncCost + len(together[0].nest)))
	if w.sync != nil {
		r.instances++
	}
	for _, inv := range together {
		inv.pc, inv.state = inv.pc+1, running
		inv.spin.polls = 0 // Others may have changed what it does next.
		if w.sync != nil {
			r.observer.Sync(inv.number, w.sync, r.instances)
		}
	}
	if w.run != nil {
		w.run(r, together)
	}
}

func (c *compiler) barrier(in spirv.Inst) {
	s := &Sync{At: in.Index(), Sync: order.Read(in)}
	if c.stage == grammar.ExecutionModelTessellationControl {
		s.Sync = order.InPatch(c.p, s.Sync)
	}
	if s.Unknown != 0 {
		c.unmodelled(in)
		return
	}
	c.Syncs = append(c.Syncs, s)
	if !s.Gathers(spirv.Subgroup) {
		s.Fence = true
		c.Subgroups = c.Subgroups || s.Memory == spirv.Subgroup
		c.closure(in, syncCost, func(r *Run, inv *invocation) { r.observer.Sync(inv.number, s, r.instances) })
		return
	}
	w := &wait{state: waitingForWorkgroup, sync: s}
	if s.Execution == spirv.Subgroup {
		w.state = waitingForSubgroup
	}
	c.Subgroups = c.Subgroups || s.Execution == spirv.Subgroup || s.Memory == spirv.Subgroup
	c.emit(op{code: opWait, wait: w, at: in.Index()})
}

// gather makes the workgroup wait at an instruction that orders no memory.
func (c *compiler) gather(in spirv.Inst) {
	w := &wait{state: waitingForWorkgroup, run: func(*Run, []*invocation) {}}
	c.emit(op{code: opWait, wait: w, at: in.Index()})
}

// comparePlaces orders two invocations by how far they have come. They are
// equal only at the same dynamic instance of one instruction.
func comparePlaces(a, b *invocation) int { return compareNests(a.nest, b.nest, a.pc, b.pc) }

func compareNests(a, b []level, pcA, pcB address) int {
	for i := 0; ; i++ {
		if x, y := placeAt(a, i, pcA), placeAt(b, i, pcB); x != y || i >= len(a) {
			return cmp.Compare(x, y)
		}
	}
}

// placeAt returns one level of a nest, or past its end the address, as a number that orders them.
func placeAt(nest []level, i int, pc address) int64 {
	if i < len(nest) {
		return int64(nest[i].pc)<<32 + int64(nest[i].iteration)
	}
	return int64(pc)<<32 - 1
}

// Moment is a dynamic instance of an instruction.
type Moment struct {
	nest arena.Ref
	pc   address
}

// moment records the levels that have changed since the invocation last asked.
func (r *Run) moment(inv *invocation) Moment {
	known := len(inv.nest)
	for known > 0 && inv.nest[known-1].node == 0 {
		known--
	}
	node := arena.Ref(0)
	if known > 0 {
		node = inv.nest[known-1].node
	}
	for i := known; i < len(inv.nest); i++ {
		l := inv.nest[i]
		node = r.moments.Add(level{pc: l.pc, iteration: l.iteration, node: node, call: l.call})
		r.Bytes += r.moments.ItemSize()
		inv.nest[i].node = node
		r.Steps += 4
	}
	return Moment{node, inv.pc - 1}
}

// Earlier reports whether a comes before b in the order of the program.
func (r *Run) Earlier(a, b Moment) bool {
	nest := func(m Moment) (levels []level) {
		for node := m.nest; node != 0; node = r.moments.At(node).node {
			levels = append(levels, *r.moments.At(node))
		}
		slices.Reverse(levels)
		r.Steps += int64(len(levels) / 4)
		return levels
	}
	return compareNests(nest(a), nest(b), a.pc, b.pc) < 0
}

func (r *Run) note(o Obstacle) {
	// Those that other inputs may avoid are often excused, so they must not crowd out the others.
	room := 32
	if o.Avoidable {
		room = 16
	}
	if len(r.Obstacles) < room && !slices.Contains(r.Obstacles, o) {
		r.Obstacles = append(r.Obstacles, o)
	}
}

// halt stops an invocation. The others go on as far as they can without it.
func (r *Run) halt(inv *invocation, o Obstacle) {
	inv.state = halted
	r.note(o)
}

// missing explains that an unknown value would decide what.
func (r *Run) missing(at spirv.Index, what string, value slot) Obstacle {
	r.Used |= value.taint
	if value.marked() {
		value.origin = r.Lookout.sightingOf(value).Variable
	}
	o := Obstacle{At: at, Origin: value.origin, Avoidable: true}
	switch origin := r.p.Inst(value.origin); origin.Op() {
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain, grammar.OpVectorExtractDynamic, grammar.OpVectorInsertDynamic:
		o.Reason = what + " depends on an index that is out of range"
	case grammar.OpUDiv, grammar.OpSDiv, grammar.OpUMod, grammar.OpSMod, grammar.OpSRem:
		o.Reason = what + " depends on a division by zero"
	case grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic:
		o.Reason = what + " depends on a shift by the whole width or more"
	case grammar.OpVariable, grammar.OpUndef:
		o.Reason = what + " depends on a value that has not been set"
	default:
		name := origin.Op().String()
		if ext, ok := origin.ExtSet().Instruction(origin.Arg(3)); ok {
			name = ext.Name
		}
		o.Reason, o.Avoidable = what+" depends on a result of "+name+" that is not modelled", false
		if view.GLSL(origin) != "" || fold.Core(origin.Op()) != nil || origin.Op().Class() == grammar.ClassNonUniform {
			o.Reason, o.Avoidable = what+" depends on a result of "+name+" that is undefined or not modelled", true
		}
	}
	return o
}
