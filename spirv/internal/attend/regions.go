package attend

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// function is one that has a meeting, or that only calls a flagged one from code that cannot run.
type function struct {
	id         program.FuncID
	def        spirv.Inst
	first, end place
	regions    []*region
	// flagged is set if idle invocations may call it. All of it is then one region.
	flagged bool
	// followed is set if a barrier may come after it has returned.
	followed   bool
	callers    []*callSite // those that can run
	parameters []*value
	traced     int         // how many values have been looked for in its callers
	plainCalls []*callSite // of flagged functions, from outside the regions
	cuts, dead []spirv.Inst
	shape
}

// region is some whole constructs and blocks in a row, with one way in and one way out.
type region struct {
	function   *function
	first, end place
	// start is where it begins within its first block. exit is the label at its end, if that is not the function's.
	start, exit spirv.Inst

	inputs []*value
	steps  []step
	// shared holds the instructions of which all invocations now run a copy.
	shared []spirv.Inst
	idles  map[edge]bool
	calls  map[spirv.Index]*callSite
}

type edge struct {
	branch spirv.Inst
	target spirv.ID
}

// within reports whether an instruction is in a region. The label of a loop that starts one is.
func (p *planner) within(r *region, in spirv.Inst) bool {
	at := p.placeOf(in)
	if at == r.first && at < r.end {
		return in.Index() >= r.start.Index() || p.block(at).Continue != cfg.NoBlock
	}
	return r.first < at && at < r.end
}

// findRegions goes through callers first, since a call from a region makes a region of its callee.
func (p *planner) findRegions() {
	for _, id := range p.p.CallersFirst() {
		f := p.byFunc[id]
		if f == nil {
			continue
		}
		if f.flagged {
			f.regions = []*region{{first: f.first, end: f.end, start: p.firstStatement(f)}}
			p.findCallers(f)
		} else {
			f.regions = p.regionsOf(f)
		}
		for _, r := range f.regions {
			p.admit(f, r)
		}
		p.markFollowed(f)
	}
	for id := range program.FuncID(len(p.p.Functions)) {
		if f := p.byFunc[id]; f != nil && (f.regions != nil || f.plainCalls != nil) {
			p.functions = append(p.functions, f)
		}
	}
}

func (p *planner) admit(f *function, r *region) {
	r.function, r.idles, r.calls = f, map[edge]bool{}, map[spirv.Index]*callSite{}
	if r.end < f.end {
		r.exit = p.p.Inst(p.block(r.end).Label)
	}
	for _, m := range p.meetingsOf(r) {
		if m.callee != program.NoFunc {
			p.byFunc[m.callee].flagged = true
		}
	}
}

func (p *planner) markFollowed(caller *function) {
	meetings := p.meetingsIn(caller.first, caller.end)
	for i, m := range meetings {
		inLoop := p.loopOf(p.g.BlockOf(p.p.Inst(m.at))) != cfg.NoConstruct
		if m.callee != program.NoFunc && (caller.followed || inLoop || i < len(meetings)-1) {
			p.byFunc[m.callee].followed = true
		}
	}
}

func (p *planner) meetingsOf(r *region) []meeting {
	meetings := p.meetingsIn(r.first, r.end)
	for len(meetings) > 0 && !p.within(r, p.p.Inst(meetings[0].at)) {
		meetings = meetings[1:]
	}
	return meetings
}

// firstStatement returns what follows a function's variables, and the debug information among them.
func (p *planner) firstStatement(f *function) spirv.Inst {
	in := p.p.Inst(p.block(f.first).Label + 1)
	for in.Op() == grammar.OpVariable || in.Op() == grammar.OpUntypedVariableKHR || isMarker(in) {
		in = p.p.Inst(in.Index() + 1)
	}
	return in
}

func isMarker(in spirv.Inst) bool {
	return in.Op() == grammar.OpLine || in.Op() == grammar.OpNoLine || in.NonSemantic()
}

func (p *planner) findCallers(callee *function) {
	for _, call := range p.p.Functions[callee.id].Callers {
		site := &callSite{in: p.p.Inst(call.At), callee: callee, number: -1}
		caller := p.byFunc[call.Caller]
		if caller == nil {
			caller = &function{id: call.Caller, def: p.p.Inst(p.p.Functions[call.Caller].First)}
			p.byFunc[call.Caller] = caller
		}
		if p.g.Blocks[p.g.BlockOf(site.in)].Reachable() && p.p.Stages(call.Caller) != nil {
			site.number, callee.callers = len(callee.callers), append(callee.callers, site)
		}
		site.region = p.regionAt(caller, site.in)
		if site.region != nil && p.g.Blocks[p.g.BlockOf(site.in)].Reachable() {
			site.region.calls[call.At] = site
			continue
		}
		site.plain, site.region = true, &region{function: caller, first: nowhere, end: nowhere}
		caller.plainCalls = append(caller.plainCalls, site)
	}
}

