package fold

import (
	"math"

	"github.com/x448/float16"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Floats are computed in double precision and rounded to the nearest of their
// own width. A GPU may round the other way, flush a denormal or drop the sign of a zero.

// Float reads a float.
func (o *Operands) Float(x uint64) float64 {
	switch o.Width {
	case 64:
		return math.Float64frombits(x)
	case 16:
		return float64(float16.Frombits(uint16(x)).Float32())
	}
	o.require(o.Width == 32)
	return float64(math.Float32frombits(uint32(x)))
}

func (o *Operands) fx() float64 { return o.Float(o.X) }
func (o *Operands) fy() float64 { return o.Float(o.Y) }
func (o *Operands) fz() float64 { return o.Float(o.Z) }

// FromFloat returns a result as a float.
func (o *Operands) FromFloat(f float64) uint64 {
	switch o.Out {
	case 64:
		return math.Float64bits(f)
	case 16:
		return uint64(toHalf(f).Bits())
	}
	o.require(o.Out == 32)
	return uint64(math.Float32bits(float32(f)))
}

// toHalf rounds once. The step through single precision rounds to an odd
// number, which is never a tie between two halves.
func toHalf(f float64) float16.Float16 {
	single := float32(f)
	if float64(single) != f && math.Float32bits(single)&1 == 0 {
		single = math.Nextafter32(single, float32(math.Copysign(math.Inf(1), f-float64(single))))
	}
	return float16.Fromfloat32(single)
}

// exponents returns those of the smallest and the largest power of two that are normal floats of a width.
func exponents(width uint8) (low, high int) {
	switch width {
	case 16:
		return -14, 15
	case 64:
		return -1022, 1023
	}
	return -126, 127
}

func isDenormal(f float64, width uint8) bool {
	low, _ := exponents(width)
	return f != 0 && math.Abs(f) < math.Ldexp(1, low)
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// require marks the result undefined unless a condition holds.
func (o *Operands) require(condition bool) { o.Undefined = o.Undefined || !condition }

// number marks the result undefined if f is a NaN.
func (o *Operands) number(f float64) float64 {
	o.require(!math.IsNaN(f))
	return f
}

// round leaves a half undefined, as a GPU may round it either way.
func (o *Operands) round(f float64) float64 {
	o.require(f-math.Floor(f) != 0.5)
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

// remainder returns that of x over y, with the sign of x. A GPU works it out
// from the quotient, so nothing is left of it once that is vast.
func (o *Operands) remainder() float64 {
	x, y := o.fx(), o.fy()
	if isFinite(y) && math.Abs(x/y) < 1<<53 {
		return math.Mod(x, y)
	}
	o.Undefined = true
	return 0
}

func floatModulo(o *Operands) uint64 {
	r, y := o.remainder(), o.fy()
	if r != 0 && r < 0 != (y < 0) {
		r += y
	}
	return o.FromFloat(math.Copysign(r, y))
}

func quantize(o *Operands) uint64 {
	x := o.number(o.fx())
	if isDenormal(x, 16) {
		x = math.Copysign(0, x)
	}
	return o.FromFloat(float64(toHalf(x).Float32()))
}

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
	case grammar.OpFRem:
		return func(o *Operands) uint64 { return o.FromFloat(o.remainder()) }
	case grammar.OpFMod:
		return floatModulo
	case grammar.OpQuantizeToF16:
		return quantize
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
