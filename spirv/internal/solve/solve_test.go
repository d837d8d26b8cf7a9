package solve_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
)

func allows(v solve.Variable, n int64) bool {
	return v.Low <= n && n <= v.High && (n-v.Remainder)%max(v.Modulus, 1) == 0
}

func equal(x, y int64) float64   { return solve.Miss(math.Abs(float64(x - y))) }
func atLeast(x, y int64) float64 { return solve.Miss(float64(y - x)) }

func TestEmptyAgreesWithCounting(t *testing.T) {
	for low := int64(-7); low <= 7; low++ {
		for high := low - 1; high <= 7; high++ {
			for modulus := range int64(6) {
				for remainder := range max(modulus, 1) {
					v, empty := solve.Variable{Low: low, High: high, Modulus: modulus, Remainder: remainder}, true
					for n := low; n <= high; n++ {
						empty = empty && !allows(v, n)
					}
					if v.Empty() != empty {
						t.Fatalf("%+v: Empty is %v", v, v.Empty())
					}
				}
			}
		}
	}
}

func TestMissPrefersOneFailureToTwo(t *testing.T) {
	if solve.Miss(0) != 0 || solve.Miss(-3) != 0 {
		t.Error("a condition that is met has a cost")
	}
	if near, far := solve.Miss(1), solve.Miss(1<<16); near >= far || far >= 2*near {
		t.Errorf("a near miss costs %v and a far one %v", near, far)
	}
}

func TestSearch(t *testing.T) {
	wide := solve.Variable{Low: -1 << 30, High: 1 << 30, Start: 2}
	for _, c := range []struct {
		name      string
		variables []solve.Variable
		cost      solve.Cost
		want      []int64 // nil for any solution
	}{
		{"the start will do", []solve.Variable{wide}, func(v []int64) float64 { return atLeast(v[0], 0) }, []int64{2}},
		{"far above", []solve.Variable{wide}, func(v []int64) float64 { return equal(v[0], 123_456_789) }, []int64{123_456_789}},
		{"far below", []solve.Variable{wide}, func(v []int64) float64 { return equal(v[0], -54_321) }, []int64{-54_321}},
		{"no further than needed", []solve.Variable{wide, wide}, func(v []int64) float64 { return atLeast(v[1], 1000) }, []int64{2, 1000}},
		{"a start out of range", []solve.Variable{{Low: 10, High: 20, Start: 99}}, func([]int64) float64 { return 0 }, []int64{20}},
		{"a congruence", []solve.Variable{{High: 1 << 20, Modulus: 64, Remainder: 3}},
			func(v []int64) float64 { return atLeast(v[0], 1000) }, []int64{1027}},
		{"a division hides small steps", []solve.Variable{wide}, func(v []int64) float64 { return equal(v[0]/1000, 7) }, []int64{7000}},
		{"two that depend on each other", []solve.Variable{wide, wide},
			func(v []int64) float64 { return equal(v[0], 3*v[1]+1) + atLeast(v[1], 50) }, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, solved := solve.Search(c.variables, func(values []int64) float64 {
				if !slices.EqualFunc(c.variables, values, allows) {
					t.Fatalf("it tried %v, which is not allowed", values)
				}
				return c.cost(values)
			}, 5000)
			if !solved || c.cost(got) != 0 || c.want != nil && !slices.Equal(got, c.want) {
				t.Errorf("got %v, solved %v; want %v", got, solved, c.want)
			}
		})
	}
}

func TestSearchWithoutASolutionStopsAtTheNearest(t *testing.T) {
	const tries = 200
	asked := 0
	got, solved := solve.Search([]solve.Variable{{High: 100}}, func(v []int64) float64 {
		asked++
		return equal(v[0], 500)
	}, tries)
	if solved || got[0] != 100 {
		t.Errorf("got %v, solved %v; want the nearest, 100, and no solution", got, solved)
	}
	if asked > tries+tries/4 {
		t.Errorf("it asked for %d costs, want about %d", asked, tries)
	}
}

func TestSearchWithoutVariables(t *testing.T) {
	for _, cost := range []float64{0, 1} {
		if _, solved := solve.Search(nil, func([]int64) float64 { return cost }, 10); solved != (cost == 0) {
			t.Errorf("at a cost of %v, solved is %v", cost, solved)
		}
	}
}
