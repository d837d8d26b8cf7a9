package interp

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// edge is a branch's way to one block.
type edge struct {
	target address
	block  cfg.BlockID
	// literal is the case of a switch that takes it.
	literal uint64
	phis    []phiMove

	leavesLoop, entersLoop, repeatsLoop bool
	// restore, if not 0, holds the control taint from before the construct that
	// ends here. save, if not 0, is where a loop that starts here keeps it.
	restore, save register
}

// phiMove copies an operand to a phi's inbox. The phi takes it from there, so
// that all phis of a block change at once.
type phiMove struct{ dst, src, n register }

// flow is what the compiler knows of the control flow.
type flow struct {
	guards  map[cfg.ConstructID]register
	inboxes map[spirv.Index]register
	// moves holds the phi operands of each edge, by its two ends.
	moves map[[2]cfg.BlockID][]phiMove
	// outermost holds the outermost construct that anything inside a construct
	// branches out of. It is NoConstruct for a return.
	outermost map[cfg.ConstructID]cfg.ConstructID
	results   map[program.FuncID]register
}

func (c *compiler) need(f program.FuncID) {
	if c.results == nil {
		c.results = map[program.FuncID]register{}
	}
	if _, ok := c.results[f]; !ok {
		head := c.p.Inst(c.p.Functions[f].First)
		c.results[f], c.pending = c.allocate(c.slots(head), head.Index()), append(c.pending, f)
	}
}

// function lays the blocks out in structural order, which is then the order in
// which invocations that have parted are expected to come together again.
func (c *compiler) function(f program.FuncID) {
	blocks := c.g.Functions[f]
	if !blocks.Structured {
		c.fail(c.p.Functions[f].First, "function %s has unstructured control flow, or is in another module", c.p.FuncName(f))
		return
	}
	c.visited += int64(c.p.Functions[f].End - c.p.Functions[f].First)
	c.survey(blocks)
	c.starts[f] = address(len(c.code))
	firstEdge, starts := len(c.edges), map[cfg.BlockID]address{}
	for _, id := range blocks.Order {
		block := &c.g.Blocks[id]
		starts[id] = address(len(c.code))
		for in := range c.p.Range(block.Label+1, block.Last) {
			switch {
			case c.failure != nil:
				return
			case !block.Reachable():
			case in.Op() == grammar.OpPhi:
				c.move(c.register(in), c.inboxes[in.Index()], c.slots(in))
			case in.Op() == grammar.OpVariable:
				c.variable(in)
				if span := c.variableOf(in); f != c.entry && !in.Def(3).Exists() {
					// It does not keep its value from the call before.
					c.emit(op{code: opForget, dst: span[0], n: int32(span[1] - span[0]), at: in.Index()})
				}
			default:
				c.instruction(in)
			}
		}
		c.terminator(id, f)
	}
	for i := firstEdge; i < len(c.edges); i++ {
		c.edges[i].target = starts[c.edges[i].block]
	}
	c.addLoops(blocks, starts)
}

// survey finds a function's phi operands, and which of its constructs can be escaped.
func (c *compiler) survey(blocks cfg.Function) {
	c.guards, c.inboxes = map[cfg.ConstructID]register{}, map[spirv.Index]register{}
	c.moves, c.outermost = map[[2]cfg.BlockID][]phiMove{}, map[cfg.ConstructID]cfg.ConstructID{}
	escape := func(from, to cfg.ConstructID) {
		if known, ok := c.outermost[from]; !ok || to < known {
			c.outermost[from] = to
		}
	}
	for _, id := range slices.Backward(blocks.Order) {
		block, inside := &c.g.Blocks[id], c.g.Inside(id)
		for in := range c.p.Range(block.Label+1, block.Last) {
			if in.Op() == grammar.OpPhi {
				c.addPhi(in, id)
			}
		}
		if len(c.g.Succs(id)) == 0 && c.p.Inst(block.Last).Op() != grammar.OpUnreachable {
			escape(inside, cfg.NoConstruct)
		}
		for _, to := range c.g.Succs(id) {
			if exit := c.g.Exit(id, to); exit != cfg.Within {
				escape(inside, cmp.Or(c.g.Blocks[to].Ends, c.g.Constructs[inside].Loop))
			}
		}
		// A header comes before all of its construct, so here that is complete.
		if to, ok := c.outermost[block.Heads]; ok && block.Heads != cfg.NoConstruct {
			escape(c.g.Constructs[block.Heads].Parent, to)
		}
	}
}

