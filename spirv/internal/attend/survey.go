package attend

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// place is a block's in survey.order. A construct's blocks are those from its header up to its merge block.
type place int32

const nowhere place = -1

// meeting is a workgroup barrier, or a call of a function that has one.
type meeting struct {
	at     spirv.Index
	callee program.FuncID
	// barrier is the instruction itself or one of the callee's: an accused one, if there is one.
	barrier spirv.Index
	accused bool
}

// survey is where the workgroup meets, and where it may part.
type survey struct {
	// order has the blocks of each function that has a meeting, in structural order.
	order    []cfg.BlockID
	places   []place // by block
	meetings []meeting
	// meetingsBefore counts those ahead of each place, and of the end.
	meetingsBefore []int32
	// parts holds the branches that may part the workgroup by the rules in force, and partsInFact the divergent.
	parts, partsInFact map[spirv.Index]bool
}

func (s *survey) meetingsIn(from, to place) []meeting {
	return s.meetings[s.meetingsBefore[from]:s.meetingsBefore[to]]
}

func (p *planner) block(at place) *cfg.Block { return &p.g.Blocks[p.order[at]] }

func (p *planner) placeOf(in spirv.Inst) place { return p.places[p.g.BlockOf(in)] }

// extent returns the places of a construct's header and merge block.
func (p *planner) extent(c cfg.ConstructID) (header, merge place) {
	block := p.g.Constructs[c].Header
	return p.places[block], p.places[p.g.Blocks[block].Merge]
}

// loopOf returns the innermost loop that holds a block.
func (p *planner) loopOf(block cfg.BlockID) cfg.ConstructID {
	return p.g.Constructs[p.g.Blocks[block].Construct].Loop
}

func (p *planner) holds(c cfg.ConstructID, at place) bool {
	header, merge := p.extent(c)
	return header <= at && at < merge
}

func (p *planner) surveyModule(accused []spirv.Index) {
	p.refuseUnsuited(accused)
	if p.Refusal != nil {
		return
	}
	p.places, p.meetingsBefore = slices.Repeat([]place{nowhere}, len(p.g.Blocks)), []int32{0}
	found := map[cfg.BlockID][]meeting{}
	for _, at := range p.facts.Uniformity().Sites {
		if in := p.p.Inst(at); in.Op() == grammar.OpControlBarrier {
			_, isAccused := slices.BinarySearch(accused, at)
			found[p.g.BlockOf(in)] = append(found[p.g.BlockOf(in)], meeting{at, program.NoFunc, at, isAccused})
		}
	}
	for _, id := range slices.Backward(p.p.CallersFirst()) {
		f := p.surveyFunction(id, found)
		if f == nil {
			continue
		}
		p.byFunc[id] = f
		chief := chiefOf(p.meetingsIn(f.first, f.end))
		for _, call := range p.p.Functions[id].Callers {
			block := p.g.BlockOf(p.p.Inst(call.At))
			found[block] = append(found[block], meeting{call.At, id, chief.barrier, chief.accused})
		}
	}
	var branches []spirv.Index
	for _, block := range p.order {
		last := p.g.Blocks[block].Last
		// To WGSL, even a switch with one way is a branch.
		if len(p.g.Succs(block)) > 1 || p.rules != inFact && p.p.Inst(last).Op() == grammar.OpSwitch {
			branches = append(branches, last)
		}
	}
	p.parts, p.partsInFact = parting(p.in, branches)
	if p.rules != inFact {
		p.in.WGSL, p.in.Naga, p.in.Together = true, p.rules == afterNaga, nil
		p.parts, _ = parting(p.in, branches)
	}
}

func (p *planner) refuseUnsuited(accused []spirv.Index) {
	switch {
	case p.p.Has(grammar.CapabilityKernel):
		p.refuse(accused[0], "a kernel's control flow need not be structured")
	case p.p.Has(grammar.CapabilityLinkage):
		p.refuse(accused[0], "the module is yet to be linked, so it may have other callers")
	case len(p.p.Unknown) > 0:
		p.refuse(accused[0], "the module has an instruction that the grammar lacks, whose operands cannot be told")
	}
	for _, at := range accused {
		if op := p.p.Inst(at).Op(); op != grammar.OpControlBarrier {
			p.refuse(at, "an idle invocation cannot attend "+op.String()+", which does more than wait")
		}
	}
}

// surveyFunction adds a function to the order, or returns nil if it has no meeting.
func (p *planner) surveyFunction(id program.FuncID, found map[cfg.BlockID][]meeting) *function {
	blocks := p.g.Functions[id].Order
	meets := func(block cfg.BlockID) bool { return found[block] != nil && p.g.Blocks[block].Reachable() }
	if !slices.ContainsFunc(blocks, meets) {
		return nil
	}
	f := &function{id: id, def: p.p.Inst(p.p.Functions[id].First), first: place(len(p.order))}
	for _, block := range blocks {
		p.places[block], p.order = place(len(p.order)), append(p.order, block)
		if meets(block) {
			slices.SortFunc(found[block], func(a, b meeting) int { return int(a.at - b.at) })
			p.meetings = append(p.meetings, found[block]...)
		}
		p.meetingsBefore = append(p.meetingsBefore, int32(len(p.meetings)))
	}
	f.end = place(len(p.order))
	if !p.g.Functions[id].Structured {
		p.refuse(chiefOf(p.meetingsIn(f.first, f.end)).barrier, "the control flow around it is not structured")
	}
	return f
}

// chiefOf returns the meeting that stands for some: the first that is accused, if any is.
func chiefOf(meetings []meeting) meeting {
	return meetings[max(0, slices.IndexFunc(meetings, func(m meeting) bool { return m.accused }))]
}

// parting returns the branches that are not proved uniform, and those of them that depend on the invocation.
func parting(in uniform.Input, branches []spirv.Index) (unproven, divergent map[spirv.Index]bool) {
	unproven, divergent = map[spirv.Index]bool{}, map[spirv.Index]bool{}
	for i, verdict := range uniform.Analyze(in, uniform.Branches, branches).Verdicts {
		if at := branches[i]; verdict != uniform.Uniform && !in.Together[at] {
			unproven[at], divergent[at] = true, verdict != uniform.Unproven
		}
	}
	return unproven, divergent
}
