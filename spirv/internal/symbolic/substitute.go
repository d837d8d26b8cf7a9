package symbolic

import (
	"iter"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// Substitution replaces symbols by values, and simplifies what was built on them.
type Substitution struct {
	algebra *Algebra
	values  map[*Symbol]Value
	oldest  int32 // No symbol that is older depends on one that is replaced.
}

// Substitute returns the substitution of one symbol.
func (a *Algebra) Substitute(s *Symbol, by Value) *Substitution {
	return &Substitution{a, map[*Symbol]Value{s: by}, s.id}
}

// In returns a value with the symbol replaced.
func (s *Substitution) In(v Value) Value {
	done := func(symbol *Symbol) bool {
		_, ok := s.values[symbol]
		return ok || symbol.id < s.oldest
	}
	s.algebra.Visit(v, done, func(symbol *Symbol) { s.values[symbol] = s.rebuild(symbol) })
	return s.sum(v)
}

// rebuild returns a symbol's value, once those of its operands are there.
func (s *Substitution) rebuild(symbol *Symbol) Value {
	a := s.algebra
	args := make([]Value, len(symbol.Args))
	for i, arg := range symbol.Args {
		args[i] = s.sum(arg)
	}
	switch {
	case slices.Equal(args, symbol.Args):
		return a.Of(symbol)
	case strings.HasSuffix(symbol.Op.Name, approximately):
		return a.symbol(symbol.Op, symbol.Width, symbol.Range, args...)
	case symbol.Op.Code == opNotNegative:
		return a.notNegativeBy(args[0], symbol.Op.Name != assumed)
	}
	return a.Apply(symbol.Op, symbol.Width, args...)
}

func (s *Substitution) sum(v Value) Value {
	if v.form == nil {
		return v
	}
	a, sum := s.algebra, v.KnownPart()
	for _, term := range v.form.Terms {
		part, replaced := s.values[term.Symbol]
		switch {
		case !replaced || part.Symbol() == term.Symbol:
			part = a.Of(term.Symbol)
		case v.Width == 1 && v.base == 1:
			return a.Not(part)
		case v.Width == 1:
			return part
		case v.Width > part.Width:
			part = a.exact(part, term.Range.Low < 0)
		}
		sum = a.Add(sum, a.Scale(a.Truncate(part, v.Width), term.Factor))
	}
	return sum
}

// Visit calls visit for each symbol that v is built on and that is not done,
// operands first. visit must make it done.
func (a *Algebra) Visit(v Value, done func(*Symbol) bool, visit func(*Symbol)) {
	stack := make([]*Symbol, 0, 32)
	push := func(v Value) {
		if v.form == nil {
			return
		}
		for _, term := range v.form.Terms {
			if !done(term.Symbol) {
				stack = append(stack, term.Symbol)
			}
		}
	}
	for push(v); len(stack) > 0; {
		a.Work += lookupWork
		depth := len(stack)
		top := stack[depth-1]
		if done(top) {
			stack = stack[:depth-1]
			continue
		}
		for _, arg := range top.Args {
			push(arg)
		}
		if len(stack) == depth {
			visit(top)
			stack = stack[:depth-1]
		}
	}
}

// function returns what computes a symbol from its operands, or nil.
func (s *Symbol) function() fold.Func {
	if len(s.Args) == 0 {
		return nil
	}
	return Op{s.Op.Code, strings.TrimSuffix(s.Op.Name, approximately)}.Func()
}

// Leaves iterates over the symbols under a value that are not computed from others, once each.
func (a *Algebra) Leaves(v Value) iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) {
		seen, more := map[*Symbol]bool{}, true
		a.Visit(v, func(s *Symbol) bool { return seen[s] || !more }, func(s *Symbol) {
			seen[s] = true
			more = s.function() != nil || yield(s)
		})
	}
}

// Evaluator computes values in one lane, given those of the leaves.
type Evaluator struct {
	Algebra *Algebra
	Lane    int
	Leaf    func(*Symbol) int64
	// Undefined is set once an operation has had no result.
	Undefined bool
	values    arena.Table[int32, int64] // by the symbol's id
}

// Forget starts afresh, for other leaves.
func (e *Evaluator) Forget() {
	e.values.Clear()
	e.Undefined = false
}

// Bits returns a value. What is undefined or not modelled comes out as anything.
func (e *Evaluator) Bits(v Value) uint64 {
	done := func(s *Symbol) bool {
		_, ok := e.values.Get(s.id)
		return ok
	}
	e.Algebra.Visit(v, done, func(s *Symbol) { e.values.Set(s.id, e.compute(s)) })
	return e.sum(v)
}

func (e *Evaluator) sum(v Value) uint64 {
	sum := v.Lane(e.Lane)
	if v.form != nil {
		for _, term := range v.form.Terms {
			value, _ := e.values.Get(term.id)
			sum += uint64(term.Factor * value)
		}
	}
	return sum & fold.Mask(v.Width)
}

func (e *Evaluator) compute(s *Symbol) int64 {
	fn := s.function()
	if fn == nil {
		return e.Leaf(s)
	}
	var args [4]Value
	for i, arg := range s.Args {
		args[i] = Constant(e.sum(arg), arg.Width)
	}
	result, defined := e.Algebra.evaluate(fn, operandsAt(0, s.Width, args[:len(s.Args)]))
	result &= fold.Mask(s.Width)
	e.Undefined = e.Undefined || !defined
	if s.Range.Low < 0 {
		return fold.SignExtend(result, s.Width)
	}
	return int64(result)
}