func (c *compiler) addPhi(phi spirv.Inst, block cfg.BlockID) {
	n := c.slots(phi)
	c.inboxes[phi.Index()] = c.allocate(n, phi.Index())
	for i := 2; i < len(phi.Args()); i += 2 {
		if ends := [2]cfg.BlockID{c.g.BlockOf(phi.Def(i + 1)), block}; c.slots(phi.Def(i)) == n {
			c.moves[ends] = append(c.moves[ends], phiMove{c.inboxes[phi.Index()], c.register(phi.Def(i)), register(min(n, maxWork))})
		}
	}
}

// sealed reports whether all who enter a construct come to its merge block.
// Then being there says nothing of the conditions inside it.
func (c *compiler) sealed(id cfg.ConstructID) bool {
	to, ok := c.outermost[id]
	return id != cfg.NoConstruct && (!ok || to >= id)
}

func (c *compiler) guard(id cfg.ConstructID) register {
	if c.sealed(id) && c.guards[id] == 0 {
		c.guards[id] = c.allocate(1, 0)
	}
	return c.guards[id]
}

func (c *compiler) addEdge(from cfg.BlockID, label spirv.Inst, literal uint64) {
	to := c.g.BlockOf(label)
	target, exit := &c.g.Blocks[to], c.g.Exit(from, to)
	e := edge{
		block: to, literal: literal, phis: c.moves[[2]cfg.BlockID{from, to}],
		leavesLoop: exit == cfg.LoopBreak, repeatsLoop: exit == cfg.BackEdge,
	}
	if !e.repeatsLoop {
		e.restore = c.guard(target.Ends)
		if e.entersLoop = target.Continue != cfg.NoBlock; e.entersLoop {
			e.save = c.guard(target.Heads)
		}
	}
	c.edges = append(c.edges, e)
}

func (c *compiler) terminator(id cfg.BlockID, f program.FuncID) {
	block := &c.g.Blocks[id]
	in := c.p.Inst(block.Last)
	o := op{at: in.Index(), edge: int32(len(c.edges))}
	switch in.Op() {
	case grammar.OpBranch:
		o.code = opJump
		c.addEdge(id, in.Def(0), 0)
	case grammar.OpBranchConditional:
		o.code = opBranch
		c.addEdge(id, in.Def(2), 0)
		c.addEdge(id, in.Def(1), 1)
	case grammar.OpSwitch:
		o.code = opSwitch
		literal := uint64(0)
		for operand := range in.Operands() {
			if operand.Kind != grammar.KindIdRef {
				literal = uint64(operand.Word) | uint64(in.Arg(operand.Arg+1))<<32*fold.Truth(operand.Len > 1)
			} else if operand.Arg > 0 {
				c.addEdge(id, in.Def(operand.Arg), literal&fold.Mask(c.shape(in.Def(0)).Bits))
			}
		}
	case grammar.OpReturnValue:
		c.copyPart(c.results[f], c.shape(c.p.Inst(c.p.Functions[f].First)), in.Def(0), nil)
		fallthrough
	case grammar.OpReturn:
		c.emit(op{code: opReturn})
		return
	case grammar.OpEmitMeshTasksEXT:
		c.closure(in, 1, func(_ *Run, inv *invocation) { inv.state = ended })
		return
	default:
		obstacle := Obstacle{At: in.Index(), Reason: "an invocation reaches " + in.Op().String(), Avoidable: true}
		c.closure(in, 1, func(r *Run, inv *invocation) { r.halt(inv, obstacle) })
		return
	}
	if o.n = int32(len(c.edges)) - o.edge; o.code != opJump {
		o.a = c.register(in.Def(0))
		if block.Continue == cfg.NoBlock {
			o.dst, o.closure = c.guard(block.Heads), c.bypass(id)
		}
	}
	c.emit(o)
}

func (c *compiler) call(in spirv.Inst) {
	callee := c.p.Func(in.ID(2))
	if callee == program.NoFunc {
		c.unmodelled(in)
		return
	}
	c.need(callee)
	for i, at := range c.p.Parameters(callee) {
		parameter := c.p.Inst(at)
		c.copyPart(c.register(parameter), c.shape(parameter), in.Def(3+i), nil)
	}
	c.emit(op{code: opCall, edge: int32(callee), at: in.Index()})
	if in.Type().Op() != grammar.OpTypeVoid {
		c.move(c.register(in), c.results[callee], c.slots(in))
	}
}
