package races

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// One invocation's access is ordered before another's if the first invocation
// then releases that class of memory, the two then meet at a barrier, and the
// second then acquires the class. One barrier may do all three, or fences may
// do the first and the last. Under the Vulkan memory model a write must also
// be made available, and then visible to a read.

// event is a fence or a barrier in one invocation's log.
type event struct {
	*interp.Sync
	// instance is the barrier's, or for a fence that of the last barrier anywhere.
	instance int32
}

const classes = 3

func classNumber(class spirv.Semantics) int {
	return (bits.TrailingZeros32(uint32(class)) - 6) / 2 // bits 6, 8 and 11
}

var allClasses = [classes]spirv.Semantics{spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory}

type history struct {
	logs  [][]event // by invocation
	epoch int32
	// settled holds, by class, the epoch that began with the last barrier that
	// orders all of the class. It spares most accesses a look at the logs.
	settled [classes]int32
	flags   []flags // by invocation
}

// flags is what an invocation has done towards a hand-off through atomics. Its
// numbers are clocks.
type flags struct {
	released, published [classes]int32 // published: released before an atomic write
	polled              bool           // it has done an atomic read
	acquired            [classes]bool  // after that
}

func newHistory(invocations int) history {
	return history{logs: make([][]event, invocations), flags: make([]flags, invocations)}
}

// Sync implements [interp.Observer].
func (d *detector) Sync(invocation int, s *interp.Sync, instance int32) {
	d.logs[invocation] = append(d.logs[invocation], event{s, instance})
	f := &d.flags[invocation]
	for i, class := range allClasses {
		if s.Semantics&class != 0 && s.Semantics.Releases() {
			f.released[i] = int32(len(d.logs[invocation]))
		}
		f.acquired[i] = f.acquired[i] || f.polled && s.Semantics&class != 0 && s.Semantics.Acquires()
	}
}

func (d *detector) noteAtomic(a *access) {
	if f := &d.flags[a.invocation]; a.Write {
		f.published = f.released
	} else {
		f.polled = true
	}
}

// Met implements [interp.Observer].
func (d *detector) Met(s *interp.Sync) {
	d.epoch++
	for i, class := range allClasses {
		// Under the Vulkan memory model it also depends on the accesses.
		if !d.vulkanModel && covers(s, class, false) && s.Semantics.Acquires() && s.Semantics.Releases() {
			d.settled[i] = d.epoch
		}
	}
	// What came before is no part of a hand-off between now and the next barrier.
	for i := range d.flags {
		d.flags[i].polled, d.flags[i].acquired = false, [classes]bool{}
	}
}

// handedOff reports whether atomics may have ordered a before b.
func (d *detector) handedOff(a, b access, class spirv.Semantics) bool {
	i := classNumber(class)
	return d.flags[a.invocation].published[i] > a.clock && d.flags[b.invocation].acquired[i]
}

// covers reports whether s names a class, at a scope that holds two
// invocations of the workgroup, or if together of one subgroup.
func covers(s *interp.Sync, class spirv.Semantics, together bool) bool {
	return s.Semantics&class != 0 && s.Memory != spirv.Invocation && s.Memory != spirv.ShaderCall && (together || s.Memory != spirv.Subgroup)
}

// link is a pair of accesses to be ordered, with what the first invocation did
// after its own and the second before its own.
type link struct {
	after, before []event
	class         spirv.Semantics
	together      bool // in one subgroup
	// The Make bits that the release and the acquire need.
	available, visible spirv.Semantics
}

func (d *detector) link(a, b access, class spirv.Semantics) link {
	l := link{
		after: d.logs[a.invocation][a.clock:], before: d.logs[b.invocation][:b.clock], class: class,
		together: d.subgroup(a.invocation) == d.subgroup(b.invocation),
	}
	coherent := func(x access) bool { return x.Coherent || l.together && x.CoherentInSubgroup }
	if a.Write && !coherent(a) {
		l.available = spirv.MakeAvailable
	}
	if a.Write && !b.Write && !coherent(b) {
		l.visible = spirv.MakeVisible
	}
	return l
}

