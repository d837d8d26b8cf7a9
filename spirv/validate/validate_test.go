package validate_test

import (
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func TestProfilesAndStages(t *testing.T) {
	judge.NeedPinned(t)
	const preamble = "#version 450\n#extension GL_KHR_memory_scope_semantics : require\n"
	portable := judge.Compile(t, "comp", preamble+"void main() { barrier(); controlBarrier(2, 1, 64, 8); controlBarrier(2, 1, 320, 8); }")
	wantRules(t, findings(t, portable, "", validate.Options{}))

	narrow := judge.Compile(t, "comp", preamble+"void main() { controlBarrier(2, 2, 64, 8); }")
	got := findings(t, narrow, "", validate.Options{})
	wantRules(t, got, "barrier-form")
	if !strings.Contains(got[0].Message, "rewrite makes it 2/1/72") || !strings.HasPrefix(got[0].Instruction, "OpControlBarrier %") {
		t.Errorf("got %+v", got[0])
	}
	wantRules(t, findings(t, narrow, "", native))
	wantRules(t, findings(t, narrow, "", validate.Options{Disable: []validate.RuleID{"barrier-form"}}))

	mesh := judge.Compile(t, "mesh", preamble+"#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out; void main() { barrier(); }")
	wantRules(t, findings(t, mesh, "", validate.Options{}), "barrier-stage")
	wantRules(t, findings(t, mesh, "", native))
}

func TestFindingsQuoteTheAuthorsLine(t *testing.T) {
	judge.NeedPinned(t)
	const line = "\tcontrolBarrier(2, 2, 64, 8); // the one"
	// The padding makes glslang continue the text in a second instruction.
	shader := "#version 450\r\n#extension GL_KHR_memory_scope_semantics : require\r\n\r\n" +
		strings.Repeat("// "+strings.Repeat("padding ", 100)+"\n", 400) + "void main() {\r\n\tbarrier();\r\n" + line + "\r\n}\r\n"
	for flags, want := range map[string]string{
		"-g --target-env vulkan1.0": line, "-g": line, "-gVS": line, "-gV": "",
	} {
		got := findings(t, judge.Compile(t, "comp", shader, strings.Fields(flags)...), "", validate.Options{})
		wantRules(t, got, "barrier-form")
		if s := got[0].Source; s.Line != 406 || s.Text != want || s.File == "" {
			t.Errorf("%s: got %+v", flags, s)
		}
	}
}

func TestALineEndsWithItsBlock(t *testing.T) {
	got := findings(t, judge.Assemble(t, `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1
		%file = OpString "/etc/passwd"
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%two = OpConstant %uint 2
		%none = OpConstant %uint 0
		%main = OpFunction %void None %fn
		%1 = OpLabel
		OpLine %file 1 3
		OpControlBarrier %two %two %none
		OpNoLine
		OpControlBarrier %two %two %none
		OpLine %file 2 0
		OpBranch %2
		%2 = OpLabel
		OpControlBarrier %two %two %none
		OpReturn
		OpFunctionEnd`, "spv1.3"), "", validate.Options{})
	wantRules(t, got, "barrier-form", "barrier-form", "barrier-form")
	if s := got[0].Source; s.Line != 1 || s.Column != 3 || s.Text != "" || got[1].Source.Line != 0 || got[2].Source.Line != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestFindingsAreCappedAndSaySo(t *testing.T) {
	got := findings(t, shapes.Build("fences", 2000), "", validate.Options{})
	if last := got[len(got)-1]; len(got) != 1001 || !strings.Contains(last.Message, "more findings") {
		t.Errorf("%d findings, ending in %+v", len(got), last)
	}
}

// BenchmarkSmallModules is the cost of a folder, less the reading of its files.
func BenchmarkSmallModules(b *testing.B) {
	var modules [][]byte
	for _, file := range judge.Corpus(b) {
		if file.ValidVulkan {
			modules = append(modules, file.Binary)
		}
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		findings(b, modules[i%len(modules)], "", validate.Options{})
	}
}
