package attend

import (
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// What is said here of an integer holds under any specialization and whoever
// is idle, so it comes from constants alone, and never from a condition.

// search looks back through the definitions of an integer, for a bounded number of steps.
type search struct {
	*planner
	steps int
}

const searchSteps = 64

// sources returns the instructions whose result a value may be, looking through
// copies, variables and parameters. The zero Inst stands for any that is not found.
func (s *search) sources(def spirv.Inst) []spirv.Inst {
	if s.steps--; s.steps < 0 {
		return []spirv.Inst{{}}
	}
	switch op := def.Op(); {
	case op == grammar.OpCopyObject, op == grammar.OpBitcast && def.Def(2).Type().Op() == grammar.OpTypeInt:
		return s.sources(def.Def(2))
	case op == grammar.OpLoad && memory.SpaceOf(view.Load(def).Pointer()) == memory.Own:
		return s.stored(view.Load(def).Pointer(), def)
	case op == grammar.OpFunctionParameter:
		return s.passed(def, func(argument, _ spirv.Inst) []spirv.Inst { return s.sources(argument) })
	}
	return []spirv.Inst{def}
}

func (s *search) stored(pointer, user spirv.Inst) []spirv.Inst {
	cell, ok := s.cellOf(pointer, user)
	if s.steps--; !ok || s.steps < 0 {
		return []spirv.Inst{{}}
	}
	form := s.facts.SSA()
	id := form.Reaching(cell, s.g.BlockOf(user), user.Index())
	if id == ssa.Initial {
		if pointer.Op() == grammar.OpFunctionParameter {
			return s.passed(pointer, s.stored)
		}
		return []spirv.Inst{{}}
	}
	if in := s.p.Inst(form.Version(id).At); in.Op() == grammar.OpStore {
		store := view.Store(in)
		if s.facts.Memory().Pointer(store.Pointer()).Place == s.facts.Memory().Pointer(pointer).Place {
			return s.sources(store.Value())
		}
	}
	return []spirv.Inst{{}}
}

func (s *search) passed(param spirv.Inst, follow func(argument, call spirv.Inst) []spirv.Inst) (all []spirv.Inst) {
	f := s.p.FuncAt(param.Index())
	callers := s.p.Functions[f].Callers
	if len(callers) == 0 || len(callers) > s.steps {
		return []spirv.Inst{{}}
	}
	number := slices.Index(s.p.Parameters(f), param.Index())
	for _, call := range callers {
		in := s.p.Inst(call.At)
		all = append(all, follow(view.Call(in).Argument(number), in)...)
	}
	return all
}

// constant returns an integer's one value, read with a sign.
func (p *planner) constant(def spirv.Inst) (int64, bool) {
	sources := (&search{p, searchSteps}).sources(def)
	number, known := signed(sources[0])
	return number, known && len(slices.Compact(sources)) == 1
}

func signed(constant spirv.Inst) (int64, bool) {
	bits, known := constant.Uint()
	unused := 64 - constant.Type().Arg(1)
	return int64(bits<<unused) >> unused, known
}

// least returns a positive number that an integer is sure to reach, with or without a sign, or else 0.
func (p *planner) least(def spirv.Inst) int64 { return (&search{p, searchSteps}).least(def) }

func (s *search) least(def spirv.Inst) int64 {
	lowest := int64(math.MaxInt32)
	for _, source := range s.sources(def) {
		lowest = min(lowest, s.leastOf(source))
	}
	return lowest
}

// small bounds the numbers whose sums and products are followed, so that none overflows.
const small = 1 << 12

func (s *search) leastOf(in spirv.Inst) int64 {
	if number, known := signed(in); known {
		return max(number, 0)
	}
	if s.isWorkgroupSize(in) || s.isBuiltInCount(in) {
		return 1
	}
	o := view.OperationOf(in)
	if o.Op != grammar.OpIAdd && o.Op != grammar.OpIMul {
		return 0
	}
	a, b := s.least(o.Operand(0)), s.least(o.Operand(1))
	switch {
	case min(a, b) == 0 || max(a, b) > small:
		return 0
	case o.Op == grammar.OpIAdd:
		return a + b
	}
	return a * b
}

// isBuiltInCount reports whether an instruction loads a size or a number of groups, which is never 0.
func (p *planner) isBuiltInCount(in spirv.Inst) bool {
	if in.Op() == grammar.OpCompositeExtract {
		in = in.Def(2)
	}
	if in.Op() != grammar.OpLoad {
		return false
	}
	d := p.p.Decorations(p.facts.Memory().Variable(view.Load(in).Pointer()))
	counts := []grammar.BuiltIn{grammar.BuiltInSubgroupSize, grammar.BuiltInNumSubgroups, grammar.BuiltInNumWorkgroups}
	return d.Is(program.HasBuiltIn) && slices.Contains(counts, d.BuiltIn)
}

// isWorkgroupSize reports whether a constant is the size along one axis, which no specialization may make 0.
func (p *planner) isWorkgroupSize(in spirv.Inst) bool {
	o := view.OperationOf(in)
	if o.Op == grammar.OpCompositeExtract && o.Operand(0).Op() == grammar.OpSpecConstantComposite {
		in = o.Operand(0).Def(2 + int(o.Literals(1)[0]))
	}
	if sizes := p.p.SizeConstants(); len(sizes) == 1 {
		return in.Exists() && slices.Contains(sizes[0].Args()[2:], uint32(in.Result()))
	}
	// glslang gives LocalSizeId constants of its own, with the same SpecId as those in the code.
	d := p.p.Decorations(in.Result())
	mode := p.p.SizeMode(p.p.Entries[0].Func)
	if len(p.p.Entries) > 1 || p.p.SizeConstants() != nil || mode.Op() != grammar.OpExecutionModeId {
		return false
	}
	return d.Is(program.HasSpecID) && slices.ContainsFunc(mode.Args()[2:], func(id uint32) bool {
		extent := p.p.Decorations(spirv.ID(id))
		return extent.Is(program.HasSpecID) && extent.SpecID == d.SpecID
	})
}

// mayUnderflow reports whether an unsigned integer comes from a difference that
// could be below 0, as n-1 does. Behind "if (id >= n) return", nobody saw that.
func (s *search) mayUnderflow(def spirv.Inst) bool {
	if s.steps < 0 {
		return true
	}
	return slices.ContainsFunc(s.sources(def), s.underflows)
}

var arithmetic = []grammar.Class{grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassConversion}

func (s *search) underflows(in spirv.Inst) bool {
	o := view.OperationOf(in)
	switch {
	case s.steps < 0, o.Op == grammar.OpSNegate, o.Op == grammar.OpNot:
		return true
	case view.GLSL(in) == "UMin":
		return s.mayUnderflow(in.Def(4)) && s.mayUnderflow(in.Def(5))
	case view.GLSL(in) == "UMax":
		return s.mayUnderflow(in.Def(4)) || s.mayUnderflow(in.Def(5))
	case o.Op == grammar.OpISub:
		taken, known := s.constant(o.Operand(1))
		return !known || s.unsignedLeast(o.Operand(0)) < taken || s.mayUnderflow(o.Operand(0))
	case o.Op == grammar.OpPhi:
		return s.anyUnderflows(in, 2, 2)
	case o.Op == grammar.OpSelect:
		return s.anyUnderflows(in, 3, 1)
	case !slices.Contains(arithmetic, o.Op.Class()):
		number, _ := signed(in)
		return number < 0
	}
	for i := range o.Len() {
		if o.Op != grammar.OpBitwiseAnd && s.mayUnderflow(o.Operand(i)) {
			return true
		}
	}
	return false
}

// anyUnderflows leaves out the operands that come round a loop.
func (s *search) anyUnderflows(in spirv.Inst, first, stride int) bool {
	for arg := first; arg < len(in.Args()); arg += stride {
		if in.Def(arg).Index() < in.Index() && s.mayUnderflow(in.Def(arg)) {
			return true
		}
	}
	return false
}

// unsignedLeast is least for a sum of which some terms are only known not to be below 0.
func (s *search) unsignedLeast(def spirv.Inst) int64 {
	sources := s.sources(def)
	if o := view.OperationOf(sources[0]); len(sources) == 1 && o.Op == grammar.OpIAdd {
		return s.unsignedLeast(o.Operand(0)) + s.unsignedLeast(o.Operand(1))
	}
	return s.least(def)
}
