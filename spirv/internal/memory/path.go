package memory

import "math/bits"

// Path selects a part of a composite: a member, an element or a component,
// then a part of that, and so on. It is packed into one word, first index
// lowest. A path that would be too long is cut short, which selects more.
type Path uint64

// Index is one step of a path.
type Index uint16

const (
	indexBits = 12
	maxDepth  = 64 / indexBits

	// Whole is the empty path.
	Whole Path = 0
	// AnyIndex stands for an index that is not known, or too large to keep apart.
	AnyIndex Index = 1<<indexBits - 1
)

// IndexOf stores one more than the number, so that 0 can end a path.
func IndexOf(number uint64) Index { return Index(min(number, uint64(AnyIndex)-1) + 1) }

// Number returns what [IndexOf] was given, or -1 at the end of a path.
func (i Index) Number() int { return int(i) - 1 }

// Part returns the path of one member, element or component.
func Part(number uint64) Path { return Path(IndexOf(number)) }

// First returns a path's first step.
func (p Path) First() Index { return Index(p) & AnyIndex }

// Rest returns the steps after the first.
func (p Path) Rest() Path { return p >> indexBits }

func (p Path) depth() int { return (bits.Len64(uint64(p)) + indexBits - 1) / indexBits }

// then returns p followed by as much of q as fits.
func (p Path) then(q Path) Path {
	return (p | q<<(p.depth()*indexBits)) & (1<<(maxDepth*indexBits) - 1)
}

// Overlap says how a write to one part bears on another part.
type Overlap uint8

// The overlaps.
const (
	Disjoint Overlap = iota
	Partial          // it may change some of it
	Total            // it is sure to replace all of it
)

// Overlap compares the part that p writes with the part q. If they overlap,
// rest selects what of the written value lands in q.
func (p Path) Overlap(q Path) (o Overlap, rest Path) {
	o = Total
	for ; p != Whole && q != Whole; p, q = p.Rest(), q.Rest() {
		if p.First() == AnyIndex || q.First() == AnyIndex {
			o = Partial
		} else if p.First() != q.First() {
			return Disjoint, Whole
		}
	}
	if p != Whole {
		o = Partial
	}
	return o, q
}

// Place is a part of a variable, or of a composite value.
type Place struct {
	Path Path
	// Vague is set once steps have been lost: the place is somewhere within Path.
	Vague bool
}

// PlaceOf returns the part that some literal indexes select.
func PlaceOf(indexes []uint32) (p Place) {
	for _, number := range indexes[:min(len(indexes), maxDepth+1)] {
		p = p.Step(IndexOf(uint64(number)))
	}
	return p
}

// Step narrows a place by one index.
func (p Place) Step(i Index) Place {
	if p.Vague || p.Path.depth() == maxDepth {
		return Place{p.Path, true}
	}
	return Place{Path: p.Path.then(Path(i))}
}

// Part returns the path of a part of what is at the place.
func (p Place) Part(q Path) Path {
	if p.Vague {
		return p.Path
	}
	return p.Path.then(q)
}

// Overlap is [Path.Overlap] for a write to the place.
func (p Place) Overlap(q Path) (Overlap, Path) {
	o, rest := p.Path.Overlap(q)
	if p.Vague {
		return min(o, Partial), Whole
	}
	return o, rest
}
