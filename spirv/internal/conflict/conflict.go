// Package conflict finds which barriers stand alone between two accesses that
// may touch the same memory, with one of them writing.
//
// It looks at variables, never at indexes or invocations, and follows every
// path. So it may see a conflict where there is none, but never the reverse.
package conflict

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Barrier is one barrier as it is, or as it would be.
type Barrier struct {
	At     spirv.Index
	Absent bool
	Fence  bool
	Waits  bool // for the whole workgroup
	// Complete: it both releases and acquires its classes, for the whole workgroup.
	Complete      bool
	Classes, Make spirv.Semantics
	Reach         int // how far its memory scope goes beyond the workgroup
}

// Need is what must stay of a barrier. The zero Need is nothing.
type Need struct {
	Classes spirv.Semantics
	// Itself is set if it is needed even apart from its own classes.
	Itself bool
	// OnlyShared is set if all of that is for conflicts on workgroup memory, which indexes may rule out.
	OnlyShared bool
}

// Memory is divided into groups that do not alias. Each has two bits, for
// reads and for writes. Only a barrier that orders a group clears its bits.
//
// Buffers and images are one group: they may alias, and a flag in the one may
// publish the other. Beyond sharedGroups, Workgroup variables share groups.
const (
	sharedGroups = 24
	deviceGroup  = sharedGroups
	outputGroup  = sharedGroups + 1
	// The same again, but cleared by any barrier that waits. They show what a
	// barrier keeps apart in time without ordering its memory. A shader that
	// relies on that is wrong, but may well work until the barrier goes.
	timedShared = sharedGroups + 2
	timedDevice = sharedGroups + 3
	timedOutput = sharedGroups + 4

	reads  interval.Bits = 0x5555555555555555
	writes               = reads << 1

	sharedBits interval.Bits = 1<<(2*sharedGroups) - 1
	deviceBits interval.Bits = 3 << (2 * deviceGroup)
	outputBits interval.Bits = 3 << (2 * outputGroup)
	memoryBits               = sharedBits | deviceBits | outputBits

	// parting is a branch at which invocations may go different ways.
	parting interval.Bits = 1 << 59
	// grouped is an operation whose result depends on who takes part in it. A
	// barrier ahead of it may be what brings the invocations together again.
	grouped interval.Bits = 1 << 60
	// clock is a read of one, which a barrier keeps in its place.
	clock interval.Bits = 1 << 61
	// partial is a fence or the like, which may need a barrier near it to do its waiting.
	partial interval.Bits = 1 << 62
	// broadcast is a load that a branch depends on, and that is uniform thanks to its barriers.
	broadcast interval.Bits = 1 << 63
)

// kinds relates each class to its bits.
var kinds = [...]struct {
	classes     spirv.Semantics
	bits, timed interval.Bits
}{
	{spirv.WorkgroupMemory, sharedBits, 3 << (2 * timedShared)},
	{memory.DeviceMemory, deviceBits, 3 << (2 * timedDevice)},
	{spirv.OutputMemory, outputBits, 3 << (2 * timedOutput)},
}

// Finder holds a module's accesses, to be asked about with different barriers.
type Finder struct {
	p       *program.Program
	g       *cfg.Graph
	table   *memory.Table
	outside interval.Bits // what happens before and after the module's own code
	events  []interval.Event
	eventOf []int // by barrier
	groups  map[spirv.ID]int

	touched spirv.Semantics // the classes that anything accesses
	handOff bool            // some access can be a flag for another workgroup
	// strongest has the most that any barrier does to device memory, and all
	// Make bits. A barrier stands in for others only if it does as much.
	strongest Barrier
}

// New collects the accesses of a module that is sound and has no recursion.
// barriers holds all of the module's, in order.
func New(in uniform.Input, barriers []Barrier) *Finder {
	p := in.Program
	f := &Finder{p: p, g: in.Graph, table: in.Memory(), groups: map[spirv.ID]int{}}
	switch {
	case p.Has(grammar.CapabilityLinkage):
		f.outside, f.touched, f.handOff = ^interval.Bits(0), memory.AllMemory, true
	case slices.ContainsFunc(p.Entries, func(e program.Entry) bool { return e.Stage != grammar.ExecutionModelGLCompute }):
		// To launch the next stage, or to return to a calling shader, is a hand-off.
		f.outside, f.handOff = deviceBits, true
	}
	branches := uniform.Analyze(in, uniform.Branches, in.Graph.Branches())
	var list []memory.Access
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		e := interval.Event{At: inst.Index()}
		if next := len(f.eventOf); next < len(barriers) && barriers[next].At == e.At {
			f.eventOf, f.events = append(f.eventOf, len(f.events)), append(f.events, e)
			continue
		}
		list = f.table.Append(list[:0], inst)
		for _, a := range list {
			e.Set |= f.bits(a)
		}
		if _, ok := slices.BinarySearch(branches.Broadcasts, e.At); ok {
			e.Set |= broadcast
		}
		if orders(inst) {
			e.Set |= partial
		}
		if i, ok := slices.BinarySearch(branches.Sites, e.At); ok && branches.Verdicts[i] != uniform.Uniform {
			e.Set |= parting
		}
		if memory.Grouped(inst) {
			e.Set |= grouped
		}
		if memory.ReadsClock(inst) {
			e.Set |= clock
		}
		if e.Set != 0 {
			f.events = append(f.events, e)
		}
	}
	for _, b := range barriers {
		f.strongest.Make |= b.Make
		if device := b.Classes & memory.DeviceMemory; device != 0 {
			f.strongest.Classes |= device
			f.strongest.Reach = max(f.strongest.Reach, b.Reach)
		}
	}
	return f
}

