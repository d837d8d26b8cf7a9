package structure

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// want is what a signature asks of a type: some traits, and some of the
// relations below. Zero asks nothing.
type want uint32

const (
	bools   = want(boolean)
	ints    = want(integer)
	floats  = want(float)
	uints   = ints | want(unsigned)
	numbers = ints | floats
	plain   = bools | numbers
	one     = want(scalar)
	many    = want(vector)
)

const (
	same        want = 1 << (16 + iota) // the result's type
	sameCount                           // as many components as the result
	sameWidth                           // components as wide as the result's
	otherWidth                          // components of another width than the result's
	sameScalar                          // the result's component type
	likeFirst                           // the first operand's type
	firstsWidth                         // components as wide as the first operand's
	bits32
	two // components
	three
	four

	intLike = ints | sameCount | sameWidth
	ballot  = uints | four
)

// signature gives the types of a result and of the operands that follow it.
type signature struct {
	result   want
	operands [4]want
}

type wants = [4]want

// The signatures that several instructions share.
var (
	floatMath    = signature{floats, wants{same, same, same}}
	floatMath32  = signature{floats | bits32, wants{same}}
	intMath      = signature{ints, wants{intLike, intLike, intLike}}
	unsignedMath = signature{uints, wants{same, same}}
	shift        = signature{ints, wants{intLike, ints | sameCount}}
	bitField     = signature{ints, wants{same, ints | one, ints | one}}
	logic        = signature{bools, wants{same, same}}
	floatTest    = signature{bools, wants{floats | sameCount, likeFirst}}
	intTest      = signature{bools, wants{ints | sameCount, ints | sameCount | firstsWidth}}
	vote         = signature{bools | one, wants{0, bools | one}}
	groupMove    = signature{plain, wants{0, same, ints | one}}
	groupInts    = signature{ints, wants{0, 0, same}}
	groupFloats  = signature{floats, wants{0, 0, same}}
	groupBools   = signature{bools, wants{0, 0, same}}
)

