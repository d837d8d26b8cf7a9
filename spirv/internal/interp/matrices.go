package interp

import (
	"math"
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A matrix's registers hold one column after another, whatever its layout in memory.

// product compiles a product of matrices, as which a vector is one row or one column.
func (c *compiler) product(o view.Operation) bool {
	left, right := c.shape(o.Operand(0)), c.shape(o.Operand(1))
	inner := left.Length // its columns, or the components of a row
	if o.Op == grammar.OpOuterProduct {
		inner = 1
	}
	if inner == 0 {
		return false
	}
	rows, columns := left.Slots/inner, right.Slots/inner
	multiply := func(result, x, y, _ []term) {
		for column := range columns {
			for row := range rows {
				sum := x[row].times(y[column*inner])
				for k := int64(1); k < inner; k++ {
					sum = sum.plus(x[k*rows+row].times(y[column*inner+k]))
				}
				result[column*rows+row] = sum
			}
		}
	}
	return c.formula(o, 2*rows*columns*inner, multiply, rows*columns, rows*inner, columns*inner)
}

func (c *compiler) transpose(dst register, result *types.Shape, o view.Operation) bool {
	source := c.shape(o.Operand(0))
	columns, rows := source.Length, result.Length
	if source.Slots != rows*columns || result.Slots != source.Slots || source.Slots > maxTerms {
		return false
	}
	src := c.register(o.Operand(0))
	for k := range source.Slots {
		c.move(dst+register(k%rows*columns+k/rows), src+register(k), 1)
	}
	return true
}

// square is a matrix of n by n terms.
type square struct {
	terms []term
	n     int
}

// minor returns the determinant of some rows and columns, which are sets of
// bits. bound is what it would be if no product cancelled another.
func (m square) minor(rows, columns uint) (determinant term, bound float64) {
	if columns == 0 {
		return term{value: 1}, 1
	}
	column, sign := bits.TrailingZeros(columns), term{value: 1}
	for row := range m.n {
		if rows>>row&1 == 0 {
			continue
		}
		entry := m.terms[column*m.n+row]
		rest, restBound := m.minor(rows&^(1<<row), columns&^(1<<column))
		determinant = determinant.plus(sign.times(entry).times(rest))
		bound += math.Abs(entry.value) * restBound
		sign = sign.negated()
	}
	return determinant, bound
}

func (c *compiler) determinant(o view.Operation) bool {
	n := c.shape(o.Operand(0)).Length
	expand := func(result, x, _, _ []term) {
		all := uint(1)<<n - 1
		result[0], _ = square{x, int(n)}.minor(all, all)
	}
	return c.formula(o, 2*n*n*n, expand, 1, n*n)
}

// inverse compiles one that is undefined for a matrix that is nearly singular.
// That is taken to mean that the determinant has lost all but a few of its bits.
func (c *compiler) inverse(o view.Operation) bool {
	shape := c.shape(o.Inst)
	n := int(shape.Length)
	least := map[uint8]float64{16: 0x1p-6, 32: 0x1p-18, 64: 0x1p-46}[shape.Component().Bits]
	invert := func(result, x, _, _ []term) {
		m, all := square{x, n}, uint(1)<<n-1
		determinant, bound := m.minor(all, all)
		if math.Abs(determinant.value) <= least*bound {
			determinant.value = math.NaN()
		}
		for k := range result {
			row, column := k%n, k/n
			cofactor, _ := m.minor(all&^(1<<column), all&^(1<<row))
			if (row+column)%2 == 1 {
				cofactor = cofactor.negated()
			}
			result[k] = cofactor.over(determinant)
		}
	}
	size := shape.Length * shape.Length
	return c.formula(o, 2*size*size, invert, size, size)
}
