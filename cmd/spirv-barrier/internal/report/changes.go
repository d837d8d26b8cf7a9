package report

import (
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func (t *text) change(c rewrite.Change) {
	t.heading(c.Location, green, "change", c.Reason+" ["+c.Pass+"]")
	if c.Account != nil {
		t.repair(c)
		return
	}
	after := "nothing"
	if !c.Removed {
		after = spelled(c.After)
	}
	t.line("    before: " + spelled(c.Before))
	t.line("    after:  " + after)
	if c.Source.Line != 0 {
		t.line("    at " + t.address(c.Offset))
	}
	if c.GivenUp != "" {
		t.heading(c.Location, yellow, "warning", "ordering given up: "+c.GivenUp)
	}
}

// repair shows the source lines that a repair speaks of, so that an author can follow it.
func (t *text) repair(c rewrite.Change) {
	t.context(c.Location)
	if c.Inserted {
		t.line("    new: " + spelled(c.After))
	}
	for _, note := range c.Account.Notes {
		t.heading(note.Location, cyan, "note", note.Message)
		if note.Source != c.Source {
			t.quote(note.Source)
		}
	}
	for _, warning := range c.Account.Warnings {
		t.heading(warning.Location, yellow, "warning", warning.Message)
		t.quote(warning.Source)
	}
}

func spelled(s barrier.Sync) string { return s.Op().String() + " " + s.Describe() }
