package corpus_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/programs"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

type interest func(*spirv.Module) bool

func ruleFires(rule string) interest {
	options := validate.Options{Races: rule == "data-race" || rule == "barrier-too-weak"}
	_ = options.Run.Set("steps", "200000") // Some candidates loop for ever.
	return func(m *spirv.Module) bool {
		return slices.ContainsFunc(validate.Check(barrier.Analyze(m, spirv.Env{}), options), func(f validate.Finding) bool {
			return string(f.Rule) == rule
		})
	}
}

func hasBarrier(m *spirv.Module) bool {
	for in := range m.All() {
		if in.Op() == grammar.OpControlBarrier || in.Op() == grammar.OpMemoryBarrier {
			return true
		}
	}
	return false
}

func toReduce(t testing.TB, binary []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(binary)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// reductions gathers every accepted step by its environment, for spirv-val.
type reductions struct {
	names   map[string][]string
	modules map[string][][]byte
}

func judgedReductions(t *testing.T) *reductions {
	judge.NeedPinned(t)
	return &reductions{map[string][]string{}, map[string][][]byte{}}
}

func (r *reductions) reduce(t *testing.T, name string, m *spirv.Module, envName string, keep interest) *spirv.Module {
	t.Helper()
	env, err := spirv.ParseEnv(envName)
	if err != nil {
		t.Fatal(err)
	}
	small, err := corpus.Reduce(t.Context(), m, env, func(candidate *spirv.Module) (bool, error) {
		if !keep(candidate) {
			return false, nil
		}
		r.names[envName], r.modules[envName] = append(r.names[envName], name), append(r.modules[envName], candidate.Encode())
		return true, nil
	})
	if err != nil || !keep(small) {
		t.Fatalf("%s: no interesting result: %v", name, err)
	}
	return small
}

func (r *reductions) validate(t *testing.T) {
	t.Helper()
	for env, modules := range r.modules {
		failed := ""
		for i, err := range judge.ValidateAll(t, modules, env) {
			if name := r.names[env][i]; err != nil && name != failed {
				failed = name
				t.Errorf("%s: spirv-val rejects a step: %v", name, err)
			}
		}
		t.Logf("%s: %d steps", env, len(modules))
	}
}

func wantSmall(t *testing.T, name string, before, after *spirv.Module) {
	t.Helper()
	t.Logf("%s: %d to %d instructions", name, before.Len(), after.Len())
	if after.Len() > max(40, before.Len()/4) {
		t.Errorf("%s is still too large:\n%s", name, asm.Disassemble(after))
	}
}

func TestReduceDivergentCases(t *testing.T) {
	r := judgedReductions(t)
	for _, c := range judge.Cases(t) {
		if c.Kind != "divergent" {
			continue
		}
		plain := judge.Fixture(t, c.Bad)
		builds := map[string][]byte{"plain": plain, "optimised": judge.Optimize(t, plain)}
		if !strings.HasSuffix(c.Bad, ".spvasm") {
			builds["-g"], builds["-gVS"] = judge.Fixture(t, c.Bad, "-g"), judge.Fixture(t, c.Bad, "-gVS")
		}
		for build, binary := range builds {
			name, m, keep := c.Name+" "+build, toReduce(t, binary), ruleFires("barrier-divergent")
			wantSmall(t, name, m, r.reduce(t, name, m, "vulkan1.2", keep))
		}
	}
	r.validate(t)
}

func TestReduceGenerated(t *testing.T) {
	r := judgedReductions(t)
	for kind, rule := range map[corpus.Kind]string{corpus.Divergent: "barrier-divergent", corpus.Unproven: "barrier-unproven", corpus.Racy: ""} {
		count := 0
		for seed := range corpus.Seeds(1, kind) {
			sample := corpus.Generate(seed)
			if kind == corpus.Racy {
				rule = sample.RaceRules[0]
			}
			name, m := fmt.Sprint(kind, " ", seed), toReduce(t, sample.Binary)
			if small := r.reduce(t, name, m, sample.TargetEnv, ruleFires(rule)); kind == corpus.Divergent {
				wantSmall(t, name, m, small)
			}
			if count++; count == 12 {
				break
			}
		}
	}
	r.validate(t)
}

func TestReducePrograms(t *testing.T) {
	r := judgedReductions(t)
	var divergent []*programs.Program
	for seed := uint64(0); len(divergent) < 16; seed++ {
		if p := programs.Generate(programs.Free, seed); p.Diverges {
			divergent = append(divergent, p)
		}
	}
	for i, binary := range programs.Compile(t, "vulkan1.1", divergent) {
		if i%2 == 1 {
			binary = judge.Optimize(t, binary)
		}
		if name, m, keep := fmt.Sprint("program ", divergent[i].Seed), toReduce(t, binary), ruleFires("barrier-divergent"); keep(m) {
			wantSmall(t, name, m, r.reduce(t, name, m, "vulkan1.1", keep))
		}
	}
	r.validate(t)
}

func TestReduceCorpus(t *testing.T) {
	r := judgedReductions(t)
	for _, file := range judge.Corpus(t) {
		m, err := spirv.Decode(file.Binary)
		switch {
		case err != nil || !hasBarrier(m):
		case file.ValidVulkan:
			r.reduce(t, file.Name, m, "vulkan1.3", hasBarrier)
		case file.Valid:
			r.reduce(t, file.Name, m, "spv1.6", hasBarrier)
		default: // There is no validity to keep, but the search must still end well.
			judgedReductions(t).reduce(t, file.Name, m, "spv1.6", hasBarrier)
		}
	}
	r.validate(t)
}

func TestReduceIsDeterministicAndStopsWithItsBest(t *testing.T) {
	var m *spirv.Module
	for seed := range corpus.Seeds(1, corpus.Divergent) {
		m = toReduce(t, corpus.Generate(seed).Binary)
		break
	}
	run := func(limit int) (accepted [][]byte, best *spirv.Module, err error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		best, err = corpus.Reduce(ctx, m, spirv.Env{}, func(candidate *spirv.Module) (bool, error) {
			if !hasBarrier(candidate) {
				return false, nil
			}
			if accepted = append(accepted, candidate.Encode()); len(accepted) == limit {
				cancel()
			}
			return true, nil
		})
		return accepted, best, err
	}
	whole, _, err := run(0)
	if again, _, _ := run(0); err != nil || !slices.EqualFunc(whole, again, bytes.Equal) {
		t.Fatalf("two runs took different steps (error: %v)", err)
	}
	if _, best, err := run(3); !errors.Is(err, context.Canceled) || !bytes.Equal(best.Encode(), whole[2]) {
		t.Errorf("a cancelled run did not return its third step (error: %v)", err)
	}
	never := func(*spirv.Module) (bool, error) { return false, nil }
	if best, err := corpus.Reduce(t.Context(), m, spirv.Env{}, never); best != nil || !errors.Is(err, corpus.ErrNotInteresting) {
		t.Errorf("an uninteresting input gave the error %v", err)
	}
}
