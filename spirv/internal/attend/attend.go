// Package attend plans the repair of divergent barriers. The input has no
// defined behaviour to keep, so the repair has a contract: an invocation that
// would have skipped a barrier attends it, and does nothing else that it would
// not have done.
//
// A region runs from a branch that parts the workgroup to where all are sure to
// meet again. Its blocks are laid out one after another, and the whole workgroup
// passes each. An invocation that would have jumped ahead becomes idle instead,
// until the layout comes to its target. Every instruction of the original but
// the barriers stands behind a guard that idle invocations skip. So each
// invocation runs what it ran before, in the same order and on the same values.
//
// That leaves the question of how often the workgroup goes round a loop of
// barriers. It must not stop while anyone is still in the loop, and must stop
// even if all are idle:
//
//   - common.go finds the conditions that anyone can compute, from copies of
//     harmless instructions. A branch on one is kept, for the whole workgroup.
//   - counting.go tells whether such a branch is sure to end its loop.
//   - In any other loop the workgroup votes on going on.
//
// regions.go finds the regions, layout.go lays them out, and account.go tells the author.
package attend

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Plan is the repair of one module.
type Plan struct {
	// Refusal says what stands in the way. The rest then means nothing.
	Refusal *Refusal
	// Reports has one for each region. There are none if nothing needs repair.
	Reports []Report
	// Accused is the first instruction that needs repair, and Spared those that are left as they are, unproven.
	Accused spirv.Inst
	Spared  []spirv.Inst
	// Rejoins is set if an invocation that skipped one barrier may have come to
	// another. A GPU pairs those two, and the author may have relied on that.
	Rejoins bool
	// Votes counts the loops that need one.
	Votes int

	functions []*function
}

// Remark is something to tell the author of an instruction.
type Remark struct {
	At      spirv.Inst
	Message string
}

// Refusal is a barrier that cannot be repaired, and why.
type Refusal struct {
	Barrier spirv.Inst
	Reason  string
}

// rules are those by which barriers are judged. Each rejects what the one before it does.
type rules uint8

const (
	inFact rules = iota
	inWGSL
	afterNaga
)

// planner is the state of [New].
type planner struct {
	*Plan
	rules rules
	facts *facts.Cache
	p     *program.Program
	g     *cfg.Graph
	in    uniform.Input

	survey
	byFunc map[program.FuncID]*function
	common
	shared sharedUse
}

// New plans the repair of a module's divergent barriers. It spares those that
// are only unproven, unless must is not nil and says that they are to be proved.
//
// forWGSL adds the barriers that WGSL's rules reject and, if that can be done
// as well, those that they reject only after naga's translation.
func New(c *facts.Cache, forWGSL bool, must func(spirv.Inst) bool) *Plan {
	if c.Analyzable() != nil {
		return &Plan{}
	}
	if !forWGSL {
		return planUnder(c, inFact, must)
	}
	if plan := planUnder(c, afterNaga, must); plan.Refusal == nil {
		return plan
	}
	return planUnder(c, inWGSL, must)
}

func planUnder(c *facts.Cache, by rules, must func(spirv.Inst) bool) *Plan {
	p := &planner{Plan: &Plan{}, rules: by, facts: c, p: c.Program(), g: c.Graph(), in: c.Uniformity().Input()}
	accused := p.accuse(must)
	if accused == nil {
		return p.Plan
	}
	p.Accused = p.p.Inst(accused[0])
	p.byFunc, p.common = map[program.FuncID]*function{}, newCommon()
	for _, step := range []func(){func() { p.surveyModule(accused) }, p.findRegions, p.findCommonConditions, p.layOut} {
		if p.Refusal == nil {
			step()
		}
	}
	if p.Reports == nil {
		p.refuse(accused[0], "no branch was found that keeps invocations from it")
	}
	return p.Plan
}

// accuse lists the instructions to repair, of those at which the workgroup has to meet.
func (p *planner) accuse(must func(spirv.Inst) bool) (accused []spirv.Index) {
	proof := p.facts.Uniformity()
	for i, at := range proof.Sites {
		switch in := p.p.Inst(at); {
		case p.isRejected(at):
			accused = append(accused, at)
		case proof.Verdicts[i] == uniform.Uniform:
		case must != nil && must(in), p.facts.Divergence().VerdictOfSite(i) == uniform.Divergent:
			accused = append(accused, at)
		default:
			p.Spared = append(p.Spared, in)
		}
	}
	return accused
}

func (p *planner) isRejected(at spirv.Index) bool {
	switch {
	case p.rules == inFact || p.p.Inst(at).Op() != grammar.OpControlBarrier:
		return false
	case p.rules == inWGSL:
		return p.facts.WGSLUniformity().At(at) == uniform.Divergent
	}
	return p.facts.NagaUniformity().At(at) == uniform.Divergent
}

// refuse keeps the first reason.
func (p *planner) refuse(barrier spirv.Index, reason string) {
	if p.Refusal == nil {
		p.Refusal = &Refusal{p.p.Inst(barrier), reason}
	}
}
