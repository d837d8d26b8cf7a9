package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A summary is the totals of a run.
type summary struct {
	files, modules, reports int
	latest                  origin
	errors, warnings        int
	suppressed, ignored     int
	failures                int
	// byRule holds how many findings were shown, and how many they stand for.
	byRule          map[validate.RuleID][2]int
	shared, buffers map[barrier.RaceVerdict]int
}

func (s *summary) add(file *File) {
	s.reports++
	if file.StartsInput {
		s.files++
	}
	if file.StartsInput || file.Member != s.latest.member {
		s.modules++
	}
	s.latest = file.origin()
	if file.Races != nil && s.shared == nil {
		s.shared, s.buffers = map[barrier.RaceVerdict]int{}, map[barrier.RaceVerdict]int{}
	}
	if file.Races != nil {
		s.shared[file.Races.Shared]++
		s.buffers[file.Races.Buffers]++
	}
	s.suppressed += file.Suppressed
	s.ignored += len(file.Ignored)
	if file.Failure != nil {
		s.failures++
	}
}

func (s *summary) addFinding(f *merged) {
	switch f.group[0].Severity {
	case validate.SeverityError:
		s.errors++
	case validate.SeverityWarning:
		s.warnings++
	}
	if s.byRule == nil {
		s.byRule = map[validate.RuleID][2]int{}
	}
	counts := s.byRule[f.group[0].Rule]
	s.byRule[f.group[0].Rule] = [2]int{counts[0] + 1, counts[1] + f.count}
}

// lines is empty for a run over one module.
func (s *summary) lines() []string {
	if s.reports <= 1 {
		return nil
	}
	return slices.Concat(s.rules(), []string{s.totals()}, s.verdicts())
}

func (s *summary) totals() string {
	line := Count(s.files, "file")
	if s.modules > s.files {
		line += ", " + Count(s.modules, "module")
	}
	if s.reports > s.modules {
		line += ", " + Count(s.reports, "variant")
	}
	line += ": " + Count(s.errors, "error") + ", " + Count(s.warnings, "warning")
	if s.ignored > 0 {
		line += fmt.Sprintf(", %d ignored", s.ignored)
	}
	if s.suppressed > 0 {
		line += fmt.Sprintf(", %d suppressed by the baseline", s.suppressed)
	}
	if s.failures > 0 {
		line += ", " + Count(s.failures, "file") + " not read or not written"
	}
	return line
}

// rules returns a line with the count of each, if there are any findings.
func (s *summary) rules() []string {
	var parts []string
	for _, rule := range slices.Sorted(maps.Keys(s.byRule)) {
		counts := s.byRule[rule]
		part := fmt.Sprintf("%d %s", counts[0], rule)
		if counts[1] > counts[0] {
			part += fmt.Sprintf(" (met %d times)", counts[1])
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return nil
	}
	return []string{"by rule: " + strings.Join(parts, ", ")}
}

// verdicts returns a line for each kind of memory, if races were looked for.
func (s *summary) verdicts() []string {
	if s.shared == nil {
		return nil
	}
	line := func(memory string, of map[barrier.RaceVerdict]int) string {
		return fmt.Sprintf("races on %s: %d proved, %d tested, %d racy, %d not analyzed", memory,
			of[barrier.RacesProved], of[barrier.RacesTested], of[barrier.RacesFound], of[barrier.RacesNotAnalyzed])
	}
	return []string{line("shared memory", s.shared), line("buffers", s.buffers)}
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
