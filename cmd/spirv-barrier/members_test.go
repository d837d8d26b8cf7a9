package main

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
)

func TestMembersStayInTheirFolderAndApart(t *testing.T) {
	to := destination{folder: t.TempDir()}
	inputs := []batch.Input{{Path: filepath.Join(to.folder, "input.spv"), Relative: "lib.a"}}
	outputs := memberOutputs{to: to, inputs: inputs, outputs: to.plan(inputs)}
	taken := map[string]bool{"input.spv": true}
	for _, member := range []string{
		"blur", "Blur", "blur.spv", "input", "../up", "/etc/passwd", `..\up`, "..", ".", "a/b", "a_b", "-o", "\x00\x1b", strings.Repeat("é", 500),
	} {
		out := outputs.of(0, member)
		name := strings.ToLower(filepath.Base(out.path))
		if out.err != nil || filepath.Dir(out.path) != to.folder || taken[name] || len(name) > 255 || name[0] == '.' {
			t.Errorf("%q goes to %s: %v", member, out.path, out.err)
		}
		taken[name] = true
	}
}

func TestTwinsShareOnlyWhatIsTheSame(t *testing.T) {
	var calls atomic.Int32
	known := newTwins()
	examine := func(fixture string, subgroupSize uint32, races bool) string {
		m, err := spirv.Decode(judge.Fixture(t, fixture))
		if err != nil {
			t.Fatal(err)
		}
		analysis := barrier.Analyze(m, spirv.Env{}).With(barrier.RunOptions{SubgroupSize: subgroupSize})
		u := &unit{member: load.Member{Module: m}, analysis: analysis, policy: policy{races: races}, file: new(report.File)}
		known.examine(u, func(u *unit) { u.file.Outcome = string('0' + calls.Add(1)) })
		return u.file.Outcome
	}
	const scan, sum = "races/scan.comp", "races/reduction.comp"
	got := examine(scan, 0, false) + examine(scan, 0, false) + examine(sum, 0, false) +
		examine(scan, 32, false) + examine(scan, 0, true) + examine(scan, 32, false)
	if got != "112343" {
		t.Errorf("the results are those of calls %s", got)
	}
}
