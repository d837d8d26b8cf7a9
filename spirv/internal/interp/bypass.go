package interp

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// bypass returns how to get past a selection whose condition is unknown, or
// nil. That takes one that only computes: what it might set becomes unknown.
func (c *compiler) bypass(header cfg.BlockID) func(*Run, *invocation) {
	const longest = 256 // instructions; it keeps nested selections from costing their square
	block := &c.g.Blocks[header]
	if !c.sealed(block.Heads) || !c.g.Blocks[block.Merge].Reachable() {
		return nil
	}
	var spoiled [][2]register
	seen, length := map[cfg.BlockID]bool{block.Merge: true}, 0
	for work := slices.Clone(c.g.Succs(header)); len(work) > 0; work = work[1:] {
		if seen[work[0]] {
			continue
		}
		b := &c.g.Blocks[work[0]]
		length += int(b.Last-b.Label)/4 + len(c.g.Succs(work[0]))
		if length > longest {
			return nil
		}
		seen[work[0]], work = true, append(work, c.g.Succs(work[0])...)
		for in := range c.p.Range(b.Label+1, b.Last) {
			switch op := in.Op(); {
			case c.slice.Need(in.Index()) == slice.None:
				continue
			case memory.Pure(in), op.Class() == grammar.ClassControlFlow:
			case op == grammar.OpLoad && !slices.ContainsFunc(c.table.Append(nil, in), func(a memory.Access) bool { return !a.Mode.Is(memory.ReadOnly) }):
			case op == grammar.OpStore && c.variableOf(in.Def(0))[1] != 0:
				spoiled = append(spoiled, c.variableOf(in.Def(0)))
			default:
				return nil
			}
			// It can be used after the merge block, if every way there leads through it.
			if in.Op().HasType() && !isConstantChain(in) {
				first := c.register(in)
				spoiled = append(spoiled, [2]register{first, first + register(min(c.slots(in), maxWork))})
			}
		}
	}
	c.visited += int64(length)
	merge := &c.g.Blocks[block.Merge]
	for in := range c.p.Range(merge.Label+1, min(merge.Last, merge.Label+longest)) {
		if inbox, ok := c.inboxes[in.Index()]; ok {
			spoiled = append(spoiled, [2]register{inbox, inbox + register(min(c.slots(in), maxWork))})
		}
	}
	if c.p.Inst(merge.Label+longest).Op() == grammar.OpPhi {
		return nil
	}
	way, condition := len(c.edges), c.register(c.p.Inst(block.Last).Def(0))
	c.addEdge(header, c.p.Inst(merge.Label), 0)
	return func(r *Run, inv *invocation) {
		why := inv.regs[condition]
		r.follow(inv, int32(way))
		for _, span := range spoiled {
			r.spoil(inv, span, why)
		}
	}
}

// isConstantChain reports whether an instruction may be a pointer that is set once, before the run.
func isConstantChain(in spirv.Inst) bool {
	if in.Op() != grammar.OpAccessChain && in.Op() != grammar.OpInBoundsAccessChain {
		return false
	}
	for arg := 3; arg < len(in.Args()); arg++ {
		if _, constant := in.Def(arg).Uint(); !constant {
			return false
		}
	}
	return true
}
