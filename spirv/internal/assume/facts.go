package assume

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
)

// Fact is a condition, with the words in which the user gave it.
type Fact struct {
	*Expr
	Text string
}

// Equals returns the fact that a name has a value.
func Equals(name string, value int64, text string) Fact {
	return Fact{&Expr{Op: token.EQL, X: &Expr{Op: token.IDENT, Name: name}, Y: &Expr{Op: token.INT, Number: value}}, text}
}

// Facts is several that all hold.
type Facts struct {
	All []Fact
	// Domains holds what the types of the names, and the facts about one name alone, allow each.
	Domains map[string]solve.Variable
	names   []string
}

// Unlimited is the domain of a name whose type is not known.
var Unlimited = solve.Variable{Low: -1 << 61, High: 1 << 61}

// Combine puts facts together, given what each name's type allows. It fails
// unless it finds values for which they all hold, as anything follows from a contradiction.
func Combine(all []Fact, limits func(name string) solve.Variable) (*Facts, error) {
	f := combine(all, limits)
	if _, ok := f.Obey(func(string) int64 { return 1 }, nil); ok {
		return f, nil
	}
	// Name as few as will show it.
	for i := len(all) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(all), i, i+1)
		if _, ok := combine(fewer, limits).Obey(func(string) int64 { return 1 }, nil); !ok {
			all = fewer
		}
	}
	var texts []string
	for _, fact := range all {
		texts = append(texts, fact.Text)
	}
	if len(texts) == 1 {
		return nil, fmt.Errorf("no value was found for which %s holds", texts[0])
	}
	return nil, fmt.Errorf("%s contradict each other: no values were found for which all hold", strings.Join(texts, " and "))
}

func combine(all []Fact, limits func(name string) solve.Variable) *Facts {
	f := &Facts{All: all, Domains: map[string]solve.Variable{}}
	for _, fact := range all {
		for _, name := range fact.Names() {
			if _, known := f.Domains[name]; !known {
				f.Domains[name], f.names = limits(name), append(f.names, name)
			}
		}
	}
	// The second time, a name that has just one value counts as that number, as in count % GROUP == 0.
	for range 2 {
		for _, fact := range all {
			for _, part := range fact.Conjuncts() {
				f.narrow(part.Op, f.settled(part.X), f.settled(part.Y))
				f.narrow(mirrored(part.Op), f.settled(part.Y), f.settled(part.X))
			}
		}
	}
	return f
}

// settled returns an expression with numbers for the names that have one value.
func (f *Facts) settled(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	if d := f.Domains[e.Name]; e.Op == token.IDENT && d.Low == d.High {
		return &Expr{Op: token.INT, Number: d.Low}
	}
	other := *e
	other.X, other.Y = f.settled(e.X), f.settled(e.Y)
	return &other
}

// mirrored returns the comparison that says the same with its operands swapped.
func mirrored(op token.Token) token.Token {
	if op == token.EQL || op == token.NEQ {
		return op
	}
	return swap(op, token.LSS, token.GTR, token.LEQ, token.GEQ)
}

// opposite returns the comparison that holds where another does not.
func opposite(op token.Token) token.Token {
	return swap(op, token.EQL, token.NEQ, token.LSS, token.GEQ, token.GTR, token.LEQ)
}

// swap returns the other of the pair that op is in.
func swap(op token.Token, pairs ...token.Token) token.Token {
	if i := slices.Index(pairs, op); i >= 0 {
		return pairs[i^1]
	}
	return token.ILLEGAL
}

// narrow takes a comparison of a name, or of its remainder, with a number.
func (f *Facts) narrow(op token.Token, x, y *Expr) {
	if x == nil || y == nil || len(y.Names()) > 0 {
		return
	}
	n, _ := y.value(nil)
	if modulus := x.modulus(); modulus > 0 && op == token.EQL && 0 <= n && n < modulus {
		d := f.Domains[x.X.Name]
		// Of two congruences, one that implies the other will do. The search sees to the rest.
		if d.Modulus == 0 || modulus%d.Modulus == 0 {
			d.Modulus, d.Remainder = modulus, n
		}
		f.Domains[x.X.Name] = d
	}
	if x.Op != token.IDENT {
		return
	}
	d := f.Domains[x.Name]
	switch {
	case op == token.EQL:
		d.Low, d.High = max(d.Low, n), min(d.High, n)
	case op == token.LSS, op == token.NEQ && n == d.High:
		d.High = min(d.High, n-1)
	case op == token.LEQ:
		d.High = min(d.High, n)
	case op == token.GTR, op == token.NEQ && n == d.Low:
		d.Low = max(d.Low, n+1)
	case op == token.GEQ:
		d.Low = max(d.Low, n)
	}
	f.Domains[x.Name] = d
}

