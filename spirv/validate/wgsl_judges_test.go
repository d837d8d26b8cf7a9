//go:build tint

package validate_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/programs"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// TestWGSLAgreesWithTint needs naga and tint, so it is built only with the tag tint.
// SPIRV_TINT is "twins", "generated", or a pattern for the files of modules.
func TestWGSLAgreesWithTint(t *testing.T) {
	source := cmp.Or(os.Getenv("SPIRV_TINT"), "twins")
	j := &tintJudge{t: t, folder: t.TempDir(), counts: map[string]int{}}
	switch source {
	case "twins":
		j.compareTwins()
	case "generated":
		j.compareGenerated()
	default:
		j.compareFiles(source)
	}
	t.Log(j.counts)
}

type tintJudge struct {
	t      *testing.T
	folder string
	counts map[string]int
}

func (j *tintJudge) compareTwins() {
	good, bad := compileWGSLTwins(j.t, wgslTwins)
	for i, tw := range wgslTwins {
		j.compareBothWays("good "+tw.name, good[i])
		j.compareBothWays("bad "+tw.name, bad[i])
	}
}

func (j *tintJudge) compareBothWays(name string, module []byte) {
	j.compare(name, module)
	j.compare(name+", optimised", judge.Optimize(j.t, module))
}

func (j *tintJudge) compareGenerated() {
	populations := []programs.Population{programs.Uniform, programs.Sabotaged, programs.Free, programs.Reckoned}
	for _, population := range populations {
		for batch := range slices.Chunk(generatedSample(j.t, population), 50) {
			for i, module := range programs.Compile(j.t, "vulkan1.1", batch) {
				j.compareBothWays(fmt.Sprint(population, " ", batch[i].Seed), module)
			}
		}
	}
}

func (j *tintJudge) compareFiles(pattern string) {
	names, err := filepath.Glob(pattern)
	j.must(err)
	for _, name := range names {
		module, err := os.ReadFile(name)
		j.must(err)
		j.compare(name, module)
	}
}

func (j *tintJudge) must(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

// compare takes one barrier at a time, as Tint stops at its first error.
func (j *tintJudge) compare(name string, module []byte) {
	m, err := spirv.Decode(module)
	j.must(err)
	if slices.ContainsFunc(slices.Collect(m.All()), nagaCannotRead) {
		plain := judge.Optimize(j.t, module, "--skip-validation", "--strip-debug",
			"--freeze-spec-const", "--fold-spec-const-op-composite")
		m, err = spirv.Decode(plain)
		j.must(err)
	}
	cache := facts.New(m, spirv.Env{})
	if cache.Analyzable() != nil || len(cache.WGSLUniformity().Sites) == 0 {
		return
	}
	if leavesLoopFromSwitch(cache.Graph()) {
		j.counts["modules that naga gets wrong"]++
		return
	}
	for i, at := range cache.WGSLUniformity().Sites {
		text, translated := j.translate(withOnlyBarrier(m, at))
		if !translated {
			j.counts["modules not translated"]++
			return
		}
		where := fmt.Sprintf("%s, barrier %d", name, i)
		valid := j.compareVerdict("naga", where, text, cache.NagaUniformity().Verdicts[i]) &&
			j.compareVerdict("uncopied", where, withUniformBuiltIns(text), cache.WGSLUniformity().Verdicts[i])
		if !valid {
			j.counts["modules translated to invalid WGSL"]++
			return
		}
	}
	j.counts["modules judged"]++
}

func nagaCannotRead(in spirv.Inst) bool {
	return in.Op() == grammar.OpSpecConstantOp || in.Op() == grammar.OpLine
}

// leavesLoopFromSwitch finds the jump for which naga writes a break that only leaves the switch.
func leavesLoopFromSwitch(g *cfg.Graph) bool {
	for from := range cfg.BlockID(len(g.Blocks)) {
		leaves := func(to cfg.BlockID) bool { return g.Exit(from, to) == cfg.LoopBreak }
		if g.Constructs[g.Inside(from)].Switch != cfg.NoConstruct && slices.ContainsFunc(g.Succs(from), leaves) {
			return true
		}
	}
	return false
}

// compareVerdict returns false if Tint objects to something other than uniformity.
func (j *tintJudge) compareVerdict(route, where, text string, ours uniform.Verdict) bool {
	path := filepath.Join(j.folder, "judged.wgsl")
	j.must(os.WriteFile(path, []byte(text+"\n"), 0o600))
	output, err := exec.Command("tint", "--format", "wgsl", path).CombinedOutput()
	rejected := strings.Contains(string(output), "Barrier' must only be called from uniform control flow")
	if err != nil && !rejected {
		j.t.Logf("%s: %.200s", where, output)
		return false
	}
	j.counts[fmt.Sprintf("%s: %v, rejected=%v", route, ours, rejected)]++
	if rejected != (ours != uniform.Uniform) {
		j.t.Errorf("%s, %s: the verdict is %v, but Tint says %.700q", where, route, ours, output)
	}
	return true
}

func (j *tintJudge) translate(module []byte) (text string, ok bool) {
	from, to := filepath.Join(j.folder, "module.spv"), filepath.Join(j.folder, "module.wgsl")
	j.must(os.WriteFile(from, module, 0o600))
	naga := exec.Command("naga", from, to)
	if err := naga.Run(); naga.ProcessState == nil {
		j.must(err)
	} else if err != nil {
		return "", false
	}
	data, err := os.ReadFile(to)
	j.must(err)
	return "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n" + string(data), true
}

// withOnlyBarrier also drops the decorations that WGSL cannot spell.
func withOnlyBarrier(m *spirv.Module, kept spirv.Index) []byte {
	module := m.Encode()
	for _, in := range slices.Backward(slices.Collect(m.All())) {
		otherBarrier := in.Op().Class() == grammar.ClassBarrier && in.Index() != kept
		if otherBarrier || isUnspellable(in) {
			module = slices.Delete(module, in.Offset(), in.Offset()+4*(1+len(in.Args())))
		}
	}
	return module
}

func isUnspellable(in spirv.Inst) bool {
	var decoration grammar.Decoration
	switch in.Op() {
	case grammar.OpDecorate:
		decoration = grammar.Decoration(in.Arg(1))
	case grammar.OpMemberDecorate:
		decoration = grammar.Decoration(in.Arg(2))
	}
	return decoration == grammar.DecorationNonReadable || decoration == grammar.DecorationCoherent ||
		decoration == grammar.DecorationVolatile
}

var uniformArgument = regexp.MustCompile(`\((?:workgroup_id|num_workgroups|subgroup_size|num_subgroups)\) (\w+):`)

// withUniformBuiltIns turns naga's private copies of those into uniform buffers.
func withUniformBuiltIns(text string) string {
	for binding, argument := range uniformArgument.FindAllStringSubmatch(text, -1) {
		assignment := regexp.MustCompile(`(\w+) = ` + argument[1] + `;`).FindStringSubmatch(text)
		if assignment == nil {
			continue
		}
		declaration := fmt.Sprintf("@group(9) @binding(%d) var<uniform> %s:", binding, assignment[1])
		text = strings.Replace(text, assignment[0], "", 1)
		text = strings.Replace(text, "var<private> "+assignment[1]+":", declaration, 1)
	}
	return text
}
