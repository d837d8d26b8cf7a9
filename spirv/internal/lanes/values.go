package lanes

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// maxScalars is the most that a value has and is still followed scalar by scalar.
const maxScalars = 256

// lumped reports whether a composite is kept as one value, of which only the spread means anything.
func (w *walker) lumped(s *types.Shape) bool {
	return s.Kind == types.Composite && (s.Slots > maxScalars || s.Open && w.AnySpecialization)
}

func (w *walker) count(s *types.Shape) int {
	if w.lumped(s) {
		return 1
	}
	return int(s.Slots)
}

func width(s *types.Shape) uint8 {
	if s.Kind == types.Boolean {
		return 1
	}
	return cmp.Or(s.Bits, 32)
}

// leaves iterates over a shape's scalars, or yields the whole of one that is lumped.
func (w *walker) leaves(s *types.Shape) iter.Seq[types.Member] {
	return func(yield func(types.Member) bool) {
		if s.Kind != types.Composite || w.lumped(s) {
			yield(types.Member{Shape: s})
			return
		}
		s.Visit(func(part types.Member, _ []int) (descend, more bool) {
			return true, w.spend(0, 8) && (part.Kind == types.Composite || yield(part))
		})
	}
}

func (w *walker) anyOf(s *types.Shape, spread symbolic.Spread) symbolic.Value {
	return w.Fresh(width(s), symbolic.Limits(width(s), s.Signed), spread, symbolic.Source{})
}

// unknown returns a value of which nothing is known but its spread.
func (w *walker) unknown(s *types.Shape, spread symbolic.Spread) []symbolic.Value {
	values := make([]symbolic.Value, w.count(s))
	for leaf := range w.leaves(s) {
		values[leaf.Slot] = w.anyOf(leaf.Shape, spread)
	}
	return values
}

func spreadOf(values []symbolic.Value) (spread symbolic.Spread) {
	for _, v := range values {
		spread |= v.Spread()
	}
	return spread
}

// span returns the slots of a variable or a value.
func (w *walker) span(owner spirv.Inst, s *types.Shape) span {
	found, ok := w.slots[owner.Index()]
	if ok {
		return found
	}
	found = span{int32(len(w.slotOwners)), int32(w.count(s))}
	w.slots[owner.Index()] = found
	for range found.count {
		w.slotOwners = append(w.slotOwners, owner.Index())
	}
	if block := w.Graph.BlockOf(owner); block != cfg.NoBlock {
		f := w.prepare(w.Graph.Blocks[block].Func)
		f.spans = append(f.spans, found)
	}
	return found
}

func (w *walker) resultSpan(f program.FuncID) span {
	head := w.Program.Inst(w.Program.Functions[f].First)
	return w.span(head, w.shapes.OfValue(head))
}

func (w *walker) read(s *state, from span) []symbolic.Value {
	w.Work += int64(from.count)
	values := make([]symbolic.Value, from.count)
	for i := range values {
		values[i] = s.slots.get(from.first + int32(i))
	}
	return values
}

// write sets some slots. Those beyond the values become undefined.
func (w *walker) write(s *state, to span, values []symbolic.Value) {
	for i := range to.count {
		var v symbolic.Value
		if int(i) < len(values) {
			v = values[i]
		}
		s.slots.set(to.first+i, v)
	}
}

// define gives an instruction its result.
func (w *walker) define(s *state, in spirv.Inst, values []symbolic.Value) {
	if w.frame != nil && w.frame.outliving[in.Index()] {
		w.write(s, w.span(in, w.shapes.OfValue(in)), values)
	} else {
		w.values.Set(in.Index(), values)
	}
}

// value returns the scalars of what an instruction gave, which must not be changed. Some may be undefined.
func (w *walker) value(s *state, def spirv.Inst) []symbolic.Value {
	if values, ok := w.values.Get(def.Index()); ok {
		return values
	}
	shape := w.shapes.OfValue(def)
	switch from, inSlots := w.slots[def.Index()]; {
	case inSlots && def.Op() != grammar.OpVariable:
		return w.read(s, from)
	case def.Op() == grammar.OpUndef:
		return make([]symbolic.Value, w.count(shape))
	case def.Op() == grammar.OpVariable:
		return []symbolic.Value{symbolic.Constant(uint64(def.Result()), 64)}
	}
	return w.unknown(shape, symbolic.Varying)
}

// used is value for one that is looked at. What is undefined can then be anything.
func (w *walker) used(s *state, def spirv.Inst) []symbolic.Value {
	values := w.value(s, def)
	unsure := func(v symbolic.Value) bool { return !v.Defined() || v.Spread()&symbolic.Unsteady != 0 }
	if !slices.ContainsFunc(values, unsure) {
		return values
	}
	filled := w.unknown(w.shapes.OfValue(def), symbolic.Unsteady)
	for i := range min(len(values), len(filled)) {
		filled[i] = cmp.Or(w.settle(s, values[i]), filled[i])
	}
	return filled
}

// settle returns a value that only some invocations have set, if all who are here have.
func (w *walker) settle(s *state, v symbolic.Value) symbolic.Value {
	for s != nil {
		condition, x, partial := v.Partial()
		if !partial {
			break
		}
		if condition, _, _ = w.reduce(s, condition, maxNesting); condition != symbolic.True {
			break
		}
		v = x
	}
	return v
}

func (w *walker) scalar(s *state, def spirv.Inst) symbolic.Value {
	if values := w.used(s, def); len(values) > 0 {
		return values[0]
	}
	return w.Any(32, symbolic.Varying)
}

// setGlobals evaluates the constants and the variables at module scope that the slice needs.
func (w *walker) setGlobals(s *state) {
	for at := range w.Program.Globals {
		switch in := w.Program.Inst(at); {
		case w.Slice.Need(at) == slice.None || !w.spend(at, instructionWork):
		case fold.IsConstant(in):
			w.values.Set(at, w.constant(s, in))
		case in.Op() == grammar.OpVariable:
			w.variable(s, in)
		}
	}
}

func (w *walker) constant(s *state, in spirv.Inst) []symbolic.Value {
	constants, shape := w.Pipeline.Constants, w.shapes.OfValue(in)
	value := constants.Of(in)
	switch op := in.Op(); {
	case w.lumped(shape):
		return w.unknown(shape, 0)
	case shape.Kind == types.Composite && op != grammar.OpConstantNull && !constants.Patched(in):
		return w.compute(s, in)
	case !value.Open || !w.AnySpecialization:
		return w.folded(value, shape)
	case op == grammar.OpSpecConstantOp:
		return w.compute(s, in)
	}
	return []symbolic.Value{w.named(pipeline.SpecName(w.Program.Decorations(in.Result()).SpecID), shape)}
}

// folded returns the scalars of a constant that is a scalar, a vector, or all zeros.
func (w *walker) folded(value fold.Constant, shape *types.Shape) []symbolic.Value {
	values := make([]symbolic.Value, w.count(shape))
	for leaf := range w.leaves(shape) {
		if part := value.Part(leaf.Slot); part.Unknown == 0 {
			values[leaf.Slot] = symbolic.Constant(part.Bits, width(leaf.Shape))
		} else {
			values[leaf.Slot] = w.anyOf(leaf.Shape, 0)
		}
	}
	return values
}
