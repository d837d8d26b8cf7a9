package interp_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// intrinsics declares what glslang does not emit by itself, for a scalar type F.
const intrinsics = `#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define EXTENDED(number) spirv_instruction(set = "GLSL.std.450", id = number)
spirv_instruction(id = 116) float quantize(float x);
spirv_instruction(id = 140) F frem(F x, F y);
EXTENDED(35) F modfThrough(F x, spirv_by_reference F whole);
EXTENDED(51) F frexpThrough(F x, spirv_by_reference int exponent);
EXTENDED(53) F ldexpShort(F x, int16_t exponent);
EXTENDED(79) F nmin(F x, F y);
EXTENDED(80) F nmax(F x, F y);
EXTENDED(81) F nclamp(F x, F low, F high);
`

// Each of these expressions fills a vector V. a, b and c lie between -2 and 2,
// p between 0.5 and 2.5, and u between -0.9 and 0.9. The matrix m is far from singular.
var (
	exactOfAnyWidth = []string{
		"abs(a)", "sign(a)", "floor(a)", "ceil(a)", "trunc(a)", "roundEven(a)", "round(a)", "step(a, b)",
		"min(a, b)", "max(a, b)", "clamp(a, -p, p)", "nmin(a.x, b.x), nmax(a.x, b.x), nclamp(a.x, -p.x, p.x), 0",
		"a + b", "a - b", "a * b", "-a", "ivec4(a * F(9))", "ivec4(a * F(9)) * 12345 % 2048", "lessThan(a, b)",
		"modf(a, v)", "(modf(a, v), v)", "frexp(a, e)", "(frexp(a, e), e)", "ldexp(a, ivec4(b * F(2)))",
		"modfThrough(a.x, f), f, frexpThrough(a.y, i), i",
		"transpose(m)[1]", "transpose(mat2x3(m))[2], transpose(mat3x2(m))[1].xz", "outerProduct(a, b.xyz)[2]",
	}
	closeOfAnyWidth = []string{
		"fract(a)", "a / p", "sqrt(p)", "inversesqrt(p)", "fma(a, b, c)", "mix(a, b, u)", "smoothstep(-p, p, a)",
		// The quotients keep away from whole numbers, at which these jump.
		"mod(p * (floor(a) + F(0.3)), p)", "mod(p * (floor(a) + F(0.3)), -p)",
		"frem(p.x * (floor(a.x) + F(0.3)), p.x), frem(p.y * (floor(a.y) + F(0.3)), -p.y), 0, 0",
		"length(a), length(a.x), distance(a, b), dot(a.xyz, b.xyz)", "cross(a.xyz, b.xyz), 0", "normalize(a)",
		"faceforward(a, p, p * sign(c.x))", "reflect(a, u)",
		"refract(normalize(p), normalize(p.yzwx), F(0.4))", "refract(V(1, 0, 0, 0), V(0, u.x, 1, 0), p.x + F(0.6))",
		"m * a", "a * m", "mat2x3(m) * a.xy, 0", "a.xyz * mat2x3(m), 0, 0", "(m * p.x)[3]",
		"(m * transpose(m))[2]", "(mat2x4(m) * mat3x2(a, b.xy))[2]",
		"determinant(m), determinant(mat3(m)), determinant(mat2(m)), 0",
		"inverse(m)[0]", "inverse(m)[3]", "inverse(mat3(m))[1], 0", "inverse(mat2(m))",
	}
	closeUpToSingle = []string{
		"radians(a)", "degrees(a)", "sin(a)", "cos(a)", "tan(u)", "asin(u)", "acos(u)", "atan(a)", "atan(a, b)",
		"sinh(a)", "cosh(a)", "tanh(a)", "asinh(a)", "acosh(p + F(1))", "atanh(u)",
		"pow(p, a)", "exp(a)", "exp2(a)", "log(p)", "log2(p)",
	}
	exactOfSingle = []string{
		"unpack8(packUnorm4x8(a))", "unpack8(packSnorm4x8(a))",
		"unpack16(packUnorm2x16(a.xy)), unpack16(packSnorm2x16(a.zw))",
		"unpackHalf2x16(floatBitsToUint(a.x) & 0xbfffbfffu | 0x04000400u), 0, 0",
		"unpack16(packHalf2x16(round(a.xy * 300.0) / 16.0)), 0, 0",
	}
	closeOfSingle = []string{
		"unpackUnorm4x8(floatBitsToUint(a.x))", "unpackSnorm4x8(floatBitsToUint(a.x))",
		"unpackUnorm2x16(floatBitsToUint(a.x)), unpackSnorm2x16(floatBitsToUint(a.y))",
	}
	// A GPU may round these towards 0.
	roundedToHalf = []string{"quantize(p.x), quantize(-p.y), unpackHalf2x16(packHalf2x16(p.zw))", "f16vec4(p)"}
	exactOfDouble = []string{"unpackDouble2x32(a.x), packDouble2x32(unpackDouble2x32(a.y) ^ 5u), 0"}
)

// A floatType has the expressions to try, each group with the error that it may have.
type floatType struct {
	scalar, prefix string
	groups         []floatGroup
}

type floatGroup struct {
	expressions []string
	// tolerance is relative for results above 1, and absolute below.
	tolerance float64
}

