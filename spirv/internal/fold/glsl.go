package fold

import (
	"math"
	"math/bits"
)

// GLSL returns the function of a componentwise instruction of GLSL.std.450
// whose operands and result are of one width, or nil. Those on integers are exact.
func GLSL(name string) Func {
	if f := integerGLSL(name); f != nil {
		return f
	}
	return floatGLSL[name]
}

func integerGLSL(name string) Func {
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
	}
	return nil
}

var floatGLSL = map[string]Func{
	"FAbs":      func(o *Operands) uint64 { return o.FromFloat(math.Abs(o.fx())) },
	"FSign":     func(o *Operands) uint64 { return o.FromFloat(sign(o.number(o.fx()))) },
	"Floor":     unary(math.Floor),
	"Ceil":      unary(math.Ceil),
	"Trunc":     unary(math.Trunc),
	"RoundEven": unary(math.RoundToEven),
	"Round":     func(o *Operands) uint64 { return o.result(o.round(o.fx())) },
	"Fract":     unary(func(x float64) float64 { return x - math.Floor(x) }),

	"Radians": unary(func(x float64) float64 { return x * (math.Pi / 180) }),
	"Degrees": unary(func(x float64) float64 { return x * (180 / math.Pi) }),
	"Sin":     unary(math.Sin),
	"Cos":     unary(math.Cos),
	"Tan":     unary(math.Tan),
	"Asin":    unary(math.Asin),
	"Acos":    unary(math.Acos),
	"Atan":    unary(math.Atan),
	"Atan2":   atan2,
	"Sinh":    unary(math.Sinh),
	"Cosh":    unary(math.Cosh),
	"Tanh":    unary(math.Tanh),
	"Asinh":   unary(math.Asinh),
	"Acosh":   unary(math.Acosh),
	"Atanh":   atanh,

	"Pow":  pow,
	"Exp":  unary(math.Exp),
	"Exp2": unary(math.Exp2),
	// Only late revisions of the specification give the next three a value at 0.
	"Log":         positive(math.Log),
	"Log2":        positive(math.Log2),
	"InverseSqrt": positive(func(x float64) float64 { return 1 / math.Sqrt(x) }),
	"Sqrt":        unary(math.Sqrt),

	"FMin":       func(o *Operands) uint64 { return o.result(min(o.fx(), o.fy())) },
	"FMax":       func(o *Operands) uint64 { return o.result(max(o.fx(), o.fy())) },
	"FClamp":     floatClamp,
	"NMin":       func(o *Operands) uint64 { return o.result(numberMin(o.fx(), o.fy())) },
	"NMax":       func(o *Operands) uint64 { return o.result(numberMax(o.fx(), o.fy())) },
	"NClamp":     numberClamp,
	"FMix":       func(o *Operands) uint64 { return o.result(o.fx()*(1-o.fz()) + o.fy()*o.fz()) },
	"Step":       func(o *Operands) uint64 { return o.FromFloat(float64(1 - Truth(o.fy() < o.fx()))) },
	"SmoothStep": smoothStep,
	"Fma":        func(o *Operands) uint64 { return o.result(math.FMA(o.fx(), o.fy(), o.fz())) },
}

// result is undefined for a NaN, which is what Go makes of most operands outside a function's domain.
func (o *Operands) result(f float64) uint64 { return o.FromFloat(o.number(f)) }

func unary(f func(float64) float64) Func {
	return func(o *Operands) uint64 { return o.result(f(o.fx())) }
}

func positive(f func(float64) float64) Func {
	return func(o *Operands) uint64 {
		o.require(o.fx() > 0)
		return o.result(f(o.fx()))
	}
}

func sign(x float64) float64 {
	if x == 0 {
		return x
	}
	return math.Copysign(1, x)
}

func atanh(o *Operands) uint64 {
	o.require(math.Abs(o.fx()) < 1)
	return o.result(math.Atanh(o.fx()))
}

func atan2(o *Operands) uint64 {
	o.require(o.fx() != 0 || o.fy() != 0)
	return o.result(math.Atan2(o.fx(), o.fy()))
}

func pow(o *Operands) uint64 {
	x, y := o.fx(), o.number(o.fy())
	o.require(x > 0 || x == 0 && y > 0)
	// A GPU multiplies the logarithm by y, and 0 times infinity is no number.
	o.require(isFinite(x) && isFinite(y) || x != 1 && y != 0)
	return o.result(math.Pow(x, y))
}

func floatClamp(o *Operands) uint64 {
	o.require(o.fy() <= o.fz())
	return o.result(min(max(o.fx(), o.fy()), o.fz()))
}

// numberMin prefers a number to a NaN.
func numberMin(x, y float64) float64 {
	switch {
	case math.IsNaN(x):
		return y
	case math.IsNaN(y):
		return x
	}
	return min(x, y)
}

func numberMax(x, y float64) float64 { return -numberMin(-x, -y) }

func numberClamp(o *Operands) uint64 {
	crossed := o.fy() > o.fz()
	o.require(!crossed)
	return o.result(numberMin(numberMax(o.fx(), o.fy()), o.fz()))
}

func smoothStep(o *Operands) uint64 {
	low, high := o.fx(), o.fy()
	o.require(low < high)
	t := min(max((o.fz()-low)/(high-low), 0), 1)
	return o.result(t * t * (3 - 2*t))
}
