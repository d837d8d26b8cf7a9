package symbolic

import (
	"iter"
	"math/bits"
)

// MaxLanes is the most invocations that values can tell apart.
const MaxLanes = 1024

// Mask is a set of lanes.
type Mask [MaxLanes / 64]uint64

// FirstLanes returns the lanes below n.
func FirstLanes(n int) (m Mask) {
	for word := 0; n > 0; word, n = word+1, n-64 {
		m[word] = ^uint64(0) >> max(64-n, 0)
	}
	return m
}

// Has reports whether a lane is in the set.
func (m *Mask) Has(lane int) bool { return m[lane/64]>>(lane%64)&1 != 0 }

// Add puts a lane in the set.
func (m *Mask) Add(lane int) { m[lane/64] |= 1 << (lane % 64) }

// Empty reports whether the set has no lanes.
func (m Mask) Empty() bool { return m == Mask{} }

// Count returns how many it has.
func (m *Mask) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// First returns the lowest lane of a set that is not empty.
func (m *Mask) First() int {
	word := 0
	for m[word] == 0 {
		word++
	}
	return 64*word + bits.TrailingZeros64(m[word])
}

// And returns the lanes that are in both sets.
func (m Mask) And(other Mask) Mask {
	for i := range m {
		m[i] &= other[i]
	}
	return m
}

// Or returns the lanes that are in either set.
func (m Mask) Or(other Mask) Mask {
	for i := range m {
		m[i] |= other[i]
	}
	return m
}

// Without returns the lanes that are not in another set.
func (m Mask) Without(other Mask) Mask {
	for i := range m {
		m[i] &^= other[i]
	}
	return m
}

// All iterates over the lanes in order.
func (m *Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Last returns the highest lane of a set that is not empty.
func (m *Mask) Last() int {
	word := len(m) - 1
	for m[word] == 0 {
		word--
	}
	return 64*word + bits.Len64(m[word]) - 1
}
