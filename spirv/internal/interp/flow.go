package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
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
	moves   map[[2]cfg.BlockID][]phiMove
	results map[program.FuncID]register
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
	c.visited += int64(c.p.Functions[f].End-c.p.Functions[f].First) / 8
	c.guards, c.inboxes = map[cfg.ConstructID]register{}, map[spirv.Index]register{}
	c.moves = map[[2]cfg.BlockID][]phiMove{}
	for _, id := range blocks.Order {
		c.addPhis(id)
	}
	c.starts[f] = address(len(c.code))
	firstEdge, starts := len(c.edges), map[cfg.BlockID]address{}
	for _, id := range blocks.Order {
		starts[id] = address(len(c.code))
		if !c.slice.Skips(c.g.Blocks[id].Construct) || c.skipsFrom(id) {
			c.block(id, f)
		}
	}
	for i := firstEdge; i < len(c.edges); i++ {
		c.edges[i].target = starts[c.edges[i].block]
	}
	c.addLoops(blocks, starts)
}

// skipsFrom reports whether a block is the header of a construct that is passed over, but that is itself reached.
func (c *compiler) skipsFrom(id cfg.BlockID) bool {
	heads := c.g.Blocks[id].Heads
	return c.slice.Skips(heads) && !c.slice.Skips(c.g.Constructs[heads].Parent)
}

func (c *compiler) block(id cfg.BlockID, f program.FuncID) {
	block := &c.g.Blocks[id]
	for at := block.Label + 1; at < block.Last && block.Reachable() && c.failure == nil; at++ {
		if c.slice.Need(at) == slice.None {
			continue
		}
		switch in := c.p.Inst(at); in.Op() {
		case grammar.OpPhi:
			c.move(c.register(in), c.inboxes[at], c.slots(in))
		case grammar.OpVariable:
			c.variable(in)
			if span := c.variableOf(in); f != c.entry && !view.Variable(in).Initializer().Exists() {
				// It does not keep its value from the call before.
				c.emit(op{code: opForget, dst: span[0], n: int32(span[1] - span[0]), at: at})
			}
		default:
			if c.watch != nil {
				c.watchedInstruction(in)
			} else {
				c.instruction(in)
			}
		}
	}
	if c.skipsFrom(id) {
		c.emit(op{code: opJump, at: block.Last, edge: int32(len(c.edges))})
		c.edges = append(c.edges, c.edgeInto(block.Merge))
	} else if c.failure == nil {
		c.terminator(id, f)
	}
}

func (c *compiler) addPhis(id cfg.BlockID) {
	for at := c.g.Blocks[id].Label + 1; at < c.g.Blocks[id].Last; at++ {
		if c.slice.Need(at) != slice.None && c.p.Inst(at).Op() == grammar.OpPhi {
			c.addPhi(c.p.Inst(at), id)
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

// sealed reports whether a construct is run, and all who enter it come to its merge block.
func (c *compiler) sealed(id cfg.ConstructID) bool { return c.g.Sealed()[id] && !c.slice.Skips(id) }

func (c *compiler) guard(id cfg.ConstructID) register {
	if c.sealed(id) && c.guards[id] == 0 {
		c.guards[id] = c.allocate(1, 0)
	}
	return c.guards[id]
}

// edgeInto returns an edge to a block that is not a loop's back edge.
func (c *compiler) edgeInto(to cfg.BlockID) edge {
	target := &c.g.Blocks[to]
	e := edge{block: to, restore: c.guard(target.Ends)}
	if target.Continue != cfg.NoBlock && !c.slice.Skips(target.Heads) {
		e.entersLoop, e.save = true, c.guard(target.Heads)
	}
	return e
}

func (c *compiler) addEdge(from cfg.BlockID, label spirv.Inst, literal uint64) {
	to := c.g.BlockOf(label)
	e, exit := edge{block: to, repeatsLoop: true}, c.g.Exit(from, to)
	if exit != cfg.BackEdge {
		e = c.edgeInto(to)
	}
	e.literal, e.phis, e.leavesLoop = literal, c.moves[[2]cfg.BlockID{from, to}], exit == cfg.LoopBreak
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
		if c.slice.Need(in.Index()) == slice.All {
			c.copyPart(c.results[f], c.shape(c.p.Inst(c.p.Functions[f].First)), in.Def(0), nil)
		}
		fallthrough
	case grammar.OpReturn:
		c.emit(op{code: opReturn})
		return
	case grammar.OpEmitMeshTasksEXT:
		c.gather(in)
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
		if c.watch.follows() {
			c.checkBranch(o)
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
	if !c.slice.Enters(callee) {
		return
	}
	c.need(callee)
	for i, at := range c.p.Parameters(callee) {
		if parameter := c.p.Inst(at); c.slice.Need(at) != slice.None {
			c.copyPart(c.register(parameter), c.shape(parameter), view.Call(in).Argument(i), nil)
		}
	}
	c.emit(op{code: opCall, edge: int32(callee), at: in.Index()})
	if in.Type().Op() != grammar.OpTypeVoid && c.slice.Need(in.Index()) == slice.All {
		c.move(c.register(in), c.results[callee], c.slots(in))
	}
}
