// Package types gives each type of a module its shape: its scalars, and where
// they lie in memory.
package types

import "cmp"

// Kind says how a scalar's bits are read.
type Kind uint8

// The kinds.
const (
	Composite Kind = iota
	Integer
	Boolean
	Float
	// OtherFloat has an encoding of its own, such as bfloat16. Nothing computes with it.
	OtherFloat
	Pointer
	Opaque // an image, a cooperative matrix and the like, as one scalar
)

// Huge is where sizes stop growing, so that no product of them overflows.
const Huge = 1 << 31

// Shape is a type as a list of scalars, and as it lies in memory.
type Shape struct {
	Kind   Kind
	Bits   uint8 // 0 for a composite or an opaque value
	Signed bool
	// Open is set if a specialization constant that was not given decides its size.
	Open bool

	Slots int64 // how many scalars it has
	Bytes int64

	// An array, a matrix or a vector. Length is 0 for a runtime array.
	Element *Shape
	Length  int64
	Stride  int64
	Array   bool

	Members []Member
}

// Member is a part of a composite, and where it starts among the scalars and the bytes of that.
type Member struct {
	*Shape
	Slot, Offset int64
}

// Unknown is the shape of whatever is not understood.
var Unknown = &Shape{Kind: Opaque, Slots: 1, Bytes: 4}

// Scalar returns the shape of one.
func Scalar(kind Kind, bits uint32) *Shape {
	if bits != 8 && bits != 16 && bits != 32 && bits != 64 {
		return Unknown
	}
	return &Shape{Kind: kind, Bits: uint8(bits), Slots: 1, Bytes: int64(bits / 8)}
}

func repeated(element *Shape, length, stride int64) *Shape {
	length = min(length, Huge)
	stride = min(cmp.Or(stride, element.Bytes), Huge)
	return &Shape{
		Element: element, Length: length, Stride: stride, Open: element.Open,
		Slots: min(length*element.Slots, Huge), Bytes: min(length*stride, Huge),
	}
}

// IsFloat reports whether it is a float of any encoding.
func (s *Shape) IsFloat() bool { return s.Kind == Float || s.Kind == OtherFloat }

// Parts returns how many members or elements it has.
func (s *Shape) Parts() int64 { return s.Length + int64(len(s.Members)) }

// Part returns member or element i.
func (s *Shape) Part(i int64) Member {
	if s.Element != nil {
		return Member{s.Element, i * s.Element.Slots, i * s.Stride}
	}
	if i < 0 || i >= int64(len(s.Members)) {
		return Member{Shape: Unknown}
	}
	return s.Members[i]
}

// PartAt follows indexes, and reports whether all are within their composites.
func (s *Shape) PartAt(indexes []uint32) (part Member, ok bool) {
	part.Shape = s
	for _, i := range indexes {
		if int64(i) >= part.Parts() {
			return part, false
		}
		next := part.Part(int64(i))
		part = Member{next.Shape, part.Slot + next.Slot, part.Offset + next.Offset}
	}
	return part, true
}

// Component returns the shape of a scalar, or of a vector's or matrix's components.
func (s *Shape) Component() *Shape {
	for s.Element != nil && !s.Array {
		s = s.Element
	}
	return s
}

// Visit goes through a shape's parts at every depth in the order of its
// scalars, each before its own parts, for as long as step returns true.
// indexes leads to the part, and is only valid during the call.
func (s *Shape) Visit(step func(part Member, indexes []int) (descend, more bool)) {
	open, indexes := []Member{{Shape: s}}, []int{}
	for {
		part := open[len(indexes)]
		descend, more := step(part, indexes)
		if !more {
			return
		}
		if descend && part.Slots > 0 && part.Parts() > 0 {
			indexes = append(indexes, -1)
		}
		for len(indexes) > 0 && int64(indexes[len(indexes)-1]+1) == open[len(indexes)-1].Parts() {
			indexes = indexes[:len(indexes)-1]
		}
		depth := len(indexes)
		if depth == 0 {
			return
		}
		indexes[depth-1]++
		parent := open[depth-1]
		next := parent.Part(int64(indexes[depth-1]))
		open = append(open[:depth], Member{next.Shape, parent.Slot + next.Slot, parent.Offset + next.Offset})
	}
}

// Locate returns the indexes that lead to the scalar at a byte offset, and
// whether any is into an array.
func (s *Shape) Locate(offset int64) (indexes []int, inArray bool) {
	for s.Kind == Composite && len(indexes) < 16 {
		i := s.partHolding(offset)
		if i < 0 {
			break
		}
		part := s.Part(i)
		indexes = append(indexes, int(i))
		inArray = inArray || s.Array
		offset -= part.Offset
		s = part.Shape
	}
	return indexes, inArray
}

// partHolding returns the member or element at a byte offset, or -1.
func (s *Shape) partHolding(offset int64) int64 {
	if s.Element != nil && s.Stride > 0 {
		if rowMajor := s.Stride < s.Element.Bytes && !s.Array && s.Element.Stride > 0; rowMajor {
			return offset % s.Element.Stride / s.Stride
		}
		return offset / s.Stride
	}
	found := int64(-1)
	for i, m := range s.Members {
		if m.Offset <= offset && (found < 0 || m.Offset > s.Members[found].Offset) {
			found = int64(i)
		}
	}
	return found
}
