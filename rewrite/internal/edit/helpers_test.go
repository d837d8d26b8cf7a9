package edit_test

import (
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

// preamble has the ids 1 to 9, and opens the function 1 with the block 9.
const preamble = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 8 1 1
%2 = OpString "shader.comp"
%3 = OpTypeVoid
%4 = OpTypeFunction %3
%5 = OpTypeBool
%6 = OpTypeInt 32 0
%7 = OpConstant %6 2
%8 = OpSpecConstantTrue %5
%1 = OpFunction %3 None %4
%9 = OpLabel
`

func decode(t testing.TB, binary []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(binary)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// shader returns a module whose one function has a body.
func shader(t *testing.T, body string) *spirv.Module {
	t.Helper()
	return decode(t, judge.Assemble(t, preamble+body+"\nOpFunctionEnd", "spv1.3"))
}

// finishValid ends an edit, and has spirv-val judge the result.
func finishValid(t *testing.T, e *edit.Editor) *spirv.Module {
	t.Helper()
	r, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	if err := judge.Validate(t, r.Module.Encode(), "vulkan1.2"); err != nil {
		t.Fatalf("%v\n%s", err, asm.Disassemble(r.Module))
	}
	return r.Module
}

// wantRun asks for some instructions, one behind the other.
func wantRun(t *testing.T, m *spirv.Module, lines ...string) {
	t.Helper()
	var text strings.Builder
	for in := range m.All() {
		text.WriteString("\n" + asm.Format(in))
	}
	if want := "\n" + strings.Join(lines, "\n") + "\n"; !strings.Contains(text.String()+"\n", want) {
		t.Errorf("want%sin%s", want, text.String())
	}
}
