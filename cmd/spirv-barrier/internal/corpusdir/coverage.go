package corpusdir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// Coverage counts the modules that have each feature. Its zero value is ready for use.
type Coverage struct{ counts map[string]map[string]int }

var rows = [...]string{
	"verdicts", "kinds", "edits", "behaviour", "faults", "stages", "versions", "memory models",
	"instructions", "execution scopes", "memory scopes", "semantics", "places",
}

// Add counts a module.
func (c *Coverage) Add(e Entry) {
	type feature struct{ row, name string }
	verdict, behaviour := "invalid", ""
	if e.Valid {
		verdict = "valid"
	}
	if e.PreservesBehavior {
		behaviour = "preserved"
	}
	has := map[feature]bool{
		{"verdicts", verdict}: true, {"edits", string(e.Edit)}: true, {"behaviour", behaviour}: true, {"faults", e.Fault}: true,
		{"kinds", string(e.Kind)}: e.Edit == "", {"stages", e.Stage}: true, {"versions", e.Version}: true, {"memory models", e.MemoryModel}: true,
	}
	for _, place := range e.Places {
		has[feature{"places", place}] = true
	}
	for _, s := range e.Barriers {
		has[feature{"instructions", s.Op().String()}] = true
		if !s.Fence && s.Unknown&barrier.ExecutionOperand == 0 {
			has[feature{"execution scopes", s.Execution.String()}] = true
		}
		if s.Unknown&barrier.MemoryOperand == 0 {
			has[feature{"memory scopes", s.Memory.String()}] = true
		}
		if s.Unknown&barrier.SemanticsOperand == 0 {
			for bit := range strings.SplitSeq(s.Semantics.String(), "|") {
				has[feature{"semantics", bit}] = true
			}
		}
	}
	if c.counts == nil {
		c.counts = map[string]map[string]int{}
	}
	for f, present := range has {
		if !present || f.name == "" {
			continue
		}
		if c.counts[f.row] == nil {
			c.counts[f.row] = map[string]int{}
		}
		c.counts[f.row][f.name]++
	}
}

// String lays the counts out as a table.
func (c *Coverage) String() string {
	const headWidth, width = 18, 100
	var table strings.Builder
	for _, row := range rows {
		if c.counts[row] == nil {
			continue
		}
		line := fmt.Sprintf("%-*s", headWidth, row)
		for _, name := range slices.Sorted(maps.Keys(c.counts[row])) {
			cell := fmt.Sprintf(" %s (%d)", name, c.counts[row][name])
			if len(line)+len(cell) > width {
				table.WriteString(line + "\n")
				line = strings.Repeat(" ", headWidth)
			}
			line += cell
		}
		table.WriteString(line + "\n")
	}
	return table.String()
}
