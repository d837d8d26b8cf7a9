package project

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// An ignore accepts the findings that fit all that it says.
type ignore struct {
	line       int
	rules      []validate.RuleID
	modules    []string // globs
	variants   []string // likewise
	sourceFile string
	sourceLine int // 0 for any
	reason     string
	used       atomic.Bool
}

// Excuse returns the reason of the last entry that accepts a finding, or "".
func (p *Project) Excuse(m Module, variant string, f validate.Finding) (reason string) {
	if len(p.ignores) == 0 || !excusable(f) {
		return ""
	}
	names := p.names(m)
	for _, entry := range p.ignores {
		switch {
		case entry.rules != nil && !slices.Contains(entry.rules, f.Rule):
		case entry.modules != nil && !matches(entry.modules, names):
		case entry.variants != nil && !matches(entry.variants, []string{variant}):
		case entry.sourceFile != "" && !endsIn(f.Source.File, entry.sourceFile):
		case entry.sourceLine != 0 && entry.sourceLine != f.Source.Line:
		default:
			entry.used.Store(true)
			reason = entry.reason
		}
	}
	return reason
}

// excusable leaves out what stands for findings that nobody has seen.
func excusable(f validate.Finding) bool { return !f.Overflow && f.Rule != "malformed" }

// endsIn compares whole parts of two paths. A module may have been compiled anywhere, and on Windows.
func endsIn(file, end string) bool {
	clean := func(name string) string { return path.Clean("/" + strings.ReplaceAll(name, `\`, "/")) }
	return file != "" && strings.HasSuffix(clean(file), clean(end))
}

// directive starts a comment that accepts a finding.
const directive = "spirv-barrier: ignore "

// ExcuseIn returns the reason of a comment, among some lines of source, that
// accepts a finding. It is empty if there is none, or if the comment gives none.
func ExcuseIn(lines []string, f validate.Finding) (reason string, found bool) {
	for _, line := range lines {
		_, rest, isDirective := strings.Cut(line, directive)
		rest, _, _ = strings.Cut(rest, "*/")
		words := strings.Fields(rest)
		if !isDirective || len(words) == 0 || !excusable(f) {
			continue
		}
		if slices.Contains(strings.Split(strings.TrimSuffix(words[0], ":"), ","), string(f.Rule)) {
			reason, found = strings.Join(words[1:], " "), true
		}
	}
	return reason, found
}
