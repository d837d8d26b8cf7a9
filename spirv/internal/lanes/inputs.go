package lanes

import (
	"go/token"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// named returns the value of an input, of a constant that is open, or of the subgroup size.
func (w *walker) named(name string, shape *types.Shape) symbolic.Value {
	if _, known := w.Inputs[name]; !known {
		_, inMemory := w.Pipeline.Find(name)
		w.Inputs[name] = Input{w.newNamed(name, shape), inMemory && (shape.Kind == types.Integer || shape.Kind == types.Boolean)}
	}
	value := w.Inputs[name].Value
	if value.Width != width(shape) || shape.IsFloat() && value.Known() { // one id for two types
		return w.anyOf(shape, 0)
	}
	return value
}

func (w *walker) newNamed(name string, shape *types.Shape) symbolic.Value {
	source := symbolic.Source{Kind: symbolic.Input, Name: name}
	if shape.Kind != types.Integer && shape.Kind != types.Boolean {
		return w.Fresh(width(shape), symbolic.Limits(width(shape), false), 0, source)
	}
	if n, pinned := w.Pipeline.Pinned[name]; pinned {
		return symbolic.Constant(uint64(n), width(shape))
	}
	domain, constrained := w.Pipeline.Facts.Domains[name]
	if !constrained {
		domain = pipeline.Limits(shape)
	}
	if name == assume.SubgroupSize {
		domain.Low, domain.High = max(domain.Low, 1), min(domain.High, 128)
	}
	if other, defined := w.definition(name); defined && (other.Known() || domain == pipeline.Limits(shape)) && shape.Kind == types.Integer {
		return w.Truncate(other, shape.Bits)
	}
	modulus := max(domain.Modulus, 1)
	counts := symbolic.Interval{
		Low:  -symbolic.FloorDiv(domain.Remainder-domain.Low, modulus),
		High: symbolic.FloorDiv(domain.High-domain.Remainder, modulus),
	}
	if shape.Kind == types.Boolean || shape.Bits == 64 {
		return w.Fresh(width(shape), symbolic.Interval{Low: domain.Low, High: domain.High}, 0, source)
	}
	count := w.Fresh(shape.Bits, counts, 0, source)
	return w.Add(w.Scale(count, modulus), symbolic.Constant(uint64(domain.Remainder), shape.Bits))
}

// inputPlace is where an input lies: at a byte offset, or for each axis of a size at -1 less that.
type inputPlace struct {
	variable spirv.ID
	offset   int64
}

// inputAt returns the value of one. Names come from debug information, and two
// places may have the same, as the extents of an image do. They need not be equal.
func (w *walker) inputAt(place inputPlace, name string, shape *types.Shape) symbolic.Value {
	if first, taken := w.places[name]; !taken || first == place {
		w.places[name] = place
		return w.named(name, shape)
	}
	if w.namesakes[place].Width != width(shape) {
		w.namesakes[place] = w.newNamed(name, shape)
	}
	return w.namesakes[place]
}

// size returns the result of asking how large the first array or image at a binding is.
func (w *walker) size(s *state, o view.Operation, shape *types.Shape) (extents []symbolic.Value, ok bool) {
	of, zero := o.Operand(0), symbolic.Constant(0, 32)
	first := of.Op() == grammar.OpVariable || o.Op != grammar.OpArrayLength && w.scalar(s, of) == zero
	input, found := w.Pipeline.At(w.Program.Def(w.Memory.Variable(of)), -1)
	if !found || !first || shape.Component().Bits != 32 || o.Op == grammar.OpImageQuerySizeLod && w.scalar(s, o.Operand(1)) != zero {
		return nil, false
	}
	for axis := range shape.Slots {
		extents = append(extents, w.inputAt(inputPlace{w.Memory.Variable(of), -1 - axis}, input.Name, input.Shape))
	}
	return extents, true
}

// definition returns what a fact says that a name equals.
func (w *walker) definition(name string) (symbolic.Value, bool) {
	w.defining[name] = true
	defer delete(w.defining, name)
	circular := func(other string) bool { return w.defining[other] }
	for _, fact := range w.Pipeline.Facts.All {
		for _, e := range fact.Conjuncts() {
			if e.Op != token.EQL {
				continue
			}
			for _, sides := range [...][2]*assume.Expr{{e.X, e.Y}, {e.Y, e.X}} {
				if sides[0].Name == name && !slices.ContainsFunc(sides[1].Names(), circular) {
					return w.expression(sides[1]), true
				}
			}
		}
	}
	return symbolic.Value{}, false
}

// expression returns a part of a fact: a boolean, or a 64-bit number.
func (w *walker) expression(e *assume.Expr) symbolic.Value {
	switch {
	case e.Op == token.INT:
		return symbolic.Constant(uint64(e.Number), 64)
	case e.Op == token.IDENT:
		value, shape := w.subject(e.Name)
		if shape.Kind == types.Boolean {
			return w.Select(value, symbolic.Constant(1, 64), symbolic.Constant(0, 64))
		}
		return w.Exact(value, shape.Signed)
	case e.Op == token.NOT:
		return w.Not(w.expression(e.X))
	case e.Y == nil:
		return w.Scale(w.expression(e.X), -1)
	}
	resultWidth := uint8(64)
	if e.Op.Precedence() <= token.EQL.Precedence() {
		resultWidth = 1
	}
	return w.Apply(symbolic.Core(assume.Opcodes[e.Op]), resultWidth, w.expression(e.X), w.expression(e.Y))
}

var word = &types.Shape{Kind: types.Integer, Bits: 32, Slots: 1, Bytes: 4}

// subject returns what a name in a fact stands for.
func (w *walker) subject(name string) (symbolic.Value, *types.Shape) {
	if name == assume.SubgroupSize {
		return w.subgroupSize(), word
	}
	if input, found := w.Pipeline.Find(name); found {
		return w.named(name, input.Shape), input.Shape
	}
	for _, c := range pipeline.SpecConstants(w.Program) {
		if pipeline.SpecName(c.ID) == name {
			return w.constant(nil, c.Def)[0], w.shapes.OfValue(c.Def)
		}
	}
	return w.Any(32, 0), word
}

func (w *walker) assumeFacts() {
	for _, fact := range w.Pipeline.Facts.All {
		condition := w.expression(fact.Expr)
		if condition == symbolic.False {
			w.failure = &Failure{At: w.Entry.At, Reason: fact.Text + " does not hold of this configuration", Vacuous: true}
		}
		conjuncts(condition, maxNesting, func(literal symbolic.Value) bool {
			w.Facts = append(w.Facts, literal)
			return true
		})
	}
}

func (w *walker) subgroupSize() symbolic.Value {
	w.UsesSubgroups = true
	if w.SubgroupSize != 0 {
		return symbolic.Constant(uint64(w.SubgroupSize), 32)
	}
	return w.named(assume.SubgroupSize, word)
}
