package placement

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// originOf returns a trial's course in the terms of the module as it first was.
func (l *layout) originOf(c interp.Course, t Trial) (origin interp.Course, ok bool) {
	origin = c.Clone()
	for _, chain := range [...][]spirv.Index{origin.From, origin.To} {
		for i, at := range chain {
			chain[i] = t.Origin(at)
		}
	}
	if slices.Contains(origin.From, 0) || slices.Contains(origin.To, 0) {
		return origin, false
	}
	if c.Loop == 0 {
		return origin, true
	}
	// A split gives a loop a new header, but leaves an access in as many loops as it was.
	g := t.Facts.Graph()
	level := len(loopsAround(g, g.BlockOf(t.Facts.Program().Inst(c.Loop)))) - 1
	from := loopsAround(l.graph, l.blockOf(origin.From[0]))
	to := loopsAround(l.graph, l.blockOf(origin.To[0]))
	if level < 0 || level >= min(len(from), len(to)) || from[level] != to[level] {
		return origin, false
	}
	origin.Loop = from[level]
	return origin, true
}

// loopsAround returns the labels of the headers of the loops that can repeat a block, the outermost first.
func loopsAround(g *cfg.Graph, block cfg.BlockID) (headers []spirv.Index) {
	for id := g.Constructs[g.Blocks[block].Construct].Loop; id != cfg.NoConstruct; {
		loop := &g.Constructs[id]
		if g.Blocks[loop.Latch].Reachable() {
			headers = append(headers, g.Blocks[loop.Header].Label)
		}
		id = g.Constructs[loop.Parent].Loop
	}
	slices.Reverse(headers)
	return headers
}
