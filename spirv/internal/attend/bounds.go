package attend

import (
	"maps"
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
	// open holds the phis of variables that it is within, and judged the instructions that it has looked at for underflow.
	open   map[ssa.VersionID]bool
	judged map[spirv.Inst]bool
}

const searchSteps = 128

func (p *planner) search() *search {
	return &search{p, searchSteps, map[ssa.VersionID]bool{}, map[spirv.Inst]bool{}}
}

// sources returns the instructions whose result a value may be, or be a part of, looking through
// copies, variables, parameters and calls. The zero Inst stands for any that is not found.
func (s *search) sources(def spirv.Inst) []spirv.Inst {
	if s.steps--; s.steps < 0 {
		return []spirv.Inst{{}}
	}
	switch op := def.Op(); {
	case op == grammar.OpCopyObject, op == grammar.OpBitcast && def.Def(2).Type().Op() == grammar.OpTypeInt:
		return s.sources(def.Def(2))
	case op == grammar.OpLoad && memory.SpaceOf(view.Load(def).Pointer()) == memory.Own:
		return s.stored(view.Load(def).Pointer(), def)
	case op == grammar.OpFunctionCall:
		return s.returned(s.p.Func(view.Call(def).Callee()))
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
	version := form.Version(id)
	if version.Kind == ssa.Phi {
		return s.merged(id, pointer)
	}
	if store := view.Store(s.p.Inst(version.At)); spirv.Inst(store).Op() == grammar.OpStore {
		if overlap, _ := s.facts.Memory().Pointer(store.Pointer()).Overlap(form.Cell(cell).Path); overlap == memory.Total {
			return s.sources(store.Value())
		}
	}
	return []spirv.Inst{{}}
}

func (s *search) merged(phi ssa.VersionID, pointer spirv.Inst) (all []spirv.Inst) {
	if s.open[phi] {
		return nil
	}
	s.open[phi] = true
	defer delete(s.open, phi)
	for _, pred := range s.g.Preds(s.facts.SSA().Version(phi).Block) {
		if s.g.Blocks[pred].Reachable() && s.steps >= 0 {
			all = append(all, s.stored(pointer, s.p.Inst(s.g.Blocks[pred].Last))...)
		}
	}
	return s.unlessExhausted(all)
}

func (s *search) returned(f program.FuncID) (all []spirv.Inst) {
	blocks := s.g.Functions[f]
	for block := blocks.Entry; block < blocks.End && s.steps >= 0; block++ {
		s.steps--
		if last := s.p.Inst(s.g.Blocks[block].Last); last.Op() == grammar.OpReturnValue {
			all = append(all, s.sources(last.Def(0))...)
		}
	}
	return s.unlessExhausted(all)
}

func (s *search) unlessExhausted(found []spirv.Inst) []spirv.Inst {
	if s.steps < 0 {
		return []spirv.Inst{{}}
	}
	return found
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

// constant returns an integer's one value, read with a sign, or 0 if it has no such.
func (p *planner) constant(def spirv.Inst) (int64, bool) {
	sources := slices.Compact(p.search().sources(def))
	if len(sources) != 1 {
		return 0, false
	}
	return signed(sources[0])
}

func signed(constant spirv.Inst) (int64, bool) {
	bits, known := constant.Uint()
	unused := 64 - constant.Type().Arg(1)
	return int64(bits<<unused) >> unused, known
}

// least returns a positive number that an integer is sure to reach, with or without a sign, or else 0.
func (p *planner) least(def spirv.Inst) int64 { return p.search().least(def) }

func (s *search) least(def spirv.Inst) int64 {
	sources, lowest := s.sources(def), int64(math.MaxInt32)
	if sources == nil {
		return 0
	}
	for _, source := range sources {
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

// mayUnderflow reports whether an unsigned integer may come from a difference
// that is below 0, as n-1 does. Behind "if (id >= n) return", nobody saw that.
func (s *search) mayUnderflow(def spirv.Inst) bool {
	return slices.ContainsFunc(s.sources(def), s.underflows)
}

var (
	// outside holds what gives the numbers that a shader starts from.
	outside = []grammar.Op{
		grammar.OpLoad, grammar.OpSpecConstant, grammar.OpArrayLength, grammar.OpImageQuerySize, grammar.OpImageQuerySizeLod,
	}
	// keepSign holds what gives nothing below 0 from operands that are not.
	keepSign = []grammar.Op{
		grammar.OpIAdd, grammar.OpIMul, grammar.OpUDiv, grammar.OpSDiv, grammar.OpBitwiseOr, grammar.OpBitwiseXor,
		grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic,
		grammar.OpUConvert, grammar.OpSConvert, grammar.OpBitcast,
		grammar.OpCompositeConstruct, grammar.OpConstantComposite, grammar.OpSpecConstantComposite,
	}
)

func (s *search) underflows(in spirv.Inst) bool {
	if s.judged[in] { // It has come round a loop, or has been cleared.
		return false
	}
	s.judged[in] = in.Exists()
	o := view.OperationOf(in)
	operand := func(i int) bool { return s.mayUnderflow(o.Operand(i)) }
	every := func(first, stride int) (may bool) {
		for i := first; i < o.Len() && !may; i += stride {
			may = operand(i)
		}
		return may
	}
	if number, known := signed(in); known {
		return number < 0
	}
	switch name := view.GLSL(in); {
	case name == "UMin", o.Op == grammar.OpBitwiseAnd:
		return s.apart(o.Operand(0)) && s.apart(o.Operand(1))
	case name == "UMax", name == "SMin", name == "SMax", slices.Contains(keepSign, o.Op):
		return every(0, 1)
	case o.Op == grammar.OpUMod:
		return operand(1)
	case o.Op == grammar.OpCompositeExtract:
		return operand(0)
	case o.Op == grammar.OpPhi:
		return every(0, 2)
	case o.Op == grammar.OpSelect:
		return every(1, 1)
	case o.Op == grammar.OpISub:
		taken, known := s.constant(o.Operand(1))
		return !known || s.unsignedLeast(o.Operand(0)) < taken || operand(0)
	}
	return !slices.Contains(outside, o.Op)
}

// apart is mayUnderflow for an operand that need not decide the answer, so that what it judges is not kept.
func (s *search) apart(def spirv.Inst) bool {
	judged := maps.Clone(s.judged)
	defer func() { s.judged = judged }()
	return s.mayUnderflow(def)
}

// unsignedLeast is least for a sum of which some terms are only known not to be below 0.
func (s *search) unsignedLeast(def spirv.Inst) int64 {
	sources := s.sources(def)
	if len(sources) == 1 && view.OperationOf(sources[0]).Op == grammar.OpIAdd {
		o := view.OperationOf(sources[0])
		return s.unsignedLeast(o.Operand(0)) + s.unsignedLeast(o.Operand(1))
	}
	return s.least(def)
}
