package barrier_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func analyze(t testing.TB, data []byte) *barrier.Analysis {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return barrier.Analyze(m, spirv.Env{})
}

func TestBarriersAgreeWithTheCorpusManifest(t *testing.T) {
	for _, file := range judge.Corpus(t) {
		var got []string
		for b := range analyze(t, file.Binary).Barriers() {
			got = append(got, b.String())
		}
		if got := cmp.Or(strings.Join(got, " "), "-"); got != file.Barriers {
			t.Errorf("%s: got %s, want %s", file.Name, got, file.Barriers)
		}
	}
}

func TestOperandsFunctionsAndStages(t *testing.T) {
	a := analyze(t, judge.Assemble(t, `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %compute "cs"
		OpEntryPoint Vertex %vertex "vs"
		OpName %helper "helper(u1;"
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%int = OpTypeInt 32 1
		%uint = OpTypeInt 32 0
		%two = OpConstant %int 2
		%shared = OpConstant %uint 264
		%null = OpConstantNull %uint
		%spec = OpSpecConstant %uint 2
		%compute = OpFunction %void None %fn
		%1 = OpLabel
		OpControlBarrier %two %two %shared
		OpControlBarrier %two %spec %shared
		%2 = OpFunctionCall %void %helper
		OpReturn
		OpFunctionEnd
		%vertex = OpFunction %void None %fn
		%3 = OpLabel
		%4 = OpFunctionCall %void %helper
		OpReturn
		OpFunctionEnd
		%helper = OpFunction %void None %fn
		%5 = OpLabel
		OpMemoryBarrier %two %null
		OpReturn
		OpFunctionEnd
		%99 = OpFunction %void None %fn
		%6 = OpLabel
		OpControlBarrier %two %two %null
		OpReturn
		OpFunctionEnd`, "spv1.3"))
	var got []string
	for b := range a.Barriers() {
		got = append(got, fmt.Sprintf("%s %q %s %v", b.Describe(), b.Form, b.Function, b.Stages))
	}
	want := []string{
		`2/2/264 (Workgroup, Workgroup, AcquireRelease|WorkgroupMemory) "workgroup" cs [GLCompute]`,
		`2/?/264 (Workgroup, ?, AcquireRelease|WorkgroupMemory) "" cs [GLCompute]`,
		`2/0 (Workgroup, None) "" helper [Vertex GLCompute]`,
		`2/2/0 (Workgroup, Workgroup, None) "" %99 []`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
