package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// scalarKind says how a scalar's bits are read.
type scalarKind uint8

const (
	composite scalarKind = iota
	integer
	boolean
	float
	pointer
	opaque // an image, a cooperative matrix and the like, in one register
)

// huge is where sizes stop growing, so that no product of them overflows.
const huge = 1 << 31

// shape is a type as it lies in registers and in memory.
type shape struct {
	kind   scalarKind
	bits   uint8
	signed bool

	slots int64 // how many registers it takes
	bytes int64

	// An array, a matrix or a vector. length is 0 for a runtime array.
	element *shape
	length  int64
	stride  int64
	array   bool

	members []member
}

type member struct {
	*shape
	slot, offset int64
}

// part returns where member or element i starts.
func (s *shape) part(i int64) member {
	if s.element != nil {
		return member{s.element, i * s.element.slots, i * s.stride}
	}
	if i < 0 || i >= int64(len(s.members)) {
		return member{shape: &opaqueShape}
	}
	return s.members[i]
}

var opaqueShape = shape{kind: opaque, slots: 1, bytes: 4}

func scalarShape(kind scalarKind, bits uint32) *shape {
	if bits != 8 && bits != 16 && bits != 32 && bits != 64 {
		return &opaqueShape
	}
	return &shape{kind: kind, bits: uint8(bits), slots: 1, bytes: int64(bits / 8)}
}

func repeated(element *shape, length, stride int64) *shape {
	if length = min(length, huge); stride == 0 {
		stride = element.bytes
	}
	stride = min(stride, huge)
	return &shape{
		element: element, length: length, stride: stride,
		slots: min(length*element.slots, huge), bytes: min(length*stride, huge),
	}
}

// scalar returns the shape of a scalar, or of a vector's or matrix's components.
func (s *shape) scalar() *shape {
	for s.element != nil && !s.array {
		s = s.element
	}
	return s
}

// declareType needs the shapes of the types, and the values of the constants,
// that come before it.
func (c *compiler) declareType(in spirv.Inst) {
	s := &opaqueShape
	switch in.Op() {
	case grammar.OpTypeBool:
		s = scalarShape(boolean, 32)
	case grammar.OpTypeInt:
		if s = scalarShape(integer, in.Arg(1)); s.kind == integer {
			s.signed = in.Arg(2) != 0
		}
	case grammar.OpTypeFloat:
		s = scalarShape(float, in.Arg(1))
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		s = scalarShape(pointer, 64)
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		s = repeated(c.shapeOf(in.Def(1)), int64(in.Arg(2)), 0)
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		length := slot{}
		if in.Op() == grammar.OpTypeArray {
			if length = c.constant(in.Def(2)); length.taint&Unknown != 0 || length.bits == 0 {
				break
			}
		}
		s = repeated(c.shapeOf(in.Def(1)), int64(min(length.bits, huge)), int64(c.p.Decorations(in.Result()).ArrayStride))
		s.array = true
	case grammar.OpTypeStruct:
		s = c.structShape(in)
	}
	if s.bits != 0 {
		c.cellShift = min(c.cellShift, s.bits/16)
	}
	c.shapes[in.Index()] = s
}

func (c *compiler) structShape(in spirv.Inst) *shape {
	s := new(shape)
	for i := range uint32(len(in.Args()) - 1) {
		d := c.p.MemberDecorations(in.Result(), i)
		m := member{c.shapeOf(in.Def(int(1 + i))), s.slots, s.bytes}
		if d.Is(program.HasMatrixStride) {
			m.shape = withMatrixLayout(m.shape, d, 0)
		}
		if d.Is(program.HasOffset) {
			m.offset = int64(d.Offset)
		}
		s.members = append(s.members, m)
		s.slots, s.bytes = min(s.slots+m.slots, huge), min(max(s.bytes, m.offset+m.bytes), huge)
	}
	return s
}

// withMatrixLayout returns a matrix, or arrays of them, laid out as a member's decorations say.
func withMatrixLayout(s *shape, d program.Decorations, depth int) *shape {
	switch {
	case s.array && depth < 8:
		array := *s
		array.element = withMatrixLayout(s.element, d, depth+1)
		return &array
	case s.array || s.element == nil || s.element.element == nil:
		return s
	case d.Is(program.RowMajor):
		scalar := s.element.element
		matrix := repeated(repeated(scalar, s.element.length, int64(d.MatrixStride)), s.length, scalar.bytes)
		matrix.bytes = matrix.element.bytes
		return matrix
	}
	return repeated(s.element, s.length, int64(d.MatrixStride))
}

// shapeOf returns a type's shape. A type that is only declared ahead is a pointer.
func (c *compiler) shapeOf(typ spirv.Inst) *shape {
	if s := c.shapes[typ.Index()]; s != nil && typ.Exists() {
		return s
	}
	if typ.Op() == grammar.OpTypePointer {
		return scalarShape(pointer, 64)
	}
	return &opaqueShape
}

// leaf is one scalar of a value in memory.
type leaf struct {
	*shape
	offset int64
}

// leaves lists a shape's scalars in the order of their registers.
func (c *compiler) leaves(s *shape) []leaf {
	all, ok := c.leafLists[s]
	if ok {
		return all
	}
	type frame struct {
		leaf
		next int64
	}
	for stack := []frame{{leaf: leaf{s, 0}}}; len(stack) > 0 && c.spend(1); {
		top := &stack[len(stack)-1]
		if top.kind == composite && top.slots > 0 && top.next < top.length+int64(len(top.members)) {
			m := top.part(top.next)
			top.next++
			stack = append(stack, frame{leaf: leaf{m.shape, top.offset + m.offset}})
			continue
		}
		if top.kind != composite {
			all = append(all, top.leaf)
		}
		stack = stack[:len(stack)-1]
	}
	c.leafLists[s] = all
	return all
}

// locate returns the indexes that lead to the scalar at a byte offset, and
// whether any is into an array.
func (s *shape) locate(offset int64) (indexes []int, inArray bool) {
	for s.kind == composite && len(indexes) < 16 {
		i := int64(-1)
		if s.element != nil && s.stride > 0 {
			if i = offset / s.stride; s.stride < s.element.bytes && !s.array && s.element.stride > 0 { // row-major
				i = offset % s.element.stride / s.stride
			}
		}
		for j, m := range s.members {
			if m.offset <= offset && (i < 0 || m.offset > s.members[i].offset) {
				i = int64(j)
			}
		}
		if i < 0 {
			break
		}
		m := s.part(i)
		indexes, inArray, offset, s = append(indexes, int(i)), inArray || s.array, offset-m.offset, m.shape
	}
	return indexes, inArray
}
