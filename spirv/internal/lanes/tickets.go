package lanes

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Ticket is what a counter held before an atomic added to it.
type Ticket struct {
	Counter Counter
	Size    symbolic.Value
	// SharedBy is set if one lane drew it for all who took part in a tally, whose total is its size.
	SharedBy *Tally
}

// Counter is a place in memory, between two plain writes to its variable.
type Counter struct {
	variable           spirv.ID
	descriptor, offset symbolic.Value
	stamp              stamp
}

// Void reports whether an atomic that has been walked may make a ticket's counter less, so that it is given out twice.
func (r *Result) Void(t *Ticket) bool { return r.lowered[t.Counter.variable] }

// maxTicket is the most that an atomic may add, for a counter to be taken not to wrap.
const maxTicket = 1 << 16

// draw notes the result of an atomic as a ticket, if it is one.
func (w *walker) draw(s *state, in spirv.Inst, result []symbolic.Value) {
	if w.Counting == nil || !w.Counting.Adders[in.Index()] || len(result) != 1 {
		return
	}
	atomic := view.Atomic(in)
	variable := w.Memory.Variable(atomic.Pointer())
	size := symbolic.Constant(1, result[0].Width)
	if in.Op() == grammar.OpAtomicIAdd {
		size = w.scalar(s, atomic.Value())
	}
	if !size.Range(true).Within(symbolic.Interval{High: maxTicket}) {
		w.lowered[variable] = true
	}
	p := w.pointer(s, atomic.Pointer())
	if !w.Counting.Drawers[in.Index()] || p.spread() != 0 || result[0].Width != 32 {
		return
	}
	counter := Counter{variable: variable, descriptor: p.Descriptor(), offset: Offset(w.Algebra, p.Steps)}
	if b := w.board(variable); b != nil {
		// A plain write that comes between two tickets, but is not walked between them, races with one.
		plain := memory.Access{Classes: spirv.WorkgroupMemory, Mode: memory.Read, Root: variable}
		if w.Changes(in, plain) == Changing {
			return
		}
		counter.stamp = b.stamp
	}
	w.Tickets[result[0].Symbol()] = &Ticket{Counter: counter, Size: size}
}

// readsLeaders reports whether all take a value from the first of their subgroup who is here.
func (g group) readsLeaders() bool {
	from, ok := g.sources(g.scalar(g.state, g.in.Def(4)))
	g.Work += int64(g.Lanes)
	for lane := range g.state.mask.All() {
		ok = ok && from[lane] == g.leader(lane)
	}
	return ok
}

// holdsInLeaders reports whether a condition does in the first lane of each subgroup that is here.
func (g group) holdsInLeaders(condition symbolic.Value) bool {
	if !g.exact {
		return condition == g.elected[g.company()]
	}
	g.Work += int64(g.Lanes)
	yes, _ := g.Decided(condition)
	for lane := range g.state.mask.All() {
		if g.leader(lane) == lane && !yes.Has(lane) {
			return false
		}
	}
	return true
}

// shareTicket returns the result of a broadcast, if that is a ticket for as many slots as these same lanes have counted.
func (g group) shareTicket() []symbolic.Value {
	values := g.operand(3)
	if len(values) != 1 || values[0].Width != 32 {
		return nil
	}
	drawn := g.Tickets[g.Resolved(values[0], g.holdsInLeaders).Symbol()]
	if drawn == nil || drawn.SharedBy != nil {
		return nil
	}
	t := g.totals[drawn.Size]
	if t == nil || t.company != g.company() {
		return nil
	}
	shared := g.Any(32, g.shared())
	g.Tickets[shared.Symbol()] = &Ticket{drawn.Counter, drawn.Size, t}
	return []symbolic.Value{shared}
}
