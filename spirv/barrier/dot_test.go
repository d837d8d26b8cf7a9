package barrier_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func TestDotMarksBarriersBranchesAndCalls(t *testing.T) {
	got := string(analyze(t, judge.Compile(t, "comp", everyVerdict, "-g", "--target-env", "vulkan1.1")).Dot("a.spv"))
	for part, want := range map[string]int{
		"subgraph cluster_": 2, "style=dashed": 1, ">call wait<": 1,
		": uniform<": 1, ": unproven<": 1, ": divergent<": 1, ": exempt<": 2,
		">divergent branch<": 1, ">unproven branch<": 1, "penwidth=2": 2,
		">10 | if (gl_LocalInvocationID.x &#60; 8u) {<": 1,
	} {
		if n := strings.Count(got, part); n != want {
			t.Errorf("%q appears %d times, want %d", part, n, want)
		}
	}
}

func TestDotKeepsForeignTextAsText(t *testing.T) {
	got := analyze(t, judge.Compile(t, "comp", everyVerdict, "--target-env", "vulkan1.1")).Dot("é<b>&lt;\"\\N\x1b\n\u202e\xff")
	if want := `label=<é&#60;b&#62;&#38;lt;&#34;\\N\\x1b\\n\\u202e\\xff>`; !bytes.Contains(got, []byte(want)) {
		t.Errorf("no %s in\n%s", want, got)
	}
}

func TestDotDrawsWhateverDecodes(t *testing.T) {
	original := judge.Compile(t, "comp", everyVerdict, "-g", "--target-env", "vulkan1.1")
	for at := 20; at < len(original); at += 4 {
		for _, flip := range []uint32{1, 2, 7} {
			data := slices.Clone(original)
			binary.LittleEndian.PutUint32(data[at:], binary.LittleEndian.Uint32(data[at:])^flip)
			if m, err := spirv.Decode(data); err == nil {
				got := barrier.Analyze(m, spirv.Env{}).Dot("")
				if !bytes.HasSuffix(got, []byte("}\n")) || bytes.Contains(got, []byte("<>")) {
					t.Fatalf("word at %#x ^ %d:\n%s", at, flip, got)
				}
			}
		}
	}
}
