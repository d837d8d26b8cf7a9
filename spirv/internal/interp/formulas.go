package interp

import (
	"math"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A term is a float within a formula, in double precision. It carries its own
// taint, so that a result depends on only those components that went into it.
type term struct {
	value float64
	from  slot // its bits are not used
}

func (x term) plus(y term) term  { return term{x.value + y.value, x.from.with(y.from)} }
func (x term) minus(y term) term { return term{x.value - y.value, x.from.with(y.from)} }
func (x term) times(y term) term { return term{x.value * y.value, x.from.with(y.from)} }
func (x term) over(y term) term  { return term{x.value / y.value, x.from.with(y.from)} }
func (x term) negated() term     { return term{-x.value, x.from} }
func (x term) root() term        { return term{math.Sqrt(x.value), x.from} }

// given returns a term that was chosen by looking at another.
func (x term) given(y term) term {
	if math.IsNaN(y.value) {
		x.value = y.value
	}
	return term{x.value, x.from.with(y.from)}
}

// A formula fills in a result from up to three operands. It gives a NaN for what is undefined.
type formula func(result, x, y, z []term)

// maxTerms is the size of the largest matrix, and of the longest vector.
const maxTerms = 16

// formula compiles an instruction on floats. sizes has how many scalars f expects of the result, then of each operand.
func (c *compiler) formula(o view.Operation, cost int64, f formula, sizes ...int64) bool {
	dst, result := c.register(o.Inst), c.shape(o.Inst)
	if o.Len() != len(sizes)-1 || !holdsTerms(result, sizes[0]) {
		return false
	}
	var operands [3][]term
	var sources [3]register
	var widths [3]uint8
	for i, size := range sizes[1:] {
		def := o.Operand(i)
		if !holdsTerms(c.shape(def), size) {
			return false
		}
		operands[i], sources[i], widths[i] = make([]term, size), c.register(def), c.shape(def).Component().Bits
	}
	terms, component, at := make([]term, sizes[0]), result.Component(), o.Inst.Index()
	c.closure(o.Inst, cost, func(_ *Run, inv *invocation) {
		for i, operand := range operands {
			reader := fold.Operands{Width: widths[i]}
			for k := range operand {
				s := inv.regs[sources[i]+register(k)]
				operand[k] = term{reader.Float(s.bits), s}
			}
		}
		f(terms, operands[0], operands[1], operands[2])
		for k, t := range terms {
			value := floatSlot(t.value, component, at)
			if math.IsNaN(t.value) && t.from.taint&Unknown == 0 {
				value = unknown(at)
			}
			inv.regs[dst+register(k)] = value.with(t.from)
		}
	})
	return true
}

func holdsTerms(s *types.Shape, n int64) bool {
	return s.Component().Kind == types.Float && s.Slots == n && n > 0 && n <= maxTerms
}
