package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
)

func barrierStage(c *checker) {
	c.reportSyncFaults(true)
	if c.opts.Profile == barrier.Native {
		return
	}
	reported := c.faulty(true)
	for b := range c.analysis.Barriers() {
		stage, excluded := c.opts.Profile.Excludes(b)
		if excluded && !reported[b.Offset] && !c.report(b.Offset, Finding{Message: fmt.Sprintf(
			"%s is reached from a %v shader; the %v profile has barriers only in compute shaders", describe(b.Sync), stage, c.opts.Profile)}) {
			return
		}
	}
}

func barrierForm(c *checker) {
	if c.opts.Profile == barrier.Native {
		return
	}
	illegal := c.faulty(false) // barrier-operands has those
	outside := func(b barrier.Barrier) bool { return !c.opts.Profile.Allows(b) && !illegal[b.Offset] }
	conforms := true
	for b := range c.analysis.Barriers() {
		conforms = conforms && !outside(b)
	}
	if conforms {
		return
	}
	broken := c.analysis.Broken() != nil
	p := c.plan(c.opts.Profile, false)
	for b := range c.analysis.Barriers() {
		if !outside(b) {
			continue
		}
		cure := cannotChange + "the module is structurally broken"
		if !broken {
			cure = remedy(p, p.Outcome(c.facts.Module().At(b.Offset).Index()))
		}
		message := fmt.Sprintf("%s is outside the %v profile; %s", describe(b.Sync), c.opts.Profile, cure)
		if !c.report(b.Offset, Finding{Message: message}) {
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

// faulty returns the offsets at which the environment objects to the stage, or to the operands.
func (c *checker) faulty(stage bool) map[int]bool {
	offsets := map[int]bool{}
	for _, fault := range c.facts.SyncFaults() {
		if fault.Stage == stage {
			offsets[c.facts.Module().Inst(fault.At).Offset()] = true
		}
	}
	return offsets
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
