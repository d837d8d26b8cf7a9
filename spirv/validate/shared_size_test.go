package validate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const ruleSharedSize validate.RuleID = "shared-size"

func compileShared(t *testing.T, text string) []byte {
	t.Helper()
	const header = `#version 460
		#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_EXT_shared_memory_block : require
		layout(local_size_x = 64, local_size_x_id = 0) in;
		layout(constant_id = 1) const uint N = 8;
	`
	declarations, body, _ := strings.Cut(text, "@")
	return judge.Compile(t, "comp", header+declarations+"void main() {"+body+"}", "--target-env", "vulkan1.3")
}

// wantSharedSize requires a module to fit in so many bytes, and not in one fewer.
func wantSharedSize(t *testing.T, data []byte, opts validate.Options, bytes int64) validate.Finding {
	t.Helper()
	opts.Run.MaxShared = bytes
	wantRules(t, findings(t, data, "", opts))
	opts.Run.MaxShared--
	got := findings(t, data, "", opts)
	wantRules(t, got, ruleSharedSize)
	total := fmt.Sprintf(" %d bytes", bytes)
	if got[0].Severity != validate.SeverityWarning || !strings.Contains(got[0].Message, total) {
		t.Errorf("got %+v, want a warning of %d bytes", got[0], bytes)
	}
	return got[0]
}

func TestSharedSizes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, text   string
		vulkan, wgsl int64
	}{
		{"worst order", "shared vec4 a, b; shared float c; shared bool d; @ if (d) a = b + c;", 64, 64},
		{"only what is used", "shared float a[3], b[100], c[9]; void f() { b[0]++; } @ a[0]++; f();", 412, 416},
		{"aliased blocks", "shared A { float a[10]; }; shared B { uint b[6]; }; @ a[0] = b[0];", 40, 48},
		{"end of a block", "shared A { layout(offset = 32) vec3 a[2]; }; @ a[0].x++;", 60, 64},
		{"rows of a block", "shared A { layout(row_major) mat3x2 a; }; @ a[0].x++;", 28, 32},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			data := compileShared(t, c.text)
			wantSharedSize(t, data, native, c.vulkan)
			wantSharedSize(t, data, validate.Options{Profile: barrier.WGSL}, c.wgsl)
		})
	}
}

func TestSharesOfTypes(t *testing.T) {
	t.Parallel()
	data := compileShared(t, `
		struct Loose { float f; vec3 v; };
		struct Tight { vec3 v; float f; };
		struct Tailed { double d; float f; };
		shared Loose loose[4];
		shared Tailed tailed[5];
		shared Tight tight[4];
		shared vec3 triples[3];
		shared mat2x3 matrix;
		shared f16vec3 halves[3];
		shared bool flags[5];
		shared vec3 triple;
		shared uint8_t bytes[5];
		@ loose[0].f++; tailed[0].f++; tight[0].f++; triples[0].x++; matrix[0].x++;
		halves[0].x++; flags[0] = true; triple.x++; bytes[0]++;`)
	got := findings(t, data, "", under(t, "--max-shared=1"))
	wantRules(t, got, ruleSharedSize)
	wantNotes(t, got[0], "loose takes 128 ", "tailed takes 80 ", "tight takes 64 ", "triples takes 48 ",
		"matrix takes 32 ", "halves takes 24 ", "flags takes 20 ", "triple takes 12 ", "bytes takes 5 ", "padding")
	wantSharedSize(t, data, validate.Options{Profile: barrier.WGSL}, 128+80+64+48+32+32+32+16+16)
}

func TestSharedSizeLimitsOfProfiles(t *testing.T) {
	t.Parallel()
	data := compileShared(t, "shared uint a[N]; @ a[0]++;")
	check := func(profile barrier.Profile, length int) []validate.Finding {
		opts := under(t, fmt.Sprint("--spec=N=", length))
		opts.Profile = profile
		return findings(t, data, "", opts)
	}
	for profile, most := range map[barrier.Profile]int{barrier.Portable: 8192, barrier.WGSL: 4096} {
		wantRules(t, check(profile, most))
		wantRules(t, check(profile, most+1), ruleSharedSize)
	}
	wantRules(t, check(barrier.Native, 1<<30))
}

