package corpus_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func generate(start uint64, n int, kinds ...corpus.Kind) (samples []corpus.Sample) {
	for seed := range corpus.Seeds(start, kinds...) {
		if samples = append(samples, corpus.Generate(seed)); len(samples) == n {
			break
		}
	}
	return samples
}

// sampleSize is how many modules the labels are tested on. SPIRV_GENERATED asks for more.
func sampleSize() int {
	n, _ := strconv.Atoi(os.Getenv("SPIRV_GENERATED"))
	return max(n, 1500)
}

func TestValidIsSpirvValsVerdict(t *testing.T) {
	judge.NeedPinned(t)
	byEnv := map[string][]corpus.Sample{}
	for _, s := range generate(1, sampleSize()) {
		byEnv[s.TargetEnv] = append(byEnv[s.TargetEnv], s)
	}
	for env, samples := range byEnv {
		modules := make([][]byte, len(samples))
		for i, s := range samples {
			modules[i] = s.Binary
		}
		for i, err := range judge.ValidateAll(t, modules, env) {
			if s := samples[i]; s.Valid != (err == nil) || err != nil && !strings.Contains(err.Error(), s.VUID) {
				t.Errorf("seed %d, %s %s %s: spirv-val says %v", s.Seed, s.Kind, s.Fault, s.VUID, err)
			}
		}
	}
}

func TestLabelsAreChecksFindings(t *testing.T) {
	unfinished := 0
	for _, s := range generate(1, sampleSize()) {
		m, err := spirv.Decode(s.Binary)
		if err != nil {
			t.Fatalf("seed %d: %v", s.Seed, err)
		}
		env, err := spirv.ParseEnv(s.TargetEnv)
		if err != nil {
			t.Fatal(err)
		}
		a := barrier.Analyze(m, env)
		compare := func(what string, got, want []string) {
			slices.Sort(got)
			if got = slices.Compact(got); !slices.Equal(got, want) {
				t.Errorf("seed %d, %s %s: %s gives %v, want %v", s.Seed, s.Kind, s.Fault, what, got, want)
			}
		}
		rules := func(opts validate.Options) (ids []string) {
			for _, f := range validate.Check(a, opts) {
				ids = append(ids, string(f.Rule))
			}
			return ids
		}
		compare("check", rules(validate.Options{}), s.Rules)
		native := validate.Check(a, validate.Options{Profile: barrier.Native})
		compare("--profile native", rules(validate.Options{Profile: barrier.Native}), s.NativeRules)
		if !s.Valid && len(slices.DeleteFunc(native, func(f validate.Finding) bool { return f.Severity != validate.SeverityError })) != 1 {
			t.Errorf("seed %d, %s: not exactly one error in %+v", s.Seed, s.Fault, native)
		}
		ran := rules(validate.Options{Races: true})
		if s.Kind == corpus.Safe && slices.Contains(ran, "not-analyzed") {
			unfinished++
		}
		compare("--races", slices.DeleteFunc(ran, func(id string) bool { return id != "data-race" && id != "barrier-too-weak" }), s.RaceRules)

		var barriers []barrier.Sync
		for b := range a.Barriers() {
			barriers = append(barriers, b.Sync)
		}
		if !slices.Equal(barriers, s.Barriers) {
			t.Errorf("seed %d has the barriers %v, want %v", s.Seed, barriers, s.Barriers)
		}
	}
	if unfinished > 0 {
		t.Errorf("the search for races left %d safe modules unfinished", unfinished)
	}
}

func TestSeedsGiveTheSameDistinctBytesEverywhere(t *testing.T) {
	all, seen, valid := sha256.New(), map[string]bool{}, 0
	for _, s := range generate(7, 2000) {
		all.Write(s.Binary)
		if seen[string(s.Binary)] = true; s.Valid {
			valid++
		}
		if again := generate(s.Seed, 1)[0]; !slices.Equal(again.Binary, s.Binary) {
			t.Fatalf("seed %d does not remake its module", s.Seed)
		}
	}
	if len(seen) != 2000 || valid <= 1000 {
		t.Errorf("%d distinct modules of 2000, %d valid", len(seen), valid)
	}
	// Manifests hold seeds, so a change here needs a new version of the generator.
	if got := fmt.Sprintf("%x", all.Sum(nil)[:8]); got != "9eec2883019ab6af" {
		t.Errorf("the modules of seed 7 have changed: their digest is %s", got)
	}
}

func TestKindsSelect(t *testing.T) {
	for _, s := range generate(3, 200, corpus.Safe, corpus.Racy) {
		if s.Kind != corpus.Safe && s.Kind != corpus.Racy {
			t.Fatalf("seed %d is %s", s.Seed, s.Kind)
		}
	}
	if got := generate(3, 1, "no such kind"); got != nil {
		t.Errorf("got %+v", got[0].Label)
	}
}

func BenchmarkGenerate(b *testing.B) {
	seed := uint64(0)
	for b.Loop() {
		seed++
		corpus.Generate(seed)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "modules/s")
}