var floatTypes = []floatType{
	{"float16_t", "f16", []floatGroup{{exactOfAnyWidth, 0}, {closeOfAnyWidth, 1e-2}, {closeUpToSingle, 1e-2}}},
	{"float32_t", "f32", []floatGroup{
		{exactOfAnyWidth, 0}, {closeOfAnyWidth, 2e-6}, {closeUpToSingle, 5e-4},
		{exactOfSingle, 0}, {closeOfSingle, 2e-7}, {roundedToHalf, 1e-3},
	}},
	{"float64_t", "f64", []floatGroup{{exactOfAnyWidth, 0}, {closeOfAnyWidth, 1e-14}, {exactOfDouble, 0}}},
}

const floatInvocations = 64

// shader writes each expression's four components as doubles, which hold those of any width.
func (f floatType) shader() string {
	var text strings.Builder
	fmt.Fprintf(&text, "#version 460\n#define F %s\n#define V %svec4\n", f.scalar, f.prefix)
	fmt.Fprintf(&text, "%slayout(local_size_x = %d) in;\n", intrinsics, floatInvocations)
	text.WriteString(`layout(binding = 0) readonly buffer Inputs { vec4 inputs[][5]; };
layout(binding = 1) buffer Results { dvec4 results[]; };
void main() {
uint id = gl_LocalInvocationIndex;
V a = V(inputs[id][0]), b = V(inputs[id][1]), c = V(inputs[id][2]), p = V(inputs[id][3]), u = V(inputs[id][4]);
V v; F f; ivec4 e; int i;
`)
	fmt.Fprintf(&text, "%smat4 m = %[1]smat4(a, b, c, u) * F(0.25) + %[1]smat4(2);\n", f.prefix)
	at := 0
	for _, group := range f.groups {
		for _, expression := range group.expressions {
			expression = strings.ReplaceAll(expression, "mat", f.prefix+"mat")
			fmt.Fprintf(&text, "results[%d + id] = dvec4(%s);\n", at, expression)
			at += floatInvocations
		}
	}
	return text.String() + "}\n"
}

func floatInputs() (words []uint32) {
	r := rand.New(rand.NewPCG(1, 0))
	for range floatInvocations {
		for _, span := range [][2]float32{{-2, 2}, {-2, 2}, {-2, 2}, {0.5, 2.5}, {-0.9, 0.9}} {
			for range 4 {
				words = append(words, math.Float32bits(span[0]+r.Float32()*(span[1]-span[0])))
			}
		}
	}
	return words
}

func TestFloatsAreCloseToTheDrivers(t *testing.T) {
	judge.NeedPinned(t)
	for _, f := range floatTypes {
		t.Run(f.scalar, func(t *testing.T) {
			t.Parallel()
			const wordsEach = 8 * floatInvocations
			count := 0
			for _, group := range f.groups {
				count += len(group.expressions)
			}
			module := judge.Compile(t, "comp", f.shader())
			if err := judge.Validate(t, module, "vulkan1.2"); err != nil {
				t.Fatal(err)
			}
			d := driver.Dispatch{Module: module, Buffers: [][]uint32{floatInputs(), make([]uint32, count*wordsEach)}}
			driver.Each(t, func(t *testing.T, lavapipe *driver.Driver) {
				r, words, first := interpret(t, lavapipe, d), lavapipe.Run(t, d)[1], 0
				for _, group := range f.groups {
					for _, expression := range group.expressions {
						if err := compareDoubles(r, words, first, first+wordsEach, group.tolerance); err != nil {
							t.Errorf("%s: %v", expression, err)
						}
						first += wordsEach
					}
				}
			})
		})
	}
}

func TestEveryExtendedInstructionIsTried(t *testing.T) {
	judge.NeedPinned(t)
	var text string
	for _, f := range floatTypes[1:] {
		text += judge.Disassemble(t, judge.Compile(t, "comp", f.shader()))
	}
	set, _ := grammar.LookupExtSet("GLSL.std.450")
	for number := range uint32(128) {
		ext, ok := set.Instruction(number)
		// IMix has a number, but is not in the specification.
		if !ok || ext.Name == "IMix" || strings.HasPrefix(ext.Name, "Interpolate") {
			continue
		}
		// The generated programs have those on integers.
		onIntegers := regexp.MustCompile(`^([SU][A-Z]|Find)`).MatchString(ext.Name)
		if !onIntegers && !strings.Contains(text, " "+ext.Name+" ") {
			t.Errorf("no expression uses %s", ext.Name)
		}
	}
}

// compareDoubles compares some words of binding 1. A few may be unknown, such as a tie that is rounded.
func compareDoubles(r *interp.Run, words []uint32, first, end int, tolerance float64) error {
	double := func(low, high uint32) float64 { return math.Float64frombits(uint64(high)<<32 | uint64(low)) }
	unknown := 0
	for i := first; i < end; i += 2 {
		low, known := r.Word(1, i)
		high, _ := r.Word(1, i+1)
		got, want := double(low, high), double(words[i], words[i+1])
		agrees := math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
		if !known {
			unknown++
		} else if !agrees {
			return fmt.Errorf("component %d is %v, but the driver has %v", (i-first)/2, got, want)
		}
	}
	if unknown > 4 {
		return fmt.Errorf("%d components are unknown", unknown)
	}
	return nil
}
