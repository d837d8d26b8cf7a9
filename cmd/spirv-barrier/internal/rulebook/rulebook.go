// Package rulebook explains each rule with a reason, a bad example and a good
// one, for the explain command and for docs/rules.md.
//
// A rule's page is rules/ID.txtar: the reason, then a file called "command",
// then the shader that it names, if any. A line that starts with "- " belongs
// only to the bad example, and one with "+ " only to the good. To add a rule,
// write its page and run go generate.
package rulebook

//go:generate go run ./generate ../../../../docs/rules.md

import (
	"embed"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

//go:embed rules
var pages embed.FS

// Rules returns the library's rules, then the command's own.
func Rules() []validate.Rule {
	return append(validate.Rules(),
		validate.Rule{ID: "unreadable", Severity: validate.SeverityError, Summary: "an input cannot be read, so it was not checked"},
		validate.Rule{ID: "unwritable", Severity: validate.SeverityError, Summary: "a result cannot be written"},
		validate.Rule{ID: "unsuited-settings", Severity: validate.SeverityError, Summary: "the settings cannot hold of a module, so it was not checked"},
		validate.Rule{ID: "rewrite-failed", Severity: validate.SeverityError, Summary: "no sound result could be made, so nothing was written"},
	)
}

// A Page explains a rule.
type Page struct {
	validate.Rule
	Reason    string
	Bad, Good Example
}

// An Example is a command, and the shader that it works on if it needs one.
// The command names a GLSL shader by its compiled form, shader.spv.
type Example struct {
	Command string `json:"command"`
	File    string `json:"file,omitempty"`
	Source  string `json:"source,omitempty"`
}

// Explain returns a rule's page.
func Explain(rule validate.Rule) (Page, error) {
	data, err := pages.ReadFile("rules/" + string(rule.ID) + ".txtar")
	if err != nil {
		return Page{}, fmt.Errorf("the rule %s has no page: %w", rule.ID, err)
	}
	archive := txtar.Parse(data)
	return Page{rule, strings.TrimSpace(string(archive.Comment)), example(archive, "- ", "+ "), example(archive, "+ ", "- ")}, nil
}

func example(archive *txtar.Archive, keep, drop string) (e Example) {
	for _, file := range archive.Files {
		var text strings.Builder
		for line := range strings.Lines(string(file.Data)) {
			if !strings.HasPrefix(line, drop) {
				text.WriteString(strings.TrimPrefix(line, keep))
			}
		}
		if file.Name == "command" {
			e.Command = strings.TrimSpace(text.String())
		} else {
			e.File, e.Source = file.Name, text.String()
		}
	}
	return e
}
