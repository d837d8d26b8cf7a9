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
	for _, feature := range programs.Features() {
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
	for _, population := range []programs.Population{programs.Sabotaged, programs.Free} {
		t.Run(string(population), func(t *testing.T) {
			t.Parallel()
			sample := generatedSample(t, population)
			total := len(sample)
			sample = slices.DeleteFunc(sample, func(p *programs.Program) bool { return !p.Diverges })
			t.Logf("%d of %d programs diverge", len(sample), total)
			if len(sample)*3 < total {
				t.Error("want at least a third to diverge")
			}
			checkGenerated(t, sample, func(p *programs.Program, build string, found []validate.Finding) {
				if !slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Rule == "barrier-divergent" }) {
					t.Errorf("seed %d diverges, but its %s build got only %+v\n%s", p.Seed, build, found, p.GLSL())
				}
			})
		})
	}
}

func TestGeneratedUniformityIsRarelyDoubted(t *testing.T) {
	t.Parallel()
	sample := generatedSample(t, programs.Uniform)
	for _, p := range sample {
		if p.Diverges {
			t.Fatalf("the generator is at fault: seed %d diverges\n%s", p.Seed, p.GLSL())
		}
	}
	alarms := map[string][]uint64{}
	checkGenerated(t, sample, func(p *programs.Program, build string, found []validate.Finding) {
		if slices.ContainsFunc(found, func(f validate.Finding) bool {
			return f.Rule == "barrier-divergent" || f.Rule == "barrier-unproven" || f.Rule == "not-analyzed"
		}) {
			alarms[build] = append(alarms[build], p.Seed)
		}
	})
	for build, percent := range map[string]int{"plain": 5, "optimised": 10} {
		seeds := alarms[build]
		t.Logf("%s: false alarms on %d of %d programs, seeds %v", build, len(seeds), len(sample), seeds)
		if len(seeds)*100 > percent*len(sample) {
			t.Errorf("%s: want at most %d%%; the first is\n%s", build, percent, sample[seeds[0]].GLSL())
		}
	}
}
