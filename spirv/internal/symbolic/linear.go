package symbolic

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// maxTerms bounds a form. A longer sum becomes one symbol.
const maxTerms = 24

// Add returns a sum.
func (a *Algebra) Add(x, y Value) Value {
	sum := Value{base: (x.base + y.base) & fold.Mask(x.Width), Width: x.Width}
	sum.lanes, sum.form = cmp.Or(x.lanes, y.lanes), cmp.Or(x.form, y.form)
	if x.lanes != nil && y.lanes != nil {
		lanes := a.addLanes(Value{lanes: x.lanes, Width: x.Width}, Value{lanes: y.lanes, Width: x.Width})
		sum.base, sum.lanes = (sum.base+lanes.base)&fold.Mask(x.Width), lanes.lanes
	}
	if x.form == nil || y.form == nil {
		return sum
	}
	var room [maxTerms]Term
	terms := addTerms(room[:0], x.form.Terms, y.form.Terms)
	if len(terms) > maxTerms {
		rest := a.symbol(Core(grammar.OpIAdd), x.Width, Limits(x.Width, true), x.UnknownPart(), y.UnknownPart())
		sum.form = rest.form
		return sum
	}
	sum.form = a.formOf(terms, x.Width)
	return sum
}

func (a *Algebra) addLanes(x, y Value) Value {
	return a.remember(Core(grammar.OpIAdd), x.Width, []Value{x, y}, func() Value {
		return a.PerLane(x.Width, func(lane int) uint64 { return x.Lane(lane) + y.Lane(lane) })
	})
}

// addTerms appends those of a sum.
func addTerms(sum, x, y []Term) []Term {
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].id < y[0].id:
			sum, x = append(sum, x[0]), x[1:]
		case x[0].id > y[0].id:
			sum, y = append(sum, y[0]), y[1:]
		default:
			sum = append(sum, Term{x[0].Factor + y[0].Factor, x[0].Symbol})
			x, y = x[1:], y[1:]
		}
	}
	return append(append(sum, x...), y...)
}

// Sub returns a difference.
func (a *Algebra) Sub(x, y Value) Value { return a.Add(x, a.Scale(y, -1)) }

// Scale multiplies by a constant.
func (a *Algebra) Scale(x Value, factor int64) Value {
	if factor == 1 {
		return x
	}
	result := Constant(x.base*uint64(factor), x.Width)
	if x.lanes != nil {
		lanes := Value{lanes: x.lanes, Width: x.Width}
		args := []Value{lanes, Constant(uint64(factor), x.Width)}
		result = a.Add(result, a.remember(Core(grammar.OpIMul), x.Width, args, func() Value {
			return a.PerLane(x.Width, func(lane int) uint64 { return lanes.Lane(lane) * uint64(factor) })
		}))
	}
	result.form = a.mapFactors(x.form, x.Width, func(n int64) int64 { return n * factor })
	return result
}

func (a *Algebra) mapFactors(f *Form, width uint8, change func(int64) int64) *Form {
	if f == nil {
		return nil
	}
	var room [maxTerms]Term
	terms := append(room[:0], f.Terms...)
	for i := range terms {
		terms[i].Factor = change(terms[i].Factor)
	}
	return a.formOf(terms, width)
}

// Mul returns a product, multiplied out if that is short, so that (t+1)*n - t*n is n.
func (a *Algebra) Mul(x, y Value) Value {
	if n, ok := x.Constant(); ok {
		return a.Scale(y, int64(n))
	}
	if n, ok := y.Constant(); ok {
		return a.Scale(x, int64(n))
	}
	return a.remember(Core(grammar.OpIMul), x.Width, []Value{x, y}, func() Value {
		xs, ys := a.summands(x), a.summands(y)
		if len(xs)*len(ys) > maxTerms/2 {
			return a.product(x, y)
		}
		sum := Constant(0, x.Width)
		for _, s := range xs {
			for _, t := range ys {
				sum = a.Add(sum, a.Scale(a.product(s.Value, t.Value), s.factor*t.factor))
			}
		}
		return sum
	})
}

// summand is a multiple of 1, of a vector or of a symbol.
type summand struct {
	factor int64
	Value
}

func (a *Algebra) summands(v Value) (all []summand) {
	if v.base != 0 {
		all = append(all, summand{int64(v.base), Constant(1, v.Width)})
	}
	if lanes := v.lanes; lanes != nil {
		unit := a.PerLane(v.Width, func(lane int) uint64 { return lanes.offsets[lane] / lanes.alignment })
		all = append(all, summand{int64(lanes.alignment), unit})
	}
	if v.form != nil {
		for _, term := range v.form.Terms {
			all = append(all, summand{term.Factor, a.Truncate(a.Of(term.Symbol), v.Width)})
		}
	}
	return all
}

