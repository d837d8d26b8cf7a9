package fold

import (
	"math"
	"math/bits"

	"github.com/x448/float16"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Operands holds up to four scalars. Width is that of the first, and Out that
// of the result.
type Operands struct {
	X, Y, Z, W uint64
	Width, Out uint8
	// Undefined is set by a function for which the operands have no result.
	Undefined bool
}

// Func computes one component. The caller cuts the result to its width.
type Func func(o *Operands) uint64

// Mask returns the bits of a width.
func Mask(width uint8) uint64 { return ^uint64(0) >> (64 - width) }

// SignExtend reads the bits of a width as a signed number.
func SignExtend(x uint64, width uint8) int64 { return int64(x<<(64-width)) >> (64 - width) }

func (o *Operands) sx() int64 { return SignExtend(o.X, o.Width) }
func (o *Operands) sy() int64 { return SignExtend(o.Y, o.Width) }
func (o *Operands) sz() int64 { return SignExtend(o.Z, o.Width) }

// Truth returns a boolean as a scalar.
func Truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// divisor returns y, or marks the result undefined if that is 0.
func (o *Operands) divisor() uint64 {
	if o.Y == 0 {
		o.Undefined, o.Y = true, 1
	}
	return o.Y
}

// signedDivisor also marks the one quotient that overflows.
func (o *Operands) signedDivisor() int64 {
	if y := o.sy(); y != 0 && (y != -1 || o.X != 1<<(o.Width-1)) {
		return y
	}
	o.Undefined = true
	return 1
}

func (o *Operands) shift() uint64 {
	o.Undefined = o.Y >= uint64(o.Width)
	return o.Y
}

// field checks that a bit field lies within its word, and returns its mask.
func (o *Operands) field(offset, count uint64) uint64 {
	o.Undefined = offset > 64 || count > 64 || offset+count > uint64(o.Width)
	return (1<<count - 1) << offset
}

// Float reads a float.
func (o *Operands) Float(x uint64) float64 {
	switch o.Width {
	case 64:
		return math.Float64frombits(x)
	case 16:
		return float64(float16.Frombits(uint16(x)).Float32())
	}
	o.Undefined = o.Undefined || o.Width != 32
	return float64(math.Float32frombits(uint32(x)))
}

func (o *Operands) fx() float64 { return o.Float(o.X) }
func (o *Operands) fy() float64 { return o.Float(o.Y) }

// FromFloat returns a result as a float.
func (o *Operands) FromFloat(f float64) uint64 {
	switch o.Out {
	case 64:
		return math.Float64bits(f)
	case 16:
		return uint64(float16.Fromfloat32(float32(f)).Bits())
	}
	o.Undefined = o.Undefined || o.Out != 32
	return uint64(math.Float32bits(float32(f)))
}

// number marks the result undefined if f is a NaN.
func (o *Operands) number(f float64) float64 {
	o.Undefined = o.Undefined || math.IsNaN(f)
	return f
}

// round leaves a half undefined, as a GPU may round it either way.
func (o *Operands) round(f float64) float64 {
	o.Undefined = o.Undefined || f-math.Floor(f) == 0.5
	return math.Round(f)
}

// truncate converts a float that lies in a range.
func (o *Operands) truncate(low, limit float64) float64 {
	f := math.Trunc(o.fx())
	if f >= low && f < limit {
		return f
	}
	o.Undefined = true
	return 0
}

// Core returns the function of a componentwise instruction, or nil.
func Core(op grammar.Op) Func {
	if f := integerFunc(op); f != nil {
		return f
	}
	if f := Comparison(op); f != nil {
		return f
	}
	return floatFunc(op)
}

func integerFunc(op grammar.Op) Func {
	switch op {
	case grammar.OpIAdd:
		return func(o *Operands) uint64 { return o.X + o.Y }
	case grammar.OpISub:
		return func(o *Operands) uint64 { return o.X - o.Y }
	case grammar.OpIMul:
		return func(o *Operands) uint64 { return o.X * o.Y }
	case grammar.OpSNegate:
		return func(o *Operands) uint64 { return -o.X }
	case grammar.OpUDiv:
		return func(o *Operands) uint64 { return o.X / o.divisor() }
	case grammar.OpUMod:
		return func(o *Operands) uint64 { return o.X % o.divisor() }
	case grammar.OpSDiv:
		return func(o *Operands) uint64 { return uint64(o.sx() / o.signedDivisor()) }
	case grammar.OpSRem:
		return func(o *Operands) uint64 { return uint64(o.sx() % o.signedDivisor()) }
	case grammar.OpSMod:
		return func(o *Operands) uint64 {
			y := o.signedDivisor()
			r := o.sx() % y
			if r != 0 && r < 0 != (y < 0) {
				r += y
			}
			return uint64(r)
		}
	case grammar.OpShiftLeftLogical:
		return func(o *Operands) uint64 { return o.X << o.shift() }
	case grammar.OpShiftRightLogical:
		return func(o *Operands) uint64 { return o.X >> o.shift() }
	case grammar.OpShiftRightArithmetic:
		return func(o *Operands) uint64 { return uint64(o.sx() >> o.shift()) }
	case grammar.OpBitwiseAnd, grammar.OpLogicalAnd:
		return func(o *Operands) uint64 { return o.X & o.Y }
	case grammar.OpBitwiseOr, grammar.OpLogicalOr:
		return func(o *Operands) uint64 { return o.X | o.Y }
	case grammar.OpBitwiseXor:
		return func(o *Operands) uint64 { return o.X ^ o.Y }
	case grammar.OpNot:
		return func(o *Operands) uint64 { return ^o.X }
	case grammar.OpLogicalNot:
		return func(o *Operands) uint64 { return o.X ^ 1 }
	case grammar.OpBitCount:
		return func(o *Operands) uint64 { return uint64(bits.OnesCount64(o.X)) }
	case grammar.OpBitReverse:
		return func(o *Operands) uint64 { return bits.Reverse64(o.X) >> (64 - o.Width) }
	case grammar.OpBitFieldInsert:
		return func(o *Operands) uint64 { field := o.field(o.Z, o.W); return o.X&^field | o.Y<<o.Z&field }
	case grammar.OpBitFieldUExtract:
		return func(o *Operands) uint64 { return o.X & o.field(o.Y, o.Z) >> o.Y }
	case grammar.OpBitFieldSExtract:
		return func(o *Operands) uint64 { return uint64(SignExtend(o.X&o.field(o.Y, o.Z)>>o.Y, uint8(min(o.Z, 64)))) }
	case grammar.OpUConvert, grammar.OpConvertPtrToU, grammar.OpConvertUToPtr:
		return func(o *Operands) uint64 { return o.X }
	case grammar.OpSConvert:
		return func(o *Operands) uint64 { return uint64(o.sx()) }
	}
	return nil
}

// Comparison returns the function of an instruction that compares, or nil.
func Comparison(op grammar.Op) Func {
	switch op {
	case grammar.OpIEqual, grammar.OpLogicalEqual, grammar.OpPtrEqual:
		return func(o *Operands) uint64 { return Truth(o.X == o.Y) }
	case grammar.OpINotEqual, grammar.OpLogicalNotEqual, grammar.OpPtrNotEqual:
		return func(o *Operands) uint64 { return Truth(o.X != o.Y) }
	case grammar.OpULessThan:
		return func(o *Operands) uint64 { return Truth(o.X < o.Y) }
	case grammar.OpULessThanEqual:
		return func(o *Operands) uint64 { return Truth(o.X <= o.Y) }
	case grammar.OpUGreaterThan:
		return func(o *Operands) uint64 { return Truth(o.X > o.Y) }
	case grammar.OpUGreaterThanEqual:
		return func(o *Operands) uint64 { return Truth(o.X >= o.Y) }
	case grammar.OpSLessThan:
		return func(o *Operands) uint64 { return Truth(o.sx() < o.sy()) }
	case grammar.OpSLessThanEqual:
		return func(o *Operands) uint64 { return Truth(o.sx() <= o.sy()) }
	case grammar.OpSGreaterThan:
		return func(o *Operands) uint64 { return Truth(o.sx() > o.sy()) }
	case grammar.OpSGreaterThanEqual:
		return func(o *Operands) uint64 { return Truth(o.sx() >= o.sy()) }
	}
	if op < grammar.OpFOrdEqual || op > grammar.OpFUnordGreaterThanEqual {
		return nil
	}
	// They come in pairs, ordered then unordered: == != < > <= >=.
	relation, unordered := (op-grammar.OpFOrdEqual)/2, (op-grammar.OpFOrdEqual)%2 == 1
	return func(o *Operands) uint64 {
		x, y := o.fx(), o.fy()
		if math.IsNaN(x) || math.IsNaN(y) {
			return Truth(unordered)
		}
		return Truth([...]bool{x == y, x != y, x < y, x > y, x <= y, x >= y}[relation])
	}
}

// floatFunc has only the operations whose results hardly depend on the GPU.
func floatFunc(op grammar.Op) Func {
	switch op {
	case grammar.OpFAdd:
		return func(o *Operands) uint64 { return o.FromFloat(o.fx() + o.fy()) }
	case grammar.OpFSub:
		return func(o *Operands) uint64 { return o.FromFloat(o.fx() - o.fy()) }
	case grammar.OpFMul, grammar.OpVectorTimesScalar, grammar.OpMatrixTimesScalar:
		return func(o *Operands) uint64 { return o.FromFloat(o.fx() * o.fy()) }
	case grammar.OpFDiv:
		return func(o *Operands) uint64 { return o.FromFloat(o.fx() / o.fy()) }
	case grammar.OpFNegate:
		return func(o *Operands) uint64 { return o.FromFloat(-o.fx()) }
	case grammar.OpFConvert:
		return func(o *Operands) uint64 { return o.FromFloat(o.fx()) }
	case grammar.OpConvertUToF:
		return func(o *Operands) uint64 { return o.FromFloat(float64(o.X)) }
	case grammar.OpConvertSToF:
		return func(o *Operands) uint64 { return o.FromFloat(float64(o.sx())) }
	case grammar.OpConvertFToU:
		return func(o *Operands) uint64 { return uint64(o.truncate(0, math.Ldexp(1, int(o.Out)))) }
	case grammar.OpConvertFToS:
		return func(o *Operands) uint64 {
			limit := math.Ldexp(1, int(o.Out)-1)
			return uint64(int64(o.truncate(-limit, limit)))
		}
	case grammar.OpIsNan:
		return func(o *Operands) uint64 { return Truth(math.IsNaN(o.fx())) }
	case grammar.OpIsInf:
		return func(o *Operands) uint64 { return Truth(math.IsInf(o.fx(), 0)) }
	}
	return nil
}

// GLSL returns the function of an instruction of GLSL.std.450, or nil.
func GLSL(name string) Func {
	switch name {
	case "SAbs":
		return func(o *Operands) uint64 { return uint64(max(o.sx(), -o.sx())) }
	case "SSign":
		return func(o *Operands) uint64 { return Truth(o.sx() > 0) - Truth(o.sx() < 0) }
	case "UMin":
		return func(o *Operands) uint64 { return min(o.X, o.Y) }
	case "UMax":
		return func(o *Operands) uint64 { return max(o.X, o.Y) }
	case "SMin":
		return func(o *Operands) uint64 { return uint64(min(o.sx(), o.sy())) }
	case "SMax":
		return func(o *Operands) uint64 { return uint64(max(o.sx(), o.sy())) }
	case "UClamp":
		return func(o *Operands) uint64 { o.Undefined = o.Y > o.Z; return min(max(o.X, o.Y), o.Z) }
	case "SClamp":
		return func(o *Operands) uint64 {
			o.Undefined = o.sy() > o.sz()
			return uint64(min(max(o.sx(), o.sy()), o.sz()))
		}
	case "FindILsb":
		return func(o *Operands) uint64 { return uint64(bits.Len64(o.X&-o.X) - 1) }
	case "FindUMsb":
		return func(o *Operands) uint64 { return uint64(bits.Len64(o.X) - 1) }
	case "FindSMsb":
		return func(o *Operands) uint64 { return uint64(bits.Len64(uint64(o.sx()^o.sx()>>63)) - 1) }
	case "FAbs":
		return func(o *Operands) uint64 { return o.FromFloat(math.Abs(o.fx())) }
	case "Floor":
		return func(o *Operands) uint64 { return o.FromFloat(math.Floor(o.fx())) }
	case "Ceil":
		return func(o *Operands) uint64 { return o.FromFloat(math.Ceil(o.fx())) }
	case "Trunc":
		return func(o *Operands) uint64 { return o.FromFloat(math.Trunc(o.fx())) }
	case "RoundEven":
		return func(o *Operands) uint64 { return o.FromFloat(math.RoundToEven(o.fx())) }
	case "Round":
		return func(o *Operands) uint64 { return o.FromFloat(o.round(o.fx())) }
	case "Fract":
		return func(o *Operands) uint64 { return o.FromFloat(o.fx() - math.Floor(o.fx())) }
	case "Sqrt":
		return func(o *Operands) uint64 { return o.FromFloat(o.number(math.Sqrt(o.fx()))) }
	case "Fma":
		return func(o *Operands) uint64 { return o.FromFloat(math.FMA(o.fx(), o.fy(), o.Float(o.Z))) }
	case "Step":
		return func(o *Operands) uint64 { return o.FromFloat(float64(1 - Truth(o.fy() < o.fx()))) }
	case "FMin", "NMin":
		return func(o *Operands) uint64 { return o.FromFloat(o.number(min(o.fx(), o.fy()))) }
	case "FMax", "NMax":
		return func(o *Operands) uint64 { return o.FromFloat(o.number(max(o.fx(), o.fy()))) }
	case "FClamp", "NClamp":
		return func(o *Operands) uint64 {
			o.Undefined = o.fy() > o.Float(o.Z)
			return o.FromFloat(o.number(min(max(o.fx(), o.fy()), o.Float(o.Z))))
		}
	}
	return nil
}

// Pair returns the functions of the two members that an instruction with
// a carry, a borrow or a high half yields.
func Pair(op grammar.Op) (low, high Func) {
	switch op {
	case grammar.OpIAddCarry:
		return integerFunc(grammar.OpIAdd), func(o *Operands) uint64 { return Truth((o.X+o.Y)&Mask(o.Width) < o.X) }
	case grammar.OpISubBorrow:
		return integerFunc(grammar.OpISub), func(o *Operands) uint64 { return Truth(o.X < o.Y) }
	case grammar.OpUMulExtended:
		return integerFunc(grammar.OpIMul), func(o *Operands) uint64 {
			hi, lo := bits.Mul64(o.X, o.Y)
			return hi<<(64-o.Width) | lo>>o.Width
		}
	case grammar.OpSMulExtended:
		return integerFunc(grammar.OpIMul), func(o *Operands) uint64 {
			x, y := o.sx(), o.sy()
			hi, lo := bits.Mul64(uint64(x), uint64(y))
			hi -= uint64(x>>63&y + y>>63&x)
			return hi<<(64-o.Width) | lo>>o.Width
		}
	}
	return nil, nil
}
