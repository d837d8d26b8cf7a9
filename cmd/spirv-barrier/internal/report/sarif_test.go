package report

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func TestURI(t *testing.T) {
	for name, want := range map[string]string{
		"./a/b.spv":      "a/b.spv",
		"../a b#?%[é].h": "../a%20b%23%3F%25%5B%C3%A9%5D.h",
		"http:x":         "./http:x",
		"/src/a.comp":    "file:///src/a.comp",
		"C:/src/a.comp":  "file:///C:/src/a.comp",
	} {
		if got := uri(name); got != want {
			t.Errorf("uri(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestMessageIsNeitherLinkNorPlaceholder(t *testing.T) {
	if got, want := messageSARIF(`a[i](1) {0} \`).Text, `a\[i\](1) {{0}} \\`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A sarifRun is a report as it reads back.
type sarifRun struct {
	Results     []sarifResult
	Invocations []sarifInvocation

	text    []byte
	warning string
}

func runSARIF(t *testing.T, files ...File) sarifRun {
	t.Helper()
	var out bytes.Buffer
	warning := ""
	format := NewSARIF(&out, "tool", func(message string) { warning = message })
	for _, file := range files {
		if err := format.Write(&file); err != nil {
			t.Fatal(err)
		}
	}
	if err := format.Close(); err != nil {
		t.Fatal(err)
	}
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	run.text, run.warning = out.Bytes(), warning
	return run
}

// numbered returns a file of n findings, whose messages count from 0.
func numbered(n int, severity validate.Severity) (file File) {
	for i := range n {
		file.Findings = append(file.Findings, validate.Finding{Rule: "r", Severity: severity, Message: strconv.Itoa(i)})
	}
	return file
}

func TestMessageLinksToEachRelatedLocation(t *testing.T) {
	finding := validate.Finding{Message: "what", Notes: []validate.Note{{Message: "a[i]"}, {Message: "b"}}, Help: "how"}
	got := runSARIF(t, File{Result: Result{Findings: []validate.Finding{finding}}}).Results[0]
	const want = "what\nnote: [a\\[i\\]](1)\nnote: [b](2)\nhelp: how"
	if got.Message.Text != want || got.Related[0].ID != 1 || got.Related[1].ID != 2 {
		t.Errorf("got %+v, want the message %q", got, want)
	}

	finding.Notes = make([]validate.Note, 2000)
	got = runSARIF(t, File{Result: Result{Findings: []validate.Finding{finding}}}).Results[0]
	if links := strings.Count(got.Message.Text, "]("); links != 99 || len(got.Related) != 99 {
		t.Errorf("got %d links to %d locations, want 99", links, len(got.Related))
	}
}

func TestARunAtTheLimitIsWhole(t *testing.T) {
	run := runSARIF(t, numbered(25_000, validate.SeverityNote))
	if len(run.Results) != 25_000 || run.warning != "" || run.Invocations[0].Notifications != nil {
		t.Errorf("got %d results, %q and %+v", len(run.Results), run.warning, run.Invocations)
	}
}

func TestALongRunKeepsItsGravestResults(t *testing.T) {
	run := runSARIF(t,
		numbered(5, validate.SeverityNote), numbered(20_000, validate.SeverityWarning),
		numbered(10_000, validate.SeverityError), File{Failure: Unreadable(fs.ErrNotExist)},
	)
	want := slices.Concat(slices.Repeat([]string{"warning"}, 14_999), slices.Repeat([]string{"error"}, 10_001))
	if !slices.Equal(convert(run.Results, func(r sarifResult) string { return r.Level }), want) {
		t.Fatalf("got %d results, want 14,999 warnings and then 10,001 errors", len(run.Results))
	}
	if last := run.Results[14_998].Message.Text; last != "14998" {
		t.Errorf("the last warning is number %s, want the earliest ones", last)
	}
	const omission = "25000 of 30006 results and leaves out 5001 warnings, 5 notes;"
	if !strings.Contains(run.warning, omission) || run.Invocations[0].Notifications[0].Message.Text != run.warning {
		t.Errorf("got %q and %+v, want both to say %q", run.warning, run.Invocations, omission)
	}
}

func TestAnUnreadableFileOutranksErrors(t *testing.T) {
	run := runSARIF(t, numbered(25_000, validate.SeverityError), File{Failure: Unreadable(fs.ErrNotExist)})
	if len(run.Results) != 25_000 || run.Results[24_999].Rule != ruleUnreadable {
		t.Errorf("got %d results, the last %+v", len(run.Results), run.Results[len(run.Results)-1])
	}
}

func TestALargeRunFitsAnUpload(t *testing.T) {
	file := numbered(1100, validate.SeverityWarning)
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 10_000)
	for i := range file.Findings {
		_, _ = random.Read(noise)
		file.Findings[i].Message = base64.StdEncoding.EncodeToString(noise)
	}
	run := runSARIF(t, file, numbered(1, validate.SeverityError))
	var size byteCounter
	compressor := gzip.NewWriter(&size)
	_, _ = compressor.Write(run.text)
	_ = compressor.Close()
	if size < 9e6 || size > 10e6 || run.Results[len(run.Results)-1].Level != "error" || run.warning == "" {
		t.Errorf("got %d results in %d bytes, and %q", len(run.Results), size, run.warning)
	}
}