func (d *detector) ordered(a, b access, class spirv.Semantics) bool {
	return !a.Private && !b.Private && d.holds(d.link(a, b, class))
}

// holds looks for the earliest release, the first meeting from there on, and an acquire after it.
func (d *detector) holds(l link) bool {
	meeting, ok := d.meeting(l, d.release(l))
	return ok && d.acquires(l, meeting)
}

// release returns the place in l.after of the first release, or its length.
func (d *detector) release(l link) int {
	for i, e := range l.after {
		if d.run.Steps++; covers(e.Sync, l.class, l.together) && e.Semantics.Releases() && e.Semantics&l.available == l.available {
			return i
		}
	}
	return len(l.after)
}

// meeting returns the place in l.before of the first barrier that both
// invocations were at, from a place in l.after on.
func (d *detector) meeting(l link, from int) (int, bool) {
	for _, e := range l.after[from:] {
		if d.run.Steps++; !e.Waits {
			continue
		}
		// A barrier is the first event of its instance.
		i, ok := slices.BinarySearchFunc(l.before, e.instance, func(e event, instance int32) int { return cmp.Compare(e.instance, instance) })
		if ok && l.before[i].Waits {
			return i, true
		}
		if i == len(l.before) {
			break
		}
	}
	return 0, false
}

func (d *detector) acquires(l link, from int) bool {
	for _, e := range l.before[from:] {
		if d.run.Steps++; covers(e.Sync, l.class, l.together) && e.Semantics.Acquires() && e.Semantics&l.visible == l.visible {
			return true
		}
	}
	return false
}

// verdict is why two accesses are not ordered.
type verdict struct {
	Fault   Fault
	barrier spirv.Index
	needs   spirv.Semantics
}

// explain finds the barrier that comes nearest to ordering a before b, and what it lacks.
func (d *detector) explain(a, b access, class spirv.Semantics) verdict {
	l := d.link(a, b, class)
	v := verdict{needs: spirv.AcquireRelease | class | l.available | l.visible}
	plain := l
	plain.available, plain.visible = 0, 0
	meeting, released := d.meeting(plain, d.release(plain))
	met := released
	if !met {
		meeting, met = d.meeting(plain, 0)
	}
	if !met {
		if v.barrier = d.subgroupBarrierBetween(a, b); v.barrier != 0 {
			v.Fault = SubgroupOnly
		}
		return v
	}
	barrier := l.before[meeting]
	_, available := d.meeting(l, d.release(l))
	switch v.barrier = barrier.At; {
	case a.Private || b.Private:
		v.Fault = PrivateAccess
	case released && !d.acquires(plain, meeting):
		v.Fault = NoAcquire
	case released && !available:
		v.Fault = NotAvailable
	case released:
		v.Fault = NotVisible
	case d.acquires(plain, meeting):
		v.Fault = NoRelease
	case barrier.Semantics&class != 0 && barrier.Semantics.Order() != 0:
		v.Fault = NarrowScope
	default:
		v.Fault = MissingClass
	}
	return v
}

// subgroupBarrierBetween returns one that would part two accesses in different
// subgroups if it waited for the workgroup: b's invocation has passed more of
// them since the workgroup last met than a's had.
func (d *detector) subgroupBarrierBetween(a, b access) spirv.Index {
	passed := func(x access) (barriers []spirv.Index) {
		for _, e := range slices.Backward(d.logs[x.invocation][:x.clock]) {
			if d.run.Steps++; e.Waits && e.Execution != spirv.Subgroup {
				break
			} else if e.Waits {
				barriers = append(barriers, e.At)
			}
		}
		return barriers // latest first
	}
	if first, second := passed(a), passed(b); len(second) > len(first) && d.subgroup(a.invocation) != d.subgroup(b.invocation) {
		return second[len(second)-1-len(first)]
	}
	return 0
}
