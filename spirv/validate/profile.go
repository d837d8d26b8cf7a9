package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func barrierStage(c *checker) {
	c.reportSyncFaults(true)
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
	illegal := c.faulty(false) // barrier-operands has those
	outside := func(b barrier.Barrier) bool { return !c.opts.Profile.Allows(b) && !illegal[b.Offset] }
	conforms := true
	for b := range c.analysis.Barriers() {
		conforms = conforms && !outside(b)
	}
	if conforms {
		return
	}
	plan := c.analysis.Plan(c.opts.Profile)
	_, broken := c.facts.Broken()
	if !broken {
		plan.Conform()
	}
	for o := range plan.Outcomes() {
		if broken {
			o.Refusal = &barrier.Refusal{Reason: "the module is structurally broken"}
		}
		if outside(o.Barrier) && !c.report(o.Offset, Finding{Message: fmt.Sprintf(
			"%s is outside the %v profile; %s", describe(o.Sync), c.opts.Profile, remedy(o))}) {
			return
		}
	}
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

// remedy says what rewrite would make of a barrier.
func remedy(o barrier.Outcome) string {
	if o.Refusal != nil {
		return "rewrite cannot change that: " + o.Refusal.Reason
	}
	return "rewrite makes it " + o.After.Describe()
}

func describe(s barrier.Sync) string { return noun(s.Op()) + " " + s.Describe() }
