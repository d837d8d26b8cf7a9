package validate_test

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/programs"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// generatedSample returns the first programs of a population: 100, or as many
// as SPIRV_PROGRAMS says.
func generatedSample(t *testing.T, population programs.Population) []*programs.Program {
	t.Helper()
	n := 100
	if text := os.Getenv("SPIRV_PROGRAMS"); text != "" {
		var err error
		if n, err = strconv.Atoi(text); err != nil || n < 100 {
			t.Fatalf("SPIRV_PROGRAMS is %q, want a number of at least 100", text)
		}
	}
	sample := make([]*programs.Program, n)
	for seed := range sample {
		sample[seed] = programs.Generate(population, uint64(seed))
	}
	for _, feature := range population.Features() {
		have := 0
		for _, p := range sample {
			if p.Features[feature] {
				have++
			}
		}
		if have*20 < n {
			t.Errorf("only %d of %d programs have the feature %q", have, n, feature)
		}
	}
	return sample
}

// checkGenerated calls visit with each program's findings, plain and optimised.
// Batches alternate between two targets, which declare buffers differently.
func checkGenerated(t *testing.T, sample []*programs.Program, visit func(p *programs.Program, build string, found []validate.Finding)) {
	t.Helper()
	env, other := "vulkan1.2", "vulkan1.0"
	for batch := range slices.Chunk(sample, 50) {
		for i, module := range programs.Compile(t, env, batch) {
			visit(batch[i], "plain", findings(t, module, env, native))
			visit(batch[i], "optimised", findings(t, judge.Optimize(t, module), env, native))
		}
		env, other = other, env
	}
}

func TestGeneratedDivergenceIsReported(t *testing.T) {
	for _, population := range []programs.Population{programs.Sabotaged, programs.Free, programs.Twinned} {
		t.Run(string(population), func(t *testing.T) {
			t.Parallel()
			sample := generatedSample(t, population)
			total := len(sample)
			sample = slices.DeleteFunc(sample, func(p *programs.Program) bool { return !p.Diverges })
			t.Logf("%d of %d programs diverge", len(sample), total)
			if len(sample)*3 < total {
				t.Error("want at least a third to diverge")
			}
			witnessed, warned := map[string]int{}, map[string][]uint64{}
			checkGenerated(t, sample, func(p *programs.Program, build string, found []validate.Finding) {
				if !slices.ContainsFunc(found, isAlarm) {
					t.Errorf("seed %d diverges, but its %s build gets no finding\n%s", p.Seed, build, p.GLSL())
				}
				found = slices.DeleteFunc(found, func(f validate.Finding) bool { return f.Rule != "barrier-divergent" })
				if len(found) == 0 {
					warned[build] = append(warned[build], p.Seed)
				}
				if slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Witness != nil }) {
					witnessed[build]++
				}
			})
			t.Logf("with a witness: %v; seeds with only a warning: %v", witnessed, warned)
			// Runs can miss a split that takes rare inputs. The usual sample is too small to allow one.
			if max(len(warned["plain"]), len(warned["optimised"]))*400 > len(sample) {
				t.Error("want an error for all but one in 400")
			}
			if min(witnessed["plain"], witnessed["optimised"])*10 < 9*len(sample) {
				t.Error("want nine in ten to have a witness")
			}
		})
	}
}

func TestGeneratedUniformityIsRarelyDoubted(t *testing.T) {
	for _, population := range []programs.Population{programs.Uniform, programs.Reckoned} {
		t.Run(string(population), func(t *testing.T) {
			t.Parallel()
			sample := generatedSample(t, population)
			for _, p := range sample {
				if p.Diverges {
					t.Fatalf("the generator is at fault: seed %d diverges\n%s", p.Seed, p.GLSL())
				}
			}
			alarms := map[string][]uint64{}
			checkGenerated(t, sample, func(p *programs.Program, build string, found []validate.Finding) {
				if slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Witness != nil }) {
					t.Errorf("seed %d cannot diverge, but its %s build has a witness\n%s", p.Seed, build, p.GLSL())
				}
				if slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Severity > validate.SeverityNote }) {
					alarms[build] = append(alarms[build], p.Seed)
				}
			})
			for build, seeds := range alarms {
				t.Logf("%s: false alarms on %d of %d programs, seeds %v", build, len(seeds), len(sample), seeds)
				if len(seeds)*100 > len(sample) {
					t.Errorf("%s: want at most 1%%; the first is\n%s", build, sample[seeds[0]].GLSL())
				}
			}
		})
	}
}
