package placement

import (
	"cmp"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// route is one way in which a race's accesses meet.
type route struct {
	interp.Course
	hazard *hazard
	needs  spirv.Semantics
	// cuts holds the points that lie on it, nearest to the second access first. capped is set if there are more.
	cuts           []*point
	walked, capped bool
}

// position orders the instructions of a function as one trip through each loop would meet them.
type position int64

const (
	functionStart position = 0
	functionEnd   position = math.MaxInt64
)

func (l *layout) positionIn(block cfg.BlockID, at spirv.Index) position {
	return position(l.ranks[block])<<32 | position(at)
}

func (l *layout) position(at spirv.Index) position { return l.positionIn(l.blockOf(at), at) }

// The steps that the walks of one round share. Real shaders take a few thousand.
const (
	stepsFloor          = 1 << 18
	stepsPerInstruction = 8
	minSteps            = 16
)

// allowance returns the steps of each walk, so that so many routes cost no more than the module's size allows.
func (l *layout) allowance(routes int) int {
	return max(minSteps, (stepsFloor+stepsPerInstruction*l.program.Len())/max(routes, 1))
}

// walk gathers the points that cut one course.
type walk struct {
	*layout
	allowance int
	cuts      []*point
	capped    bool
}

// cutsOf returns the points that lie between the two accesses of a course, if the whole workgroup passes them together.
//
// One that dominates the second access, and comes after the first, was passed
// by the second invocation on its way there. One that post-dominates the first,
// and comes before the second, was passed by the first invocation after it.
// Either way the other invocation passes it too, on its own side of its access.
func (l *layout) cutsOf(c interp.Course, allowance int) (cuts []*point, capped bool) {
	w := &walk{layout: l, allowance: allowance}
	for _, at := range slices.Backward(c.To[1:]) {
		w.backFrom(at, functionStart)
	}
	from, to := c.From[0], c.To[0]
	if c.Loop == 0 {
		w.backFrom(to, l.position(from))
		w.onFrom(from, l.position(to))
	} else {
		w.aroundLoop(c)
	}
	for _, at := range c.From[1:] {
		w.onFrom(at, functionEnd)
	}
	return w.cuts, w.capped
}

// aroundLoop takes the start of the later trip and the rest of the earlier, or all of a trip in between.
func (w *walk) aroundLoop(c interp.Course) {
	g := w.graph
	header := &g.Blocks[w.blockOf(c.Loop)]
	start := w.position(header.Label)
	backEdge := g.Blocks[g.Constructs[header.Heads].Latch].Last
	w.backFrom(c.To[0], start)
	if c.Far {
		w.backFrom(backEdge, start)
	} else {
		w.backFrom(backEdge, w.position(c.From[0]))
	}
	w.onFrom(c.From[0], w.position(backEdge))
}

// backFrom adds the points that dominate an instruction, as far back as a position.
func (w *walk) backFrom(at spirv.Index, limit position) {
	block, steps := w.blockOf(at), w.allowance
	points, _ := w.around(block, at)
	for w.spend(&steps) {
		for _, p := range slices.Backward(points) {
			if w.positionIn(block, p.at) <= limit || !w.spend(&steps) {
				return
			}
			w.add(p)
		}
		block = w.graph.Blocks[block].Idom
		if block == cfg.NoBlock || w.positionIn(block, w.graph.Blocks[block].Last) <= limit {
			return
		}
		points = w.pointsOf(block)
	}
}

// onFrom adds the points that post-dominate an instruction, as far on as a position.
func (w *walk) onFrom(at spirv.Index, limit position) {
	block, steps := w.blockOf(at), w.allowance
	_, points := w.around(block, at)
	for w.spend(&steps) {
		for _, p := range points {
			if w.positionIn(block, p.at) > limit || !w.spend(&steps) {
				return
			}
			w.add(p)
		}
		block = w.next(block)
		if !w.graph.Blocks[block].Reachable() || w.positionIn(block, w.graph.Blocks[block].Label) > limit {
			return
		}
		points = w.pointsOf(block)
	}
}

func (w *walk) spend(steps *int) bool {
	*steps--
	w.capped = w.capped || *steps < 0
	return *steps >= 0
}

func (w *walk) add(p *point) {
	if w.foundBy[p.id] != w {
		w.foundBy[p.id] = w
		w.cuts = append(w.cuts, p)
	}
}

// around returns the points of a block on each side of one of its instructions.
func (l *layout) around(block cfg.BlockID, at spirv.Index) (ahead, behind []*point) {
	points := l.pointsOf(block)
	byPlace := func(p *point, at spirv.Index) int { return cmp.Compare(p.at, at) }
	split, _ := slices.BinarySearchFunc(points, at+1, byPlace)
	return points[:split], points[split:]
}

// next returns a later block that all who leave one come to, or NoBlock.
func (l *layout) next(block cfg.BlockID) cfg.BlockID {
	g := l.graph
	if succs := g.Succs(block); len(succs) == 1 && g.Exit(block, succs[0]) != cfg.BackEdge {
		return succs[0]
	}
	return l.exits[g.Inside(block)]
}

// weighOpenPairs favours the points that also part pairs which no run has made
// meet. Such a pair earns no barrier, but one that is needed anyway may as well settle it.
func (l *layout) weighOpenPairs(open []proof.Pair) {
	allowance := l.allowance(len(open))
	for _, pair := range open {
		from, to := pair[0], pair[1]
		if from == to || l.program.FuncAt(from) != l.program.FuncAt(to) {
			continue
		}
		if l.position(from) > l.position(to) {
			from, to = to, from
		}
		cuts, _ := l.cutsOf(interp.Course{From: []spirv.Index{from}, To: []spirv.Index{to}}, allowance)
		for _, p := range cuts {
			p.openPairs++
		}
	}
}
