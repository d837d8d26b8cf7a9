package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
)

func barrierStage(c *checker) {
	c.reportSyncFaults(true)
	if c.opts.Profile == barrier.Native {
		return
	}
	prog, profile := c.facts.Program(), plan.Profile(c.opts.Profile)
	reported := c.faulty(true)
	for i, site := range prog.Barriers {
		stage, excluded := profile.Excludes(prog.Stages(site.Func))
		if !excluded || reported[site.At] {
			continue
		}
		const format = "%s is reached from a %v shader; the %v profile has barriers only in compute shaders"
		message := fmt.Sprintf(format, describe(c.facts.Syncs()[i]), stage, profile)
		if !c.report(c.offset(site.At), Finding{Message: message}) {
			return
		}
	}
}

func barrierForm(c *checker) {
	if c.opts.Profile == barrier.Native {
		return
	}
	prog, profile := c.facts.Program(), plan.Profile(c.opts.Profile)
	dialect := plan.DialectOf(prog)
	illegal := c.faulty(false) // barrier-operands has those
	// Only a module with a finding pays for the plan.
	var p *plan.Plan
	var broken bool
	for i, s := range c.facts.Syncs() {
		at := prog.Barriers[i].At
		if profile.Allows(s, dialect.Form(s)) || illegal[at] {
			continue
		}
		if p == nil {
			p, broken = c.plan(c.opts.Profile, false), c.analysis.Broken() != nil
		}
		cure := cannotChange + "the module is structurally broken"
		if !broken {
			cure = remedy(p, p.Outcome(at))
		}
		message := fmt.Sprintf("%s is outside the %v profile; %s", describe(s), profile, cure)
		if !c.report(c.offset(at), Finding{Message: message}) {
			return
		}
	}
}

// plan returns what rewrite would do with a profile, and perhaps --fix-races.
func (c *checker) plan(profile barrier.Profile, fixRaces bool) *plan.Plan {
	p := plan.New(c.facts, plan.Profile(profile), nil)
	if c.analysis.Broken() == nil {
		// Rounds that never settle still leave a draft, and rewrite has the last word.
		p, _ = p.Settle(plan.Options{FixRaces: fixRaces}, nil)
	}
	return p
}

// repairs says, by offset, how rewrite mends the barriers that the environment rejects.
func (c *checker) repairs() map[int]string {
	help := map[int]string{}
	for o := range c.plan(barrier.Native, false).Outcomes() {
		if o.Removed {
			help[c.offset(o.At)] = "rewrite --profile native removes it, as it orders nothing"
		} else if o.After != o.Before && len(help) < maxFindings {
			help[c.offset(o.At)] = "rewrite --profile native makes it " + o.After.Describe()
		}
	}
	return help
}

// faulty returns the instructions at which the environment objects to the stage, or to the operands.
func (c *checker) faulty(stage bool) map[spirv.Index]bool {
	found := map[spirv.Index]bool{}
	for _, fault := range c.facts.SyncFaults() {
		if fault.Stage == stage {
			found[fault.At] = true
		}
	}
	return found
}

const cannotChange = "rewrite cannot change that: "

// remedy says what rewrite would make of a barrier.
func remedy(p *plan.Plan, o plan.Outcome) string {
	switch {
	case o.Refusal != nil:
		return cannotChange + o.Refusal.Reason
	case o.FusedInto != 0:
		if both := p.Outcome(o.FusedInto); both.Refusal != nil {
			return cannotChange + "with the barrier beside it, it makes " + both.After.String() + ", and " + both.Refusal.Reason
		}
		return "rewrite fuses it into the barrier beside it"
	case o.Removed:
		return "rewrite removes it"
	}
	return "rewrite makes it " + o.After.Describe()
}

// operands is a barrier's, in the public form or the internal one.
type operands interface {
	Op() grammar.Op
	Describe() string
}

func describe(s operands) string { return noun(s.Op()) + " " + s.Describe() }
