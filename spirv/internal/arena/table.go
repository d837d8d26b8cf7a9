package arena

const pageSize = 32

// Table is a map for keys that are small and lie close together, such as the
// indexes of a function's instructions. It takes room only around those that
// are set. The zero Table is empty.
type Table[K ~int32, V any] struct {
	pages  []*page[V]
	filled []*page[V] // those with any key
}

type page[V any] struct {
	values [pageSize]V
	set    uint32 // a bit for each
}

// Get returns the value of a key, if it has one.
func (t *Table[K, V]) Get(key K) (value V, ok bool) {
	if i := uint(key) / pageSize; i < uint(len(t.pages)) {
		if p, at := t.pages[i], uint(key)%pageSize; p != nil && p.set>>at&1 != 0 {
			return p.values[at], true
		}
	}
	return value, false
}

// Set gives a value to a key, which is not negative.
func (t *Table[K, V]) Set(key K, value V) {
	i, at := int(key/pageSize), uint(key)%pageSize
	if missing := i + 1 - len(t.pages); missing > 0 {
		t.pages = append(t.pages, make([]*page[V], missing)...)
	}
	if t.pages[i] == nil {
		t.pages[i] = new(page[V])
	}
	p := t.pages[i]
	if p.set == 0 {
		t.filled = append(t.filled, p)
	}
	p.values[at] = value
	p.set |= 1 << at
}

// Clear removes every key, and keeps the room.
func (t *Table[K, V]) Clear() {
	for _, p := range t.filled {
		p.set = 0
	}
	t.filled = t.filled[:0]
}
