package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

var nothingRun races.Result

// ran returns what running the module shows, which is nothing unless that is asked for.
func (c *checker) ran() *races.Result {
	if !c.opts.Races || c.facts.Analyzable() != nil {
		return &nothingRun
	}
	return c.facts.Races()
}

func (c *checker) offset(at spirv.Index) int { return c.facts.Module().Inst(at).Offset() }

func dataRace(c *checker) {
	for _, race := range c.ran().Races {
		if race.Fault != races.NoBarrier {
			continue
		}
		const format = "%s on %s%s by two invocations, with no barrier in between"
		f := c.raceFinding(race, fmt.Sprintf(format, hazard(race), race.Variable, race.Element))
		f.Help = c.whereABarrierBelongs(race)
		c.addHandOff(&f, race.HandOff, race.Class)
		if !c.reportAs(severityOf(race), c.offset(race.Second.At), f) {
			return
		}
	}
	if race := c.ran().Incoherent; race != nil {
		const format = "%s%s is handed from one invocation to another by atomics, but is not Coherent"
		f := c.raceFinding(*race, fmt.Sprintf(format, race.Variable, race.Element))
		f.Witness, f.Help = nil, "declare it coherent; GPUs that share one cache in a workgroup do without"
		c.reportAs(SeverityNote, c.offset(race.Second.At), f)
	}
}

func barrierTooWeak(c *checker) {
	var plain, fixed *plan.Plan
	for _, race := range c.ran().Races {
		if race.Fault == races.NoBarrier {
			continue
		}
		if plain == nil {
			profile := c.opts.Profile
			if profile == barrier.Native { // It fuses nothing, but the default profile does.
				profile = barrier.Portable
			}
			plain, fixed = c.plan(profile, false), c.plan(c.opts.Profile, true)
		}
		b := plain.Outcome(race.Barrier)
		const format = "%s does not order the %s on %s%s: %s"
		message := fmt.Sprintf(format, describe(b.Before), hazard(race), race.Variable, race.Element, lack(race))
		f := c.raceFinding(race, message)
		c.addHandOff(&f, race.HandOff, race.Class)
		f.Help = c.curedBy(race, b, fixed.Outcome(race.Barrier))
		if !c.reportAs(severityOf(race), c.offset(race.Barrier), f) {
			return
		}
	}
}

// curedBy names the barrier that would do, and the way to get it, from what
// rewrite makes of the present one without --fix-races and with it.
func (c *checker) curedBy(race races.Race, plain, fixed plan.Outcome) string {
	needed := order.Sync{Execution: plain.Before.Execution, Memory: spirv.Workgroup, Semantics: race.Needs}
	if race.Fault == races.SubgroupOnly {
		needed.Execution = spirv.Workgroup
	}
	switch {
	case race.Fault == races.PrivateAccess:
		return "declare the variable coherent or nonprivate, so that its accesses are NonPrivate"
	case plain.Refusal == nil && plain.After.Covers(needed):
		if c.opts.Profile == barrier.Native {
			return "rewrite --profile portable makes it " + plain.After.Describe() + ", which does"
		}
		return "rewrite makes it " + plain.After.Describe() + ", which does"
	case !fixed.After.Covers(needed):
		return c.strengthened(plain.Before, race.Needs).Describe() +
			" would do, where all invocations reach it; rewrite cannot safely make that change"
	case fixed.Refusal != nil:
		return fixed.After.Describe() + " would do, but " + fixed.Refusal.Reason +
			"; see rewrite --fix-races --profile native"
	}
	return fixed.After.Describe() + " would do; see rewrite --fix-races"
}

func (c *checker) strengthened(s order.Sync, needs spirv.Semantics) order.Sync {
	return plan.DialectOf(c.facts.Program()).Strengthened(s, needs, plan.Profile(c.opts.Profile))
}

func severityOf(race races.Race) Severity {
	if race.Doubt != "" {
		return SeverityWarning
	}
	return SeverityError
}

func hazard(race races.Race) string {
	name := func(s races.Side) string {
		switch {
		case s.Atomic:
			return "atomic"
		case s.Write:
			return "write"
		}
		return "read"
	}
	switch first, second := name(race.First), name(race.Second); {
	case race.First.Atomic && race.Second.Atomic:
		return "atomics of too narrow a scope"
	case race.Second.Atomic:
		return "plain " + first + " against an atomic"
	case race.First.Atomic:
		return "plain " + second + " against an atomic"
	default:
		return second + " after " + first
	}
}

