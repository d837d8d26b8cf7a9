package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// These are the edges by which the graph differs under [Input.WGSL]. They
// judge the statements that a translator would write: a construct is an if, a
// switch or a loop, and a phi is a variable that each predecessor assigns.
//
// WGSL never asks which way invocations came to a join. Instead, whatever is
// assigned or returned is only as uniform as the control flow at that place.

// expandWGSLApproach adds who gets to a block other than by a back edge. Only
// a statement that nothing jumps out of gives back the control flow that it
// was given. After any other, and in a loop's continuing block, every jump
// inside it counts, even one that lands right here.
func (b *builder) expandWGSLApproach(id cfg.BlockID) {
	block := &b.g.Blocks[id]
	switch {
	case block.Ends != cfg.NoConstruct && !b.jumpedOutOf(block.Ends):
		b.dependOn(b.entering(block.Ends))
		return
	case block.Ends != cfg.NoConstruct:
		b.dependOnEscapes(block.Ends)
	case block.Continues != cfg.NoConstruct:
		b.dependOnEscapes(block.Continues)
	}
	b.dependOnEdgesInto(id, b.g.Constructs[block.Heads].Latch)
}

// jumpedOutOf reports whether a construct has a behaviour other than Next.
func (b *builder) jumpedOutOf(c cfg.ConstructID) bool {
	for e := range escapeKinds {
		if !b.absorbs(c, e) && b.escape(c, e) != same {
			return true
		}
	}
	return false
}

func (b *builder) dependOnEscapes(c cfg.ConstructID) {
	for e := range escapeKinds {
		b.dependOn(b.escape(c, e))
	}
}

func (b *builder) expandWGSLValue(in spirv.Inst) {
	if b.mayOutliveConstruct(in) {
		b.dependOn(b.point(in))
	}
	if b.hasMatrices && memory.PicksElement(in) {
		b.source(matrixElement)
	}
	switch in.Op() {
	case grammar.OpFunctionParameter:
		b.dependOn(b.formalIn(b.p.FuncAt(in.Index()), valueRole, in.Index(), memory.Whole))
	case grammar.OpFunctionCall:
		b.dependOn(b.actualOut(in, valueRole, 0, memory.Whole))
	case grammar.OpPhi:
		b.assignPhi(view.Phi(in))
	case grammar.OpLoad:
		b.load(in, view.Load(in).Pointer(), memory.Whole)
	case grammar.OpVectorShuffle:
		// A vector from which nothing is picked is not in the translation.
		for c := range uint64(components(in.Type())) {
			b.shuffle(in, memory.Part(c))
		}
	default:
		b.compute(in, memory.Whole)
	}
}

// mayOutliveConstruct reports whether a value may be used after the loop or
// switch that computes it, which takes a variable. Any other use stands in
// control flow that is no more uniform than its own, and needs no edge.
func (b *builder) mayOutliveConstruct(in spirv.Inst) bool {
	block := b.g.BlockOf(in)
	around := &b.g.Constructs[b.g.Blocks[block].Construct]
	for _, c := range [...]cfg.ConstructID{around.Loop, around.Switch} {
		if c != cfg.NoConstruct && b.g.Dominates(block, b.g.Blocks[b.g.Constructs[c].Header].Merge) {
			return true
		}
	}
	return false
}

func (b *builder) assignPhi(phi view.Phi) {
	for value, label := range phi.Incoming() {
		b.fuel--
		if pred := &b.g.Blocks[b.g.BlockOf(label)]; pred.Reachable() {
			b.dependOn(b.operand(value, memory.Whole))
			b.dependOn(b.point(b.p.Inst(pred.Last)))
		}
	}
}
