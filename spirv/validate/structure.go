package validate

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/structure"

// structural returns the check that reports one kind of structural problem.
func structural(kind structure.Kind) func(*checker) {
	return func(c *checker) {
		for _, p := range c.facts.Problems() {
			severity := SeverityError
			if p.Warning {
				severity = SeverityWarning
			}
			if p.Kind == kind && !c.reportAs(severity, p.Offset, Finding{Message: p.Message, VUID: p.VUID}) {
				return
			}
		}
	}
}
