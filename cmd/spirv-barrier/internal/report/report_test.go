package report

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func render(t *testing.T, file File, asJSON bool) string {
	t.Helper()
	var out strings.Builder
	format := NewText(&out, TextOptions{})
	if asJSON {
		format = NewJSON(&out)
	}
	if err := format.Write(&file); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFindingWithSource(t *testing.T) {
	file := File{Path: "a.spv", Result: Result{Findings: []validate.Finding{{
		Rule: "rule", Severity: validate.SeverityWarning, Message: "what", VUID: "VUID-1",
		Location: barrier.Location{
			Offset: 0x670, Function: "main", Instruction: "OpControlBarrier",
			Source: barrier.Source{File: "a.comp", Line: 15, Column: 3, Text: "\tbarrier();\r"},
		},
		Notes: []validate.Note{{Message: "why", Location: barrier.Location{Offset: 0x20, Function: "f", Instruction: "OpReturn"}}},
	}}}}
	want := `a.comp:15:3: warning: what [rule]
   15 | barrier();
    in main at a.spv:0x670
    see VUID-1
a.spv:0x20: note: why
    in f: OpReturn
`
	if got := render(t, file, false); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	want = `{"file":"a.spv","barriers":[],"findings":[{"rule":"rule","severity":"warning","offset":1648,"message":"what",` +
		`"vuid":"VUID-1","function":"main","instruction":"OpControlBarrier",` +
		`"source":{"file":"a.comp","line":15,"column":3,"text":"\tbarrier();\r"},` +
		`"notes":[{"offset":32,"message":"why","function":"f","instruction":"OpReturn"}]}],"changes":[]}` + "\n"
	if got := render(t, file, true); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestRemovedFence(t *testing.T) {
	file := File{Result: Result{Changes: slices.Values([]rewrite.Change{{Before: barrier.Sync{Fence: true, Memory: 1, Semantics: 72}, Removed: true}})}}
	if got := render(t, file, true); !strings.Contains(got, `"op":"OpMemoryBarrier","before":{"memory":1,"semantics":72},"after":null`) {
		t.Errorf("JSON: %s", got)
	}
	if got := render(t, file, false); !strings.Contains(got, "after:  nothing") {
		t.Errorf("text: %s", got)
	}
}

func TestForeignTextIsEscaped(t *testing.T) {
	const hostile, escaped = "é\x1b[2J\n\u009b\u202e\u2066\xff.", `é\x1b[2J\n\u009b\u202e\u2066\xff.`
	bare := barrier.Location{Function: hostile, Instruction: hostile}
	sourced := barrier.Location{Source: barrier.Source{File: hostile, Line: 1, Text: hostile}}
	got := render(t, File{
		Path: hostile, Member: hostile, Variant: hostile,
		Result: Result{
			Outcome:  hostile,
			Barriers: []Barrier{{barrier.Barrier{Function: hostile}, &Verdict{Source: sourced.Source}}},
			Changes:  slices.Values([]rewrite.Change{{Location: sourced, Reason: hostile}}),
			Findings: []validate.Finding{{Location: bare, Message: hostile, Help: hostile, Notes: []validate.Note{{Location: sourced, Message: hostile}}}},
		},
	}, false)
	if !strings.Contains(got, escaped) || strings.Count(got, "é") != strings.Count(got, escaped) {
		t.Errorf("not all escaped: %q", got)
	}
}

func TestOnlyTheSameFindingIsMerged(t *testing.T) {
	at := func(line int) barrier.Location {
		return barrier.Location{Source: barrier.Source{File: "a.comp", Line: line}}
	}
	finding := func(message string, line, cause int) validate.Finding {
		return validate.Finding{Rule: "r", Location: at(line), Message: message, Notes: []validate.Note{{Location: at(cause)}}}
	}
	var out bytes.Buffer
	format := NewText(&out, TextOptions{Merge: true})
	for i, findings := range [][]validate.Finding{
		{finding("on %12[3] 2/2/72", 5, 4), finding("on %12[4] 2/2/72", 5, 4)},
		{finding("on %7[0] 2/2/72", 5, 4)},
		{finding("on %12[3] 2/1/72", 5, 4), finding("on %12[3] 2/2/72", 6, 4), finding("on %12[3] 2/2/72", 5, 3)},
	} {
		if err := format.Write(&File{Path: "lib.a", Member: fmt.Sprint("m", i), Result: Result{Findings: findings}}); err != nil {
			t.Fatal(err)
		}
	}
	err := format.Close()
	for _, want := range []string{"also at 1 other place in this module\n    also in lib.a(m1)\n", "by rule: 4 r (met 5 times)"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("want %q in %s (%v)", want, &out, err)
		}
	}
}

func TestStrippedFindingsWithAnotherCureAreNotMerged(t *testing.T) {
	var out bytes.Buffer
	format := NewText(&out, TextOptions{Merge: true})
	for i, help := range []string{"--assume push[0]%64==0", "--assume push[0]%128==0", "--assume push[4]%64==0", "at 0xa0", "at 0xb0"} {
		result := Result{Findings: []validate.Finding{{Rule: "r", Help: help}}}
		if err := format.Write(&File{Path: "lib.a", Member: fmt.Sprint("m", i), Result: result, Contexts: []Context{{1}}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := format.Close(); err != nil || !strings.Contains(out.String(), "by rule: 3 r (met 5 times)") {
		t.Errorf("want three findings in %s (%v)", &out, err)
	}
}

func TestSettingsAreWrittenAsTOML(t *testing.T) {
	const odd = "a\"\\\x1b\u202e\U000E0001é"
	var out bytes.Buffer
	tunable := barrier.Tunable{Setting: barrier.Setting{Flag: "spec", Name: odd}, Value: "3"}
	err := NewSettings(&out).Write(&File{Match: odd, Result: Result{Tunables: []barrier.Tunable{tunable}}})
	var read struct {
		Shader []struct {
			Match string
			Spec  map[string]int
		}
	}
	if err := errors.Join(err, toml.Unmarshal(out.Bytes(), &read)); err != nil || strings.ContainsAny(out.String(), "\x1b\u202e") {
		t.Fatalf("%q: %v", &out, err)
	}
	if read.Shader[0].Match != odd || read.Shader[0].Spec[odd] != 3 {
		t.Errorf("%q reads as %+v", &out, read)
	}
}
