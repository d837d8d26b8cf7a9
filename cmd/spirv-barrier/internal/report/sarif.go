package report

import (
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// NewSARIF returns the SARIF 2.1.0 format: one run of the named tool, with a
// line for each result.
func NewSARIF(w io.Writer, tool string) Format {
	rules := append(validate.Rules(), validate.Rule{
		ID: ruleUnreadable, Severity: validate.SeverityError, Summary: "an input cannot be read, so it was not checked",
	})
	s := &sarif{out: w, ruleIndex: make(map[validate.RuleID]*int, len(rules))}
	for i, rule := range rules {
		s.ruleIndex[rule.ID] = &i
	}
	s.emit(`{"$schema":"`+sarifSchema+`","version":"2.1.0","runs":[{"tool":{"driver":`,
		sarifDriver{Name: tool, Rules: convert(rules, ruleSARIF)},
		`},"columnKind":"unicodeCodePoints","results":[`)
	return s
}

type sarif struct {
	out       io.Writer
	err       error // The first failure to write.
	ruleIndex map[validate.RuleID]*int
	separator string // What precedes the next result.
	failed    bool   // Some input could not be read.
}

type (
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      validate.RuleID `json:"id"`
		Summary sarifText       `json:"shortDescription"`
		Default sarifLevel      `json:"defaultConfiguration"`
	}
	sarifLevel struct {
		Level string `json:"level"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful bool `json:"executionSuccessful"`
	}
	sarifResult struct {
		Rule         validate.RuleID   `json:"ruleId"`
		RuleIndex    *int              `json:"ruleIndex,omitempty"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Target       sarifArtifact     `json:"analysisTarget,omitzero"`
		Locations    []sarifLocation   `json:"locations"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
		Properties   sarifProperties   `json:"properties,omitzero"`
	}
	sarifFingerprints struct {
		Finding string `json:"spirvBarrierFinding/v1"`
	}
	sarifProperties struct {
		VUID        string       `json:"vuid,omitempty"`
		Help        string       `json:"help,omitempty"`
		Witness     *jsonWitness `json:"witness,omitempty"`
		Offset      int          `json:"offset,omitempty"`
		Instruction string       `json:"instruction,omitempty"`
	}
	sarifLocation struct {
		ID         int             `json:"id,omitempty"`
		Physical   sarifPhysical   `json:"physicalLocation"`
		Logical    []sarifLogical  `json:"logicalLocations,omitempty"`
		Message    sarifText       `json:"message,omitzero"`
		Properties sarifProperties `json:"properties,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region,omitzero"`
		Context  sarifRegion   `json:"contextRegion,omitzero"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		Line       int       `json:"startLine,omitempty"`
		Column     int       `json:"startColumn,omitempty"`
		ByteOffset *int      `json:"byteOffset,omitempty"`
		Snippet    sarifText `json:"snippet,omitzero"`
	}
	sarifLogical struct {
		Name string `json:"name"`
		Kind string `json:"kind"`
	}
)

func (s *sarif) Write(file *File) error {
	for i, finding := range file.Findings {
		result := s.result(file, finding)
		if i < len(file.Fingerprints) {
			result.Fingerprints.Finding = file.Fingerprints[i]
		}
		s.add(result)
	}
	if file.Failure != nil {
		// As a result, because few viewers show a tool's notifications.
		s.failed = true
		s.add(s.result(file, file.Failure.finding()))
	}
	return s.err
}

func (s *sarif) Close() error {
	s.emit("\n"+`],"invocations":[`, sarifInvocation{Successful: !s.failed}, "]}]}\n")
	return s.err
}

func (s *sarif) add(result sarifResult) {
	s.emit(s.separator+"\n", result, "")
	s.separator = ","
}

func (s *sarif) emit(before string, value any, after string) {
	if s.err == nil {
		_, s.err = fmt.Fprintf(s.out, "%s%s%s", before, marshal(value), after)
	}
}

func (s *sarif) result(file *File, f validate.Finding) sarifResult {
	result := sarifResult{
		Rule: f.Rule, RuleIndex: s.ruleIndex[f.Rule], Level: f.Severity.String(), Message: messageSARIF(f.Message),
		Locations:  []sarifLocation{locationSARIF(file, f.Location)},
		Properties: sarifProperties{VUID: f.VUID, Help: f.Help, Witness: witnessJSON(f.Witness)},
	}
	if f.Help != "" { // Viewers show a result's message, but not its properties.
		result.Message = messageSARIF(f.Message + "\nhelp: " + f.Help)
	}
	if module := moduleSARIF(file); module != result.Locations[0].Physical.Artifact {
		result.Target = module
	}
	for i, note := range f.Notes {
		related := locationSARIF(file, note.Location)
		related.ID, related.Message = i+1, messageSARIF(note.Message)
		result.Related = append(result.Related, related)
	}
	return result
}

func ruleSARIF(rule validate.Rule) sarifRule {
	return sarifRule{ID: rule.ID, Summary: messageSARIF(rule.Summary), Default: sarifLevel{rule.Severity.String()}}
}

func locationSARIF(file *File, at validate.Location) sarifLocation {
	location := sarifLocation{Properties: sarifProperties{Offset: at.Offset, Instruction: clip(at.Instruction)}}
	if at.Function != "" {
		location.Logical = []sarifLogical{{Name: clip(at.Function), Kind: "function"}}
	}
	physical, source := &location.Physical, at.Source
	if source.Line < 1 || source.File == "" {
		physical.Artifact = moduleSARIF(file)
		if file.Binary { // Offsets do not count the bytes of a text form.
			physical.Region.ByteOffset = &at.Offset
		}
		return location
	}
	// The module may have been compiled on Windows.
	physical.Artifact.URI = uri(strings.ReplaceAll(source.File, `\`, "/"))
	physical.Region.Line = source.Line
	if source.Text == clip(source.Text) { // A snippet must be the whole of its region.
		physical.Region.Snippet.Text = source.Text
	}
	if source.Column > 1 {
		physical.Context, physical.Region = physical.Region, sarifRegion{Line: source.Line, Column: source.Column}
	}
	return location
}

func moduleSARIF(file *File) sarifArtifact {
	return sarifArtifact{uri(filepath.ToSlash(DisplayName(file.Path)))}
}

// uri returns a file URI for an absolute path with forward slashes, and a
// relative reference for any other.
func uri(name string) string {
	u := url.URL{Path: path.Clean(name)}
	switch {
	case len(name) > 2 && name[1:3] == ":/":
		u.Scheme, u.Path = "file", "/"+u.Path
	case path.IsAbs(name):
		u.Scheme = "file"
	}
	return u.String()
}

// messageSARIF keeps braces from reading as placeholders, and brackets from
// reading as links (SARIF 3.11.5 and 3.11.6).
func messageSARIF(text string) sarifText {
	var escaped strings.Builder
	for _, r := range text {
		switch r {
		case '{', '}':
			escaped.WriteRune(r)
		case '[', ']', '\\':
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return sarifText{escaped.String()}
}
