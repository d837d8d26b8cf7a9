package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// chains is what a detector keeps for the pairs that no one barrier orders.
type chains struct {
	// log is nil for a shader in which nothing else could.
	log *handoff.Log
	// incoherent holds the first pair on a buffer or an image that is handed over, but is not Coherent.
	incoherent  *conflict
	vulkanModel bool
}

// maxIdleLog bounds the log of a shader whose atomics order nothing, where it only serves to explain.
const maxIdleLog = 1 << 17

// Sync implements [interp.Observer].
func (d *detector) Sync(invocation int, s *interp.Sync, instance int32) {
	if d.log != nil {
		d.log.Sync(invocation, s, instance)
	}
	if s.Half == interp.Whole && d.run.Group(invocation) == 0 {
		d.add(invocation, s, instance)
	}
}

func (d *detector) logAccess(a *interp.Access) handoff.Point {
	if d.log != nil && d.uneven == 0 && d.log.Len() > maxIdleLog {
		d.log = nil
	}
	if d.log == nil {
		return handoff.Point{}
	}
	return d.log.Access(a)
}

func (a access) point() handoff.Point {
	return handoff.Point{Site: a.Site, Invocation: a.invocation, Clock: a.step}
}

// areAtomic reports whether two accesses are atomics in each other's scope.
func (d *detector) areAtomic(a, b access) bool {
	if !a.Atomic || !b.Atomic {
		return false
	}
	between := d.run.Between(int(a.invocation), int(b.invocation))
	return order.Includes(a.Scope, between) && order.Includes(b.Scope, between)
}

// chained reports whether atomics, or several barriers, order a before b.
func (d *detector) chained(a, b access, at *interp.Access) bool {
	if d.log == nil || d.uneven == 0 || !d.log.Ordered(a.point(), b.point(), at.Class) {
		return false
	}
	cached := func(x access) bool { return !x.Signals }
	byAtomics := d.run.HandsOff && at.Class&memory.DeviceMemory != 0 && !d.vulkanModel
	if byAtomics && a.Write && (cached(a) || cached(b)) && d.incoherent == nil {
		d.incoherent = &conflict{first: a, second: b, address: at.Address, class: at.Class}
		d.trace(proof.PairOf(a.At, b.At), a, b, at.Class)
	}
	return true
}

// brokenHandOff says what atomics lack that seem meant to order two accesses, if there are such.
func (d *detector) brokenHandOff(a, b access, class spirv.Semantics) handoff.Fault {
	// Tickets were meant to keep two such stores apart, not to order them.
	byTickets := a.At == b.At && a.where&b.where&interp.FromSchedule != 0
	if d.log == nil || !d.run.HandsOff || byTickets {
		return handoff.Fault{}
	}
	fault := d.log.Explain(a.point(), b.point(), class)
	if fault.Lack != handoff.AtomicScope && fault.Link == (handoff.Link{}) && !d.run.Splits {
		return handoff.Fault{}
	}
	return fault
}
