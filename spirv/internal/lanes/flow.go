package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// function is what the walk works out once about one.
type function struct {
	order    []cfg.BlockID
	position map[cfg.BlockID]int
	// steps holds the instructions of each block that the slice needs, and phis its phis.
	steps, phis map[cfg.BlockID][]spirv.Inst
	// outliving holds the values that are made in a loop and used after it.
	// Invocations may leave with those of different trips.
	outliving map[spirv.Index]bool
	spans     []span // of its variables and values
}

// frame is one call.
type frame struct {
	*function
	id       program.FuncID
	path     uint64 // a hash of the calls that lead here
	returned []*state
	// decided is set once the innermost loop's trip has had an exit test that was known.
	decided bool
}

// maxDepth bounds the calls and loops that the walk is in, and so how deep it recurses.
const maxDepth = 96

func (w *walker) prepare(id program.FuncID) *function {
	if f := w.functions[id]; f != nil {
		return f
	}
	order := w.Graph.Functions[id].Order
	f := &function{
		order: order, position: make(map[cfg.BlockID]int, len(order)),
		steps: map[cfg.BlockID][]spirv.Inst{}, phis: map[cfg.BlockID][]spirv.Inst{}, outliving: map[spirv.Index]bool{},
	}
	w.functions[id] = f
	for i, block := range f.order {
		f.position[block] = i
	}
	for _, id := range f.order {
		block := &w.Graph.Blocks[id]
		for at := block.Label + 1; at <= block.Last; at++ {
			if w.Slice.Need(at) == slice.None {
				continue
			}
			in := w.Program.Inst(at)
			w.noteUses(f, in, id)
			if in.Op() == grammar.OpPhi {
				f.phis[id] = append(f.phis[id], in)
			} else if at != block.Last {
				f.steps[id] = append(f.steps[id], in)
			}
		}
	}
	return f
}

func (w *walker) noteUses(f *function, in spirv.Inst, block cfg.BlockID) {
	use := func(def spirv.Inst, in cfg.BlockID) {
		loop := w.Graph.Constructs[w.Graph.Blocks[w.Graph.BlockOf(def)].Construct].Loop
		if loop != cfg.NoConstruct && f.position[in] >= f.position[w.Graph.Blocks[w.Graph.Constructs[loop].Header].Merge] {
			f.outliving[def.Index()] = true
		}
	}
	if in.Op() == grammar.OpPhi {
		for value, label := range view.Phi(in).Incoming() {
			use(value, w.Graph.BlockOf(label))
		}
		return
	}
	for o := range in.Operands() {
		if o.Kind != grammar.KindIdRef {
			continue
		}
		if def := in.Def(o.Arg); def.Op().HasType() {
			use(def, block)
		}
	}
}

// function walks a call, and returns those who come back, or nil.
func (w *walker) function(id program.FuncID, s *state, call spirv.Index) *state {
	head := w.Program.Functions[id].First
	switch {
	case !w.Graph.Functions[id].Structured:
		w.fail(head, "function "+w.Program.FuncName(id)+" has unstructured control flow, or is in another module")
		return nil
	case w.depth >= maxDepth:
		w.fail(head, "calls and loops are nested too deeply")
		return nil
	}
	caller := w.frame
	w.frame = &frame{function: w.prepare(id), id: id, path: uint64(call)}
	if caller != nil {
		w.frame.path += caller.path * 0x9E3779B97F4A7C15
	}
	w.depth++
	w.waiting[w.frame.order[0]] = []*state{s}
	w.blocks(0, len(w.frame.order))
	returned, spans := w.frame.returned, w.frame.spans
	w.depth--
	w.frame = caller
	for _, s := range returned {
		for _, span := range spans {
			w.Work += int64(span.count)
			w.write(s, span, nil)
		}
	}
	return w.merge(returned)
}

// blocks walks those between two positions of the current function, each with all who wait there.
func (w *walker) blocks(first, end int) {
	for i := first; i < end; i++ {
		id := w.frame.order[i]
		block := &w.Graph.Blocks[id]
		if !w.spend(block.Label, 8) {
			return
		}
		s := w.take(id)
		switch {
		case s == nil:
		case w.Slice.Skips(block.Heads):
			if block.Continue == cfg.NoBlock {
				s = w.instructions(id, s)
			}
			if s != nil {
				w.waiting[block.Merge] = append(w.waiting[block.Merge], s)
			}
		case block.Continue != cfg.NoBlock:
			w.loop(id, s)
		default:
			w.block(id, s)
			continue
		}
		// Nobody is left inside a construct that was not entered, or is done.
		if block.Merge != cfg.NoBlock {
			i = w.frame.position[block.Merge] - 1
		}
	}
}

// take returns all who wait at a block.
func (w *walker) take(id cfg.BlockID) *state {
	states := w.waiting[id]
	delete(w.waiting, id)
	for _, s := range w.held[id] {
		s.drop()
		w.era++
	}
	delete(w.held, id)
	return w.merge(states)
}

// instructions walks a block up to its terminator, and returns those who get there.
func (w *walker) instructions(id cfg.BlockID, s *state) *state {
	if label := w.Graph.Blocks[id].Label; s != nil && w.Slice.Need(label) == slice.Reach {
		w.arrive(s, label)
	}
	for _, in := range w.frame.steps[id] {
		if s == nil || !w.spend(in.Index(), instructionWork) {
			return nil
		}
		s = w.instruction(s, in)
	}
	return s
}

