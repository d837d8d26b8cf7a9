package validate

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/misuse"
)

const (
	uninitializedReadID RuleID = "uninitialized-read"
	outOfBoundsID       RuleID = "out-of-bounds"
)

var misuseSeverities = [...]Severity{
	misuse.Possible: SeverityNote, misuse.Likely: SeverityWarning, misuse.Certain: SeverityError,
}

var uses = [...]string{
	interp.Stored: "is stored", interp.Addresses: "decides an address", interp.Branches: "decides a branch",
}

// misuses returns those that runs show, which is none unless runs are asked for.
func (c *checker) misuses() []misuse.Fault {
	if !c.opts.Races || c.facts.Analyzable() != nil {
		return nil
	}
	return c.facts.Misuses().Faults
}

// misusesNotRun reports where a limit has dropped the runs for the two rules, unless those for races say as much.
func (c *checker) misusesNotRun(racesStopped bool) {
	disabled := slices.Contains(c.opts.Disable, uninitializedReadID) && slices.Contains(c.opts.Disable, outOfBoundsID)
	if !c.opts.Races || disabled || racesStopped || c.facts.Analyzable() != nil {
		return
	}
	for _, gap := range c.facts.Misuses().Gaps {
		f := Finding{Message: "unwritten reads and overruns may have been missed: " + gap.Reason}
		if gap.Limit {
			f.Help = "--spec and --input say what the inputs are, and --steps allows longer runs"
		}
		if !c.reportAs(SeverityNote, c.offset(gap.At), f) {
			return
		}
	}
}

func uninitializedRead(c *checker) {
	for _, fault := range c.misuses() {
		if fault.Overrun != nil {
			continue
		}
		const format = "%s%s is read before anything has written it, and the value %s"
		f := c.misuseFinding(fault, fmt.Sprintf(format, fault.Name, fault.Element, uses[fault.Use.Kind]))
		f.Help = "shared memory starts undefined: write each element that is read, or leave it out of the result"
		if fault.Local {
			f.Help = "write every element that is read; each invocation has its own copy of an array that is not shared"
		}
		if !c.reportAs(misuseSeverities[fault.Certainty], c.offset(fault.At), f) {
			return
		}
	}
}

func outOfBounds(c *checker) {
	for _, fault := range c.misuses() {
		overrun := fault.Overrun
		if overrun == nil {
			continue
		}
		access := "read of"
		if fault.Write {
			access = "write to"
		}
		if overrun.Matrix {
			access = "matrix " + access
		}
		const format = "%s %s%s is out of bounds: the index is %d, and the length %d"
		message := fmt.Sprintf(format, access, fault.Name, fault.Element, overrun.Index, overrun.Length)
		if overrun.Inside {
			message += ", though the address stays within " + fault.Name
		}
		f := c.misuseFinding(fault, message)
		f.Help = "guard the access itself, or make the array larger"
		if fault.WiderSubgroup != 0 {
			f.Help += fmt.Sprintf("; or, if your devices see to it, say --assume 'subgroup_size>=%d'", fault.WiderSubgroup)
		}
		if !c.reportAs(misuseSeverities[fault.Certainty], c.offset(fault.At), f) {
			return
		}
	}
}

func (c *checker) misuseFinding(fault misuse.Fault, message string) Finding {
	if fault.Doubt != "" {
		message += " (" + fault.Doubt + ")"
	}
	verb := "reads"
	if fault.Write {
		verb = "writes"
	}
	place := fault.Name + fault.Element
	access := c.note(fault.At, fmt.Sprintf("%s %s %s here", invocation(fault.Invocation), verb, place))
	w := &Witness{
		Invocations: [2][3]uint32{fault.Invocation, fault.Invocation}, Offsets: [2]int{access.Offset, access.Offset},
		Variable: fault.Name, Element: fault.Element, Flags: fault.Used.Flags(),
	}
	f := Finding{Message: message, Notes: []Note{access}, Witness: w}
	if fault.Use.Kind != interp.Unused {
		what := fmt.Sprintf("the value %s here, in %s", uses[fault.Use.Kind], invocation(fault.User))
		use := c.note(fault.Use.At, what)
		w.Invocations[1], w.Offsets[1] = fault.User, use.Offset
		f.Notes = append(f.Notes, use)
	}
	return f
}

// isMisuse reports whether an instruction whose value a run was missing has a finding of its own.
func (c *checker) isMisuse(origin spirv.Index) bool {
	if origin == 0 {
		return false
	}
	id := outOfBoundsID
	if c.facts.Module().Inst(origin).Op() == grammar.OpVariable {
		id = uninitializedReadID
	}
	return c.hasMisuse(id, misuse.VariableOf(c.facts.Inputs(), origin))
}

// hasMisuse reports whether one of the two rules has a finding for a variable.
func (c *checker) hasMisuse(id RuleID, variable spirv.Index) bool {
	return !slices.Contains(c.opts.Disable, id) && slices.ContainsFunc(c.misuses(), func(fault misuse.Fault) bool {
		return fault.Variable == variable && (fault.Overrun != nil) == (id == outOfBoundsID)
	})
}
