// Package fold says what each operation computes, and from that what a
// module's constants are under a specialization.
package fold

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Number is the value of a specialization constant, for whichever type it has.
type Number struct {
	Int   uint64 // for an integer or a boolean
	Float float64
	// Guessed is set if the user did not give it.
	Guessed bool
}

// Specialization holds values by their constants' SpecId.
type Specialization map[uint32]Number

// Constant is the value of one. A composite refers to its parts, so it takes
// no more room than its instruction however many scalars it has.
type Constant struct {
	Bits uint64
	// Unknown is the instruction whose result is undefined or not modelled, or 0.
	Unknown spirv.Index
	// Open is set if it depends on a specialization constant that the user did not give.
	Open bool

	// parts is empty if every scalar is Bits, and has one if all parts are that.
	parts []Constant
}

// Part returns a member or an element of a composite.
func (c Constant) Part(i int64) Constant {
	if len(c.parts) == 0 {
		return c
	}
	part := c.parts[min(i, int64(len(c.parts)-1))]
	part.Open = part.Open || c.Open
	return part
}

// Constants holds those of a sound module. It works through the declarations
// in order, only as far as it is asked to.
type Constants struct {
	// Types has the module's shapes, with the array lengths of this specialization.
	Types *types.Table

	p        *program.Program
	spec     Specialization
	computed arena.Table[spirv.Index, Constant]
	next     spirv.Index
	sizes    *builtInSize
	// resized is the workgroup size that the application patches in, or all 0.
	resized [3]uint32
}

// New returns a module's constants. What spec lacks has its default.
func New(p *program.Program, spec Specialization) *Constants {
	c := &Constants{p: p, spec: spec}
	c.Types = types.NewTable(p, func(def spirv.Inst) (uint64, bool) {
		length := c.Of(def)
		if length.Unknown != 0 {
			return 0, length.Open
		}
		return length.Bits, length.Open
	})
	return c
}

// With returns the module's constants under another specialization.
func (c *Constants) With(spec Specialization) *Constants {
	other := New(c.p, spec)
	other.resized = c.resized
	return other
}

// Specialization returns the values that were given or guessed. It must not be changed.
func (c *Constants) Specialization() Specialization { return c.spec }

// IsConstant reports whether an instruction declares one.
func IsConstant(def spirv.Inst) bool {
	return def.Op().Class() == grammar.ClassConstantCreation && def.Op().HasType()
}

// Of returns the value of a constant. That of any other instruction is unknown.
func (c *Constants) Of(def spirv.Inst) Constant {
	switch def.Op() {
	case grammar.OpConstantNull:
		return Constant{}
	case grammar.OpConstant, grammar.OpConstantTrue, grammar.OpConstantFalse:
		return literal(def)
	case grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
		return c.specialized(def)
	}
	for c.next <= def.Index() && c.next < c.p.Globals {
		in := c.p.Inst(c.next)
		c.next++
		if value, ok := c.compute(in); ok {
			c.computed.Set(in.Index(), value)
		}
	}
	if value, ok := c.computed.Get(def.Index()); ok {
		return value
	}
	return unknown(def)
}

func unknown(in spirv.Inst) Constant { return Constant{Unknown: max(in.Index(), 1)} }

func literal(def spirv.Inst) Constant {
	switch def.Op() {
	case grammar.OpConstantTrue, grammar.OpSpecConstantTrue:
		return Constant{Bits: 1}
	case grammar.OpConstantFalse, grammar.OpSpecConstantFalse:
		return Constant{}
	}
	width := def.Type().Arg(1)
	if width == 0 || width > 64 {
		return unknown(def)
	}
	return Constant{Bits: (uint64(def.Arg(2)) | uint64(def.Arg(3))<<32) & Mask(uint8(width))}
}

func (c *Constants) specialized(def spirv.Inst) Constant {
	value, d := literal(def), c.p.Decorations(def.Result())
	if !d.Is(program.HasSpecID) {
		return value
	}
	given, ok := c.spec[d.SpecID]
	value.Open = !ok || given.Guessed
	if !ok {
		return value
	}
	switch s := c.Types.OfValue(def); s.Kind {
	case types.Boolean:
		value.Bits = Truth(given.Int != 0)
	case types.Integer:
		value.Bits = given.Int & Mask(s.Bits)
	default:
		if value.Bits, ok = FloatBits(given.Float, s); !ok {
			value.Unknown = def.Index()
		}
	}
	return value
}

// FloatBits returns a number as a scalar of some shape holds it, if that is a float that is modelled.
func FloatBits(f float64, s *types.Shape) (bits uint64, ok bool) {
	o := Operands{Out: s.Bits}
	bits = o.FromFloat(f)
	return bits, s.Kind == types.Float && !o.Undefined
}

