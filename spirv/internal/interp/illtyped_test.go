package interp_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// Not every operand's type is validated before a run, so any value may stand anywhere.
func TestIllTypedOperandsDoNotPanic(t *testing.T) {
	judge.NeedPinned(t)
	original := judge.Compile(t, "comp", "#version 460\n#define F float\n"+intrinsics+subgroupExtensions+`
		#extension GL_EXT_integer_dot_product : require
		struct Pair { float a[3]; bool b; };
		void main() {
			Pair pair, other = pair;
			mat4 m = mat4(2); mat2x3 n = mat2x3(1); vec4 v = vec4(3); float f = 1.5; int i = 2; uint u = 3u; double d;
			m = inverse(m) * transpose(m) + outerProduct(m * v, v * m) * determinant(m); transpose(n);
			refract(v, normalize(v), length(v)); faceforward(v, v, reflect(v, v)); cross(v.xyz, v.yzw); dot(v, v);
			modfThrough(f, f); frexpThrough(f, i); modf(v, v); frexp(d, i); ldexp(f, i); smoothstep(f, f, f);
			unpackHalf2x16(packUnorm4x8(v)); unpackDouble2x32(packDouble2x32(uvec2(u)));
			dotPacked4x8AccSatEXT(u, u, u); dotAccSatEXT(i16vec2(i), i16vec2(i), i);
			subgroupClusteredRotate(v, u, 2u); subgroupQuadBroadcast(v, u); subgroupQuadAny(u > 0u);
		}`)
	// firstOperand has the word at which the operands of each instruction to spoil start.
	firstOperand := map[grammar.Op]int{
		grammar.OpExtInst: 5, grammar.OpTranspose: 3, grammar.OpDot: 3, grammar.OpOuterProduct: 3,
		grammar.OpMatrixTimesVector: 3, grammar.OpVectorTimesMatrix: 3, grammar.OpMatrixTimesMatrix: 3,
		grammar.OpUDotAccSat: 3, grammar.OpSDotAccSat: 3, grammar.OpGroupNonUniformRotateKHR: 4,
		grammar.OpGroupNonUniformQuadBroadcast: 4, grammar.OpGroupNonUniformQuadAnyKHR: 3,
	}
	r := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		module := slices.Clone(original)
		word := func(at int) uint32 { return binary.LittleEndian.Uint32(module[4*at:]) }
		var values []int // where the instructions with a type start
		for at := 5; 4*at < len(module); at += int(word(at) >> 16) {
			op, length := grammar.Op(word(at)&0xffff), int(word(at)>>16)
			if first, ok := firstOperand[op]; ok {
				other := values[r.IntN(len(values))]
				binary.LittleEndian.PutUint32(module[4*(at+first+r.IntN(length-first)):], word(other+2))
				if r.IntN(2) == 0 {
					binary.LittleEndian.PutUint32(module[4*(at+1):], word(other+1))
				}
			}
			if op.HasType() && op != grammar.OpFunction {
				values = append(values, at)
			}
		}
		if shader, err := compile(t, module, nil); err == nil {
			shader.Start(interp.Config{SubgroupSize: 4, Steps: 100_000}).Go(interp.Unobserved{})
		}
	}
}
