package rewrite_test

import (
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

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
					done[c.Offset] = "rewrite fuses it"
				}
			}
			for _, r := range result.Refusals {
				done[r.Offset] = "rewrite cannot change that"
			}
			for _, f := range validate.Check(analyze(t, data), validate.Options{Profile: profile}) {
				if f.Rule != "barrier-form" {
					continue
				}
				if advised++; done[f.Offset] == "" || !strings.Contains(f.Message, done[f.Offset]) {
					t.Errorf("seed %d, %v: %s; but %s", seed, profile, f.Message, done[f.Offset])
				}
			}
		}
	}
	if advised < 1000 {
		t.Errorf("only %d findings were compared", advised)
	}
}
