package symbolic_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// twin is a value together with what it really is in each lane, for one choice of the leaves.
type twin struct {
	symbolic.Value
	bits []uint64
	text string
}

// world is an algebra with leaves whose values have been chosen.
type world struct {
	*symbolic.Algebra
	random *rand.Rand
	leaves map[*symbolic.Symbol][]int64
	pool   []twin
	// wraps allows leaves and constants with which plain sums wrap.
	wraps bool
}

const lanes, subgroup = 16, 4

func newWorld(seed uint64, wraps bool) *world {
	w := &world{
		Algebra: symbolic.New(lanes, subgroup), random: rand.New(rand.NewPCG(seed, 1)),
		leaves: map[*symbolic.Symbol][]int64{}, wraps: wraps,
	}
	w.known("lane", func(lane int) uint64 { return uint64(lane) })
	for _, n := range []int64{0, 1, 2, 3, 4, 15, 16, 32, 48, -1, -16, 0x9E3779B9, 1 << 31} {
		w.known(fmt.Sprint(n), func(int) uint64 { return uint64(n) })
	}
	w.leaf("n", symbolic.Limits(32, false), 0)
	w.leaf("m", symbolic.Limits(32, false), 0)
	w.leaf("group", symbolic.Interval{High: 1<<31 - 1}, 0)
	w.leaf("i", symbolic.Limits(32, true), 0)
	w.leaf("few", symbolic.Interval{Low: 1, High: 5}, 0)
	w.leaf("data", symbolic.Limits(32, false), symbolic.Varying)
	return w
}

func (w *world) known(text string, of func(int) uint64) {
	t := twin{Value: w.PerLane(32, of), text: text}
	for lane := range lanes {
		t.bits = append(t.bits, of(lane)&fold.Mask(32))
	}
	w.pool = append(w.pool, t)
}

func (w *world) leaf(text string, within symbolic.Interval, spread symbolic.Spread) {
	t := twin{Value: w.Fresh(32, within, spread, symbolic.Source{}), text: text}
	if !w.wraps || w.random.IntN(2) == 0 {
		within = within.Meet(symbolic.Interval{Low: -40, High: 40})
	}
	var n int64
	for lane := range lanes {
		if lane == 0 || spread != 0 {
			n = within.High - w.random.Int64N(within.High-within.Low+1)>>w.random.IntN(33)
		}
		t.bits = append(t.bits, uint64(n)&fold.Mask(32))
		w.leaves[t.Symbol()] = append(w.leaves[t.Symbol()], n)
	}
	w.pool = append(w.pool, t)
}

func (w *world) pick(width uint8) twin {
	for {
		// Mostly the latest, so that expressions grow deep.
		i := w.random.IntN(len(w.pool))
		if w.random.IntN(3) == 0 {
			i = max(0, len(w.pool)-1-w.random.IntN(3))
		}
		if w.pool[i].Width == width {
			return w.pool[i]
		}
	}
}

// apply returns false if the result is undefined in some lane.
func (w *world) apply(op symbolic.Op, width uint8, args ...twin) (twin, bool) {
	t := twin{text: op.Code.String() + op.Name + "("}
	var values []symbolic.Value
	for _, arg := range args {
		values, t.text = append(values, arg.Value), t.text+arg.text+","
	}
	t.text += ")"
	for lane := range lanes {
		at := func(i int) uint64 { return args[min(i, len(args)-1)].bits[lane] }
		o := fold.Operands{X: at(0), Y: at(1), Z: at(2), Width: args[0].Width, Out: width}
		t.bits = append(t.bits, op.Func()(&o)&fold.Mask(width))
		if o.Undefined {
			return t, false
		}
	}
	t.Value = w.Apply(op, width, values...)
	return t, true
}

var (
	// exactOps assume nothing, given a power of two for a divisor.
	exactOps = []grammar.Op{
		grammar.OpIAdd, grammar.OpIAdd, grammar.OpISub, grammar.OpIMul, grammar.OpIMul, grammar.OpBitwiseAnd, grammar.OpBitwiseOr,
		grammar.OpBitwiseXor, grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical,
	}
	divisions   = []grammar.Op{grammar.OpUDiv, grammar.OpUMod, grammar.OpSDiv, grammar.OpSMod, grammar.OpSRem, grammar.OpShiftRightArithmetic}
	comparisons = []grammar.Op{
		grammar.OpIEqual, grammar.OpINotEqual, grammar.OpULessThan, grammar.OpSLessThan, grammar.OpUGreaterThanEqual, grammar.OpSGreaterThan,
	}
)

