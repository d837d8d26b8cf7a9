package races

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// One invocation's access is ordered before another's if the first invocation
// then releases that class of memory, the two then meet at a barrier, and the
// second then acquires the class. One barrier may do all three, or fences may
// do the first and the last. Under the Vulkan memory model a write must also
// be made available, and then visible to a read.

// link is a pair of accesses to be ordered, a before b.
type link struct {
	*history
	a, b  *access
	class spirv.Semantics
	scope spirv.Scope // the narrowest that holds both invocations
	// The Make bits that the release and the acquire need.
	available, visible spirv.Semantics
}

func (d *detector) link(a, b *access, class spirv.Semantics) link {
	l := link{history: &d.history, a: a, b: b, class: class, scope: spirv.Workgroup}
	together := d.shadow.together(a.invocation, b.invocation)
	if together {
		l.scope = spirv.Subgroup
	}
	coherent := func(x *access) bool { return order.Includes(x.Scope, l.scope) }
	if a.Write && !coherent(a) {
		l.available = spirv.MakeAvailable
	}
	if a.Write && !b.Write && !coherent(b) {
		l.visible = spirv.MakeVisible
	}
	return l
}

func (d *detector) ordered(a, b access, class spirv.Semantics) bool {
	if a.Private || b.Private || a.clock == d.clock(int(a.invocation)) {
		return false
	}
	l := d.link(&a, &b, class)
	meeting, met := l.meeting(l.release())
	return met && l.acquiresFrom(meeting)
}

// release returns the place in a's log of the first release after a, or the log's length.
func (l link) release() int32 {
	end := l.clock(int(l.a.invocation))
	if found := l.between(l.a.invocation, filter{releases, l.scope, l.class, l.available}, l.a.clock, end); len(found) > 0 {
		return found[0]
	}
	return end
}

// meeting returns the place in b's log of the first barrier before b that both
// invocations were at, from a place in a's log on.
func (l link) meeting(from int32) (place int32, met bool) {
	own, other := l.logs[l.a.invocation], l.logs[l.b.invocation][:l.b.clock]
	byInstance := func(e event, instance int32) int { return cmp.Compare(e.instance, instance) }
	for _, at := range l.between(l.a.invocation, filter{does: waits, scope: l.scope}, from, int32(len(own))) {
		// A barrier is the first event of its instance.
		i, found := slices.BinarySearchFunc(other, own[at].instance, byInstance)
		if found && !other[i].Fence {
			return int32(i), true
		}
		if i == len(other) {
			break
		}
		l.run.Steps++ // a subgroup barrier that only one of them was at
	}
	return 0, false
}

// acquiresFrom reports whether b's invocation acquires between a place in its log and b.
func (l link) acquiresFrom(place int32) bool {
	return len(l.between(l.b.invocation, filter{acquires, l.scope, l.class, l.visible}, place, l.b.clock)) > 0
}

// verdict is why two accesses are not ordered.
type verdict struct {
	Fault   Fault
	barrier spirv.Index
	needs   spirv.Semantics
}

// explain finds the barrier that comes nearest to ordering a before b, and what it lacks.
func (d *detector) explain(a, b access, class spirv.Semantics) verdict {
	l := d.link(&a, &b, class)
	v := verdict{needs: spirv.AcquireRelease | class | l.available | l.visible}
	plain := l
	plain.available, plain.visible = 0, 0
	meeting, released := plain.meeting(plain.release())
	met := released
	if !met {
		meeting, met = plain.meeting(a.clock)
	}
	if !met {
		v.barrier = l.subgroupBarrier()
		if v.barrier != 0 {
			v.Fault = SubgroupOnly
		}
		return v
	}
	barrier := d.logs[b.invocation][meeting]
	_, available := l.meeting(l.release())
	v.barrier = barrier.At
	switch {
	case a.Private || b.Private:
		v.Fault = PrivateAccess
	case released && !plain.acquiresFrom(meeting):
		v.Fault = NoAcquire
	case released && !available:
		v.Fault = NotAvailable
	case released:
		v.Fault = NotVisible
	case plain.acquiresFrom(meeting):
		v.Fault = NoRelease
	case barrier.Semantics&class != 0 && barrier.Semantics.Order() != 0:
		v.Fault = NarrowScope
	default:
		v.Fault = MissingClass
	}
	return v
}

// subgroupBarrier returns one that would part two accesses in different
// subgroups if it waited for the workgroup: b's invocation has passed more of
// them since the workgroup last met than a's had.
func (l link) subgroupBarrier() spirv.Index {
	if l.scope == spirv.Subgroup {
		return 0
	}
	passed := func(x *access) []int32 {
		since := int32(0)
		if met := l.between(x.invocation, filter{does: waits, scope: spirv.Workgroup}, 0, x.clock); len(met) > 0 {
			since = met[len(met)-1] + 1
		}
		return l.between(x.invocation, filter{does: waits, scope: spirv.Subgroup}, since, x.clock)
	}
	first, second := passed(l.a), passed(l.b)
	if len(second) <= len(first) {
		return 0
	}
	return l.logs[l.b.invocation][second[len(first)]].At
}
