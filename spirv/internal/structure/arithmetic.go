package structure

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// arithmetic checks the operations whose types no signature can describe.
func (c *checker) arithmetic(op grammar.Op) {
	typ := c.typ
	if op >= firstExtensionOp || c.shapeOf(typ).is(exotic) || c.shapeOf(c.typeOf(2)).is(exotic) {
		return
	}
	switch op {
	case grammar.OpSelect:
		c.expect(3, typ, "an operand")
		c.expect(4, typ, "an operand")
		c.operandIs(2, bools, "its condition")
		// From 1.4 on, one condition may choose between whole vectors.
		condition := c.shapeOf(c.typeOf(2))
		if condition.count != max(1, c.shapeOf(typ).count) && (condition.is(vector) || c.p.Version() < grammar.V1_4) && !c.blind {
			c.mistyped("needs a condition with as many components as its result, %s", c.describe(typ))
		}
	case grammar.OpBitcast:
		c.bitcast(c.typeOf(2), typ)
	case grammar.OpConvertPtrToU:
		if !isPointer(c.typeOf(2)) || !c.shapeOf(typ).is(integer) {
			c.mistyped("must turn a pointer into an integer")
		}
	case grammar.OpConvertUToPtr:
		if !isPointer(typ) || !c.shapeOf(c.typeOf(2)).is(integer) {
			c.mistyped("must turn an integer into a pointer")
		}
	case grammar.OpIAddCarry, grammar.OpISubBorrow, grammar.OpUMulExtended, grammar.OpSMulExtended:
		if typ.Op() != grammar.OpTypeStruct || len(typ.Args()) != 3 || typ.ID(1) != typ.ID(2) || !c.shapeOf(typ.Def(1)).is(integer|exotic) {
			c.mistyped("must yield a struct of two integers of one type")
		}
		c.expect(2, typ.Def(1), "an operand")
		c.expect(3, typ.Def(1), "an operand")
	case grammar.OpMatrixTimesScalar:
		if typ.Op() != grammar.OpTypeMatrix {
			c.mistyped("must yield a matrix, not %s", c.describe(typ))
		}
		c.expect(2, typ, "a matrix")
		c.expect(3, typ.Def(1).Def(1), "a scalar")
	case grammar.OpVectorTimesMatrix, grammar.OpMatrixTimesVector, grammar.OpMatrixTimesMatrix, grammar.OpOuterProduct:
		c.product(op)
	}
}

func (c *checker) bitcast(from, to spirv.Inst) {
	a, b := c.shapeOf(from), c.shapeOf(to)
	ok := a.is(integer|float) && b.is(integer|float) && int(a.width)*int(a.count) == int(b.width)*int(b.count)
	if isPointer(from) || isPointer(to) {
		ok = (isPointer(from) || a.is(integer)) && (isPointer(to) || b.is(integer))
	}
	if !ok {
		c.mistyped("cannot turn %s into %s", c.describe(from), c.describe(to))
	}
}

// dimensions are those of a matrix, or of a vector taken as one column.
type dimensions struct {
	rows, columns uint32
	scalar        spirv.ID
}

func dimensionsOf(typ spirv.Inst) dimensions {
	switch typ.Op() {
	case grammar.OpTypeMatrix:
		return dimensions{typ.Def(1).Arg(2), typ.Arg(2), typ.Def(1).ID(1)}
	case grammar.OpTypeVector:
		return dimensions{typ.Arg(2), 1, typ.ID(1)}
	}
	return dimensions{}
}

func (d dimensions) transposed() dimensions { return dimensions{d.columns, d.rows, d.scalar} }

func (c *checker) product(op grammar.Op) {
	left, right, result := dimensionsOf(c.typeOf(2)), dimensionsOf(c.typeOf(3)), dimensionsOf(c.typ)
	switch op {
	case grammar.OpVectorTimesMatrix:
		left, result = left.transposed(), result.transposed()
	case grammar.OpOuterProduct:
		right = right.transposed()
	}
	if left.rows == 0 || left.columns != right.rows || left.scalar != right.scalar || result != (dimensions{left.rows, right.columns, left.scalar}) {
		c.mistyped("cannot make %s from %s and %s", c.describe(c.typ), c.describe(c.typeOf(2)), c.describe(c.typeOf(3)))
	}
}
