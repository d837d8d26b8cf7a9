package fold

import "math"

// Pack returns how an instruction of GLSL.std.450 keeps a float in a field as wide as the result, or nil.
func Pack(name string) Func {
	switch name {
	case "PackUnorm4x8", "PackUnorm2x16":
		return func(o *Operands) uint64 { return o.normalized(0, Mask(o.Out)) }
	case "PackSnorm4x8", "PackSnorm2x16":
		return func(o *Operands) uint64 { return o.normalized(-1, Mask(o.Out-1)) }
	case "PackHalf2x16":
		return packHalf
	}
	return nil
}

// Unpack returns how one reads a float from a field as wide as the operand, or nil.
func Unpack(name string) Func {
	switch name {
	case "UnpackUnorm4x8", "UnpackUnorm2x16":
		return func(o *Operands) uint64 { return o.FromFloat(float64(o.X) / float64(Mask(o.Width))) }
	case "UnpackSnorm4x8", "UnpackSnorm2x16":
		return func(o *Operands) uint64 { return o.FromFloat(max(-1, float64(o.sx())/float64(Mask(o.Width-1)))) }
	case "UnpackHalf2x16":
		return unpackHalf
	}
	return nil
}

// normalized scales a float from low to 1.
func (o *Operands) normalized(low float64, scale uint64) uint64 {
	x := o.number(min(max(o.fx(), low), 1))
	scaled := float32(x * float64(scale))
	return uint64(int64(o.round(float64(scaled))))
}

// packHalf leaves out what a GPU may flush to 0, and what it may round to either the largest half or infinity.
func packHalf(o *Operands) uint64 {
	const largest = 65504
	x := o.fx()
	o.require(!isDenormal(x, 16))
	o.require(math.Abs(x) <= largest || math.IsInf(x, 0))
	return o.FromFloat(x)
}

func unpackHalf(o *Operands) uint64 {
	o.require(!isDenormal(o.fx(), 16))
	return o.result(o.fx())
}

// PackedDouble is the last step of PackDouble2x32, which keeps the bits of finite numbers alone.
func PackedDouble(o *Operands) uint64 {
	o.require(isFinite(o.fx()))
	return o.X
}
