package report

import (
	"bufio"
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
// line for each result. It keeps within what GitHub accepts, and so writes only
// when it is closed. If that leaves results out, it also tells warn.
func NewSARIF(w io.Writer, tool string, warn func(message string)) Format {
	rules := append(validate.Rules(), validate.Rule{
		ID: ruleUnreadable, Severity: validate.SeverityError, Summary: "an input cannot be read, so it was not checked",
	})
	s := &sarif{
		out: w, warn: warn, driver: sarifDriver{Name: tool, Rules: convert(rules, ruleSARIF)},
		ruleIndex: make(map[validate.RuleID]*int, len(rules)),
	}
	for i, rule := range rules {
		s.ruleIndex[rule.ID] = &i
	}
	s.merger.emit = s.merged
	return s
}

type sarif struct {
	out       io.Writer
	warn      func(message string)
	driver    sarifDriver
	ruleIndex map[validate.RuleID]*int
	merger    merger
	results   shortlist
	failed    bool // Some input could not be read.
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
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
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
		VUID        string        `json:"vuid,omitempty"`
		Help        string        `json:"help,omitempty"`
		Witness     *jsonWitness  `json:"witness,omitempty"`
		Offset      int           `json:"offset,omitempty"`
		Instruction string        `json:"instruction,omitempty"`
		Member      string        `json:"member,omitempty"`
		Variant     string        `json:"variant,omitempty"`
		Modules     []sarifOrigin `json:"modules,omitempty"`
	}
	sarifOrigin struct {
		File    string `json:"file"`
		Member  string `json:"member,omitempty"`
		Variant string `json:"variant,omitempty"`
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
	s.merger.add(file, singly(file.Findings))
	if file.Failure != nil {
		// As a result, because few viewers show a tool's notifications.
		s.failed = true
		s.results.add(gravityFailure, marshal(s.result(file, file.Failure.finding())))
	}
	return nil
}

func (s *sarif) merged(f *merged) {
	result := s.result(f.file, f.group[0])
	result.Fingerprints.Finding = f.fingerprint
	if others := f.others(); others != "" {
		result.Message.Text += "\nalso in " + messageSARIF(others).Text
		result.Properties.Modules = convert(f.origins, func(o origin) sarifOrigin { return sarifOrigin{o.path, o.member, o.variant} })
	}
	s.results.add(gravityOf(f.group[0].Severity), marshal(result))
}

func (s *sarif) Close() error {
	s.merger.flush()
	s.results.fitUpload()
	invocation := sarifInvocation{Successful: !s.failed}
	if omission := s.results.omission(); omission != "" {
		invocation.Notifications = []sarifNotification{{"warning", messageSARIF(omission)}}
		s.warn(omission)
	}
	out := bufio.NewWriter(s.out)
	fmt.Fprintf(out, `{"$schema":"%s","version":"2.1.0","runs":[{"tool":{"driver":%s},`, sarifSchema, marshal(s.driver))
	fmt.Fprint(out, `"columnKind":"unicodeCodePoints","results":[`)
	s.results.write(out)
	fmt.Fprintf(out, "\n],\"invocations\":[%s]}]}\n", marshal(invocation))
	return out.Flush()
}

func (s *sarif) result(file *File, f validate.Finding) sarifResult {
	result := sarifResult{
		Rule: f.Rule, RuleIndex: s.ruleIndex[f.Rule], Level: f.Severity.String(), Message: messageSARIF(f.Message),
		Locations:  []sarifLocation{locationSARIF(file, f.Location)},
		Properties: sarifProperties{VUID: f.VUID, Help: f.Help, Witness: witnessJSON(f.Witness), Member: file.Member, Variant: file.Variant},
	}
	if file.Member != "" || file.Variant != "" {
		result.Message.Text += "\nin " + messageSARIF(file.Name()).Text
	}
	if module := moduleSARIF(file); module != result.Locations[0].Physical.Artifact {
		result.Target = module
	}
	for i, note := range f.Notes[:min(len(f.Notes), maxRelatedLocations)] {
		related := locationSARIF(file, note.Location)
		related.ID, related.Message = i+1, messageSARIF(note.Message)
		result.Related = append(result.Related, related)
		// GitHub shows only the related locations that the message links to.
		result.Message.Text += fmt.Sprintf("\nnote: [%s](%d)", related.Message.Text, related.ID)
	}
	if f.Help != "" { // Viewers show a result's message, but not its properties.
		result.Message.Text += "\nhelp: " + messageSARIF(f.Help).Text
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
