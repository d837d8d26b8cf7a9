package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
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
	plan := c.plan(c.opts.Profile, false)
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

// plan returns what rewrite would do with a profile, and perhaps --fix-races.
func (c *checker) plan(profile barrier.Profile, fixRaces bool) *barrier.Plan {
	p := c.analysis.Plan(profile, nil)
	if c.analysis.Broken() == nil {
		// Rounds that never settle still leave a draft, and rewrite has the last word.
		p, _ = p.Settle(barrier.Passes{FixRaces: fixRaces, Run: c.opts.Run}, nil)
	}
	return p
}

// repairs says, by offset, how rewrite mends the barriers that the environment rejects.
func (c *checker) repairs() map[int]string {
	help := map[int]string{}
	for o := range c.plan(barrier.Native, false).Outcomes() {
		if o.Removed {
			help[o.Offset] = "rewrite --profile native removes it, as it orders nothing"
		} else if o.After != o.Sync && len(help) < maxFindings {
			help[o.Offset] = "rewrite --profile native makes it " + o.After.Describe()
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

// remedy says what rewrite would make of a barrier.
func remedy(o barrier.Outcome) string {
	if o.Refusal != nil {
		return "rewrite cannot change that: " + o.Refusal.Reason
	}
	if o.Removed && o.Semantics.Classes() != 0 {
		return "rewrite fuses it into the barrier beside it"
	} else if o.Removed {
		return "rewrite removes it"
	}
	return "rewrite makes it " + o.After.Describe()
}

func describe(s barrier.Sync) string { return noun(s.Op()) + " " + s.Describe() }
