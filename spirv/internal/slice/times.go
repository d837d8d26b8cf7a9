package slice

import (
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// period is when a block may run, by a clock that counts blocks in structured
// order and stands still in a loop. A block whose period starts after another's
// has ended is reached only once the other is done with, or in its stead.
type period struct{ first, last int64 }

var always = period{0, math.MaxInt64}

// timetable returns each block's period. A function that runs at most once
// deals out that of its call among its blocks; any other gives them all its own.
func timetable(p *program.Program, g *cfg.Graph) []period {
	lengths := make([]int64, len(p.Functions))
	ofBlock := make([]int64, len(g.Blocks)) // how long its calls take
	for _, f := range slices.Backward(p.CallersFirst()) {
		lengths[f] += int64(len(g.Functions[f].Order))
		if callers := p.Functions[f].Callers; len(callers) == 1 {
			lengths[callers[0].Caller] += lengths[f]
			ofBlock[g.BlockOf(p.Inst(callers[0].At))] += lengths[f]
		}
	}
	periods := make([]period, len(g.Blocks))
	// free holds where the next call of a block starts, if the block runs at most once.
	free := map[cfg.BlockID]int64{}
	for _, f := range p.CallersFirst() {
		whole, once := callPeriod(p, g, f, periods, free, lengths[f])
		blocks := g.Functions[f]
		if !once || !blocks.Structured {
			for id := blocks.Entry; id < blocks.End; id++ {
				periods[id] = whole
			}
			continue
		}
		dealOut(g, blocks.Order, whole.first, ofBlock, periods, free)
	}
	return periods
}

func callPeriod(p *program.Program, g *cfg.Graph, f program.FuncID, periods []period, free map[cfg.BlockID]int64, length int64) (period, bool) {
	callers := p.Functions[f].Callers
	if len(callers) == 0 {
		isEntry := len(p.Stages(f)) > 0
		return always, isEntry
	}
	blockOf := func(at spirv.Index) cfg.BlockID { return g.BlockOf(p.Inst(at)) }
	// Callees are not visited in the order of their calls, so only a block's one call is timed.
	block := blockOf(callers[0].At)
	if start, once := free[block]; once && len(callers) == 1 && periods[block].last-start == length {
		return period{start, start + length}, true
	}
	whole := periods[block]
	for _, call := range callers {
		other := periods[blockOf(call.At)]
		whole = period{min(whole.first, other.first), max(whole.last, other.last)}
	}
	return whole, false
}

func dealOut(g *cfg.Graph, order []cfg.BlockID, now int64, calls []int64, periods []period, free map[cfg.BlockID]int64) {
	loop, loopEnd := -1, cfg.NoBlock // the outermost one that is open
	for i, id := range order {
		if id == loopEnd {
			for _, inside := range order[loop:i] {
				periods[inside] = period{periods[order[loop]].first, now - 1}
			}
			loop, loopEnd = -1, cfg.NoBlock
		}
		if block := &g.Blocks[id]; loop < 0 && block.Continue != cfg.NoBlock {
			loop, loopEnd = i, block.Merge
		}
		periods[id] = period{now, now + calls[id]}
		if loop < 0 {
			free[id] = now
		}
		now += calls[id] + 1
	}
}