func (a *Algebra) product(x, y Value) Value {
	one := Constant(1, x.Width)
	switch {
	case x == one:
		return y
	case y == one:
		return x
	case x.Known() && y.Known():
		return a.PerLane(x.Width, func(lane int) uint64 { return x.Lane(lane) * y.Lane(lane) })
	case x.form == nil || y.form != nil && y.form.id < x.form.id:
		x, y = y, x
	}
	within := x.sum().Times(y.sum())
	if limits := Limits(x.Width, within.Low < 0); !within.Within(limits) {
		within = limits
	}
	return a.symbol(Core(grammar.OpIMul), x.Width, within, x, y)
}

// sum returns the range of v's parts added up without wrapping, with its base read as signed.
func (v Value) sum() Interval {
	r := Point(fold.SignExtend(v.base, v.Width))
	if v.Width == 1 {
		r = Point(int64(v.base))
	}
	if v.lanes != nil {
		r = r.Plus(Interval{0, int64(min(v.lanes.highest, Infinity))})
	}
	if v.form != nil {
		r = r.Plus(v.form.Range)
	}
	return r
}

// Range returns what v can be, read as signed or not. It assumes nothing.
func (v Value) Range(signed bool) Interval {
	limits, sum := Limits(v.Width, signed), v.sum()
	if sum.Within(limits) {
		return sum
	}
	if v.Width < 61 {
		for _, turn := range [...]int64{1 << v.Width, -1 << v.Width} {
			if wrapped := sum.Plus(Point(turn)); wrapped.Within(limits) {
				return wrapped
			}
		}
	}
	return limits
}

// Truncate returns the same sum at another width. That is the same number only
// if the new width is smaller, or the sum did not wrap at the old one.
func (a *Algebra) Truncate(v Value, width uint8) Value {
	if v.Width == width {
		return v
	}
	result := Constant(uint64(fold.SignExtend(v.base, v.Width)), width)
	if lanes := v.lanes; lanes != nil {
		args := []Value{{lanes: lanes, Width: v.Width}}
		result = a.Add(result, a.remember(Op{Code: opTruncate}, width, args, func() Value {
			return a.PerLane(width, func(lane int) uint64 { return lanes.offsets[lane] })
		}))
	}
	result.form = a.mapFactors(v.form, width, func(n int64) int64 { return n })
	return result
}

// What a sum may hold and still be taken not to wrap.
const (
	maxPlainFactor   = 1<<16 - 1
	maxPlainConstant = 1 << 28
	// unbounded is the upper end of a size, a count or an offset of which nothing is known.
	unbounded = 1 << 24
)

// exact returns a 64-bit value whose parts add up to v, read as signed or not,
// without wrapping. If v may wrap, that is a symbol that stands for all of it.
//
// It makes this package's one assumption: a sum of sizes, offsets and ids does
// not wrap. That covers neither a difference that may go below zero, nor a
// large factor or constant as in a hash, nor a narrow type.
func (a *Algebra) exact(v Value, signed bool) Value {
	if v.Width == 64 && v.sum().Within(Limits(64, signed)) {
		return v
	}
	code := grammar.OpUConvert
	if signed {
		code = grammar.OpSConvert
	}
	return a.remember(Op{Code: code, Name: "exact"}, 64, []Value{v}, func() Value {
		switch {
		case v.Known() && signed:
			return a.PerLane(64, func(lane int) uint64 { return uint64(v.Offset(lane)) })
		case v.Known():
			return a.PerLane(64, v.Lane)
		case v.Width > 1 && v.sum().Within(Limits(v.Width, signed)):
			return a.Truncate(v, 64)
		case v.Symbol() == nil && v.plain(signed):
			return a.widenSum(v, signed)
		case v.Symbol() != nil && v.Width == 64 && v.form.Range.Low < 0 == signed:
			return v
		}
		return a.wrapped(v, code, signed)
	})
}

// plain reports whether a value is such a sum as [Algebra.exact] takes not to wrap.
func (v Value) plain(signed bool) bool {
	if v.Width < 32 || !v.KnownPart().sum().Within(Interval{-maxPlainConstant, maxPlainConstant}) {
		return false
	}
	open := false
	for _, term := range v.form.Terms {
		if abs(clamp(term.Factor)) > maxPlainFactor || !signed && (term.Factor < 0 || term.Range.Low < 0) {
			return false
		}
		if signed && term.scaledIntoSign(v.Width) {
			return false
		}
		open = open || term.Range.High >= unbounded
	}
	return open && (signed || v.sum().Low >= 0)
}

