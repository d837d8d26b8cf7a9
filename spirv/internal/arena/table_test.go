package arena_test

import (
	"math/rand/v2"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
)

func TestTableAgreesWithMap(t *testing.T) {
	var table arena.Table[int32, int]
	want := map[int32]int{}
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 10_000 {
		if step%500 == 0 {
			table.Clear()
			clear(want)
		}
		key := random.Int32N(1000)
		table.Set(key, step)
		want[key] = step

		key = random.Int32N(1200) - 100
		got, ok := table.Get(key)
		if value, set := want[key]; got != value || ok != set {
			t.Fatalf("step %d: key %d has %d, %t; want %d, %t", step, key, got, ok, value, set)
		}
	}
}
