package rewrite_test

import (
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func FuzzRewrite(f *testing.F) {
	for i, seed := range judge.FuzzSeeds(f) {
		f.Add(seed, uint8(i))
	}
	const bothRepairs = 96
	for _, name := range []string{"one_trip_loop", "loop_with_else_break", "single_block_loops"} {
		f.Add(judge.Fixture(f, "repairs/"+name+".spvasm"), uint8(bothRepairs))
	}
	f.Fuzz(func(t *testing.T, data []byte, choices uint8) {
		m, err := spirv.Decode(data)
		if err != nil {
			return
		}
		a := barrier.Analyze(m, spirv.Env{})
		opts := rewrite.Options{Profile: barrier.Profile(choices % 3), Prune: choices&4 != 0, Promote: choices&8 != 0, AllowWeaken: choices&16 != 0}
		opts.FixDivergence = choices&32 != 0
		opts.FixRaces, opts.InsertBarriers = choices&64 != 0, choices&64 != 0
		if a.Broken() != nil {
			if _, err := rewrite.Apply(a, opts); err == nil {
				t.Fatal("a broken module was rewritten")
			}
			return
		}
		if m.Bound() > 4_000_000 {
			return // it may rightly run out of ids
		}
		result := apply(t, data, opts)
		if err := barrier.Analyze(result.Module, spirv.Env{}).Broken(); err != nil {
			t.Fatalf("the result is broken: %v", err)
		}
		if !slices.ContainsFunc(changesOf(result), func(c rewrite.Change) bool { return c.Account != nil }) {
			onlyBarriersDiffer(t, "the result", m, result.Module)
		}
		for _, f := range result.Check() {
			if opts.FixDivergence && result.Refusals == nil && f.Rule == "barrier-divergent" && f.Witness == nil {
				t.Errorf("nothing is refused, but %s", f.Message)
			}
		}
	})
}
