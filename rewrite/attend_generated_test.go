package rewrite_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/skippers"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// SPIRV_SKIPPERS sets the number of seeds. -v shows each refusal, and the share that is repaired.
func TestRepairOfGeneratedShaders(t *testing.T) {
	judge.NeedPinned(t)
	seeds, err := strconv.ParseUint(cmp.Or(os.Getenv("SPIRV_SKIPPERS"), "6"), 10, 32)
	if err != nil || seeds == 0 {
		t.Fatal("SPIRV_SKIPPERS must be a positive number")
	}
	var plain, optimised repairShare
	t.Run("seed", func(t *testing.T) {
		for seed := range seeds {
			t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
				t.Parallel()
				s := newSkipper(t, seed)
				module := judge.Compile(t, "comp", s.Divergent, s.flags()...)
				s.run(t, "plain", module, &plain)
				s.run(t, "optimised", judge.Optimize(t, module), &optimised)
			})
		}
	})
	plain.want90Percent(t, "plain")
	optimised.want90Percent(t, "optimised")
}

// A repairShare counts modules. Those that fail a check are not repaired.
type repairShare struct{ tried, repaired atomic.Int64 }

func (r *repairShare) want90Percent(t *testing.T, variant string) {
	t.Helper()
	tried, repaired := r.tried.Load(), r.repaired.Load()
	t.Logf("%s: repaired %d of %d", variant, repaired, tried)
	if 100*repaired < 90*tried {
		t.Errorf("%s: want 90%% repaired or more", variant)
	}
}

// A skipper is a generated program, the way to build it, and what its repair must compute.
type skipper struct {
	skippers.Program
	seed       uint64
	env, debug string
	buffers    map[*driver.Driver][][]uint32
}

func newSkipper(t *testing.T, seed uint64) *skipper {
	s := &skipper{
		Program: skippers.Generate(seed),
		seed:    seed,
		// The lengths have no common factor, so every pair comes up.
		env:     []string{"vulkan1.3", "vulkan1.0", "vulkan1.3", "vulkan1.1"}[seed%4],
		debug:   []string{"", "-g", "-gVS"}[seed%3],
		buffers: map[*driver.Driver][][]uint32{},
	}
	if s.env == "vulkan1.0" && s.Has(skippers.SubgroupCount) {
		s.env = "vulkan1.1"
	}
	reference := skippers.Dispatch(judge.Compile(t, "comp", s.Reference))
	for _, lavapipe := range []*driver.Driver{driver.System, driver.Pinned} {
		s.buffers[lavapipe] = lavapipe.Run(t, reference)
	}
	return s
}

func (s *skipper) flags() []string { return strings.Fields("--target-env " + s.env + " " + s.debug) }

// run judges the repair of one variant in a subtest.
func (s *skipper) run(t *testing.T, variant string, module []byte, share *repairShare) {
	t.Run(variant, func(t *testing.T) {
		defer func() {
			if t.Failed() {
				t.Logf("seed %d, %s, %v, with %v:\n%s", s.seed, variant, s.flags(), s.Shapes, s.Divergent)
			}
		}()
		share.tried.Add(1)
		result := apply(t, module, rewrite.Options{FixDivergence: true})
		if len(result.Refusals) > 0 {
			t.Logf("seed %d, %s, is refused: %s", s.seed, variant, result.Refusals[0].Reason)
			return
		}
		s.wantSoundRepair(t, module, result.Module.Encode())
		if !t.Failed() {
			share.repaired.Add(1)
		}
	})
}

func (s *skipper) wantSoundRepair(t *testing.T, before, after []byte) {
	if err := judge.Validate(t, after, s.env); err != nil {
		t.Fatal(err)
	}
	for _, f := range validate.Check(analyze(t, after), validate.Options{Races: true}) {
		switch f.Rule {
		case "barrier-divergent", "barrier-unproven", "data-race", "barrier-too-weak":
			// Fatal, as such a module may hang the driver for the other seeds too.
			t.Fatalf("%s at offset %d: %s", f.Rule, f.Offset, f.Message)
		}
	}
	if s.debug != "" {
		if err := keepsBarrierLines(t, before, after); err != nil {
			t.Error(err)
		}
	}
	for lavapipe, want := range s.buffers {
		if err := skippers.Compare(lavapipe.Run(t, skippers.Dispatch(after)), want); err != nil {
			t.Errorf("%s: %v", lavapipe.Name, err)
		}
	}
}

// keepsBarrierLines allows more barriers on a line than before, since a vote brings its own.
func keepsBarrierLines(t *testing.T, before, after []byte) error {
	want, got := waitsByLine(t, before), waitsByLine(t, after)
	if len(want) == 0 {
		return fmt.Errorf("none of the input's %d barriers has a line", waits(t, before))
	}
	for line, count := range want {
		if got[line] < count {
			return fmt.Errorf("line %d has %d of its %d barriers", line, got[line], count)
		}
	}
	return nil
}

// waitsByLine counts the control barriers on each source line. It leaves out fences, which a rewrite fuses.
func waitsByLine(t *testing.T, module []byte) map[int]int {
	a := analyze(t, module)
	counts := map[int]int{}
	for b := range a.Barriers() {
		if line := a.Locate(b.Offset).Source.Line; line > 0 && !b.Fence {
			counts[line]++
		}
	}
	return counts
}
