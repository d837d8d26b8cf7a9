// Package interval answers "what can have happened since the last barrier, and
// what can happen before the next?", along every path, back edges and calls
// included.
//
// It is bit-vector data flow. An instruction sets bits, such as one for each
// variable that it writes, and a barrier clears the bits that it orders.
package interval

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Bits is a set of things that happen. The caller gives them their meanings.
type Bits uint64

// Event is an instruction that sets or clears bits, or at which they are wanted.
type Event struct {
	At         spirv.Index
	Set, Clear Bits
}

// Direction says which side of an event is asked about.
type Direction bool

// The directions.
const (
	Before Direction = false
	After  Direction = true
)

// effect is what a set of paths does to the bits that enter it: x becomes
// set | x&keep. The zero effect is that of no path at all.
type effect struct{ set, keep Bits }

func (e effect) then(next effect) effect {
	return effect{next.set | e.set&next.keep, e.keep & next.keep}
}
func (e effect) or(other effect) effect { return effect{e.set | other.set, e.keep | other.keep} }
func (e effect) on(x Bits) Bits         { return e.set | x&e.keep }

// step is an event or a call.
type step struct {
	at     spirv.Index
	event  int32 // for an event; -1 for a call
	callee program.FuncID
	// reached is the effect of the paths from the function's boundary to here.
	reached effect
}

type solver struct {
	p      *program.Program
	g      *cfg.Graph
	events []Event
	side   Direction

	steps     []step
	firstStep []int32  // by block; its steps end where the next block's start
	inflow    []effect // by block
	queued    []bool
	work      []cfg.BlockID
	summary   []effect // by function
}

// Solve returns, for each event, the bits that some path carries to it from
// one side. The events must be in module order, and the module sound and
// without recursion. What lies beyond a function that nothing calls is outside.
//
// A function's callers are not told apart on the way in, so a path may enter
// from one call and leave towards another. That only adds bits.
func Solve(p *program.Program, g *cfg.Graph, events []Event, side Direction, outside Bits) []Bits {
	s := &solver{
		p: p, g: g, events: events, side: side,
		inflow: make([]effect, len(g.Blocks)), queued: make([]bool, len(g.Blocks)), summary: make([]effect, len(p.Functions)),
	}
	s.findSteps()
	order := p.CallersFirst()
	for _, f := range slices.Backward(order) {
		s.summarise(f)
	}

	result := make([]Bits, len(events))
	entering := make([]Bits, len(p.Functions))
	for _, f := range order {
		if len(p.Functions[f].Callers) == 0 || p.Has(grammar.CapabilityLinkage) {
			entering[f] |= outside
		}
		blocks := g.Functions[f]
		for _, st := range s.steps[s.firstStep[blocks.Entry]:s.firstStep[blocks.End]] {
			if bits := st.reached.on(entering[f]); st.event >= 0 {
				result[st.event] = bits
			} else {
				entering[st.callee] |= bits
			}
		}
	}
	return result
}

// findSteps merges the events with the calls, and shares them out among the blocks.
func (s *solver) findSteps() {
	next := 0
	addEvents := func(upTo spirv.Index) {
		for ; next < len(s.events) && s.events[next].At <= upTo; next++ {
			s.steps = append(s.steps, step{at: s.events[next].At, event: int32(next)})
		}
	}
	s.steps = make([]step, 0, len(s.events))
	for _, f := range s.p.Functions {
		for _, call := range f.Calls {
			addEvents(call.At)
			s.steps = append(s.steps, step{at: call.At, event: -1, callee: call.Callee})
		}
	}
	addEvents(spirv.Index(s.p.Len()))

	s.firstStep = make([]int32, len(s.g.Blocks)+1)
	i := 0
	for b, block := range s.g.Blocks {
		for i < len(s.steps) && s.steps[i].at < block.Label {
			i++
		}
		s.firstStep[b] = int32(i)
	}
	s.firstStep[len(s.g.Blocks)] = int32(len(s.steps))
}

// summarise solves one function, whose callees are done. A block returns to
// the list only when a bit is added to what flows in, so this is linear.
func (s *solver) summarise(f program.FuncID) {
	blocks := s.g.Functions[f]
	if blocks.Entry == blocks.End {
		s.summary[f] = effect{^Bits(0), ^Bits(0)} // imported: it may do anything
		return
	}
	// Every block is visited, even one in a loop that never reaches the boundary.
	for i := range blocks.End - blocks.Entry {
		b := blocks.Entry + i
		if s.side == Before {
			b = blocks.End - 1 - i
		}
		if s.g.Blocks[b].Reachable() {
			s.queued[b], s.work = true, append(s.work, b)
			if s.boundary(b, blocks.Entry, s.side) {
				s.inflow[b].keep = ^Bits(0)
			}
		}
	}
	for len(s.work) > 0 {
		b := s.work[len(s.work)-1]
		s.work, s.queued[b] = s.work[:len(s.work)-1], false
		out := s.through(b)
		if s.boundary(b, blocks.Entry, !s.side) {
			s.summary[f] = s.summary[f].or(out)
		}
		onward := s.g.Succs(b)
		if s.side == After {
			onward = s.g.Preds(b)
		}
		for _, to := range onward {
			if joined := s.inflow[to].or(out); joined != s.inflow[to] && s.g.Blocks[to].Reachable() {
				if s.inflow[to] = joined; !s.queued[to] {
					s.queued[to], s.work = true, append(s.work, to)
				}
			}
		}
	}
}

// boundary reports whether b is where its function starts (Before) or ends (After).
func (s *solver) boundary(b, entry cfg.BlockID, side Direction) bool {
	if side == Before {
		return b == entry
	}
	return len(s.g.Succs(b)) == 0
}

// through carries a block's inflow across its steps.
func (s *solver) through(b cfg.BlockID) effect {
	e, steps := s.inflow[b], s.steps[s.firstStep[b]:s.firstStep[b+1]]
	for i := range steps {
		st := &steps[i]
		if s.side == After {
			st = &steps[len(steps)-1-i]
		}
		if st.reached = e; st.event < 0 {
			e = e.then(s.summary[st.callee])
		} else {
			e = e.then(effect{s.events[st.event].Set, ^s.events[st.event].Clear})
		}
	}
	return e
}
