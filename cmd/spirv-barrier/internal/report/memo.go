package report

// A memo keeps the text of the last few keys. A module with very many barriers
// says the same of nearly all, but for their offsets.
type memo[K comparable] struct {
	keys  [4]K
	texts [4][]byte
	next  int
}

func (m *memo[K]) get(key K, render func() []byte) []byte {
	for i := range m.keys {
		if m.texts[i] != nil && m.keys[i] == key {
			return m.texts[i]
		}
	}
	m.next = (m.next + 1) % len(m.keys)
	m.keys[m.next], m.texts[m.next] = key, render()
	return m.texts[m.next]
}