func (p *planner) regionAt(f *function, in spirv.Inst) *region {
	byEnd := func(r *region, at place) int { return int(r.end - 1 - at) }
	i, _ := slices.BinarySearchFunc(f.regions, p.placeOf(in), byEnd)
	if i < len(f.regions) && p.within(f.regions[i], in) {
		return f.regions[i]
	}
	return nil
}

// regionsOf returns the smallest that hold all which a parting branch decides on, and an accused meeting.
func (p *planner) regionsOf(f *function) (needed []*region) {
	var regions []*region
	for at := f.first; at < f.end; {
		if block := p.block(at); !block.Reachable() || !p.parts[block.Last] {
			at++
			continue
		}
		regions = p.enclose(f, at, regions)
		at = regions[len(regions)-1].end
	}
	for _, r := range regions {
		r.start = p.startOf(p.block(r.first))
		if slices.ContainsFunc(p.meetingsOf(r), func(m meeting) bool { return m.accused }) {
			needed = append(needed, r)
		}
	}
	return needed
}

// startOf returns where a region begins in its first block: at the branch, unless the block is part of a loop.
func (p *planner) startOf(block *cfg.Block) spirv.Inst {
	switch {
	case block.Continue != cfg.NoBlock:
		return p.p.Inst(block.Label + 1)
	case block.Merge != cfg.NoBlock:
		return p.p.Inst(block.Last - 1)
	}
	return p.p.Inst(block.Last)
}

// enclose adds the region of a branch. It grows until no edge leaves it but to
// its end, and takes in each construct that such an edge leaves, with the regions in that.
func (p *planner) enclose(f *function, branch place, regions []*region) []*region {
	r := &region{first: branch, end: branch + 1}
	// These bound the places of its blocks in a preorder of the dominator tree.
	lowest, _ := p.g.Subtree(p.order[branch])
	highest := lowest
	for next := branch; ; {
		for ; next < r.end; next++ {
			r.end = max(r.end, p.farthest(f, next))
			if rank, _ := p.g.Subtree(p.order[next]); p.block(next).Reachable() {
				lowest, highest = min(lowest, rank), max(highest, rank)
			}
		}
		dominated, beyond := p.g.Subtree(p.order[r.first])
		oneWayIn := dominated <= lowest && highest < beyond
		around := p.around(r.first)
		if around == cfg.NoConstruct || oneWayIn && r.end <= p.limit(around) {
			return append(regions, r)
		}
		if c := p.g.Constructs[around]; c.Kind == cfg.Continuing {
			around = c.Parent
		}
		for header, _ := p.extent(around); r.first > header; {
			if last := len(regions) - 1; last >= 0 && regions[last].end == r.first {
				r.first, regions = regions[last].first, regions[:last]
			} else {
				r.first--
				r.end = max(r.end, p.farthest(f, r.first))
			}
		}
	}
}

// around returns the innermost construct that holds a block, and that it does not head.
func (p *planner) around(at place) cfg.ConstructID {
	block := p.block(at)
	if block.Heads != cfg.NoConstruct {
		return p.g.Constructs[block.Heads].Parent
	}
	return block.Construct
}

// limit returns the last place at which a region within a construct can end.
func (p *planner) limit(id cfg.ConstructID) place {
	switch c := p.g.Constructs[id]; c.Kind {
	case cfg.Loop:
		return p.places[p.g.Blocks[c.Header].Continue]
	case cfg.Continuing:
		return p.places[p.g.Constructs[c.Loop].Latch]
	}
	_, merge := p.extent(id)
	return merge
}

// farthest returns the last place that a block leads to, or declares as its merge block.
func (p *planner) farthest(f *function, at place) place {
	block, far := p.block(at), at
	if p.ends(block) {
		return f.end
	}
	if block.Merge != cfg.NoBlock {
		far = p.places[block.Merge]
	}
	for _, to := range p.g.Succs(p.order[at]) {
		far = max(far, p.places[to])
	}
	return far
}

// ends reports whether invocations leave their function from a block.
func (p *planner) ends(block *cfg.Block) bool {
	last := p.p.Inst(block.Last)
	return block.Reachable() && len(p.g.Succs(p.g.BlockOf(last))) == 0 && last.Op() != grammar.OpUnreachable
}