var signatures = [...]signature{
	grammar.OpFNegate: floatMath, grammar.OpFAdd: floatMath, grammar.OpFSub: floatMath, grammar.OpFMul: floatMath,
	grammar.OpFDiv: floatMath, grammar.OpFRem: floatMath, grammar.OpFMod: floatMath,
	grammar.OpSNegate: intMath, grammar.OpIAdd: intMath, grammar.OpISub: intMath, grammar.OpIMul: intMath,
	grammar.OpSDiv: intMath, grammar.OpSRem: intMath, grammar.OpSMod: intMath,
	grammar.OpUDiv: unsignedMath, grammar.OpUMod: unsignedMath,
	grammar.OpDot:               {floats | one, wants{floats | many | sameScalar, likeFirst}},
	grammar.OpVectorTimesScalar: {floats | many, wants{same, floats | one | sameScalar}},

	grammar.OpBitwiseOr: intMath, grammar.OpBitwiseXor: intMath, grammar.OpBitwiseAnd: intMath, grammar.OpNot: intMath,
	grammar.OpShiftRightLogical: shift, grammar.OpShiftRightArithmetic: shift, grammar.OpShiftLeftLogical: shift,
	grammar.OpBitFieldSExtract: bitField, grammar.OpBitFieldUExtract: bitField,
	grammar.OpBitFieldInsert: {ints, wants{same, same, ints | one, ints | one}},
	grammar.OpBitReverse:     {ints, wants{same}},
	grammar.OpBitCount:       {ints, wants{ints | sameCount}},

	grammar.OpAny:          {bools | one, wants{bools | many}},
	grammar.OpAll:          {bools | one, wants{bools | many}},
	grammar.OpLogicalEqual: logic, grammar.OpLogicalNotEqual: logic, grammar.OpLogicalOr: logic,
	grammar.OpLogicalAnd: logic, grammar.OpLogicalNot: logic,
	grammar.OpIEqual: intTest, grammar.OpINotEqual: intTest,
	grammar.OpUGreaterThan: intTest, grammar.OpUGreaterThanEqual: intTest, grammar.OpULessThan: intTest, grammar.OpULessThanEqual: intTest,
	grammar.OpSGreaterThan: intTest, grammar.OpSGreaterThanEqual: intTest, grammar.OpSLessThan: intTest, grammar.OpSLessThanEqual: intTest,
	grammar.OpIsNan: floatTest, grammar.OpIsInf: floatTest, grammar.OpIsFinite: floatTest, grammar.OpIsNormal: floatTest,
	grammar.OpSignBitSet: floatTest, grammar.OpLessOrGreater: floatTest, grammar.OpOrdered: floatTest, grammar.OpUnordered: floatTest,
	grammar.OpFOrdEqual: floatTest, grammar.OpFOrdNotEqual: floatTest, grammar.OpFUnordEqual: floatTest, grammar.OpFUnordNotEqual: floatTest,
	grammar.OpFOrdLessThan: floatTest, grammar.OpFOrdLessThanEqual: floatTest,
	grammar.OpFOrdGreaterThan: floatTest, grammar.OpFOrdGreaterThanEqual: floatTest,
	grammar.OpFUnordLessThan: floatTest, grammar.OpFUnordLessThanEqual: floatTest,
	grammar.OpFUnordGreaterThan: floatTest, grammar.OpFUnordGreaterThanEqual: floatTest,

	grammar.OpConvertFToU:   {uints, wants{floats | sameCount}},
	grammar.OpConvertFToS:   {ints, wants{floats | sameCount}},
	grammar.OpConvertSToF:   {floats, wants{ints | sameCount}},
	grammar.OpConvertUToF:   {floats, wants{ints | sameCount}},
	grammar.OpUConvert:      {uints, wants{ints | sameCount | otherWidth}},
	grammar.OpSConvert:      {ints, wants{ints | sameCount | otherWidth}},
	grammar.OpFConvert:      {floats, wants{floats | sameCount | otherWidth}},
	grammar.OpQuantizeToF16: floatMath32,

	grammar.OpVectorExtractDynamic: {plain | one, wants{plain | many | sameScalar, ints | one}},
	grammar.OpVectorInsertDynamic:  {plain | many, wants{same, plain | one | sameScalar, ints | one}},

	grammar.OpDPdx: floatMath, grammar.OpDPdy: floatMath, grammar.OpFwidth: floatMath,
	grammar.OpDPdxFine: floatMath, grammar.OpDPdyFine: floatMath, grammar.OpFwidthFine: floatMath,
	grammar.OpDPdxCoarse: floatMath, grammar.OpDPdyCoarse: floatMath, grammar.OpFwidthCoarse: floatMath,

	grammar.OpGroupNonUniformElect: vote, grammar.OpGroupNonUniformAll: vote, grammar.OpGroupNonUniformAny: vote,
	grammar.OpGroupNonUniformAllEqual:         {bools | one, wants{0, plain}},
	grammar.OpGroupNonUniformBallot:           {ballot, wants{0, bools | one}},
	grammar.OpGroupNonUniformInverseBallot:    {bools | one, wants{0, ballot}},
	grammar.OpGroupNonUniformBallotBitExtract: {bools | one, wants{0, ballot, ints | one}},
	grammar.OpGroupNonUniformBallotBitCount:   {uints | one, wants{0, 0, ballot}},
	grammar.OpGroupNonUniformBallotFindLSB:    {uints | one, wants{0, ballot}},
	grammar.OpGroupNonUniformBallotFindMSB:    {uints | one, wants{0, ballot}},
	grammar.OpGroupNonUniformBroadcast:        groupMove, grammar.OpGroupNonUniformBroadcastFirst: groupMove,
	grammar.OpGroupNonUniformShuffle: groupMove, grammar.OpGroupNonUniformShuffleXor: groupMove,
	grammar.OpGroupNonUniformShuffleUp: groupMove, grammar.OpGroupNonUniformShuffleDown: groupMove,
	grammar.OpGroupNonUniformQuadBroadcast: groupMove, grammar.OpGroupNonUniformQuadSwap: groupMove,
	grammar.OpGroupNonUniformIAdd: groupInts, grammar.OpGroupNonUniformIMul: groupInts,
	grammar.OpGroupNonUniformSMin: groupInts, grammar.OpGroupNonUniformUMin: groupInts,
	grammar.OpGroupNonUniformSMax: groupInts, grammar.OpGroupNonUniformUMax: groupInts,
	grammar.OpGroupNonUniformBitwiseAnd: groupInts, grammar.OpGroupNonUniformBitwiseOr: groupInts, grammar.OpGroupNonUniformBitwiseXor: groupInts,
	grammar.OpGroupNonUniformFAdd: groupFloats, grammar.OpGroupNonUniformFMul: groupFloats,
	grammar.OpGroupNonUniformFMin: groupFloats, grammar.OpGroupNonUniformFMax: groupFloats,
	grammar.OpGroupNonUniformLogicalAnd: groupBools, grammar.OpGroupNonUniformLogicalOr: groupBools, grammar.OpGroupNonUniformLogicalXor: groupBools,
}

