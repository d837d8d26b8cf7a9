package attend

import (
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
)

// shape is what dominance says of a function's branches. Its tables are by place, from the function's first.
type shape struct {
	// meets is set if a block or one that it dominates has a meeting, short of the end of its loop.
	meets []bool
	// joins is set for a header whose arms come together ahead of its merge block.
	joins []bool
}

func (p *planner) findShape(f *function) {
	f.meets, f.joins = make([]bool, f.end-f.first), make([]bool, f.end-f.first)
	for at := f.end - 1; at > f.first; at-- {
		block := p.block(at)
		// Even an edge that cannot be taken decides which arm the order puts a block in.
		isJoin := block.Ends == cfg.NoConstruct && p.waysInto(at, func(*cfg.Block) bool { return true }) > 1
		if around := p.around(at); isJoin && p.g.Constructs[around].Kind == cfg.Selection {
			header, _ := p.extent(around)
			f.joins[header-f.first] = true
		}
		if !block.Reachable() {
			continue
		}
		parent := block.Idom
		if ended := p.g.Constructs[block.Ends]; ended.Kind == cfg.Loop {
			parent = ended.Header
		}
		up := p.places[parent] - f.first
		f.meets[at-f.first] = f.meets[at-f.first] || len(p.meetingsIn(at, at+1)) > 0
		f.meets[up] = f.meets[up] || f.meets[at-f.first]
	}
}

// waysInto counts the edges to a block from some of those ahead of it.
func (p *planner) waysInto(at place, counts func(*cfg.Block) bool) (n int) {
	for _, pred := range p.g.Preds(p.order[at]) {
		if from := p.places[pred]; from != nowhere && from < at && counts(&p.g.Blocks[pred]) {
			n++
		}
	}
	return n
}

// sidesThatMeet counts the targets of a branch that have a meeting of their own, within one trip of its loop.
func (p *planner) sidesThatMeet(f *function, at place) (n int) {
	loop := p.loopOf(p.order[at])
	for _, to := range p.g.Succs(p.order[at]) {
		target := p.places[to]
		sameTrip := target > at && (loop == cfg.NoConstruct || p.holds(loop, target))
		isOwn := p.g.Blocks[to].Idom == p.order[at] && p.waysInto(target, (*cfg.Block).Reachable) == 1
		if sameTrip && isOwn && f.meets[target-f.first] {
			n++
		}
	}
	return n
}