// modulus returns m for name%m and name&(m-1), and otherwise 0.
func (e *Expr) modulus() int64 {
	if e.Op != token.REM && e.Op != token.AND || e.X.Op != token.IDENT || len(e.Y.Names()) > 0 {
		return 0
	}
	n, _ := e.Y.value(nil)
	switch {
	case n <= 0 || n > 1<<30:
		return 0
	case e.Op == token.REM:
		return n
	case n&(n+1) == 0:
		return n + 1
	}
	return 0
}

// Names lists those that the facts speak of.
func (f *Facts) Names() []string { return f.names }

// Obey returns values for all the names for which every fact holds: those that
// are fixed, and for the others values near to those that are wanted.
func (f *Facts) Obey(wanted func(name string) int64, fixed map[string]int64) (values map[string]int64, ok bool) {
	const tries = 20_000
	variables := make([]solve.Variable, len(f.names))
	for i, name := range f.names {
		v := f.Domains[name]
		v.Start = wanted(name)
		if n, given := fixed[name]; given {
			v.Low, v.High = max(v.Low, n), min(v.High, n)
		}
		if v.Empty() {
			return nil, false
		}
		variables[i] = v
	}
	values = map[string]int64{}
	assign := func(chosen []int64) {
		for i, name := range f.names {
			values[name] = chosen[i]
		}
	}
	chosen, ok := solve.Search(variables, func(chosen []int64) float64 {
		assign(chosen)
		return f.Cost(values)
	}, tries)
	assign(chosen)
	return values, ok
}

// Cost says how far values for all the names are from obeying the facts.
func (f *Facts) Cost(values map[string]int64) (cost float64) {
	for _, fact := range f.All {
		cost += fact.cost(values, true)
	}
	return cost
}

// cost says how far a condition is from being as it is wanted.
func (e *Expr) cost(values map[string]int64, want bool) float64 {
	switch {
	case e.Op == token.NOT:
		return e.X.cost(values, !want)
	case e.Op == token.LAND && want, e.Op == token.LOR && !want:
		return e.X.cost(values, want) + e.Y.cost(values, want)
	case e.Op == token.LAND, e.Op == token.LOR:
		return min(e.X.cost(values, want), e.Y.cost(values, want))
	}
	x, xDefined := e.X.value(values)
	y, yDefined := e.Y.value(values)
	if !xDefined || !yDefined {
		return solve.Miss(math.MaxInt64)
	}
	op, above := e.Op, float64(x-y)
	if !want {
		op = opposite(op)
	}
	switch op {
	case token.EQL:
		return solve.Miss(math.Abs(above))
	case token.NEQ:
		return solve.Miss(1 - math.Abs(above))
	case token.LSS:
		return solve.Miss(above + 1)
	case token.LEQ:
		return solve.Miss(above)
	case token.GTR:
		return solve.Miss(1 - above)
	}
	return solve.Miss(-above)
}

// value returns that of an expression that is no condition, unless it divides by 0 or shifts too far.
func (e *Expr) value(values map[string]int64) (n int64, defined bool) {
	switch e.Op {
	case token.INT:
		return e.Number, true
	case token.IDENT:
		return values[e.Name], true
	}
	x, defined := e.X.value(values)
	if e.Y == nil {
		return -x, defined
	}
	y, yDefined := e.Y.value(values)
	operands := fold.Operands{X: uint64(x), Y: uint64(y), Width: 64, Out: 64}
	fn := fold.Core(Opcodes[e.Op])
	if fn == nil {
		return 0, false
	}
	n = int64(fn(&operands))
	return n, defined && yDefined && !operands.Undefined
}

// Opcodes holds the instruction that does what each operator with two operands does.
var Opcodes = [...]grammar.Op{
	token.ADD: grammar.OpIAdd, token.SUB: grammar.OpISub, token.MUL: grammar.OpIMul,
	token.QUO: grammar.OpSDiv, token.REM: grammar.OpSRem,
	token.AND: grammar.OpBitwiseAnd, token.OR: grammar.OpBitwiseOr, token.XOR: grammar.OpBitwiseXor,
	token.SHL: grammar.OpShiftLeftLogical, token.SHR: grammar.OpShiftRightArithmetic,
	token.EQL: grammar.OpIEqual, token.NEQ: grammar.OpINotEqual,
	token.LSS: grammar.OpSLessThan, token.LEQ: grammar.OpSLessThanEqual,
	token.GTR: grammar.OpSGreaterThan, token.GEQ: grammar.OpSGreaterThanEqual,
	token.LAND: grammar.OpLogicalAnd, token.LOR: grammar.OpLogicalOr,
}