// scaledIntoSign reports whether a term may be a negative number that was rounded, as by x & ~3.
func (t Term) scaledIntoSign(width uint8) bool {
	limits := Limits(width, true)
	return t.Signed && t.Range.Low >= 0 && t.Range.Within(limits) && !t.Range.Times(Point(t.Factor)).Within(limits)
}

func (v Value) comesOfSigned() bool {
	signed := func(t Term) bool { return t.Signed || t.Range.Low < 0 || t.Factor < 0 }
	return v.Width > 1 && v.form != nil && (v.sum().Low < 0 || slices.ContainsFunc(v.form.Terms, signed))
}

// ReadAsSigned notes that the shader takes a value for a signed one. Ids and counts are too small to care.
func (v Value) ReadAsSigned() {
	for _, term := range v.Terms() {
		term.Signed = term.Signed || term.Source.Kind <= Input
	}
}

// widenSum reads each part of a plain sum by itself.
func (a *Algebra) widenSum(v Value, signed bool) Value {
	sum := a.Truncate(v.KnownPart(), 64)
	for _, term := range v.form.Terms {
		sum = a.Add(sum, a.Scale(a.exact(a.Truncate(a.Of(term.Symbol), v.Width), signed), term.Factor))
	}
	return sum
}

// wrapped returns a value that may wrap as a symbol. The known bits below all its factors stay apart.
func (a *Algebra) wrapped(v Value, code grammar.Op, signed bool) Value {
	unit := min(v.form.Divisor&-v.form.Divisor, 1<<max(v.Width, 2)>>2)
	if unit <= 1 || v.Width == 64 {
		return a.symbol(Core(code), 64, v.Range(signed), v)
	}
	low := a.lowBits(v, unit)
	high := a.Sub(v, low)
	within := high.Range(signed)
	within = Interval{FloorDiv(within.Low, unit), FloorDiv(within.High, unit)}
	code = grammar.OpUDiv
	if signed {
		code = grammar.OpSDiv
	}
	count := a.symbol(Core(code), v.Width, within, high, Constant(uint64(unit), v.Width))
	return a.Add(a.Scale(a.Truncate(count, 64), unit), a.exact(low, false))
}

// lowBits returns the known part of v modulo a power of two.
func (a *Algebra) lowBits(v Value, unit int64) Value {
	return a.Apply(Core(grammar.OpBitwiseAnd), v.Width, v.KnownPart(), Constant(uint64(unit-1), v.Width))
}

// Exact returns v as a 64-bit sum that does not wrap, on the assumption that [Algebra.exact] describes.
func (a *Algebra) Exact(v Value, signed bool) Value { return a.exact(v, signed) }

// Index returns an index as a 64-bit sum. Since it is in bounds, it did not go
// below zero, so a difference is taken as it stands too.
func (a *Algebra) Index(v Value) Value {
	large := func(term Term) bool {
		cut := term.Width > v.Width && !term.Range.Within(Limits(v.Width, term.Range.Low < 0))
		return cut || abs(clamp(term.Factor)) > maxPlainFactor
	}
	if v.Known() || v.Width < 32 || slices.ContainsFunc(v.form.Terms, large) ||
		!v.KnownPart().sum().Within(Interval{-maxPlainConstant, maxPlainConstant}) {
		return a.exact(v, true)
	}
	return a.Truncate(v, 64)
}

// shrink divides v's factors by a number that divides them all, and its known
// part too, rounding down. It returns the remainder of that as well.
func (a *Algebra) shrink(v Value, by int64) (quotient, remainder Value) {
	if by == 1 {
		return v, Constant(0, v.Width)
	}
	known := v.KnownPart()
	quotient = a.remember(Op{Code: opFloorDiv}, v.Width, []Value{known, Constant(uint64(by), 64)}, func() Value {
		if n, ok := known.Constant(); ok {
			return Constant(uint64(FloorDiv(fold.SignExtend(n, v.Width), by)), v.Width)
		}
		return a.PerLane(v.Width, func(lane int) uint64 { return uint64(FloorDiv(known.Offset(lane), by)) })
	})
	remainder = a.Sub(known, a.Scale(quotient, by))
	quotient.form = a.mapFactors(v.form, v.Width, func(n int64) int64 { return n / by })
	return quotient, remainder
}