func wantNotes(t *testing.T, f validate.Finding, want ...string) {
	t.Helper()
	starts := func(n validate.Note, text string) bool { return strings.HasPrefix(n.Message, text) }
	if !slices.EqualFunc(f.Notes, want, starts) {
		t.Errorf("got the notes %+v, want %q", f.Notes, want)
	}
}

func TestSharedSizeFollowsSettings(t *testing.T) {
	t.Parallel()
	data := compileShared(t, "shared uint a[N], b[2 * gl_WorkGroupSize.x]; @ a[0] = b[0];")
	wantNotes(t, wantSharedSize(t, data, native, 544),
		"b takes 512 bytes with the defaults", "a takes 32 bytes with the defaults")
	given := wantSharedSize(t, data, under(t, "--spec=N=100", "--local-size=8"), 464)
	wantNotes(t, given, "a takes 400 bytes", "b takes 64 bytes")
	if strings.Contains(given.Help, "--spec") {
		t.Errorf("it asks for constants that were given: %s", given.Help)
	}
}

func TestSharedSizeThatIsNotKnown(t *testing.T) {
	t.Parallel()
	data := compileShared(t, "shared uint a[64 / N], b[10]; @ a[0] = b[0];")
	wantRules(t, findings(t, data, "", under(t, "--max-shared=100")))
	for limit, want := range map[string]validate.Severity{"40": validate.SeverityNote, "39": validate.SeverityWarning} {
		got := findings(t, data, "", under(t, "--spec=N=0", "--max-shared="+limit))
		wantRules(t, got, ruleSharedSize)
		wantNotes(t, got[0], "b takes 40 bytes", "a has no known size")
		if got[0].Severity != want {
			t.Errorf("under a limit of %s: got a %v, want a %v", limit, got[0].Severity, want)
		}
	}
}

func TestSharedSizeDoesNotOverflow(t *testing.T) {
	t.Parallel()
	data := compileShared(t, "shared dvec4 a[N][N][N]; @ a[0][0][0].x++;")
	got := findings(t, data, "", under(t, "--spec=N=0x80000000", "--max-shared=100"))
	wantRules(t, got, ruleSharedSize)
	wantNotes(t, got[0], "a takes 2147483648 bytes or more")
}

func TestSharedSizeOfManyVariables(t *testing.T) {
	t.Parallel()
	var declarations, body strings.Builder
	for i := range 20 {
		fmt.Fprintf(&declarations, "shared float f%d; shared vec2 v%[1]d;", i)
		fmt.Fprintf(&body, "v%d.x = f%[1]d;", i)
	}
	f := wantSharedSize(t, compileShared(t, declarations.String()+"@"+body.String()), native, 320)
	f.Notes = f.Notes[14:]
	wantNotes(t, f, "v14 takes 8 bytes", "25 more variables", "padding takes up to 80 bytes")
}

func TestTaskPayloadIsNotSharedMemory(t *testing.T) {
	t.Parallel()
	const source = `#version 460
		#extension GL_EXT_mesh_shader : require
		taskPayloadSharedEXT uint p[100];
		shared uint a[4];
		void main() { p[0] = a[0]; EmitMeshTasksEXT(1, 1, 1); }`
	wantSharedSize(t, judge.Compile(t, "task", source, "--target-env", "vulkan1.3"), native, 16)
}

func TestSharedSizeIsForEachEntryPoint(t *testing.T) {
	t.Parallel()
	data := judge.Assemble(t, `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %first "first" %a %b
		OpEntryPoint GLCompute %second "second" %a %b
		OpExecutionMode %first LocalSize 1 1 1
		OpExecutionMode %second LocalSize 1 1 1
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%pair = OpTypeVector %uint 2
		%toUint = OpTypePointer Workgroup %uint
		%toPair = OpTypePointer Workgroup %pair
		%a = OpVariable %toUint Workgroup
		%b = OpVariable %toPair Workgroup
		%first = OpFunction %void None %function
		%1 = OpLabel
		%2 = OpLoad %uint %a
		OpReturn
		OpFunctionEnd
		%second = OpFunction %void None %function
		%3 = OpLabel
		%4 = OpLoad %pair %b
		OpReturn
		OpFunctionEnd`, "vulkan1.3")
	if f := wantSharedSize(t, data, native, 8); !strings.HasPrefix(f.Message, "second ") {
		t.Errorf("it names the wrong entry point: %s", f.Message)
	}
}