const instructionWork = 48

func (w *walker) block(id cfg.BlockID, s *state) {
	if s = w.instructions(id, s); s == nil {
		return
	}
	last, succs := w.Program.Inst(w.Graph.Blocks[id].Last), w.Graph.Succs(id)
	switch op := last.Op(); {
	case len(succs) == 1:
		w.follow(s, id, succs[0])
	case op == grammar.OpBranchConditional:
		taken, other := w.branch(s, id, w.scalar(s, last.Def(0)))
		w.follow(other, id, w.Graph.BlockOf(last.Def(2)))
		w.follow(taken, id, w.Graph.BlockOf(last.Def(1)))
	case op == grammar.OpSwitch:
		w.cases(s, id, last)
	case op == grammar.OpUnreachable:
		s.drop()
	case op == grammar.OpReturnValue, op == grammar.OpReturn:
		if op == grammar.OpReturnValue && w.Slice.Need(last.Index()) == slice.All {
			w.write(s, w.resultSpan(w.frame.id), w.value(s, last.Def(0)))
		}
		w.frame.returned = append(w.frame.returned, s)
	case op.Known():
		w.arrive(s, last.Index())
		w.ended = append(w.ended, s)
	default:
		w.fail(last.Index(), "a block ends in an instruction that is not known")
	}
}

func (w *walker) branch(s *state, id cfg.BlockID, condition symbolic.Value) (taken, other *state) {
	last := w.Program.Inst(w.Graph.Blocks[id].Last)
	taken, other, known := w.split(s, condition, last.Index())
	if known && !fold.IsConstant(last.Def(0)) && w.mayLeaveLoop(id) {
		w.frame.decided = true
	}
	return taken, other
}

func (w *walker) mayLeaveLoop(id cfg.BlockID) bool {
	heads := w.Graph.Blocks[id].Heads
	return heads != cfg.NoConstruct && !w.Graph.Sealed()[heads] ||
		slices.ContainsFunc(w.Graph.Succs(id), func(to cfg.BlockID) bool { return w.Graph.Exit(id, to) == cfg.LoopBreak })
}

func (w *walker) cases(s *state, id cfg.BlockID, in spirv.Inst) {
	selector := w.scalar(s, in.Def(0))
	// Those with different selectors need not meet before the merge block, even if they come to one case.
	if kinds := selector.Spread(); kinds != 0 && (!w.sized || s.mask.Count() > 1) {
		w.era++
		merge := w.Graph.Blocks[id].Merge
		w.held[merge] = append(w.held[merge], s.fork(kinds|inexact))
	}
	for literal, label := range view.Switch(in).Cases() {
		if s == nil || !w.spend(in.Index(), instructionWork) {
			return
		}
		var taken *state
		taken, s = w.branch(s, id, w.Apply(symbolic.Core(grammar.OpIEqual), 1, selector, symbolic.Constant(literal, selector.Width)))
		w.follow(taken, id, w.Graph.BlockOf(label))
	}
	w.follow(s, id, w.Graph.BlockOf(view.Switch(in).Default()))
}

// follow takes a state, if there is one, along an edge.
func (w *walker) follow(s *state, from, to cfg.BlockID) {
	if s == nil {
		return
	}
	// All phis of a block change at once.
	phis := w.frame.phis[to]
	incoming := slices.Grow(make([][]symbolic.Value, 0, 16), len(phis))[:len(phis)]
	for i, phi := range phis {
		w.Work += instructionWork + int64(len(phi.Args()))
		for value, label := range view.Phi(phi).Incoming() {
			if w.Graph.BlockOf(label) == from {
				incoming[i] = w.value(s, value)
			}
		}
	}
	for i, phi := range phis {
		w.write(s, w.span(phi, w.shapes.OfValue(phi)), incoming[i])
	}
	w.waiting[to] = append(w.waiting[to], s)
}

// call walks one, and returns those who come back.
func (w *walker) call(s *state, in spirv.Inst) *state {
	call := view.Call(in)
	callee := w.Program.Func(call.Callee())
	if callee == program.NoFunc || w.Program.Imported(callee) {
		w.fail(in.Index(), "it calls code in another module")
		return nil
	}
	for i, at := range w.Program.Parameters(callee) {
		if w.Slice.Need(at) == slice.None {
			continue
		}
		argument := call.Argument(i)
		w.values.Set(at, w.value(s, argument))
		if memory.SpaceOf(argument) != memory.NoSpace {
			w.pointers[at] = w.pointer(s, argument)
		}
	}
	if w.Slice.Enters(callee) {
		s = w.function(callee, s, in.Index())
	}
	if s != nil && w.Slice.Need(in.Index()) == slice.All {
		result := w.resultSpan(callee)
		w.define(s, in, w.read(s, result))
		w.write(s, result, nil)
	}
	return s
}

// callBack walks a function that an instruction has run for each element of a
// matrix, in any invocations and with any arguments.
func (w *walker) callBack(s *state, f program.FuncID, at spirv.Index) *state {
	if !w.Slice.Enters(f) {
		return s
	}
	for _, parameter := range w.Program.Parameters(f) {
		w.values.Set(parameter, w.unknown(w.shapes.OfValue(w.Program.Inst(parameter)), symbolic.Varying))
		delete(w.pointers, parameter)
	}
	some, others, _ := w.split(s, w.Any(1, symbolic.Varying), at)
	if some = w.function(f, some, at); some == nil {
		return others
	}
	return w.merge([]*state{others, some})
}