// orders reports whether an instruction is a split or named barrier, or an
// atomic that is not relaxed.
func orders(in spirv.Inst) bool {
	if in.Op().Class() != grammar.ClassAtomic {
		return in.Op().Class() == grammar.ClassBarrier
	}
	for o := range in.Operands() {
		if o.Kind == grammar.KindIdMemorySemantics {
			if value, known := syncrules.Value(in.Def(o.Arg)); !known || spirv.Semantics(value).Order() != 0 {
				return true
			}
		}
	}
	return false
}

func (f *Finder) bits(a memory.Access) (bits interval.Bits) {
	f.touched |= a.Classes
	mode := reads
	// Reading a flag is an event that later reads depend on, so it conflicts with them too.
	flag := a.Classes&memory.DeviceMemory != 0 && f.table.Signals(a)
	f.handOff = f.handOff || flag
	if flag || a.Mode.Is(memory.Write) {
		mode |= writes
	}
	for _, k := range kinds {
		switch {
		case a.Classes&k.classes == 0:
		case a.Constant():
			bits |= k.bits // it takes an alias to conflict, and nobody relies on timing for that
		case k.classes == spirv.WorkgroupMemory:
			bits |= f.sharedVariable(a.Root) | k.timed
		default:
			bits |= k.bits | k.timed
		}
	}
	// An instruction that is not understood may be half of a barrier.
	bits &= mode
	if a.Classes == memory.AllMemory {
		bits |= partial
	}
	return bits
}

func (f *Finder) sharedVariable(root spirv.ID) interval.Bits {
	if root == 0 || f.table.Overlaid(root) {
		return sharedBits
	}
	f.groups[root] = cmp.Or(f.groups[root], 1+len(f.groups))
	return 3 << (2 * ((f.groups[root] - 1) % sharedGroups))
}

// Needs returns what must stay of each barrier, if all the others stay as they are.
func (f *Finder) Needs(barriers []Barrier) []Need { return f.NeedsAmong(barriers, barriers) }

// NeedsAmong returns what must stay of each barrier, if the others are as in others.
func (f *Finder) NeedsAmong(barriers, others []Barrier) []Need {
	for i, b := range others {
		e := &f.events[f.eventOf[i]]
		e.Set, e.Clear = f.effect(b)
	}
	before := interval.Solve(f.p, f.g, f.events, interval.Before, f.outside)
	after := interval.Solve(f.p, f.g, f.events, interval.After, f.outside)
	needs := make([]Need, len(barriers))
	for i, b := range barriers {
		before, after := before[f.eventOf[i]], after[f.eventOf[i]]
		needs[i] = f.need(b, before, after)
		if b.Waits && b.Complete && needs[i] != (Need{}) {
			others := ^(kinds[0].bits | kinds[0].timed)
			needs[i].OnlyShared = f.need(b, before&others, after&others) == Need{}
		}
	}
	return needs
}

// effect returns the bits that a barrier sets and clears.
func (f *Finder) effect(b Barrier) (set, clears interval.Bits) {
	if b.Absent {
		return 0, 0
	}
	if b.Waits {
		clears = ^memoryBits
	}
	if !b.Waits || !b.Complete {
		return partial, clears
	}
	if b.Make != f.strongest.Make {
		return 0, clears
	}
	device := f.strongest.Classes & f.inUse()
	standsInForDevice := b.Classes&device == device && (!f.handOff || b.Reach == f.strongest.Reach)
	for _, k := range kinds {
		if b.Classes&k.classes != 0 && (k.bits != deviceBits || standsInForDevice) {
			clears |= k.bits
		}
	}
	return 0, clears
}

// inUse returns the classes that the module touches, and those that a hand-off
// may pass on from other shaders.
func (f *Finder) inUse() spirv.Semantics {
	if f.handOff {
		return f.touched | memory.DeviceMemory
	}
	return f.touched
}

func (f *Finder) need(b Barrier, before, after interval.Bits) (n Need) {
	n.Itself = (before|after)&clock != 0 || before&parting != 0 && after&grouped != 0 && !b.Fence
	// A fence can pair with any access as a flag, even in a branch that it has
	// no path to. So it is needless only with no access at all on one side.
	// Other fences do not count: whatever they order shows here too.
	if !b.Waits || !b.Complete {
		if before&memoryBits == 0 || after&memoryBits == 0 {
			return n
		}
		return Need{Classes: b.Classes, Itself: true}
	}
	// A write sets its group's read bit too, so a conflict shows in that bit.
	conflicts := (before&writes)>>1&after | (after&writes)>>1&before
	for _, k := range kinds {
		if b.Classes&k.classes == 0 {
			n.Itself = n.Itself || conflicts&k.timed != 0
		} else if conflicts&k.bits != 0 {
			n.Classes |= b.Classes & k.classes & f.inUse()
			n.Itself = true
		}
	}
	// Acquiring a write and making it available further takes two barriers in a row.
	if f.handOff && f.strongest.Make != 0 {
		n.Classes |= b.Classes & memory.DeviceMemory
	}
	if (before|after)&broadcast != 0 {
		n.Classes |= b.Classes & (spirv.WorkgroupMemory | spirv.OutputMemory)
	}
	if (before|after)&partial != 0 {
		n.Classes, n.Itself = b.Classes, true
	}
	return n
}
