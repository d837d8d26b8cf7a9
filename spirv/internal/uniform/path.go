package uniform

// path selects a part of a composite: a member, an element or a component,
// then a part of that, and so on. It is packed into one word, first index
// lowest. A path that would be too long is cut short, which selects more.
type path uint64

// index is one step of a path.
type index uint16

const (
	indexBits = 12
	maxDepth  = 64 / indexBits

	// whole is the empty path.
	whole path = 0
	// anyIndex stands for an index that is not known, or too large to keep apart.
	anyIndex index = 1<<indexBits - 1
)

// indexOf stores one more than the number, so that 0 can end a path.
func indexOf(number uint64) index { return index(min(number, uint64(anyIndex)-1) + 1) }

func (i index) number() int { return int(i) - 1 }

func (p path) first() index { return index(p) & anyIndex }
func (p path) rest() path   { return p >> indexBits }

func (p path) depth() (n int) {
	for ; p != whole; p = p.rest() {
		n++
	}
	return n
}

// then returns p followed by as much of q as fits.
func (p path) then(q path) path {
	return (p | q<<(p.depth()*indexBits)) & (1<<(maxDepth*indexBits) - 1)
}

// overlap says how a write to one part bears on another part.
type overlap uint8

const (
	disjoint overlap = iota
	partial          // it may change some of it
	total            // it is sure to replace all of it
)

// overlap compares the part that p writes with the part q. If they overlap,
// rest selects what of the written value lands in q.
func (p path) overlap(q path) (o overlap, rest path) {
	o = total
	for ; p != whole && q != whole; p, q = p.rest(), q.rest() {
		if p.first() == anyIndex || q.first() == anyIndex {
			o = partial
		} else if p.first() != q.first() {
			return disjoint, whole
		}
	}
	if p != whole {
		o = partial
	}
	return o, q
}

// place is a part of a variable, or of a composite value.
type place struct {
	path path
	// vague is set once steps have been lost: the place is somewhere within path.
	vague bool
}

// step narrows a place by one index.
func (p place) step(i index) place {
	if p.vague || p.path.depth() == maxDepth {
		return place{p.path, true}
	}
	return place{path: p.path.then(path(i))}
}

// part returns the path of a part of what is at the place.
func (p place) part(q path) path {
	if p.vague {
		return p.path
	}
	return p.path.then(q)
}

// overlap is [path.overlap] for a write to the place.
func (p place) overlap(q path) (overlap, path) {
	o, rest := p.path.overlap(q)
	if p.vague {
		return min(o, partial), whole
	}
	return o, rest
}
