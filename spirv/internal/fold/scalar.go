package fold

import (
	"math"
	"math/bits"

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
