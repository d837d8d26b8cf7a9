package fold_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// Doubles a hair from a tie go wrong if they are rounded to single precision first.
func TestHalvesAreRoundedOnceToNearestEven(t *testing.T) {
	const infinity, signBit = 0x7c00, 0x8000
	o := fold.Operands{Width: 16, Out: 16}
	if o.Float(1) != 0x1p-24 || o.Float(0x3c00) != 1 || o.Float(infinity-1) != 65504 {
		t.Fatalf("halves are read as %v, %v and %v", o.Float(1), o.Float(0x3c00), o.Float(infinity-1))
	}
	for bits := range uint64(infinity) {
		low, high := o.Float(bits), min(o.Float(bits+1), 65536)
		tie := (low + high) / 2
		for f, want := range map[float64]uint64{
			low: bits, math.Nextafter(tie, low): bits, tie: bits + bits&1, math.Nextafter(tie, high): bits + 1,
		} {
			if got := o.FromFloat(f); got != want || o.FromFloat(-f) != want|signBit {
				t.Fatalf("%v becomes %#x and its negative %#x, want %#x", f, got, o.FromFloat(-f), want)
			}
		}
	}
	if o.FromFloat(1e300) != infinity || o.FromFloat(1e-300) != 0 || !math.IsNaN(o.Float(o.FromFloat(math.NaN()))) {
		t.Error("a double beyond the range of singles, or a NaN, is converted wrongly")
	}
	if o.Undefined {
		t.Error("a conversion was undefined")
	}
}

func bigInteger(bits uint64, width uint8, signed bool) *big.Int {
	if signed {
		return big.NewInt(fold.SignExtend(bits, width))
	}
	return new(big.Int).SetUint64(bits)
}

func TestSaturatingDotsAgreeWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	some := func(width uint8) uint64 {
		small := r.Uint64() >> (64 - r.IntN(int(width)+1))
		top := uint64(1) << (width - 1)
		return [...]uint64{small, small, -small, small ^ top, ^small ^ top}[r.IntN(5)] & fold.Mask(width)
	}
	outcomes := map[string]int{}
	for range 20000 {
		op := [...]grammar.Op{grammar.OpSDotAccSat, grammar.OpUDotAccSat, grammar.OpSUDotAccSat}[r.IntN(3)]
		signed, width := op != grammar.OpUDotAccSat, uint8(8<<r.IntN(4))
		out := max(width, 8<<r.IntN(4))
		low, high := big.NewInt(0), bigInteger(fold.Mask(out)>>fold.Truth(signed), out, false)
		if signed {
			low.Not(high)
		}

		// Some order of addition goes through the sum of each subset of the products.
		dot, sums := fold.NewDot(op, width, out), []*big.Int{new(big.Int)}
		for range 2 + r.IntN(3) {
			x, y := some(width), some(width)
			dot.Add(x, y)
			product := new(big.Int).Mul(bigInteger(x, width, signed), bigInteger(y, width, op == grammar.OpSDotAccSat))
			for _, sum := range sums {
				sums = append(sums, new(big.Int).Add(sum, product))
			}
		}
		accumulator := some(out)
		want, outcome := new(big.Int).Add(sums[len(sums)-1], bigInteger(accumulator, out, signed)), "exact"
		if want.Cmp(low) < 0 {
			want, outcome = low, "lowest"
		} else if want.Cmp(high) > 0 {
			want, outcome = high, "highest"
		}
		for _, sum := range sums {
			if sum.Cmp(low) < 0 || sum.Cmp(high) > 0 {
				outcome = "undefined"
			}
		}
		outcomes[outcome]++
		got, defined := dot.Saturated(accumulator)
		if defined != (outcome != "undefined") || defined && bigInteger(got, out, signed).Cmp(want) != 0 {
			t.Fatalf("%+v plus %#x: got %#x (defined: %t), want %v (%s)", dot, accumulator, got, defined, want, outcome)
		}
	}
	if len(outcomes) != 4 {
		t.Errorf("the only outcomes were %v", outcomes)
	}
}
