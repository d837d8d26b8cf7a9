package interp_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// undefined stands for a result that has to be unknown.
var undefined = math.NaN()

// edges pairs operands that have no result with their nearest neighbours that have one.
var edges = []struct {
	expression string
	want       float64
}{
	{"sign(nan)", undefined}, {"sign(-inf)", -1}, {"sign(zero)", 0},
	{"fract(inf)", undefined}, {"sin(inf)", undefined},
	{"asin(1.5 * one)", undefined}, {"acos(-1.5 * one)", undefined}, {"acos(one)", 0},
	{"acosh(0.5 * one)", undefined}, {"acosh(one)", 0},
	{"atanh(one)", undefined}, {"atanh(zero)", 0},
	{"atan(zero, zero)", undefined}, {"atan(zero, one)", 0},
	{"pow(-2.0 * one, 2.0)", undefined}, {"pow(2.0 * one, 10.0)", 1024},
	{"pow(zero, zero)", undefined}, {"pow(zero, -one)", undefined}, {"pow(zero, one)", 0},
	{"pow(one, nan)", undefined}, {"pow(one, inf)", undefined},
	{"log(zero)", undefined}, {"log2(-one)", undefined}, {"log2(4096.0 * one)", 12}, {"exp(-inf)", 0},
	{"sqrt(-one)", undefined}, {"sqrt(zero)", 0},
	{"inversesqrt(zero)", undefined}, {"inversesqrt(4.0 * one)", 0.5},
	{"max(nan, one)", undefined}, {"nmax(nan, one)", 1}, {"nmin(one, nan)", 1}, {"nmin(nan, nan)", undefined},
	{"clamp(nan, one, 2.0)", undefined}, {"nclamp(nan, one, 2.0)", 1}, {"nclamp(5.0, one, nan)", 5},
	{"clamp(one, 2.0, one)", undefined}, {"nclamp(one, 2.0, one)", undefined}, {"clamp(zero, one, one)", 1},
	{"smoothstep(one, one, 2.0)", undefined}, {"smoothstep(zero, one, 2.0)", 1},
	{"mod(one, zero)", undefined}, {"frem(one, zero)", undefined}, {"mod(inf, one)", undefined},
	{"mod(-7.0 * one, 3.0)", 2}, {"frem(-7.0 * one, 3.0)", -1}, {"mod(6.0 * one, -3.0)", 0},

	{"modf(-inf, f)", 0}, {"(modf(-inf, f), f)", math.Inf(-1)}, {"(modfThrough(-2.5, tile[1]), tile[1])", -2},
	{"frexp(inf, i)", undefined}, {"(frexp(nan, i), i)", undefined}, {"(frexp(zero, i), i)", 0},
	{"(frexp(1e-40 * one, i), i)", undefined}, {"(frexpThrough(0.125, i), i)", -2},
	{"ldexp(one, 128)", undefined}, {"ldexp(0.5 * one, 128)", 0x1p127}, {"ldexp(0.125 * one, 129)", undefined},
	{"ldexp(1e30 * one, -127)", undefined}, {"ldexp(one, -126)", 0x1p-126}, {"ldexp(zero, -200)", 0},
	{"ldexpShort(one, -2s)", 0.25}, {"ldexp(float16_t(one), 16)", undefined}, {"ldexp(float16_t(one), 15)", 32768},

	{"quantize(1e5 * one)", math.Inf(1)}, {"quantize(1e-5 * one)", 0}, {"quantize(nan)", undefined},
	{"packHalf2x16(vec2(1e5 * one, 0))", undefined}, {"packHalf2x16(vec2(65504.0 * one, 0))", 0x7bff},
	{"packHalf2x16(vec2(0, 1e-5 * one))", undefined}, {"packHalf2x16(vec2(-inf, 0))", 0xfc00},
	{"packHalf2x16(vec2(nan))", undefined}, {"packUnorm4x8(vec4(nan))", undefined},
	{"unpackHalf2x16(0x3ffu + id).x", undefined}, {"unpackHalf2x16(0x400u + id).x", 0x1p-14},
	{"unpackHalf2x16(0x3c007e00u + id).x", undefined}, {"unpackHalf2x16(0x3c007e00u + id).y", 1},
	{"packDouble2x32(uvec2(id, 0x7ff00000u))", undefined}, {"packDouble2x32(uvec2(id, 0x3ff00000u))", 1},
	{"float16_t(2048.0 * one) + 1.0hf", 2048}, {"float16_t(2048.0 * one) + 3.0hf", 2052},

	{"normalize(vec2(zero)).x", undefined}, {"normalize(vec2(zero, -one)).y", -1},
	{"faceforward(one, zero, one)", -1}, {"faceforward(one, nan, one)", undefined},
	{"refract(vec2(one, 0), vec2(0, 1), 2.0).x", 0}, {"refract(vec2(one, 0), vec2(0, 1), 1.0).x", 1},
	{"inverse(mat2(one, 2, 2, 4))[0].x", undefined}, {"inverse(mat2(one, 2, 2, 4.000001))[0].x", undefined},
	{"inverse(mat2(one, 2, 2, 4.5))[0].x", 9}, {"inverse(mat2(one, 0, 1e9, 1))[1].x", -1e9},

	// An unknown component spoils only what it goes into.
	{"(mat2(one, vague, 2, 3) * vec2(4, 5)).x", 14}, {"(mat2(one, vague, 2, 3) * vec2(4, 5)).y", undefined},
	{"cross(vec3(vague, 2, 3), vec3(4, 5, 6)).x", -3}, {"length(vec2(vague, 1))", undefined},
	{"faceforward(one, vague, one)", undefined}, {"refract(vec2(one, 0), vec2(0, 1), vague + 2.0).x", undefined},
}

