// Package validate checks a module and returns what it finds as data.
package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
)

// Options configures [Check]. The zero value checks for the portable profile.
type Options struct {
	Profile barrier.Profile
	Disable []RuleID // rules not to report
	// Races runs each compute shader to find missing and too-weak barriers.
	// Unlike the other rules, that can take much longer than reading the module.
	Races bool
	// Run, unless it says nothing, takes the place of the analysis's own settings.
	Run barrier.RunOptions
	// ReportedOffset, if set, gives the offset that findings are to have for the
	// instruction at an offset, such as where it was before a rewrite.
	ReportedOffset func(offset int) int
}

// maxFindings is how many findings of one rule a module gets. One more says
// that there are others.
const maxFindings = 1000

// Check applies every rule to a module and returns the findings in the order
// of their offsets.
func Check(a *barrier.Analysis, opts Options) []Finding {
	a = a.With(opts.Run)
	c := &checker{analysis: a, facts: (*facts.Cache)(a), opts: opts, located: map[int]Location{}}
	for i := range rules {
		c.rule, c.reported = &rules[i], 0
		if c.rule.check != nil && !slices.Contains(opts.Disable, c.rule.ID) {
			c.rule.check(c)
		}
	}
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Compare(a.Offset, b.Offset) })
	return c.findings
}

// checker is the state of one call of Check.
type checker struct {
	analysis *barrier.Analysis
	facts    *facts.Cache
	opts     Options

	rule     *rule
	reported int // by that rule
	findings []Finding
	located  map[int]Location // by offset
}

// report adds a finding of the current rule, at the rule's severity. It
// returns false once the rule has said enough.
func (c *checker) report(offset int, f Finding) bool { return c.reportAs(c.rule.Severity, offset, f) }

func (c *checker) reportAs(severity Severity, offset int, f Finding) bool {
	c.reported++
	if c.reported > maxFindings {
		// What is left out may be graver than the finding that overflowed.
		severity = c.rule.Severity
		message := fmt.Sprintf("more findings of this rule start here; only the first %d are shown", maxFindings)
		f = Finding{Message: message, Overflow: true}
	}
	f.Rule, f.Severity, f.Location = c.rule.ID, severity, c.locate(offset)
	c.findings = append(c.findings, f)
	return c.reported <= maxFindings
}

// maxInstruction bounds the disassembly that a finding quotes, in bytes.
const maxInstruction = 200

func (c *checker) locate(offset int) Location {
	// A long instruction can have many findings.
	if known, found := c.located[offset]; found {
		return known
	}
	at := c.analysis.Locate(offset)
	if c.opts.ReportedOffset != nil {
		at.Offset = c.opts.ReportedOffset(offset)
	}
	if in := c.facts.Module().At(offset); in.Exists() {
		text := asm.Format(in)
		if len(text) > maxInstruction {
			text = strings.ToValidUTF8(text[:maxInstruction], "") + " ..."
		}
		at.Instruction = text
	}
	c.located[offset] = at
	return at
}
