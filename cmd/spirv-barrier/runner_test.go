package main

import (
	"testing"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func TestFailOn(t *testing.T) {
	const note, warning, fault = validate.SeverityNote, validate.SeverityWarning, validate.SeverityError
	for _, c := range []struct {
		failOn, found validate.Severity
		want          status
	}{
		{fault, warning, statusClean}, {fault, fault, statusFindings},
		{warning, note, statusClean}, {warning, warning, statusFindings}, {warning, fault, statusFindings},
	} {
		p := printer{failOn: c.failOn}
		if got := p.statusOf(&report.File{Result: report.Result{Findings: []validate.Finding{{Severity: c.found}}}}); got != c.want {
			t.Errorf("--fail-on %v with a %v: got %v, want %v", c.failOn, c.found, got, c.want)
		}
	}
}
