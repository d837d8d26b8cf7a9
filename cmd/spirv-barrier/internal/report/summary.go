package report

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A summary is the totals of a run.
type summary struct {
	files, errors, warnings, suppressed, failures int
	shared, buffers                               map[barrier.RaceVerdict]int
}

func (s *summary) add(file *File) {
	s.files++
	if file.Races != nil && s.shared == nil {
		s.shared, s.buffers = map[barrier.RaceVerdict]int{}, map[barrier.RaceVerdict]int{}
	}
	if file.Races != nil {
		s.shared[file.Races.Shared]++
		s.buffers[file.Races.Buffers]++
	}
	s.suppressed += file.Suppressed
	if file.Failure != nil {
		s.failures++
	}
	for _, group := range byCause(file.Findings) {
		switch group[0].Severity {
		case validate.SeverityError:
			s.errors++
		case validate.SeverityWarning:
			s.warnings++
		}
	}
}

func (s *summary) String() string {
	line := Count(s.files, "file") + ": " + Count(s.errors, "error") + ", " + Count(s.warnings, "warning")
	if s.suppressed > 0 {
		line += fmt.Sprintf(", %d suppressed by the baseline", s.suppressed)
	}
	if s.failures > 0 {
		line += ", " + Count(s.failures, "file") + " not read or not written"
	}
	return line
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
