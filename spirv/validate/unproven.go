package validate

import (
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

// maxNamed is how many inputs or facts a finding names.
const maxNamed = 4

func raceUnproven(c *checker) {
	for _, u := range c.ran().Unproven {
		if u.Overruns && c.hasMisuse(outOfBoundsID, u.Variable.Index()) {
			continue
		}
		if !c.report(c.offset(u.Pair[1]), c.unprovenFinding(u)) {
			return
		}
	}
}

func (c *checker) unprovenFinding(u races.Unproven) Finding {
	if u.Failure != "" {
		return Finding{Message: "no run showed a race, but there is no proof: " + u.Failure}
	}
	variable := "memory behind an address"
	if u.Variable.Exists() {
		variable = c.facts.Program().VariableName(u.Variable)
	}
	f := Finding{Message: "two invocations are not proved to keep apart on " + variable + ": " + whyOpen(u), Help: toSettle(u)}
	other := "this is the other access"
	if u.Pair[0] == u.Pair[1] {
		other = "both make this access"
	}
	if u.Pairs > 1 {
		other += fmt.Sprintf("; %d pairs on it are open in all", u.Pairs)
	}
	f.Notes = []Note{c.note(u.Pair[0], other)}
	if !u.Reached {
		f.Message += ", and no run got there"
	}
	return f
}

func whyOpen(u races.Unproven) string {
	switch {
	case u.Overruns:
		return "an index would be beyond the array"
	case u.OnData:
		return "that depends on values that are not known"
	case u.Inputs != nil:
		return "that depends on " + named(u.Inputs)
	}
	return "their addresses are equal, unless the conditions on the way exclude each other"
}

func named(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more inputs", strings.Join(names[:maxNamed-1], ", "), len(names)-maxNamed+1)
	}
	return strings.Join(names, ", ")
}

func toSettle(u races.Unproven) string {
	if len(u.Facts) > 0 && len(u.Facts) <= maxNamed {
		var flags []string
		for _, fact := range u.Facts {
			flags = append(flags, "--assume '"+fact.String()+"'")
		}
		help := "if the host sees to it, say " + strings.Join(flags, " ")
		if u.Settled < u.Pairs {
			help += ", though that does not settle all of it"
		}
		return help
	}
	switch {
	case u.OnData:
		return "they race only if two invocations come by the same index; an atomic, or a barrier between the two, would settle it"
	case u.Inputs != nil:
		return "--input with the values that the host passes would settle it"
	}
	return "--assume or --input with what rules out one of the two paths would settle it, and so would a barrier between them"
}