func (w *world) step() (twin, bool) {
	oneOf := func(ops []grammar.Op) symbolic.Op { return symbolic.Core(ops[w.random.IntN(len(ops))]) }
	hasBoolean := slices.ContainsFunc(w.pool, func(t twin) bool { return t.Width == 1 })
	switch n := w.random.IntN(12); {
	case n == 0 && hasBoolean:
		return w.apply(symbolic.Core(grammar.OpSelect), 32, w.pick(1), w.pick(32), w.pick(32))
	case n == 1 && hasBoolean:
		return w.apply(oneOf([]grammar.Op{grammar.OpLogicalAnd, grammar.OpLogicalOr, grammar.OpLogicalEqual}), 1, w.pick(1), w.pick(1))
	case n == 2:
		return w.apply(symbolic.GLSL([]string{"UMin", "UMax", "SMin", "SMax"}[w.random.IntN(4)]), 32, w.pick(32), w.pick(32))
	case n == 3:
		return w.apply(oneOf(comparisons[:2]), 1, w.pick(32), w.pick(32))
	case n == 11 && !w.wraps && w.random.IntN(4) == 0:
		return w.apply(symbolic.Core(grammar.OpBitFieldUExtract), 32, w.pick(32), w.pick(32), w.pick(32))
	case n < 6 && !w.wraps:
		return w.apply(oneOf(comparisons), 1, w.pick(32), w.pick(32))
	case n < 8 && !w.wraps:
		return w.apply(oneOf(divisions), 32, w.pick(32), w.pick(32))
	}
	return w.apply(oneOf(exactOps), 32, w.pick(32), w.pick(32))
}

// check compares all that the algebra says of a value with the truth.
func (w *world) check(t twin) error {
	var yes, no symbolic.Mask
	if t.Width == 1 {
		yes, no = w.Decided(t.Value)
	}
	for lane, want := range t.bits {
		e := symbolic.Evaluator{Algebra: w.Algebra, Lane: lane, Leaf: func(s *symbolic.Symbol) int64 { return w.leaves[s][lane] }}
		switch spread := t.Spread(); {
		case e.Bits(t.Value) != want:
			return fmt.Errorf("lane %d has %d, not %d", lane, e.Bits(t.Value), want)
		case spread&symbolic.InWorkgroup == 0 && want != t.bits[0], spread&symbolic.InSubgroup == 0 && want != t.bits[lane&^(subgroup-1)]:
			return fmt.Errorf("spread %d, but it is %v", spread, t.bits)
		case yes.Has(lane) && want == 0, no.Has(lane) && want == 1:
			return fmt.Errorf("lane %d is decided wrongly", lane)
		case !symbolic.Point(int64(want)).Within(t.Range(false)):
			return fmt.Errorf("%d is outside %v", want, t.Range(false))
		case t.Width > 1 && !symbolic.Point(fold.SignExtend(want, t.Width)).Within(t.Range(true)):
			return fmt.Errorf("%d is outside the signed %v", want, t.Range(true))
		}
	}
	return nil
}

// plainSumWraps reports whether a value breaks the assumption, which it can only with a large symbol.
func (w *world) plainSumWraps(t twin) bool {
	if t.Known() || t.Symbol() != nil {
		return false
	}
	for lane := range lanes {
		e := symbolic.Evaluator{Algebra: w.Algebra, Lane: lane, Leaf: func(s *symbolic.Symbol) int64 { return w.leaves[s][lane] }}
		for _, term := range t.Form().Terms {
			if n := e.Bits(w.Of(term.Symbol)); n > 1<<12 && (term.Range.Low >= 0 || n < 1<<32-1<<12) {
				return true
			}
		}
	}
	return false
}

func TestValuesAreWhatTheOperationsCompute(t *testing.T) {
	uniformThoughItsOperandsVary := 0
	for seed := range uint64(worlds()) {
		w := newWorld(seed, seed%2 == 0)
		for range 60 {
			next, defined := w.step()
			if !defined {
				continue
			}
			if err := w.check(next); err != nil {
				t.Fatalf("seed %d, %s: %v", seed, next.text, err)
			}
			if next.Spread() == 0 && !next.Known() && strings.Contains(next.text, "lane") {
				uniformThoughItsOperandsVary++
			}
			if len(next.text) < 400 && (w.wraps || !w.plainSumWraps(next)) {
				w.pool = append(w.pool, next)
			}
		}
	}
	if uniformThoughItsOperandsVary < 50 {
		t.Errorf("only %d values lost their lanes", uniformThoughItsOperandsVary)
	}
}

func worlds() int {
	n, _ := strconv.Atoi(os.Getenv("SPIRV_PROGRAMS"))
	return max(n, 1500)
}

func TestSubstitutionKeepsTheValue(t *testing.T) {
	for seed := range uint64(worlds() / 4) {
		w := newWorld(seed, false)
		leaf := w.pool[len(w.pool)-2-int(seed%5)]
		substitution := w.Substitute(leaf.Symbol(), symbolic.Constant(leaf.bits[0], 32))
		for range 60 {
			next, defined := w.step()
			if !defined || len(next.text) > 400 || w.plainSumWraps(next) {
				continue
			}
			original := next
			next.Value = substitution.In(next.Value)
			if !w.plainSumWraps(next) {
				w.pool = append(w.pool, original)
			}
			if err := w.check(next); err != nil {
				t.Fatalf("seed %d, %s without %s: %v", seed, next.text, leaf.text, err)
			}
		}
	}
}
