package interp

import (
	"math"
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// operands holds up to four scalars. width is that of the first, and out that
// of the result.
type operands struct {
	x, y, z, w uint64
	width, out uint8
	// undefined is set by a function for which the operands have no result.
	undefined bool
}

// scalarFunc computes one component. The caller cuts the result to its width.
type scalarFunc func(o *operands) uint64

func mask(width uint8) uint64 { return ^uint64(0) >> (64 - width) }

func signExtend(x uint64, width uint8) int64 { return int64(x<<(64-width)) >> (64 - width) }

func (o *operands) sx() int64 { return signExtend(o.x, o.width) }
func (o *operands) sy() int64 { return signExtend(o.y, o.width) }
func (o *operands) sz() int64 { return signExtend(o.z, o.width) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// divisor returns y, or marks the result undefined if that is 0.
func (o *operands) divisor() uint64 {
	if o.y == 0 {
		o.undefined, o.y = true, 1
	}
	return o.y
}

// signedDivisor also marks the one quotient that overflows.
func (o *operands) signedDivisor() int64 {
	if y := o.sy(); y != 0 && (y != -1 || o.x != 1<<(o.width-1)) {
		return y
	}
	o.undefined = true
	return 1
}

func (o *operands) shift() uint64 {
	o.undefined = o.y >= uint64(o.width)
	return o.y
}

// field checks that a bit field lies within its word, and returns its mask.
func (o *operands) field(offset, count uint64) uint64 {
	o.undefined = offset > 64 || count > 64 || offset+count > uint64(o.width)
	return (1<<count - 1) << offset
}

// float reads a float. Only those of 32 and 64 bits are modelled.
func (o *operands) float(x uint64) float64 {
	if o.width == 64 {
		return math.Float64frombits(x)
	}
	o.undefined = o.undefined || o.width != 32
	return float64(math.Float32frombits(uint32(x)))
}

func (o *operands) fx() float64 { return o.float(o.x) }
func (o *operands) fy() float64 { return o.float(o.y) }

func (o *operands) fromFloat(f float64) uint64 {
	if o.out == 64 {
		return math.Float64bits(f)
	}
	o.undefined = o.undefined || o.out != 32
	return uint64(math.Float32bits(float32(f)))
}

// number marks the result undefined if f is a NaN.
func (o *operands) number(f float64) float64 {
	o.undefined = o.undefined || math.IsNaN(f)
	return f
}

// round leaves a half undefined, as a GPU may round it either way.
func (o *operands) round(f float64) float64 {
	o.undefined = o.undefined || f-math.Floor(f) == 0.5
	return math.Round(f)
}

// truncate converts a float that lies in a range.
func (o *operands) truncate(low, limit float64) float64 {
	f := math.Trunc(o.fx())
	if f >= low && f < limit {
		return f
	}
	o.undefined = true
	return 0
}

// coreFunc returns the function of a componentwise instruction, or nil.
func coreFunc(op grammar.Op) scalarFunc {
	if f := integerFunc(op); f != nil {
		return f
	}
	if f := comparison(op); f != nil {
		return f
	}
	return floatFunc(op)
}

func integerFunc(op grammar.Op) scalarFunc {
	switch op {
	case grammar.OpIAdd:
		return func(o *operands) uint64 { return o.x + o.y }
	case grammar.OpISub:
		return func(o *operands) uint64 { return o.x - o.y }
	case grammar.OpIMul:
		return func(o *operands) uint64 { return o.x * o.y }
	case grammar.OpSNegate:
		return func(o *operands) uint64 { return -o.x }
	case grammar.OpUDiv:
		return func(o *operands) uint64 { return o.x / o.divisor() }
	case grammar.OpUMod:
		return func(o *operands) uint64 { return o.x % o.divisor() }
	case grammar.OpSDiv:
		return func(o *operands) uint64 { return uint64(o.sx() / o.signedDivisor()) }
	case grammar.OpSRem:
		return func(o *operands) uint64 { return uint64(o.sx() % o.signedDivisor()) }
	case grammar.OpSMod:
		return func(o *operands) uint64 {
			y := o.signedDivisor()
			r := o.sx() % y
			if r != 0 && r < 0 != (y < 0) {
				r += y
			}
			return uint64(r)
		}
	case grammar.OpShiftLeftLogical:
		return func(o *operands) uint64 { return o.x << o.shift() }
	case grammar.OpShiftRightLogical:
		return func(o *operands) uint64 { return o.x >> o.shift() }
	case grammar.OpShiftRightArithmetic:
		return func(o *operands) uint64 { return uint64(o.sx() >> o.shift()) }
	case grammar.OpBitwiseAnd, grammar.OpLogicalAnd:
		return func(o *operands) uint64 { return o.x & o.y }
	case grammar.OpBitwiseOr, grammar.OpLogicalOr:
		return func(o *operands) uint64 { return o.x | o.y }
	case grammar.OpBitwiseXor:
		return func(o *operands) uint64 { return o.x ^ o.y }
	case grammar.OpNot:
		return func(o *operands) uint64 { return ^o.x }
	case grammar.OpLogicalNot:
		return func(o *operands) uint64 { return o.x ^ 1 }
	case grammar.OpBitCount:
		return func(o *operands) uint64 { return uint64(bits.OnesCount64(o.x)) }
	case grammar.OpBitReverse:
		return func(o *operands) uint64 { return bits.Reverse64(o.x) >> (64 - o.width) }
	case grammar.OpBitFieldInsert:
		return func(o *operands) uint64 { field := o.field(o.z, o.w); return o.x&^field | o.y<<o.z&field }
	case grammar.OpBitFieldUExtract:
		return func(o *operands) uint64 { return o.x & o.field(o.y, o.z) >> o.y }
	case grammar.OpBitFieldSExtract:
		return func(o *operands) uint64 { return uint64(signExtend(o.x&o.field(o.y, o.z)>>o.y, uint8(min(o.z, 64)))) }
	case grammar.OpUConvert, grammar.OpConvertPtrToU, grammar.OpConvertUToPtr:
		return func(o *operands) uint64 { return o.x }
	case grammar.OpSConvert:
		return func(o *operands) uint64 { return uint64(o.sx()) }
	}
	return nil
}

func comparison(op grammar.Op) scalarFunc {
	switch op {
	case grammar.OpIEqual, grammar.OpLogicalEqual, grammar.OpPtrEqual:
		return func(o *operands) uint64 { return truth(o.x == o.y) }
	case grammar.OpINotEqual, grammar.OpLogicalNotEqual, grammar.OpPtrNotEqual:
		return func(o *operands) uint64 { return truth(o.x != o.y) }
	case grammar.OpULessThan:
		return func(o *operands) uint64 { return truth(o.x < o.y) }
	case grammar.OpULessThanEqual:
		return func(o *operands) uint64 { return truth(o.x <= o.y) }
	case grammar.OpUGreaterThan:
		return func(o *operands) uint64 { return truth(o.x > o.y) }
	case grammar.OpUGreaterThanEqual:
		return func(o *operands) uint64 { return truth(o.x >= o.y) }
	case grammar.OpSLessThan:
		return func(o *operands) uint64 { return truth(o.sx() < o.sy()) }
	case grammar.OpSLessThanEqual:
		return func(o *operands) uint64 { return truth(o.sx() <= o.sy()) }
	case grammar.OpSGreaterThan:
		return func(o *operands) uint64 { return truth(o.sx() > o.sy()) }
	case grammar.OpSGreaterThanEqual:
		return func(o *operands) uint64 { return truth(o.sx() >= o.sy()) }
	}
	if op < grammar.OpFOrdEqual || op > grammar.OpFUnordGreaterThanEqual {
		return nil
	}
	// They come in pairs, ordered then unordered: == != < > <= >=.
	relation, unordered := (op-grammar.OpFOrdEqual)/2, (op-grammar.OpFOrdEqual)%2 == 1
	return func(o *operands) uint64 {
		x, y := o.fx(), o.fy()
		if math.IsNaN(x) || math.IsNaN(y) {
			return truth(unordered)
		}
		return truth([...]bool{x == y, x != y, x < y, x > y, x <= y, x >= y}[relation])
	}
}

// floatFunc has only the operations whose results hardly depend on the GPU.
func floatFunc(op grammar.Op) scalarFunc {
	switch op {
	case grammar.OpFAdd:
		return func(o *operands) uint64 { return o.fromFloat(o.fx() + o.fy()) }
	case grammar.OpFSub:
		return func(o *operands) uint64 { return o.fromFloat(o.fx() - o.fy()) }
	case grammar.OpFMul, grammar.OpVectorTimesScalar, grammar.OpMatrixTimesScalar:
		return func(o *operands) uint64 { return o.fromFloat(o.fx() * o.fy()) }
	case grammar.OpFDiv:
		return func(o *operands) uint64 { return o.fromFloat(o.fx() / o.fy()) }
	case grammar.OpFNegate:
		return func(o *operands) uint64 { return o.fromFloat(-o.fx()) }
	case grammar.OpFConvert:
		return func(o *operands) uint64 { return o.fromFloat(o.fx()) }
	case grammar.OpConvertUToF:
		return func(o *operands) uint64 { return o.fromFloat(float64(o.x)) }
	case grammar.OpConvertSToF:
		return func(o *operands) uint64 { return o.fromFloat(float64(o.sx())) }
	case grammar.OpConvertFToU:
		return func(o *operands) uint64 { return uint64(o.truncate(0, math.Ldexp(1, int(o.out)))) }
	case grammar.OpConvertFToS:
		return func(o *operands) uint64 {
			limit := math.Ldexp(1, int(o.out)-1)
			return uint64(int64(o.truncate(-limit, limit)))
		}
	case grammar.OpIsNan:
		return func(o *operands) uint64 { return truth(math.IsNaN(o.fx())) }
	case grammar.OpIsInf:
		return func(o *operands) uint64 { return truth(math.IsInf(o.fx(), 0)) }
	}
	return nil
}

// glslFunc returns the function of an instruction of GLSL.std.450, or nil.
func glslFunc(name string) scalarFunc {
	switch name {
	case "SAbs":
		return func(o *operands) uint64 { return uint64(max(o.sx(), -o.sx())) }
	case "SSign":
		return func(o *operands) uint64 { return truth(o.sx() > 0) - truth(o.sx() < 0) }
	case "UMin":
		return func(o *operands) uint64 { return min(o.x, o.y) }
	case "UMax":
		return func(o *operands) uint64 { return max(o.x, o.y) }
	case "SMin":
		return func(o *operands) uint64 { return uint64(min(o.sx(), o.sy())) }
	case "SMax":
		return func(o *operands) uint64 { return uint64(max(o.sx(), o.sy())) }
	case "UClamp":
		return func(o *operands) uint64 { o.undefined = o.y > o.z; return min(max(o.x, o.y), o.z) }
	case "SClamp":
		return func(o *operands) uint64 {
			o.undefined = o.sy() > o.sz()
			return uint64(min(max(o.sx(), o.sy()), o.sz()))
		}
	case "FindILsb":
		return func(o *operands) uint64 { return uint64(bits.Len64(o.x&-o.x) - 1) }
	case "FindUMsb":
		return func(o *operands) uint64 { return uint64(bits.Len64(o.x) - 1) }
	case "FindSMsb":
		return func(o *operands) uint64 { return uint64(bits.Len64(uint64(o.sx()^o.sx()>>63)) - 1) }
	case "FAbs":
		return func(o *operands) uint64 { return o.fromFloat(math.Abs(o.fx())) }
	case "Floor":
		return func(o *operands) uint64 { return o.fromFloat(math.Floor(o.fx())) }
	case "Ceil":
		return func(o *operands) uint64 { return o.fromFloat(math.Ceil(o.fx())) }
	case "Trunc":
		return func(o *operands) uint64 { return o.fromFloat(math.Trunc(o.fx())) }
	case "RoundEven":
		return func(o *operands) uint64 { return o.fromFloat(math.RoundToEven(o.fx())) }
	case "Round":
		return func(o *operands) uint64 { return o.fromFloat(o.round(o.fx())) }
	case "Fract":
		return func(o *operands) uint64 { return o.fromFloat(o.fx() - math.Floor(o.fx())) }
	case "Sqrt":
		return func(o *operands) uint64 { return o.fromFloat(o.number(math.Sqrt(o.fx()))) }
	case "Fma":
		return func(o *operands) uint64 { return o.fromFloat(math.FMA(o.fx(), o.fy(), o.float(o.z))) }
	case "Step":
		return func(o *operands) uint64 { return o.fromFloat(float64(1 - truth(o.fy() < o.fx()))) }
	case "FMin", "NMin":
		return func(o *operands) uint64 { return o.fromFloat(o.number(min(o.fx(), o.fy()))) }
	case "FMax", "NMax":
		return func(o *operands) uint64 { return o.fromFloat(o.number(max(o.fx(), o.fy()))) }
	case "FClamp", "NClamp":
		return func(o *operands) uint64 {
			o.undefined = o.fy() > o.float(o.z)
			return o.fromFloat(o.number(min(max(o.fx(), o.fy()), o.float(o.z))))
		}
	}
	return nil
}

// pairFuncs returns the functions of the two members that an instruction with
// a carry, a borrow or a high half yields.
func pairFuncs(op grammar.Op) (low, high scalarFunc) {
	switch op {
	case grammar.OpIAddCarry:
		return integerFunc(grammar.OpIAdd), func(o *operands) uint64 { return truth((o.x+o.y)&mask(o.width) < o.x) }
	case grammar.OpISubBorrow:
		return integerFunc(grammar.OpISub), func(o *operands) uint64 { return truth(o.x < o.y) }
	case grammar.OpUMulExtended:
		return integerFunc(grammar.OpIMul), func(o *operands) uint64 {
			hi, lo := bits.Mul64(o.x, o.y)
			return hi<<(64-o.width) | lo>>o.width
		}
	case grammar.OpSMulExtended:
		return integerFunc(grammar.OpIMul), func(o *operands) uint64 {
			x, y := o.sx(), o.sy()
			hi, lo := bits.Mul64(uint64(x), uint64(y))
			hi -= uint64(x>>63&y + y>>63&x)
			return hi<<(64-o.width) | lo>>o.width
		}
	}
	return nil, nil
}