// signature checks the result, and the operands from an argument on.
func (c *checker) signature(sig *signature, from int) {
	resultType := c.typ
	result := c.shapeOf(resultType)
	if result.is(exotic) {
		return
	}
	if !sig.result.fits(result) {
		c.mistyped("must yield %v, not %s", sig.result, c.describe(resultType))
		return
	}
	if c.uniform(sig, from) {
		return
	}
	var firstType spirv.Inst
	for i, w := range sig.operands[:min(len(sig.operands), len(c.in.Args())-from)] {
		if w == 0 {
			continue
		}
		typ := c.typeOf(from + i)
		if i == 0 {
			firstType = typ
		}
		s := c.shapeOf(typ)
		var need string
		switch {
		case s.is(exotic):
			return
		case w&same != 0 && typ != resultType:
			need = "of the result's type, " + c.describe(resultType)
		case w&likeFirst != 0 && typ != firstType:
			need = "of the first operand's type, " + c.describe(firstType)
		case !w.fits(s):
			need = "that is " + w.String()
		case w&sameCount != 0 && s.count != result.count:
			need = "with as many components as the result, " + c.describe(resultType)
		case w&sameWidth != 0 && s.width != result.width:
			need = "as wide as the result, " + c.describe(resultType)
		case w&otherWidth != 0 && s.width == result.width:
			need = "of another width than the result, " + c.describe(resultType)
		case w&sameScalar != 0 && scalarOf(typ) != scalarOf(resultType):
			need = "made of " + c.describe(scalarOf(resultType))
		case w&firstsWidth != 0 && s.width != c.shapeOf(firstType).width:
			need = "as wide as the first, " + c.describe(firstType)
		default:
			continue
		}
		c.mistyped("needs an operand %s, but %v is %s", need, c.in.ID(from+i), c.describe(typ))
		return
	}
}

// uniform is the common case: the signature is content with operands of the
// result's type, and they are.
func (c *checker) uniform(sig *signature, from int) bool {
	for i, id := range c.in.Args()[from:] {
		if i >= len(sig.operands) || uint(id) >= uint(len(c.values)) || c.values[id].typ != c.typ.Index() || c.values[id].typ == 0 {
			return false
		}
		if w := sig.operands[i]; w != same && (w != intLike || sig.result != ints) {
			return false
		}
	}
	return true
}

func scalarOf(typ spirv.Inst) spirv.Inst {
	if typ.Op() == grammar.OpTypeVector {
		return typ.Def(1)
	}
	return typ
}

// components returns the number that is asked for, or 0.
func (w want) components() uint8 {
	switch {
	case w&(two|three|four) == 0:
		return 0
	case w&two != 0:
		return 2
	}
	return choose[uint8](w&three != 0, 3, 4)
}

// fits checks what is asked of a type by itself.
func (w want) fits(s shape) bool {
	bases, all := traits(w&plain), traits(w&0xFFFF)&(scalar|vector|unsigned)
	return (bases == 0 || s.is(bases)) && s.traits&all == all &&
		(w&bits32 == 0 || s.width == 32) && (w&(two|three|four) == 0 || s.count == w.components())
}

func (w want) String() string {
	var base string
	switch w & (plain | uints) {
	case bools:
		base = "boolean"
	case ints:
		base = "integer"
	case uints:
		base = "unsigned integer"
	case floats:
		base = "float"
	case numbers:
		base = "numeric"
	default:
		base = "numeric or boolean"
	}
	if w&bits32 != 0 {
		base = "32-bit " + base
	}
	base = choose(base[0] == 'i' || base[0] == 'u', "an ", "a ") + base
	switch {
	case w.components() != 0:
		return fmt.Sprintf("%s vector of %d", base, w.components())
	case w&one != 0:
		return base + " scalar"
	case w&many != 0:
		return base + " vector"
	}
	return base + " scalar or vector"
}

// operandIs checks the type of the value in an argument by itself.
func (c *checker) operandIs(arg int, w want, what string) {
	typ := c.typeOf(arg)
	if s := c.shapeOf(typ); !w.fits(s) && !s.is(exotic) && !c.blind {
		c.mistyped("needs %v as %s, but %v is %s", w, what, c.in.ID(arg), c.describe(typ))
	}
}