func lack(race races.Race) string {
	switch race.Fault {
	case races.PrivateAccess:
		return "under the Vulkan memory model no barrier orders a private access"
	case races.SubgroupOnly:
		return "it waits only for a subgroup, and the two invocations are in different ones"
	case races.NarrowScope:
		return "its memory scope does not take in both invocations"
	case races.NoAcquire:
		return fmt.Sprintf("%v is released before the wait, but not acquired after it", race.Class)
	case races.NoRelease:
		return fmt.Sprintf("%v is acquired after the wait, but not released before it", race.Class)
	case races.NotAvailable:
		return "nothing makes the write available"
	case races.NotVisible:
		return "nothing makes the write visible to the read"
	}
	return fmt.Sprintf("its semantics do not cover %v", race.Class)
}

func (c *checker) raceFinding(race races.Race, message string) Finding {
	f := Finding{Message: message, Witness: &Witness{Variable: race.Variable, Element: race.Element, Flags: race.Used.Flags()}}
	for i, side := range []races.Side{race.First, race.Second} {
		verb := "reads"
		if side.Write {
			verb = "writes"
		}
		if side.Atomic {
			verb = "atomically " + verb
		}
		place := c.locate(c.offset(side.At))
		f.Witness.Invocations[i], f.Witness.Offsets[i] = side.Invocation, place.Offset
		message := fmt.Sprintf("%s %s %s%s here", invocation(side.Invocation), verb, race.Variable, race.Element)
		f.Notes = append(f.Notes, Note{place, message})
	}
	if race.Doubt != "" {
		f.Message += " (" + race.Doubt + ")"
	}
	return f
}

func invocation(id [3]uint32) string {
	return fmt.Sprintf("invocation (%d, %d, %d)", id[0], id[1], id[2])
}

func (c *checker) whereABarrierBelongs(race races.Race) string {
	first, second := c.locate(c.offset(race.First.At)), c.locate(c.offset(race.Second.At))
	name := func(l Location) string {
		if l.Source.Line == 0 {
			return fmt.Sprintf("offset %#x", l.Offset)
		}
		if first.Source.File != second.Source.File {
			return fmt.Sprintf("%s:%d", l.Source.File, l.Source.Line)
		}
		return fmt.Sprintf("line %d", l.Source.Line)
	}
	again := ""
	if first.Function == second.Function && second.Offset < first.Offset {
		again = " of the next iteration or call"
	}
	switch {
	case race.First.At == race.Second.At:
		return "let one invocation do it, give each its own element, or use an atomic; in a loop, a barrier may belong between the iterations"
	case first.Source.Line != 0 && name(first) == name(second) && again == "":
		return "use an atomic, or else split " + name(first) + " and put a barrier between its two accesses"
	}
	cure := c.strengthened(order.Sync{}, race.Needs)
	return fmt.Sprintf("a barrier belongs between %s and %s%s, where all invocations reach it; %s would do", name(first), name(second), again, cure.Describe())
}

// notRun reports where the search for races is incomplete.
func notRun(c *checker) {
	const prefix = "races may have been missed: "
	if err := c.facts.Analyzable(); err != nil && c.opts.Races {
		c.report(0, Finding{Message: prefix + err.Error()})
	}
	stopped := false
	for _, o := range c.ran().Gaps {
		if c.isMisuse(o.Origin) {
			continue
		}
		stopped = true
		f := Finding{Message: prefix + o.Reason}
		if o.Origin != 0 {
			f.Notes = []Note{{c.locate(c.offset(o.Origin)), "this is the instruction"}}
		}
		if chosen := c.chosen(o.Used); chosen != "" {
			f.Notes = append(f.Notes, c.note(o.At, "that run had chosen "+chosen))
		}
		if o.Avoidable {
			f.Help = "--spec, --input, --assume and --buffers say what the inputs are, and --steps allows longer runs"
		}
		if !c.report(c.offset(o.At), f) {
			return
		}
	}
	c.misusesNotRun(stopped)
}

// chosen returns the flags of a run that the user did not give.
func (c *checker) chosen(used settings.Options) string {
	given := c.facts.Settings()
	own := given.Flags()
	return strings.Join(slices.DeleteFunc(used.Flags(), func(flag string) bool { return slices.Contains(own, flag) }), " ")
}
