package fold

import "math"

// Split returns the functions of the two parts into which Modf or Frexp, or
// their forms that yield a struct, take a float. For any other name they are nil.
func Split(name string) (first, second Func) {
	switch name {
	case "Modf", "ModfStruct":
		return unary(fractionalPart), unary(math.Trunc)
	case "Frexp", "FrexpStruct":
		return significand, exponent
	}
	return nil, nil
}

func fractionalPart(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x)
	}
	return math.Copysign(x-math.Trunc(x), x)
}

// frexp leaves out denormals, whose parts are those of 0 on a GPU that flushes them.
func (o *Operands) frexp() (significand float64, exponent int) {
	x := o.fx()
	o.require(isFinite(x) && !isDenormal(x, o.Width))
	return math.Frexp(x)
}

func significand(o *Operands) uint64 {
	f, _ := o.frexp()
	return o.FromFloat(f)
}

func exponent(o *Operands) uint64 {
	_, e := o.frexp()
	return uint64(e)
}

// Ldexp returns that instruction's function, for exponents of a width.
func Ldexp(width uint8) Func {
	return func(o *Operands) uint64 {
		x, e := o.fx(), SignExtend(o.Y, width)
		low, high := exponents(o.Width)
		o.require(e <= int64(high)+1)
		o.require(e >= int64(low) || x == 0) // or else it may be flushed, however large x is
		product := o.FromFloat(math.Ldexp(x, int(e)))
		o.require(isFinite(o.Float(product)))
		return product
	}
}
