package validate

import (
	"fmt"
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// wgslUniformity puts the warnings first, so that notes cannot crowd them out.
func wgslUniformity(c *checker) {
	const (
		rejected  = "all invocations reach this barrier, but WGSL's rules reject it: it depends on %s"
		afterNaga = "WGSL's rules accept this barrier, but not in naga's translation: it depends on %s"
	)
	for i := range c.uniformBarriersWithWGSLVerdict(uniform.Divergent) {
		if !c.reportWGSL(SeverityWarning, c.facts.WGSLUniformity(), i, rejected) {
			return
		}
	}
	for i := range c.uniformBarriersWithWGSLVerdict(uniform.Uniform) {
		naga := c.facts.NagaUniformity()
		if naga.Verdicts[i] == uniform.Divergent && !c.reportWGSL(SeverityNote, naga, i, afterNaga) {
			return
		}
	}
}

func notAnalyzedInWGSL(c *checker) {
	const format = "whether WGSL's rules accept this barrier is not known: %s"
	for i := range c.uniformBarriersWithWGSLVerdict(uniform.NotAnalyzed) {
		if !c.reportWGSL(SeverityWarning, c.facts.WGSLUniformity(), i, format) {
			return
		}
	}
}

// uniformBarriersWithWGSLVerdict yields numbers of sites, and none under
// another profile. A barrier that is not uniform in fact has a finding already.
func (c *checker) uniformBarriersWithWGSLVerdict(want uniform.Verdict) iter.Seq[int] {
	return func(yield func(int) bool) {
		if c.opts.Profile != barrier.WGSL || c.facts.Analyzable() != nil {
			return
		}
		result := c.facts.WGSLUniformity()
		for i, at := range result.Sites {
			if result.Verdicts[i] != want || c.facts.Module().Inst(at).Op() != grammar.OpControlBarrier {
				continue
			}
			if c.facts.Divergence().Verdict(at) == uniform.Uniform && !yield(i) {
				return
			}
		}
	}
}

// reportWGSL reports site number i of a result. format takes the cause.
func (c *checker) reportWGSL(severity Severity, result *uniform.Result, i int, format string) bool {
	trail := result.Trail(i)
	return c.reportAs(severity, c.offset(result.Sites[i]), c.trailFinding(fmt.Sprintf(format, trail.Cause), trail))
}
