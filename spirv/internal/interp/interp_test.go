package interp_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// writeCounter is an observer that counts the cells written.
type writeCounter int

func (w *writeCounter) Access(a *interp.Access) {
	if a.Write {
		*w++
	}
}
func (*writeCounter) Sync(int, *interp.Sync, int32) {}
func (*writeCounter) Met(*interp.Sync)              {}

func compile(t testing.TB, module []byte, spec fold.Specialization) (*interp.Shader, error) {
	t.Helper()
	m, err := spirv.Decode(module)
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(m)
	pl := pipeline.New(p, settings.Options{}).With(fold.New(p, spec))
	return interp.Compile(slice.Shader{Program: p, Graph: cfg.Build(p), Memory: memory.New(p), Pipeline: pl, Entry: p.Entries[0]})
}

func run(t testing.TB, module []byte, spec fold.Specialization, config interp.Config) *interp.Run {
	t.Helper()
	shader, err := compile(t, module, spec)
	if err != nil {
		t.Fatal(err)
	}
	config.Steps, config.SubgroupSize = cmp.Or(config.Steps, 50_000_000), cmp.Or(config.SubgroupSize, 32)
	r := shader.Start(config)
	r.Go(new(writeCounter))
	return r
}

func glsl(t testing.TB, globals, body string, flags ...string) []byte {
	t.Helper()
	return judge.Compile(t, "comp", `#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_cooperative_matrix : enable
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Results { uint results[]; };
`+globals+"\nvoid main() {\n"+body+"\n}\n", flags...)
}

func TestValuesAreRightOrUnknown(t *testing.T) {
	const unknown = -1
	cases := []struct {
		code string // sets r
		want int64
	}{
		{"r = uint(vague > 0.0 && no)", 0},
		{"r = uint(vague > 0.0 || !no)", 1},
		{"r = uint(vague > 0.0 && !no)", unknown},
		{"r = uint(all(bvec2(vague > 0.0, no)))", 0},
		{"r = 1u; if (vague > 0.0) r = 2u", unknown},
		{"r = 1u; float f; if (vague > 0.0) f = 2.0", 1},
		{"r = uint(dot(vec3(one, 2, 3), vec3(4, 5, 6)))", 32},
		{"r = uint(sqrt(81.0 * one) + fma(one, 2.0, 3.0))", 14},
		{"r = uint(round(2.5 * one))", unknown},
		{"r = uint(roundEven(2.5 * one))", 2},
		{"r = floatBitsToUint(min(one, (one - 1.0) / (one - 1.0)))", unknown},
		{"r = packUnorm4x8(vec4(one, 0, 0.2, 7))", 0xff3300ff},
		{"r = packSnorm2x16(vec2(-one, one))", 0x7fff8001},
		{"r = uint(unpackUnorm4x8(0xff00u + zero).y)", 1},
		{"r = uint(-unpackSnorm4x8(0x80u + zero).x)", 1},
		{"r = uint(-unpackHalf2x16(0xc5000000u + zero).y)", 5},
		{"r = packFloat2x16(unpackFloat2x16(0x12345678u + zero).yx)", 0x56781234},
		{"r = 1u / zero", unknown},
		{"r = uint(int(0x80000000u + zero) / (int(zero) - 1))", unknown},
		{"r = clamp(zero, zero + 5u, 3u)", unknown},
		{"r = keeps(true)", 7},
		{"r = keeps(false)", unknown},
		{"imageStore(exact, ivec2(0), uvec4(300)); r = imageLoad(exact, ivec2(0)).x", 300},
		{"r = imageLoad(exact, ivec2(0)).y", unknown},
		{"imageStore(narrow, ivec2(0), uvec4(300)); r = imageLoad(narrow, ivec2(0)).x", unknown},
		{"r = texelFetch(sampled, ivec2(zero), 0).x", 9},
		{"r = textureSize(sampled, 1).x", 8},
		{"Words(address + 8ul).words[0] = 5u; r = Words(address).words[2]", 5},
		{"many[1].x = 3u; many[zero].x = 4u; r = many[zero + 1u].x", 3},
	}
	body := "uint r, zero = gl_LocalInvocationIndex; bool no = zero > 0u;\n" +
		"float one = float(zero + 1u), vague = sqrt(-one);\n"
	for i, c := range cases {
		body += fmt.Sprintf("{ %s; results[%d] = r; }\n", c.code, i)
	}
	const globals = `layout(binding = 1, r32ui) uniform uimage2D exact;
layout(binding = 2, r8ui) uniform uimage2D narrow;
layout(binding = 3) uniform usampler2D sampled;
layout(binding = 4) buffer Many { uint x; } many[2];
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint64_t address; };
uint keeps(bool set) { uint x; if (set) x = 7u; return x; }`
	for _, flags := range [][]string{nil, {"-gVS"}} {
		r := run(t, glsl(t, globals, body, flags...), nil, interp.Config{Fill: interp.Fill{Kind: interp.FillConstant, Value: 9}})
		if !r.Finished || len(r.Obstacles) > 0 {
			t.Fatalf("with %v the run did not finish: %+v", flags, r.Obstacles)
		}
		for i, c := range cases {
			if got, known := r.Word(0, i); known != (c.want != unknown) || known && int64(got) != c.want {
				t.Errorf("%s: got %#x (known: %t), want %#x", c.code, got, known, c.want)
			}
		}
	}
}

