package rewrite_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// The memory models, as lines of GLSL.
const (
	legacy      = ""
	vulkanModel = "#pragma use_vulkan_memory_model\n"
	// A Device-scope atomic makes glslang declare the capability for that scope.
	deviceScope = vulkanModel + "#define PROLOGUE atomicAdd(count, 1u, gl_ScopeDevice, 0, 0);\n"
)

// compile builds a compute shader around a body. Declarations in it that come
// before a line of dashes go outside main.
func compile(t testing.TB, model, body string, flags ...string) []byte {
	t.Helper()
	globals, main, found := strings.Cut(body, "---")
	if !found {
		globals, main = "", body
	}
	return judge.Compile(t, "comp", "#version 450\n"+model+`
		#extension GL_KHR_memory_scope_semantics : require
		#extension GL_KHR_shader_subgroup_basic : require
		#ifndef PROLOGUE
		#define PROLOGUE
		#endif
		layout(local_size_x = 64) in;
		layout(binding = 0) buffer Data { uint data[]; };
		layout(binding = 1) buffer Flags { uint flag; };
		layout(binding = 2) readonly buffer Source { uint source[]; };
		layout(binding = 3, r32ui) uniform uimage2D image;
		layout(binding = 4) coherent buffer Mail { uint mail[]; };
		layout(push_constant) uniform Push { uint n; };
		shared uint a[64], b[64], count;
		#define t gl_LocalInvocationIndex
		`+globals+"\nvoid main() {\nPROLOGUE\n"+main+"\n}\n", flags...)
}

func analyze(t testing.TB, data []byte) *barrier.Analysis {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return barrier.Analyze(m, spirv.Env{})
}

// withOperands gives a module's first barrier any operands, even those that no compiler emits.
func withOperands(t testing.TB, data []byte, s barrier.Sync) []byte {
	t.Helper()
	a := analyze(t, data)
	e := a.Module().Edit()
	for b := range a.Barriers() {
		operands := []uint32{uint32(e.Constant(uint32(s.Memory))), uint32(e.Constant(uint32(s.Semantics)))}
		if s.Op() == grammar.OpControlBarrier {
			operands = append([]uint32{uint32(e.Constant(uint32(s.Execution)))}, operands...)
		}
		e.Replace(a.Module().At(b.Offset), s.Op(), operands...)
		break
	}
	m, err := e.Module()
	if err != nil {
		t.Fatal(err)
	}
	return m.Encode()
}

func control(execution, memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Execution: execution, Memory: memory, Semantics: semantics}
}

func fence(memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Fence: true, Memory: memory, Semantics: semantics}
}

// apply rewrites a module, and checks what must hold of every rewrite: the
// result is a fixed point, and is in the profile unless something was refused.
func apply(t testing.TB, data []byte, opts rewrite.Options) rewrite.Result {
	t.Helper()
	result, err := rewrite.Apply(analyze(t, data), opts)
	if err != nil {
		t.Fatal(err)
	}
	after := result.Module.Encode()
	if bytes.Equal(data, after) != (result.Changed == 0) {
		t.Errorf("the module does not match its %d changes", result.Changed)
	}
	again, err := rewrite.Apply(analyze(t, after), opts)
	if err != nil || !bytes.Equal(again.Module.Encode(), after) {
		t.Errorf("a second rewrite gives %v, %+v", err, changesOf(again))
	}
	for _, f := range validate.Check(analyze(t, after), validate.Options{Profile: opts.Profile}) {
		if len(result.Refusals) == 0 && (f.Rule == "barrier-form" || f.Rule == "barrier-stage") {
			t.Errorf("after the rewrite: %s", f.Message)
		}
	}
	return result
}

func changesOf(result rewrite.Result) []rewrite.Change { return slices.Collect(result.Changes()) }

// expect rewrites a module and compares its barriers, as in "2/2/264 1/72",
// and a part of its first refusal, which is "" for none. It asks spirv-val too.
func expect(t *testing.T, data []byte, opts rewrite.Options, barriers, refusal string) rewrite.Result {
	t.Helper()
	result := apply(t, data, opts)
	a := barrier.Analyze(result.Module, spirv.Env{})
	var got []string
	for b := range a.Barriers() {
		got = append(got, b.String())
	}
	if got := strings.Join(got, " "); got != barriers {
		t.Errorf("got %q, want %q", got, barriers)
	}
	if len(result.Refusals) > 0 {
		if reason := result.Refusals[0].Reason; refusal == "" || !strings.Contains(reason, refusal) {
			t.Errorf("refused because %s; want %q", reason, refusal)
		}
		return result
	}
	if refusal != "" {
		t.Errorf("no refusal; want %q", refusal)
	}
	if err := judge.Validate(t, result.Module.Encode(), a.Env().String()); err != nil {
		t.Error(err)
	}
	return result
}
