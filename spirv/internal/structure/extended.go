package structure

import (
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

func (c *checker) extension(op grammar.Op) {
	switch op {
	case grammar.OpExtInstImport:
		name := c.in.Text(1)
		if !strings.HasPrefix(name, "NonSemantic.") {
			if _, known := grammar.LookupExtSet(name); !known {
				// A set needs no extension, so nothing tells a newer one from a damaged name.
				warning := Problem{Kind: Unknown, Offset: c.in.Offset(), Warning: true}
				c.add(warning, "the instruction set %q is unknown and goes unchecked", clip(name))
			}
		} else if c.p.Version() < grammar.V1_6 && !c.p.HasExtension("SPV_KHR_non_semantic_info") {
			c.forbid(Capability, "", "of %q needs the extension SPV_KHR_non_semantic_info, or SPIR-V 1.6", clip(name))
		}
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		c.extendedInstruction()
	}
}

func (c *checker) extendedInstruction() {
	if def := c.in.Def(2); def.Op() != grammar.OpExtInstImport {
		c.fail(IDs, "needs an imported instruction set, but %v is an %v", c.in.ID(2), def.Op())
		return
	}
	set, number := c.in.ExtSet(), c.in.Arg(3)
	if set == 0 || c.in.NonSemantic() {
		return
	}
	ext, known := set.Instruction(number)
	if !known {
		c.unknown(fmt.Sprintf("instruction %d of %v", number, set))
	} else if set.String() == "GLSL.std.450" {
		if sig := glslSignature(ext.Name); sig.result != 0 {
			c.signature(&sig, 4)
		}
	}
}

// glslSignature returns that of an instruction of GLSL.std.450, or zero for
// the few that take matrices, pointers or structs.
func glslSignature(name string) signature {
	switch name {
	case "Round", "RoundEven", "Trunc", "FAbs", "FSign", "Floor", "Ceil", "Fract", "Radians", "Degrees",
		"Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh", "Atan2",
		"Pow", "Exp", "Log", "Exp2", "Log2", "Sqrt", "InverseSqrt", "FMin", "FMax", "FClamp", "FMix",
		"Step", "SmoothStep", "Fma", "Normalize", "FaceForward", "Reflect", "NMin", "NMax", "NClamp":
		return floatMath
	case "SAbs", "SSign", "UMin", "SMin", "UMax", "SMax", "UClamp", "SClamp", "FindILsb", "FindSMsb", "FindUMsb":
		return intMath
	case "Modf", "Frexp":
		return signature{floats, wants{same}}
	case "Ldexp":
		return signature{floats, wants{same, ints | sameCount}}
	case "Length", "Distance":
		return signature{floats | one, wants{floats | sameScalar, floats | sameScalar}}
	case "Cross":
		return signature{floats | three, wants{same, same}}
	case "Refract":
		return signature{floats, wants{same, same, floats | one}}
	case "PackSnorm4x8", "PackUnorm4x8":
		return signature{ints | one | bits32, wants{floats | four | bits32}}
	case "PackSnorm2x16", "PackUnorm2x16", "PackHalf2x16":
		return signature{ints | one | bits32, wants{floats | two | bits32}}
	case "UnpackSnorm4x8", "UnpackUnorm4x8":
		return signature{floats | four | bits32, wants{ints | one | bits32}}
	case "UnpackSnorm2x16", "UnpackUnorm2x16", "UnpackHalf2x16":
		return signature{floats | two | bits32, wants{ints | one | bits32}}
	}
	return signature{}
}
