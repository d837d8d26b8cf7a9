package uniform

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// The control nodes of a function describe it as if all invocations entered
// it together. Only site and entered nodes look at its callers, so that what a
// function computes does not depend on where it is called from.

// site is who gets to an instruction, from the entry point on.
func (b *builder) site(in spirv.Inst) nodeID {
	block, point := b.g.BlockOf(in), b.point(in)
	n := node{kind: siteNode, at: int32(block), of: int32(point)}
	if b.nodes[point].kind == afterCallNode {
		return b.keyed(n)
	}
	return b.once(&b.blocks[block].site, n)
}

func (b *builder) enteredNode(f program.FuncID) nodeID {
	if len(b.p.Functions[f].Callers) == 0 {
		return same
	}
	return b.once(&b.entered[f], node{kind: enteredNode, at: int32(f)})
}

func (b *builder) expandEntered(f program.FuncID) {
	for _, call := range b.p.Functions[f].Callers {
		if in := b.p.Inst(call.At); b.runs(in) && b.spread(in) != 0 {
			b.dependOn(b.add(node{kind: callSiteNode, at: int32(call.At)}))
		}
	}
}

// point is who gets to an instruction, from the start of its function.
func (b *builder) point(in spirv.Inst) nodeID {
	block := b.g.BlockOf(in)
	if f := b.g.Blocks[block].Func; b.distrusts(f) {
		calls := b.p.Functions[f].Calls
		i, _ := slices.BinarySearchFunc(calls, in.Index(), func(c program.Call, at spirv.Index) int { return cmp.Compare(c.At, at) })
		if i > 0 && calls[i-1].At > b.g.Blocks[block].Label {
			return b.keyed(node{kind: afterCallNode, at: int32(calls[i-1].At)})
		}
	}
	return b.start(block)
}

// distrusts reports whether invocations that part in a function, or in what it
// calls, count as staying apart unless a merge block reunites them.
func (b *builder) distrusts(f program.FuncID) bool {
	return (b.question == Reconverged || b.question == Regrouped) && b.traits[f]&loose != 0
}

func (b *builder) expandAfterCall(call spirv.Inst) {
	b.dependOn(b.point(call))
	if callee := b.p.Func(view.Call(call).Callee()); b.waits == nil || callee == program.NoFunc || b.waits[callee] != 0 {
		b.dependOn(b.actualOut(call, controlRole, 0, memory.Whole))
	}
}

// waitingFunctions holds 1 for each function that has a barrier, or calls one that does.
func waitingFunctions(p *program.Program) []uint8 {
	waits := make([]uint8, len(p.Functions))
	for _, site := range p.Rendezvous {
		if site.Func != program.NoFunc {
			waits[site.Func] = 1
		}
	}
	program.SpreadUp(p, waits)
	return waits
}

func (b *builder) start(block cfg.BlockID) nodeID {
	if block == b.g.Functions[b.g.Blocks[block].Func].Entry {
		return same
	}
	return b.once(&b.blocks[block].start, node{kind: blockNode, at: int32(block)})
}

// leaving is who takes any one edge out of a block.
func (b *builder) leaving(block cfg.BlockID) nodeID {
	if !b.chooses(block) {
		return b.point(b.p.Inst(b.g.Blocks[block].Last))
	}
	return b.once(&b.blocks[block].branch, node{kind: branchNode, at: int32(block)})
}

// chooses reports whether a block's condition matters. To WGSL it does even if every way leads to one place.
func (b *builder) chooses(block cfg.BlockID) bool {
	if b.WGSL {
		op := b.p.Inst(b.g.Blocks[block].Last).Op()
		return op == grammar.OpSwitch || op == grammar.OpBranchConditional
	}
	return len(b.g.Succs(block)) > 1
}

func (b *builder) expandBranch(block cfg.BlockID) {
	branch := b.p.Inst(b.g.Blocks[block].Last)
	if !b.Together[branch.Index()] {
		b.use(b.value(branch.Def(0), memory.Whole))
	}
	b.dependOn(b.point(branch))
}

// arrival is which edge an invocation takes into a block, and so which
// operand a phi picks. At a loop's header that includes the back edge: once
// invocations leave in different iterations, whatever changes from one
// iteration to the next differs, inside the loop and after it.
func (b *builder) arrival(block cfg.BlockID) nodeID {
	return b.once(&b.blocks[block].arrival, node{kind: arrivalNode, at: int32(block)})
}

func (b *builder) expandArrival(block cfg.BlockID) {
	if !b.g.Functions[b.g.Blocks[block].Func].Structured {
		b.source(unstructured)
		return
	}
	b.dependOnEdgesInto(block, cfg.NoBlock)
}

func (b *builder) dependOnEdgesInto(block, except cfg.BlockID) {
	for _, pred := range b.g.Preds(block) {
		if pred != except && b.g.Blocks[pred].Reachable() {
			b.dependOn(b.leaving(pred))
		}
	}
}

// entering is who enters a construct. For a loop that leaves out the back
// edge: however long each invocation stays, all come out.
func (b *builder) entering(id cfg.ConstructID) nodeID {
	c := &b.g.Constructs[id]
	if c.Kind == cfg.Loop {
		return b.once(&b.blocks[c.Header].approach, node{kind: approachNode, at: int32(c.Header)})
	}
	return b.point(b.p.Inst(b.g.Blocks[c.Header].Last))
}

func (b *builder) expandBlock(id cfg.BlockID) {
	block := &b.g.Blocks[id]
	switch loop := &b.g.Constructs[block.Heads]; {
	case !b.g.Functions[block.Func].Structured:
		b.source(unstructured)
	case loop.Kind != cfg.Loop:
		b.expandApproach(id)
	default:
		b.dependOn(b.entering(block.Heads))
		if b.g.Blocks[loop.Latch].Reachable() {
			b.dependOn(b.leaving(loop.Latch))
		}
	}
}

// expandApproach adds who gets to a block other than by a back edge.
func (b *builder) expandApproach(id cfg.BlockID) {
	switch block := &b.g.Blocks[id]; {
	case b.WGSL:
		b.expandWGSLApproach(id)
	case block.Ends != cfg.NoConstruct:
		// Whoever entered the construct is here again, unless they escaped.
		b.dependOn(b.entering(block.Ends))
		for e := range escapeKinds {
			if !b.absorbs(block.Ends, e) {
				b.dependOn(b.escape(block.Ends, e))
			}
		}
	case block.Continues != cfg.NoConstruct && !b.distrusts(block.Func):
		// Whoever began this iteration is here, unless they left the loop.
		b.dependOn(b.start(b.g.Constructs[block.Continues].Header))
		b.dependOn(b.escape(block.Continues, byLoopBreak))
		b.dependOn(b.escape(block.Continues, byReturn))
	default:
		b.dependOnEdgesInto(id, b.g.Constructs[block.Heads].Latch)
	}
}

// MayStayApart reports whether the questions Reached and Regrouped could have
// different answers: whether any loop has an early continue, or any called
// function with a barrier an early return.
func MayStayApart(p *program.Program, g *cfg.Graph) bool {
	waits := waitingFunctions(p)
	for id, block := range g.Blocks {
		switch {
		case !block.Reachable():
		case block.Continues != cfg.NoConstruct && len(g.Preds(cfg.BlockID(id))) > 1:
			return true
		case block.Construct != cfg.NoConstruct && len(g.Succs(cfg.BlockID(id))) == 0 && len(p.Functions[block.Func].Callers) > 0 &&
			waits[block.Func] != 0:
			return true
		}
	}
	return false
}
