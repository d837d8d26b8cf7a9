package corpus

import "math/rand/v2"

// random draws only from PCG's raw output, which is specified. The methods of
// rand.Rand may change between releases of Go, and a seed must outlive those.
type random struct{ source rand.PCG }

func newRandom(seed uint64) *random {
	r := new(random)
	r.source.Seed(seed, 0x5350495256)
	r.source.Uint64() // the first draws of nearby seeds are alike
	return r
}

// below returns a number from 0 up to n.
func (r *random) below(n int) int { return int(r.source.Uint64() >> 32 * uint64(n) >> 32) }

func (r *random) oneIn(n int) bool { return r.below(n) == 0 }

func pick[T any](r *random, from ...T) T { return from[r.below(len(from))] }
