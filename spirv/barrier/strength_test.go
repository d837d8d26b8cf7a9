package barrier_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func control(execution, memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Execution: execution, Memory: memory, Semantics: semantics}
}

func fence(memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Fence: true, Memory: memory, Semantics: semantics}
}

func TestStrengthOrder(t *testing.T) {
	for _, c := range []struct {
		a, b           barrier.Sync
		aOverB, bOverA bool
	}{
		{control(2, 1, 72), control(2, 2, 72), true, false},
		{control(2, 1, 72), control(2, 5, 72), true, false},
		{control(2, 5, 72), control(2, 6, 72), true, false},
		{control(2, 2, 72), control(2, 6, 72), false, false},
		{control(2, 2, 264), control(2, 1, 264), true, true},
		{control(2, 2, 264), control(2, 2, 1288), true, true},
		{control(2, 2, 264), control(2, 2, 272), true, true},
		{control(2, 2, 264), control(2, 2, 260), true, false},
		{control(2, 2, 258), control(2, 2, 260), false, false},
		{control(2, 2, 264), control(2, 2, 72), false, false},
		{control(2, 4, 0), control(2, 1, 8), true, true},
		{control(2, 4, 0), control(2, 1, 64), true, true},
		{control(2, 2, 24840), control(2, 2, 264), true, false},
		{control(2, 2, 264), control(3, 2, 264), true, false},
		{control(3, 1, 72), fence(1, 72), true, false},
		{control(2, 2, 0), fence(2, 264), false, false},
		{control(2, 1, 2376), barrier.Sync{Execution: 2, Memory: 2, Unknown: barrier.SemanticsOperand}, false, false},
	} {
		if c.a.Covers(c.b) != c.aOverB || c.b.Covers(c.a) != c.bOverA {
			t.Errorf("%v against %v: got %t and %t", c.a, c.b, c.a.Covers(c.b), c.b.Covers(c.a))
		}
	}
}

func TestStrengthIsAPreorder(t *testing.T) {
	syncs := rapid.Custom(func(t *rapid.T) barrier.Sync {
		return barrier.Sync{
			Fence:     rapid.Bool().Draw(t, "fence"),
			Execution: rapid.SampledFrom([]spirv.Scope{2, 3}).Draw(t, "execution"),
			Memory:    spirv.Scope(rapid.IntRange(0, 6).Draw(t, "memory")),
			Semantics: rapid.SampledFrom([]spirv.Semantics{0, 8, 72, 260, 264, 328, 2376, 24904}).Draw(t, "semantics"),
		}
	})
	judge.Property(t, func(t *rapid.T) {
		all := rapid.SliceOfN(syncs, 12, 12).Draw(t, "barriers")
		for _, a := range all {
			if !a.Covers(a) {
				t.Errorf("%v does not cover itself", a)
			}
			for _, b := range all {
				for _, c := range all {
					if a.Covers(b) && b.Covers(c) && !a.Covers(c) {
						t.Errorf("%v covers %v, which covers %v", a, b, c)
					}
				}
			}
		}
	})
}
