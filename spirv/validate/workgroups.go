package validate

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/crossing"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

var severityOfGrade = [...]Severity{
	crossing.Possible: SeverityNote, crossing.Likely: SeverityWarning, crossing.Certain: SeverityError,
}

// ranTogether returns what running several workgroups shows, which is nothing unless that is asked for.
func (c *checker) ranTogether() *crossing.Result {
	if !c.opts.Races || slices.Contains(c.opts.Disable, "workgroup-race") || c.facts.Analyzable() != nil {
		return new(crossing.Result)
	}
	return c.facts.Crossings()
}

func workgroupRace(c *checker) {
	for _, race := range c.ranTogether().Races {
		f := c.crossingFinding(race)
		c.addHandOff(&f, race.HandOff, race.Class)
		if !c.reportAs(severityOfGrade[race.Grade], c.offset(race.Second.At), f) {
			return
		}
	}
}

func (c *checker) crossingFinding(race crossing.Race) Finding {
	side := func(s crossing.Side) races.Side {
		return races.Side{At: s.At, Invocation: s.Invocation, Write: s.Write, Atomic: s.Atomic}
	}
	accesses := races.Race{
		First: side(race.First), Second: side(race.Second), Variable: race.Variable, Element: race.Element,
		Doubt: race.Doubt, Used: race.Used,
	}
	const format = "%s on %s%s by two workgroups, with nothing to order them"
	f := c.raceFinding(accesses, fmt.Sprintf(format, hazard(accesses), race.Variable, race.Element))
	f.Witness.Workgroups = [2][3]uint32{race.First.Workgroup, race.Second.Workgroup}
	for i, id := range f.Witness.Workgroups {
		f.Notes[i].Message = fmt.Sprintf("in workgroup (%d, %d, %d), %s", id[0], id[1], id[2], f.Notes[i].Message)
	}
	f.Help = "no barrier holds back another workgroup: write to a second buffer or image, or split the dispatch in two"
	switch {
	case race.First.Write && race.Second.Write:
		f.Help = "give each workgroup its own elements, or use atomics alone; --dispatch says how many there are"
	case race.First.Atomic && race.First.Write, race.Second.Atomic && race.Second.Write:
		f.Help = "the read is not atomic: make it so, or before the Vulkan memory model declare the memory coherent"
	}
	return f
}

// notRunTogether reports where the search between workgroups is incomplete, unless that within one says the same.
func notRunTogether(c *checker) {
	for _, gap := range c.ranTogether().Gaps {
		if slices.ContainsFunc(c.ran().Gaps, func(known races.Gap) bool { return known.Reason == gap.Reason }) {
			continue
		}
		f := Finding{Message: "races between workgroups may have been missed: " + gap.Reason}
		if chosen := c.chosen(gap.Used); chosen != "" {
			f.Notes = []Note{c.note(gap.At, "that run had chosen "+chosen)}
		}
		if gap.Avoidable {
			f.Help = "--dispatch, --input and --assume say what the inputs are, and --steps allows longer runs"
		}
		if !c.reportAs(severityOfGrade[gap.Grade], c.offset(gap.At), f) {
			return
		}
	}
}
