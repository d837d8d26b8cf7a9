package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// shape returns that of what an instruction yields.
func (c *compiler) shape(def spirv.Inst) *types.Shape { return c.constants.Types.OfValue(def) }

// pointee returns the shape of what a pointer points to.
func (c *compiler) pointee(def spirv.Inst) *types.Shape {
	if s := c.pointees[def.Index()]; s != nil {
		return s
	}
	return c.constants.Types.Pointee(def)
}

// leaf is one scalar of a value in memory.
type leaf = types.Member

// leaves lists a shape's scalars in the order of their registers.
func (c *compiler) leaves(s *types.Shape) []leaf {
	all, ok := c.leafLists[s]
	if ok {
		return all
	}
	s.Visit(func(part types.Member, _ []int) (descend, more bool) {
		if part.Kind != types.Composite {
			all = append(all, part)
		}
		return true, c.spend(1)
	})
	c.leafLists[s] = all
	return all
}

// declare takes an instruction at module scope.
func (c *compiler) declare(in spirv.Inst) {
	switch in.Op() {
	case grammar.OpVariable:
		if !memory.SpaceOf(in).PerInvocation() || c.slice.Need(in.Index()) != slice.None {
			c.variable(in)
		}
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		if bits := c.constants.Types.Of(in).Bits; bits != 0 {
			c.cellShift = min(c.cellShift, bits/16)
		}
	}
}

// setConstant puts a constant's scalars in the registers from first on.
func (c *compiler) setConstant(def spirv.Inst, first register) {
	open := []fold.Constant{c.constants.Of(def)}
	c.shape(def).Visit(func(part types.Member, indexes []int) (descend, more bool) {
		if depth := len(indexes); depth > 0 {
			open = append(open[:depth], open[depth-1].Part(int64(indexes[depth-1])))
		}
		if part.Kind != types.Composite {
			c.template[first+register(part.Slot)] = constantSlot(open[len(indexes)])
		}
		return true, c.spend(1)
	})
}

func constantSlot(value fold.Constant) slot {
	s := slot{bits: value.Bits}
	if value.Unknown != 0 {
		s = unknown(value.Unknown)
	}
	if value.Open {
		s.taint |= FromSpec
	}
	return s
}

func floatSlot(f float64, s *types.Shape, at spirv.Index) slot {
	if bits, ok := fold.FloatBits(f, s); ok {
		return slot{bits: bits}
	}
	return unknown(at)
}

// variable gives a variable its memory, and its register the address. What
// each invocation has a copy of is in its registers.
func (c *compiler) variable(in spirv.Inst) {
	s, self := c.pointee(in), c.register(in)
	if !memory.SpaceOf(in).PerInvocation() {
		o := c.declareObject(in, s)
		c.watchObject(o, in)
		if c.failure == nil {
			c.template[self] = slot{bits: uint64(o.base())}
			c.commonVariables = append(c.commonVariables, commonVariable{o, self})
		}
		return
	}
	first, initializer := c.allocate(s.Slots, in.Index()), view.Variable(in).Initializer()
	var src register
	if initializer.Exists() {
		src = c.register(initializer)
	}
	if c.failure != nil {
		return
	}
	c.template[self], c.variables[in.Index()] = slot{bits: uint64(first)}, first
	switch d := c.p.Decorations(in.Result()); {
	case d.Is(program.HasBuiltIn):
		c.builtIns = append(c.builtIns, builtIn{d.BuiltIn, first, s.Slots})
	case !initializer.Exists():
	case in.Index() < c.p.Globals:
		copy(c.template[first:int64(first)+s.Slots], c.template[src:])
	default:
		c.move(first, src, s.Slots)
	}
}