func TestFloatsAtTheEdges(t *testing.T) {
	judge.NeedPinned(t)
	var source strings.Builder
	source.WriteString("#version 460\n#define F float\n" + intrinsics + `
		layout(binding = 0) buffer Results { float results[]; };
		shared float tile[2];
		void main() {
		uint id = gl_LocalInvocationIndex;
		float f, vague, zero = float(id), one = zero + 1.0, inf = one / zero, nan = zero / zero;
		int i;`)
	for i, c := range edges {
		fmt.Fprintf(&source, "results[%d] = float(%s);\n", i, c.expression)
	}
	r := run(t, judge.Compile(t, "comp", source.String()+"}"), nil, interp.Config{})
	if !r.Finished || len(r.Obstacles) > 0 {
		t.Fatalf("the run did not finish: %+v", r.Obstacles)
	}
	for i, c := range edges {
		bits, known := r.Word(0, i)
		got := float64(math.Float32frombits(bits))
		if known == math.IsNaN(c.want) || known && got != c.want {
			t.Errorf("%s: got %v (known: %t), want %v", c.expression, got, known, c.want)
		}
	}
}

func TestOtherFloatsAreOnlyMoved(t *testing.T) {
	judge.NeedPinned(t)
	const declarations = `#extension GL_EXT_bfloat16 : require
		#extension GL_EXT_float_e4m3 : require`
	r := run(t, glsl(t, declarations, `uint id = gl_LocalInvocationIndex;
		bf16vec2 b = uintBitsToBFloat16EXT(u16vec2(0x3f80u + id, 0x4000u));
		results[0] = bfloat16BitsToUintEXT(b.yx).x;
		results[1] = floatBitsToUint(float(b.x));
		results[2] = bfloat16BitsToUintEXT(dot(b, b));
		results[3] = bfloat16BitsToUintEXT(bfloat16_t(float(id)));
		results[4] = floatBitsToUint(float(uintBitsToFloate4m3EXT(uint8_t(id))));`), nil, interp.Config{})
	if moved, known := r.Word(0, 0); !r.Finished || !known || moved != 0x4000 {
		t.Errorf("finished: %t; the component that was moved is %#x (known: %t)", r.Finished, moved, known)
	}
	for i := 1; i <= 4; i++ {
		if got, known := r.Word(0, i); known {
			t.Errorf("word %d was computed, as %#x", i, got)
		}
	}
}