// compute returns the value of a constant that is made of earlier ones.
func (c *Constants) compute(in spirv.Inst) (Constant, bool) {
	if c.Patched(in) {
		x, y, z := uint64(c.resized[0]), uint64(c.resized[1]), uint64(c.resized[2])
		return Constant{parts: []Constant{{Bits: x}, {Bits: y}, {Bits: z}}}, true
	}
	o := view.OperationOf(in)
	switch in.Op() {
	case grammar.OpConstantComposite, grammar.OpSpecConstantComposite,
		grammar.OpConstantCompositeReplicateEXT, grammar.OpSpecConstantCompositeReplicateEXT:
		composite := Constant{parts: make([]Constant, 0, o.Len())}
		for i := range o.Len() {
			composite.parts = append(composite.parts, c.Of(o.Operand(i)))
		}
		return composite, c.Types.OfValue(in).Kind == types.Composite
	case grammar.OpSpecConstantOp:
		return c.operate(o), true
	}
	return Constant{}, false
}

// maxParts bounds the composites that an operation builds. Vectors are far smaller.
const maxParts = 256

func (c *Constants) operate(o view.Operation) Constant {
	result := c.Types.OfValue(o.Inst)
	switch o.Op {
	case grammar.OpCompositeExtract:
		value := c.Of(o.Operand(0))
		for _, i := range o.Literals(1) {
			value = value.Part(int64(i))
		}
		return value
	case grammar.OpCompositeInsert:
		return insert(o.Inst, result, c.Of(o.Operand(1)), o.Literals(2), c.Of(o.Operand(0)))
	}
	if result.Kind != types.Composite {
		return c.component(o, 0)
	}
	if result.Length > maxParts || result.Element == nil {
		return c.whole(o)
	}
	var vector Constant
	for i := range result.Length {
		vector.parts = append(vector.parts, c.component(o, i))
	}
	return vector
}

// whole returns a result that is no vector or small array, which only a selection has.
func (c *Constants) whole(o view.Operation) Constant {
	if o.Op != grammar.OpSelect {
		return unknown(o.Inst)
	}
	return choose(c.Of(o.Operand(0)), c.Of(o.Operand(1)), c.Of(o.Operand(2)))
}

func choose(condition, yes, no Constant) Constant {
	if condition.Unknown != 0 {
		return condition
	}
	if condition.Bits == 0 {
		yes = no
	}
	yes.Open = yes.Open || condition.Open
	return yes
}

// component returns one of an operation's result.
func (c *Constants) component(o view.Operation, i int64) Constant {
	operand := func(n int) Constant { return c.Of(o.Operand(min(n, o.Len()-1))).Part(i) }
	switch o.Op {
	case grammar.OpSelect:
		return choose(operand(0), operand(1), operand(2))
	case grammar.OpVectorShuffle:
		return c.shuffled(o, i)
	}
	fn := Core(o.Op)
	from, to := c.Types.OfValue(o.Operand(0)).Component(), c.Types.OfValue(o.Inst).Component()
	if o.Op == grammar.OpBitcast && from.Bits == to.Bits {
		return operand(0)
	}
	if fn == nil || from.Bits == 0 || to.Bits == 0 || from.Kind == types.OtherFloat || to.Kind == types.OtherFloat {
		return unknown(o.Inst)
	}
	x, y := operand(0), operand(1)
	operands := Operands{X: x.Bits, Y: y.Bits, Width: from.Bits, Out: to.Bits}
	result := Constant{Bits: fn(&operands) & Mask(to.Bits), Unknown: max(x.Unknown, y.Unknown), Open: x.Open || y.Open}
	if operands.Undefined && result.Unknown == 0 {
		result.Unknown = o.Inst.Index()
	}
	return result
}

func (c *Constants) shuffled(o view.Operation, i int64) Constant {
	picks := o.Literals(2)
	first, second := c.Types.OfValue(o.Operand(0)).Length, c.Types.OfValue(o.Operand(1)).Length
	switch {
	case i >= int64(len(picks)) || int64(picks[i]) >= first+second:
		return unknown(o.Inst)
	case int64(picks[i]) < first:
		return c.Of(o.Operand(0)).Part(int64(picks[i]))
	}
	return c.Of(o.Operand(1)).Part(int64(picks[i]) - first)
}

// insert returns a composite with one part replaced.
func insert(in spirv.Inst, s *types.Shape, composite Constant, indexes []uint32, part Constant) Constant {
	const maxDepth = 8
	switch {
	case len(indexes) == 0:
		return part
	case len(indexes) > maxDepth || s.Parts() > maxParts || int64(indexes[0]) >= s.Parts():
		return unknown(in)
	}
	var result Constant
	for i := range s.Parts() {
		result.parts = append(result.parts, composite.Part(i))
	}
	i := int64(indexes[0])
	result.parts[i] = insert(in, s.Part(i).Shape, result.parts[i], indexes[1:], part)
	return result
}
