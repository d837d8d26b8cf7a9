package structure

import (
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func isConstant(op grammar.Op) bool {
	return op.Class() == grammar.ClassConstantCreation || op >= firstExtensionOp && strings.Contains(op.String(), "Constant")
}

func (c *checker) constant(op grammar.Op) {
	typ := c.typ
	switch op {
	case grammar.OpConstantTrue, grammar.OpConstantFalse, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
		if typ.Op() != grammar.OpTypeBool {
			c.mistyped("must be of type bool, not %s", c.describe(typ))
		}
	case grammar.OpConstant, grammar.OpSpecConstant:
		c.number(typ)
	case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		for arg := 2; arg < len(c.in.Args()) && !c.blind; arg++ {
			if part := c.in.Def(arg).Op(); !isConstant(part) && part != grammar.OpUndef && part != grammar.OpPoisonKHR {
				c.mistyped("must be made of constants, but %v is an %v", c.in.ID(arg), part)
			}
		}
		c.constituents(typ)
	case grammar.OpConstantNull:
		if t := typ.Op(); t == grammar.OpTypeVoid || t == grammar.OpTypeFunction || c.shapeOf(typ).is(holdsRuntimeArray) || t >= grammar.OpTypeImage && t <= grammar.OpTypeSampledImage {
			c.mistyped("cannot be of type %s, which has no null value", c.describe(typ))
		}
	case grammar.OpSpecConstantOp:
		c.specConstantOp()
	}
}

func (c *checker) number(typ spirv.Inst) {
	if typ.Op() != grammar.OpTypeInt && typ.Op() != grammar.OpTypeFloat {
		c.mistyped("must be an integer or a float, not %s", c.describe(typ))
		return
	}
	if s := c.shapeOf(typ); s.width == 8 || s.width == 16 {
		word, spare := c.in.Arg(2), 32-s.width
		extended := choose(s.is(integer) && !s.is(unsigned), uint32(int32(word<<spare)>>spare), word<<spare>>spare)
		if word != extended {
			c.forbid(Types, "", "has a value that does not fit in %s", c.describe(typ))
		}
	}
}

func (c *checker) specConstantOp() {
	op := grammar.Op(c.in.Arg(2))
	switch {
	case uint32(op) != c.in.Arg(2) || !op.Known():
		c.unknown(fmt.Sprintf("opcode %d", c.in.Arg(2)))
	case !op.HasType() || op == grammar.OpSpecConstantOp:
		c.mistyped("cannot compute an %v", op)
	case op < firstExtensionOp:
		for o := range c.in.Operands() {
			if o.Kind == grammar.KindIdRef && !c.blind {
				c.check(o.Arg, c.in.Def(o.Arg), aValue)
			}
		}
	}
}

// parts returns how many members, elements, columns or components a type has.
// The count of an array may not be known until it is specialized or run.
func parts(typ spirv.Inst) (count uint64, known, composite bool) {
	switch typ.Op() {
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		return uint64(typ.Arg(2)), true, true
	case grammar.OpTypeArray:
		count, known = typ.Def(2).Uint()
		return count, known, true
	case grammar.OpTypeStruct:
		return uint64(len(typ.Args()) - 1), true, true
	case grammar.OpTypeRuntimeArray:
		return 0, false, true
	}
	return 0, false, false
}

// part returns the type of one part of a composite type.
func part(typ spirv.Inst, i int) spirv.Inst {
	if typ.Op() == grammar.OpTypeStruct {
		return typ.Def(1 + i)
	}
	return typ.Def(1)
}

// continued reports whether structs and composites may go on in further instructions.
func (c *checker) continued() bool { return c.p.Has(grammar.CapabilityLongCompositesINTEL) }

// constituents checks that the operands are the parts of a type, one each.
func (c *checker) constituents(typ spirv.Inst) {
	count, known, composite := parts(typ)
	given := len(c.in.Args()) - 2
	switch {
	case c.blind || c.shapeOf(typ).is(exotic):
	case !composite:
		c.mistyped("must be of a composite type, not %s", c.describe(typ))
	case known && count != uint64(given):
		if !c.continued() {
			c.mistyped("has %d constituents, but %s has %d", given, c.describe(typ), count)
		}
	default:
		for i := range given {
			c.expect(2+i, part(typ, i), "a constituent")
		}
	}
}

func (c *checker) composite(op grammar.Op) {
	typ := c.typ
	switch op {
	case grammar.OpCompositeConstruct:
		if c.shapeOf(typ).is(vector) {
			c.constructVector(typ)
		} else {
			c.constituents(typ)
		}
	case grammar.OpCompositeExtract:
		if inner, ok := c.descend(c.typeOf(2), 3); ok {
			c.expectResult(inner)
		}
	case grammar.OpCompositeInsert:
		c.expect(3, typ, "a composite")
		if inner, ok := c.descend(typ, 4); ok {
			c.expect(2, inner, "an object")
		}
	case grammar.OpVectorShuffle:
		c.shuffle(typ)
	case grammar.OpCopyObject:
		c.expect(2, typ, "an operand")
	case grammar.OpCopyLogical:
		from := c.typeOf(2)
		if from == typ || from.Op() != typ.Op() || typ.Op() == grammar.OpTypeStruct && len(from.Args()) != len(typ.Args()) {
			c.mistyped("needs two different types of the same structure, not %s and %s", c.describe(from), c.describe(typ))
		}
	case grammar.OpTranspose:
		from := c.typeOf(2)
		if typ.Op() != grammar.OpTypeMatrix || from.Op() != grammar.OpTypeMatrix || dimensionsOf(from) != dimensionsOf(typ).transposed() {
			c.mistyped("cannot turn %s into %s", c.describe(from), c.describe(typ))
		}
	}
}

// constructVector takes scalars and shorter vectors alike.
func (c *checker) constructVector(typ spirv.Inst) {
	total, args := uint32(0), len(c.in.Args())
	for arg := 2; arg < args; arg++ {
		t := c.typeOf(arg)
		if c.shapeOf(t).is(exotic) {
			return
		}
		if t.Op() == grammar.OpTypeVector && t.ID(1) == typ.ID(1) {
			total += t.Arg(2)
			continue
		}
		c.expect(arg, typ.Def(1), "a constituent")
		total++
	}
	if total != typ.Arg(2) && !c.blind {
		c.mistyped("is given %d components for %s", total, c.describe(typ))
	}
}

// descend follows the literal indexes that start at an argument.
func (c *checker) descend(typ spirv.Inst, from int) (inner spirv.Inst, ok bool) {
	indexes := c.in.Args()[from:]
	c.limit(len(indexes), maxIndexes, "indexes")
	if len(indexes) == 0 {
		c.mistyped("needs at least one index")
	}
	for _, index := range indexes {
		if typ, ok = c.step(typ, uint64(index), true); !ok {
			break
		}
	}
	return typ, ok
}

// step goes one level into a type. It fails quietly at a type whose parts are not known.
func (c *checker) step(typ spirv.Inst, index uint64, bounded bool) (inner spirv.Inst, ok bool) {
	count, known, composite := parts(typ)
	switch {
	case c.blind || !typ.Exists() || c.suspect[typ.Index()]:
	case !composite:
		if !c.shapeOf(typ).is(exotic) {
			c.mistyped("has an index into %s, which has no parts", c.describe(typ))
		}
	case bounded && known && index >= count:
		if !c.continued() {
			c.mistyped("has the index %d, but %s has %d parts", index, c.describe(typ), count)
		}
	default:
		inner = part(typ, int(index))
		return inner, inner.Exists()
	}
	return inner, false
}

func (c *checker) shuffle(typ spirv.Inst) {
	a, b, components := c.typeOf(2), c.typeOf(3), c.in.Args()[4:]
	for _, t := range [...]spirv.Inst{typ, a, b} {
		if c.shapeOf(t).is(exotic) {
			return
		}
		if t.Op() != grammar.OpTypeVector || t.ID(1) != typ.ID(1) {
			c.mistyped("needs vectors of one component type, but makes %s from %s and %s", c.describe(typ), c.describe(a), c.describe(b))
			return
		}
	}
	if len(components) != int(typ.Arg(2)) {
		c.mistyped("selects %d components for %s", len(components), c.describe(typ))
	}
	const undefined = 0xFFFFFFFF
	for _, component := range components {
		if have := a.Arg(2) + b.Arg(2); component >= have && component != undefined && !c.blind {
			c.mistyped("selects component %d, but its vectors have %d", component, have)
		}
	}
}
