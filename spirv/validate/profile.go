package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func barrierStage(c *checker) {
	for b := range c.analysis.Barriers() {
		stage, excluded := c.opts.Profile.Excludes(b)
		if excluded && !c.report(b.Offset, Finding{Message: fmt.Sprintf(
			"%s is reached from a %v shader; the %v profile has barriers only in compute shaders", describe(b.Sync), stage, c.opts.Profile)}) {
			return
		}
	}
}

func barrierForm(c *checker) {
	conforms := true
	for b := range c.analysis.Barriers() {
		conforms = conforms && c.opts.Profile.Allows(b)
	}
	if conforms {
		return
	}
	plan := c.analysis.Plan(c.opts.Profile)
	plan.Conform()
	for o := range plan.Outcomes() {
		if !c.opts.Profile.Allows(o.Barrier) && !c.report(o.Offset, Finding{Message: fmt.Sprintf(
			"%s is outside the %v profile; %s", describe(o.Sync), c.opts.Profile, remedy(o))}) {
			return
		}
	}
}

// remedy says what rewrite would make of a barrier.
func remedy(o barrier.Outcome) string {
	if o.Refusal != nil {
		return "rewrite cannot change that: " + o.Refusal.Reason
	}
	return "rewrite makes it " + o.After.Describe()
}

func describe(s barrier.Sync) string {
	if s.Fence {
		return "fence " + s.Describe()
	}
	return "barrier " + s.Describe()
}
