package interp

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// spin is what an invocation has polled since memory last changed. If it comes
// back to a poll with all its registers as they were, it would go round for
// ever, so it is parked until something is written. Brent's method finds the cycle.
type spin struct {
	changes int64
	polls   int
	// The poll that it is expected to come back to, and its state when it first did.
	pc      address
	address Address
	regs    []slot
	nest    []level
}

// polled is called after a read by which an invocation may be waiting for another.
func (r *Run) polled(inv *invocation, p slot) {
	s := &inv.spin
	if s.changes != r.changes {
		s.changes, s.polls = r.changes, 0
	}
	s.polls++
	if inv.state != running {
		return
	}
	again := s.polls > 1 && s.pc == inv.pc && s.address == Address(p.bits)
	samePlace := func(a, b level) bool { return a.pc == b.pc }
	switch {
	case again && len(s.regs) > 0:
		r.Steps += int64(len(s.regs) / 16)
		inv.state = yielding
		if slices.Equal(s.regs, inv.regs) && slices.EqualFunc(s.nest, inv.nest, samePlace) {
			inv.state = parked
			return
		}
	case again:
		if s.regs == nil {
			r.Bytes += int64(len(inv.regs)) * slotBytes
		}
		s.regs, s.nest = append(s.regs, inv.regs...), append(s.nest[:0], inv.nest...)
		r.Steps += int64(len(s.regs) / 16)
		return
	}
	if s.polls&(s.polls-1) == 0 {
		s.pc, s.address, s.regs = inv.pc, Address(p.bits), s.regs[:0]
	}
}

func isParked(inv invocation) bool { return inv.state == parked }

func (r *Run) mayWake(inv invocation) bool {
	return inv.state == parked && inv.spin.changes != r.changes
}

// noteEndlessLoop is for a run in which nobody can go on.
func (r *Run) noteEndlessLoop() {
	if slices.ContainsFunc(r.invocations, func(inv invocation) bool { return inv.state == halted }) {
		return // The one that is waited for may be at an obstacle, which has been noted.
	}
	var first *Obstacle
	for _, inv := range r.invocations {
		if inv.state != parked {
			continue
		}
		o := Obstacle{At: r.code[inv.pc-1].at, Avoidable: true}
		switch polled := r.object(inv.spin.address); {
		case polled == nil:
			o.At, o.Reason = r.code[inv.pc].at, "some invocations never arrive at this split barrier"
		case polled.class&memory.DeviceMemory != 0 && !r.isWhole():
			o.Reason, o.Alone = "this loop never ends in the run, where no workgroup writes what it waits for", true
			r.note(o)
			return
		default:
			o.Reason, o.Endless = "this loop can never end, as nobody is left to write what it waits for", true
			if polled.class&memory.DeviceMemory != 0 && r.config.ZeroCounters {
				o.Reason += ", given that counters and flags start at zero"
			}
		}
		if first == nil {
			first = &o
		}
	}
	if first != nil {
		r.note(*first)
	}
}

// splitBarrier compiles a half of one for the workgroup, and reports whether it could.
func (c *compiler) splitBarrier(in spirv.Inst, half Half) bool {
	s := &Sync{At: in.Index(), Sync: order.Read(in), Half: half}
	if s.Unknown != 0 || s.Execution != spirv.Workgroup {
		return false
	}
	c.HandsOff, c.Orders, c.Splits = true, true, true
	c.closure(in, syncCost, func(r *Run, inv *invocation) {
		number := r.Group(inv.number)
		g := &r.groups[number]
		if half == Arrival {
			inv.arrivals++
			g.arrivals++
			r.changes++
		} else if g.arrivals < int64(inv.arrivals)*int64(r.Invocations()) {
			inv.pc--
			inv.state, inv.spin.changes, inv.spin.address = parked, r.changes, 0
			return
		}
		// Those of other barriers count up from 1.
		r.observer.Sync(inv.number, s, -(inv.arrivals*int32(len(r.groups)) + int32(number)))
	})
	return true
}
