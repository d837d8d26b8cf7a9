package fold

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Dot is a dot product of integers, in the making.
type Dot struct {
	signedX, signedY bool
	width, out       uint8
	// gains and losses are the sums of the positive and the negative products.
	// Whatever order a GPU adds in, it stays between them.
	gains, losses uint64
	// wrapped is set if either has passed 64 bits.
	wrapped bool
}

// NewDot returns an instruction's empty sum, for components of one width and a result of another.
func NewDot(op grammar.Op, width, out uint8) Dot {
	return Dot{
		signedX: op != grammar.OpUDot && op != grammar.OpUDotAccSat,
		signedY: op == grammar.OpSDot || op == grammar.OpSDotAccSat,
		width:   width, out: out,
	}
}

func magnitude(x uint64, width uint8, signed bool) (size uint64, negative bool) {
	if n := SignExtend(x, width); signed && n < 0 {
		return -uint64(n), true
	}
	return x, false
}

// Add takes the next component of each vector.
func (d *Dot) Add(x, y uint64) {
	x, negativeX := magnitude(x, d.width, d.signedX)
	y, negativeY := magnitude(y, d.width, d.signedY)
	side := &d.gains
	if negativeX != negativeY {
		side = &d.losses
	}
	high, product := bits.Mul64(x, y)
	sum, carry := bits.Add64(*side, product, 0)
	*side = sum
	d.wrapped = d.wrapped || high|carry != 0
}

// Wrapped returns the low bits of the sum.
func (d *Dot) Wrapped() uint64 { return (d.gains - d.losses) & Mask(d.out) }

// Saturated adds the sum to an accumulator. Only that last step saturates: an earlier overflow is undefined.
func (d *Dot) Saturated(accumulator uint64) (result uint64, defined bool) {
	// Flipping the sign bit puts signed numbers in the order of unsigned ones.
	bias, top := Truth(d.signedX)<<(d.out-1), Mask(d.out)
	defined = !d.wrapped && d.gains <= top-bias && d.losses <= bias
	result = accumulator&top ^ bias
	if d.gains >= d.losses {
		result += min(d.gains-d.losses, top-result)
	} else {
		result -= min(d.losses-d.gains, result)
	}
	return result ^ bias, defined
}