func TestObstacles(t *testing.T) {
	for _, c := range []struct{ name, globals, body, want string }{
		{"endless loop", "", "for (;;) results[0]++;", "did not end"},
		{"endless writes", "", "for (uint i = 0;; i += 64u) results[i] = i;", "too much memory"},
		{"huge private array", "uint a[1 << 28];", "a[results[0]] = 1u;", "too large"},
		{"huge shared array", "shared uint a[1 << 28], b[1 << 28];", "a = b;", "too large"},
		{"beyond a shared array", "shared uint a[4];", "a[gl_LocalInvocationIndex + 4u] = 1u;", "out of range"},
		{"index from beyond an array", "uint a[4];", "results[a[gl_LocalInvocationIndex + 4u]] = 1u;", "out of range"},
	} {
		t.Run(c.name, func(t *testing.T) {
			shader, err := compile(t, glsl(t, c.globals, c.body), nil)
			if err == nil {
				r := shader.Start(interp.Config{SubgroupSize: 32, Steps: 20_000_000})
				if r.Go(new(writeCounter)); len(r.Obstacles) > 0 {
					err = &r.Obstacles[0]
				}
			}
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestFailedCompareExchangeOnlyReads(t *testing.T) {
	shader, err := compile(t, glsl(t, "", "atomicCompSwap(results[0], 0u, 5u); atomicCompSwap(results[0], 0u, 6u);"), nil)
	if err != nil {
		t.Fatal(err)
	}
	var writes writeCounter
	if shader.Start(interp.Config{SubgroupSize: 32, Steps: 1000}).Go(&writes); writes != 1 {
		t.Errorf("got %d writes, want 1", writes)
	}
}

func TestRunGoesPastCooperativeMatrices(t *testing.T) {
	judge.NeedPinned(t)
	r := run(t, glsl(t, "shared uint tile[256];", `tile[0] = 1u;
coopmat<uint, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
coopMatLoad(m, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
coopMatStore(m, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
results[0] = tile[0]; tile[0] = 2u; results[1] = tile[0];`), nil, interp.Config{})
	_, stale := r.Word(0, 0)
	if fresh, known := r.Word(0, 1); !r.Finished || len(r.Obstacles) != 0 || stale || !known || fresh != 2 {
		t.Errorf("finished %t with %+v; the overwritten word is known: %t; the new one is %d", r.Finished, r.Obstacles, stale, fresh)
	}
}

// TestWhatGLSLLacks has instructions that other compilers emit.
func TestWhatGLSLLacks(t *testing.T) {
	r := run(t, judge.Assemble(t, `OpCapability Shader
OpCapability VariablePointers
OpCapability DotProduct
OpCapability DotProductInput4x8BitPacked
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %results
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %words ArrayStride 4
OpDecorate %pointer ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%blockPointer = OpTypePointer StorageBuffer %block
%pointer = OpTypePointer StorageBuffer %uint
%results = OpVariable %blockPointer StorageBuffer
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%back = OpConstant %uint 0xffffffff
%x = OpConstant %uint 0x000002ff
%y = OpConstant %uint 0x0000fe03
%main = OpFunction %void None %function
%entry = OpLabel
%middle = OpAccessChain %pointer %results %zero %one
%before = OpPtrAccessChain %pointer %middle %back
%after = OpPtrAccessChain %pointer %middle %one
%signed = OpSDot %uint %x %y PackedVectorFormat4x8Bit
%unsigned = OpUDot %uint %x %y PackedVectorFormat4x8Bit
%mixed = OpSUDot %uint %x %y PackedVectorFormat4x8Bit
OpStore %before %signed
OpStore %middle %unsigned
OpStore %after %mixed
OpReturn
OpFunctionEnd`, "spv1.6"), nil, interp.Config{})
	for i, want := range []int32{-1*3 + 2*-2, 255*3 + 2*254, -1*3 + 2*254} {
		if got, known := r.Word(0, i); !known || int32(got) != want {
			t.Errorf("word %d is %d (known: %t), want %d", i, int32(got), known, want)
		}
	}
}

func BenchmarkTiledMultiply(b *testing.B) {
	module := glsl(b, "layout(local_size_x = 16, local_size_y = 16) in; shared float p[16][16], q[16][16];", `
uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y; float sum = 0;
for (uint t = 0; t < 8; t++) {
	p[y][x] = float(x + t); q[y][x] = float(y + t); barrier();
	for (uint k = 0; k < 16; k++) sum += p[y][k] * q[k][x];
	barrier();
}
results[y * 16 + x] = uint(sum);`)
	for b.Loop() {
		run(b, module, nil, interp.Config{})
	}
}

func TestCodeIsBoundedToo(t *testing.T) {
	if _, err := compile(t, shapes.Build("barriers", 1000), nil); err != nil {
		t.Error(err)
	}
	// Barriers need no register, so only their number can stop them.
	module := shapes.Build("barriers", 1)
	at := bytes.Index(module, []byte{byte(grammar.OpControlBarrier), 0, 4, 0})
	module = slices.Insert(module, at, bytes.Repeat(module[at:at+16], 400_000)...)
	if _, err := compile(t, module, nil); err == nil || !strings.Contains(err.Error(), "too much code") {
		t.Errorf("got %v", err)
	}
}
