package corpus_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// analyzeIn takes an empty env for the module's default.
func analyzeIn(t *testing.T, binary []byte, envName string) *barrier.Analysis {
	t.Helper()
	m, err := spirv.Decode(binary)
	var env spirv.Env
	if err == nil && envName != "" {
		env, err = spirv.ParseEnv(envName)
	}
	if err != nil {
		t.Fatal(err)
	}
	return barrier.Analyze(m, env)
}

// mutantsOf returns the distinct mutants that some seeds in a row give.
func mutantsOf(t *testing.T, binary []byte, env string, start, seeds int) (mutants []corpus.Mutant, err error) {
	t.Helper()
	parent, err := corpus.NewParent(analyzeIn(t, binary, env))
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i := range seeds {
		if m, ok := parent.Mutate(uint64(start + i)); ok && !seen[string(m.Binary)] {
			if bytes.Equal(m.Binary, binary) {
				t.Errorf("%s gave the parent", m.Detail)
			}
			seen[string(m.Binary)], mutants = true, append(mutants, m)
		}
	}
	return mutants, nil
}

// loopsInOneBlock has barriers in loop headers, with phis, and no built-ins.
const loopsInOneBlock = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 8 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%two = OpConstant %int 2
%sem = OpConstant %int 264
%main = OpFunction %void None %signature
%entry = OpLabel
OpBranch %alone
%alone = OpLabel
%i = OpPhi %int %two %entry %next %alone
OpControlBarrier %two %two %sem
%next = OpIAdd %int %i %two
%more = OpSLessThan %bool %next %sem
OpLoopMerge %between %alone None
OpBranchConditional %more %alone %between
%between = OpLabel
OpBranch %header
%header = OpLabel
OpMemoryBarrier %two %sem
OpLoopMerge %exit %latch None
OpBranchConditional %more %latch %exit
%latch = OpLabel
OpControlBarrier %two %two %sem
OpBranch %header
%exit = OpLabel
%last = OpPhi %int %next %header
OpReturn
OpFunctionEnd`

func TestMutantsValidIsSpirvValsVerdict(t *testing.T) {
	judge.NeedPinned(t)
	type family struct {
		name   string
		binary []byte
		env    string
		seeds  int
	}
	seeds := sampleSize() / 100
	families := []family{{"loops", judge.Assemble(t, loopsInOneBlock, "spv1.3"), "", 400}}
	for _, f := range judge.Corpus(t) {
		if f.Valid && f.Barriers != "-" && len(f.Binary) < 64<<10 {
			families = append(families, family{f.Name, f.Binary, "", seeds}, family{f.Name, f.Binary, "spv1.6", seeds / 4})
		}
	}
	for i, c := range judge.Cases(t) {
		binary := judge.Fixture(t, c.Good, [][]string{nil, {"-g"}, {"-gVS"}}[i%3]...)
		families = append(families, family{c.Good, binary, "", 2 * seeds}, family{c.Good + " -O", judge.Optimize(t, binary), "", 2 * seeds})
	}
	for _, s := range generate(5, 150, corpus.Safe, corpus.Divergent, corpus.OtherStage) {
		families = append(families, family{fmt.Sprint("seed ", s.Seed), s.Binary, s.TargetEnv, seeds})
	}

	// Each parent goes to the judge ahead of its mutants: their labels assume that it is valid.
	type entry struct {
		family string
		corpus.Mutant
	}
	entries, modules := map[string][]entry{}, map[string][][]byte{}
	for i, f := range families {
		mutants, _ := mutantsOf(t, f.binary, f.env, 1000*i, f.seeds)
		if len(mutants) == 0 {
			continue
		}
		env := mutants[0].TargetEnv
		entries[env], modules[env] = append(entries[env], entry{family: f.name}), append(modules[env], f.binary)
		for _, m := range mutants {
			entries[env], modules[env] = append(entries[env], entry{f.name, m}), append(modules[env], m.Binary)
		}
	}
	judged := map[corpus.Edit]int{}
	for env := range entries {
		var parentErr error
		for i, err := range judge.ValidateAll(t, modules[env], env) {
			switch e := entries[env][i]; {
			case e.Edit == "":
				if parentErr = err; err != nil {
					t.Logf("%s was taken as a parent for %s, but: %.150v", e.family, env, err)
				}
			case parentErr != nil:
			case e.Valid != (err == nil):
				t.Errorf("%s for %s, seed %d, %s: spirv-val says %v", e.family, env, e.Seed, e.Detail, err)
			default:
				judged[e.Edit]++
			}
		}
	}
	if t.Log(judged); len(judged) != 10 {
		t.Errorf("not every edit was made: %v", judged)
	}
}

func TestCheckReportsTheRulesOfMutants(t *testing.T) {
	for i, s := range generate(9, 60, corpus.Safe) {
		mutants, _ := mutantsOf(t, s.Binary, s.TargetEnv, 1000*i, 20)
		for _, m := range mutants {
			var got []string
			for _, f := range validate.Check(analyzeIn(t, m.Binary, m.TargetEnv), validate.Options{Profile: barrier.Native, Races: m.PreservesBehavior}) {
				if f.Rule != "race-unproven" {
					got = append(got, string(f.Rule))
				}
			}
			if m.PreservesBehavior && len(got) > 0 || slices.ContainsFunc(m.NativeRules, func(id string) bool { return !slices.Contains(got, id) }) {
				t.Errorf("seed %d, %s at %d: check gives %v, the label %v", s.Seed, m.Detail, m.Offset, got, m.NativeRules)
			}
		}
	}
}

func TestPreservingMutantsComputeTheSame(t *testing.T) {
	const groups = 2
	ran, othersDiffer := map[corpus.Edit]int{}, false
	for i, s := range generate(11, 16, corpus.Safe) {
		d := driver.Dispatch{Groups: [3]uint32{groups}, Buffers: [][]uint32{make([]uint32, 2*groups*s.Invocations), {0, 0}}}
		for j := range uint32(16) {
			d.Push = append(d.Push, j*2654435761>>7+uint32(i))
		}
		run := func(binary []byte) [][]uint32 { d.Module = binary; return driver.Run(t, d) }
		want := run(s.Binary)
		mutants, _ := mutantsOf(t, s.Binary, s.TargetEnv, 1000*i, 24)
		for _, m := range mutants {
			switch {
			case m.PreservesBehavior:
				if ran[m.Edit]++; !reflect.DeepEqual(run(m.Binary), want) {
					t.Errorf("seed %d, %s at %d: the buffers differ", s.Seed, m.Detail, m.Offset)
				}
			case m.Edit == corpus.Delete && !othersDiffer:
				othersDiffer = !reflect.DeepEqual(run(m.Binary), want)
			}
		}
	}
	if t.Log(ran); len(ran) != 6 || !othersDiffer {
		t.Errorf("ran %v, want six edits; a deleted barrier showed: %v", ran, othersDiffer)
	}
}

func TestUnfitParentsAreRefused(t *testing.T) {
	refusal := func(text, env string) error {
		_, err := mutantsOf(t, judge.Assemble(t, text, "spv1.3"), env, 0, 0)
		return err
	}
	none := strings.NewReplacer("OpControlBarrier %two %two %sem", "", "OpMemoryBarrier %two %sem", "").Replace(loopsInOneBlock)
	if err := refusal(none, ""); !errors.Is(err, corpus.ErrNoBarriers) {
		t.Errorf("no barriers: %v", err)
	}
	if err := refusal(strings.Replace(loopsInOneBlock, "OpBranch %alone", "OpBranch %nowhere", 1), ""); !strings.Contains(fmt.Sprint(err), "broken") {
		t.Errorf("a branch to nowhere: %v", err)
	}
	sequential := strings.Replace(loopsInOneBlock, "264", "272", 1)
	if err := refusal(sequential, ""); !strings.Contains(fmt.Sprint(err), "not valid for vulkan1.1") {
		t.Errorf("SequentiallyConsistent in Vulkan: %v", err)
	}
	if err := refusal(sequential, "spv1.3"); err != nil {
		t.Errorf("SequentiallyConsistent outside Vulkan: %v", err)
	}
}

func TestMutantsAreLabelledWithFormsAndStages(t *testing.T) {
	unpredicted := []validate.RuleID{"barrier-divergent", "barrier-unproven", "barrier-reconvergence"}
	compared := 0
	for i, s := range generate(5, 150, corpus.Safe, corpus.OtherStage) {
		mutants, _ := mutantsOf(t, s.Binary, s.TargetEnv, 1000*i, 20)
		for _, m := range mutants {
			var got []string
			for _, f := range validate.Check(analyzeIn(t, m.Binary, m.TargetEnv), validate.Options{Disable: unpredicted}) {
				got = append(got, string(f.Rule))
			}
			slices.Sort(got)
			got = slices.Compact(got)
			if compared++; !slices.Equal(got, m.Rules) {
				t.Errorf("seed %d, %s: check gives %v, the label %v", s.Seed, m.Detail, got, m.Rules)
			}
		}
	}
	if compared < 1500 {
		t.Errorf("only %d mutants were compared", compared)
	}
}
