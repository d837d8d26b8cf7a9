package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const fuses = "rewrite fuses it"

// adviceOnFusion returns what check may say of a fence that rewrite fuses into
// the barrier before or after it: that it does, only if one of those is accepted.
func adviceOnFusion(f validate.Finding, result rewrite.Result, a *barrier.Analysis) string {
	var beside []int
	for b := range a.Barriers() {
		if !b.Fence && b.Offset < f.Offset {
			beside = []int{b.Offset}
		} else if !b.Fence {
			beside = append(beside, b.Offset)
			break
		}
	}
	refused := 0
	for _, r := range result.Refusals {
		if !slices.Contains(beside, r.Offset) {
			continue
		}
		refused++
		if strings.Contains(f.Message, r.Reason) {
			return "rewrite cannot change that"
		}
	}
	if refused == len(beside) {
		return ""
	}
	return fuses
}

func TestCheckSaysWhatRewriteDoes(t *testing.T) {
	advised := 0
	for seed := range uint64(400) {
		data := corpus.Generate(seed).Binary
		for _, profile := range []barrier.Profile{barrier.Portable, barrier.WGSL} {
			result, err := rewrite.Apply(analyze(t, data), rewrite.Options{Profile: profile})
			if err != nil {
				continue // one of the broken ones
			}
			done := map[int]string{}
			for c := range result.Changes() {
				if done[c.Offset] = "rewrite makes it " + c.After.Describe(); c.Removed {
					done[c.Offset] = fuses
				}
			}
			for _, r := range result.Refusals {
				done[r.Offset] = "rewrite cannot change that"
			}
			for _, f := range validate.Check(analyze(t, data), validate.Options{Profile: profile}) {
				if f.Rule != "barrier-form" {
					continue
				}
				advised++
				want := done[f.Offset]
				if want == fuses {
					want = adviceOnFusion(f, result, analyze(t, data))
				}
				if want == "" || !strings.Contains(f.Message, want) {
					t.Errorf("seed %d, %v: %s; but %s", seed, profile, f.Message, want)
				}
			}
		}
	}
	if advised < 1000 {
		t.Errorf("only %d findings were compared", advised)
	}
}
