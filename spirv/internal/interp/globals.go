package interp

import (
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Constant is the value of a specialization constant, for whichever type it has.
type Constant struct {
	Int   uint64 // for an integer or a boolean
	Float float64
	// Guessed is set if the user did not give it.
	Guessed bool
}

// declare takes an instruction at module scope.
func (c *compiler) declare(in spirv.Inst) {
	switch op := in.Op(); {
	case c.failure != nil:
	case op.Class() == grammar.ClassTypeDeclaration && op.HasResult():
		c.declareType(in)
	case op == grammar.OpVariable:
		c.variable(in)
	case op.Class() == grammar.ClassConstantCreation && op.HasType() && (op != grammar.OpConstantNull || c.slots(in) < 1<<16):
		c.declareConstant(in)
	}
}

// constant returns the first scalar of a value at module scope.
func (c *compiler) constant(def spirv.Inst) slot { return c.template[c.register(def)] }

func (c *compiler) declareConstant(in spirv.Inst) {
	s, dst := c.shapeOf(in.Type()), c.register(in)
	if c.failure != nil {
		return
	}
	switch in.Op() {
	case grammar.OpConstantNull:
		clear(c.template[dst : int64(dst)+s.slots])
	case grammar.OpConstantTrue, grammar.OpConstantFalse, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
		c.template[dst] = slot{bits: truth(in.Op() == grammar.OpConstantTrue || in.Op() == grammar.OpSpecConstantTrue)}
	case grammar.OpConstant, grammar.OpSpecConstant:
		if s.bits != 0 {
			c.template[dst] = slot{bits: (uint64(in.Arg(2)) | uint64(in.Arg(3))<<32) & mask(s.bits)}
		}
	case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		c.evaluate(in, operation{grammar.OpCompositeConstruct, in, 2})
	case grammar.OpConstantCompositeReplicateEXT, grammar.OpSpecConstantCompositeReplicateEXT:
		c.evaluate(in, operation{grammar.OpCompositeConstructReplicateEXT, in, 2})
	case grammar.OpSpecConstantOp:
		c.evaluate(in, operation{grammar.Op(in.Arg(2)), in, 3})
	}
	if d := c.p.Decorations(in.Result()); d.Is(program.HasSpecID) {
		c.specialize(&c.template[dst], s, d.SpecID, in.Index())
	}
}

func (c *compiler) specialize(value *slot, s *shape, id uint32, at spirv.Index) {
	given, ok := c.spec[id]
	switch {
	case !ok:
	case s.kind == boolean:
		value.bits = truth(given.Int != 0)
	case s.kind == integer:
		value.bits = given.Int & mask(s.bits)
	default:
		*value = floatSlot(given.Float, s, at)
	}
	if !ok || given.Guessed {
		value.taint |= FromSpec
	}
}

func floatSlot(f float64, s *shape, at spirv.Index) slot {
	switch {
	case s.kind == float && s.bits == 32:
		return slot{bits: uint64(math.Float32bits(float32(f)))}
	case s.kind == float && s.bits == 64:
		return slot{bits: math.Float64bits(f)}
	}
	return unknown(at)
}

// evaluate computes a constant by running its code on the initial registers.
func (c *compiler) evaluate(in spirv.Inst, o operation) {
	if c.value(in, o) && c.failure == nil {
		c.emit(op{code: opReturn})
		r := &Run{Shader: c.Shader}
		r.execute(&invocation{regs: c.template}, math.MaxInt64)
	}
	c.code = c.code[:0]
}

// isPrivate reports whether a pointer is to an invocation's own memory, which
// is in its registers.
func isPrivate(def spirv.Inst) bool {
	class, _, ok := program.Pointee(def)
	return ok && (class == grammar.StorageClassFunction || class == grammar.StorageClassPrivate || class == grammar.StorageClassInput)
}

// pointee returns the shape of what a pointer points to.
func (c *compiler) pointee(def spirv.Inst) *shape {
	if s := c.pointees[def.Index()]; s != nil {
		return s
	}
	_, typ, _ := program.Pointee(def)
	return c.shapeOf(typ)
}

// variable gives a variable its memory, and its register the address.
func (c *compiler) variable(in spirv.Inst) {
	s, self := c.pointee(in), c.register(in)
	if !isPrivate(in) {
		if o := c.declareObject(in, s); c.failure == nil {
			c.template[self] = slot{bits: uint64(o.base())}
		}
		return
	}
	first, initializer := c.allocate(s.slots, in.Index()), in.Def(3)
	if initializer.Op() == grammar.OpConstantNull && c.failure == nil {
		c.declareConstant(initializer)
	}
	if c.failure != nil {
		return
	}
	c.template[self], c.variables[in.Index()] = slot{bits: uint64(first)}, first
	switch d := c.p.Decorations(in.Result()); {
	case d.Is(program.HasBuiltIn):
		c.builtIns = append(c.builtIns, builtIn{d.BuiltIn, first, s.slots})
	case !initializer.Exists():
	case in.Index() < c.p.Globals:
		src := c.register(initializer)
		copy(c.template[first:int64(first)+s.slots], c.template[src:])
	default:
		c.move(first, c.register(initializer), s.slots)
	}
}
