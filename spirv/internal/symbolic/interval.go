package symbolic

import "math/bits"

// Interval is the integers from Low to High. Its arithmetic stops at ±[Infinity].
type Interval struct{ Low, High int64 }

// Infinity stands for any number that is at least as large.
const Infinity = 1 << 61

// Point returns the interval of one number.
func Point(n int64) Interval { return Interval{clamp(n), clamp(n)} }

// Limits returns the values of an integer type.
func Limits(width uint8, signed bool) Interval {
	switch {
	case width > 61 && signed:
		return Interval{-Infinity, Infinity}
	case width > 61:
		return Interval{0, Infinity}
	case signed:
		return Interval{-1 << (width - 1), 1<<(width-1) - 1}
	}
	return Interval{0, 1<<width - 1}
}

func clamp(n int64) int64 { return max(-Infinity, min(n, Infinity)) }

// Finite reports whether both ends are known.
func (r Interval) Finite() bool { return r.Low > -Infinity && r.High < Infinity }

// Within reports whether another interval is sure to hold all of r.
func (r Interval) Within(outer Interval) bool {
	return r.Finite() && outer.Low <= r.Low && r.High <= outer.High
}

// Hull returns the smallest interval that holds both.
func (r Interval) Hull(other Interval) Interval {
	return Interval{min(r.Low, other.Low), max(r.High, other.High)}
}

// Meet returns what two have in common. That is nothing if Low ends up above High.
func (r Interval) Meet(other Interval) Interval {
	return Interval{max(r.Low, other.Low), min(r.High, other.High)}
}

// Plus returns the interval of sums.
func (r Interval) Plus(other Interval) Interval {
	sum := Interval{clamp(r.Low + other.Low), clamp(r.High + other.High)}
	if r.Low == -Infinity || other.Low == -Infinity {
		sum.Low = -Infinity
	}
	if r.High == Infinity || other.High == Infinity {
		sum.High = Infinity
	}
	return sum
}

// Times returns the interval of products.
func (r Interval) Times(other Interval) Interval {
	a, b := product(r.Low, other.Low), product(r.Low, other.High)
	c, d := product(r.High, other.Low), product(r.High, other.High)
	return Interval{min(a, b, c, d), max(a, b, c, d)}
}

func product(a, b int64) int64 {
	high, low := bits.Mul64(uint64(abs(a)), uint64(abs(b)))
	size := int64(min(low, Infinity))
	if high != 0 {
		size = Infinity
	}
	if a < 0 != (b < 0) {
		return -size
	}
	return size
}

func abs(n int64) int64 { return max(n, -n) }

// GCD returns the greatest common divisor, which for 0 and 0 is 0.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return abs(a)
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}
