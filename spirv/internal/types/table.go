package types

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Length returns the value of the constant that gives an array its length, or
// 0 if that is not known, and whether specialization could still change it.
type Length func(constant spirv.Inst) (length uint64, open bool)

// Table holds the shapes of a sound module's types. It works through the
// declarations in order, only as far as it is asked to.
type Table struct {
	p      *program.Program
	length Length
	shapes []*Shape // by index
}

// NewTable returns a table that has looked at nothing yet.
func NewTable(p *program.Program, length Length) *Table { return &Table{p: p, length: length} }

// Of returns a type's shape.
func (t *Table) Of(typ spirv.Inst) *Shape {
	switch {
	case typ.Op() == grammar.OpTypePointer, typ.Op() == grammar.OpTypeUntypedPointerKHR: // it may be declared ahead
		return pointer
	case !typ.Exists() || typ.Index() >= t.p.Globals:
		return Unknown
	}
	if t.shapes == nil {
		t.shapes = make([]*Shape, 0, t.p.Globals)
	}
	for int(typ.Index()) >= len(t.shapes) {
		next := len(t.shapes)
		t.shapes = append(t.shapes, Unknown)
		shape := t.declare(t.p.Inst(spirv.Index(next)))
		t.shapes[next] = shape
	}
	return t.shapes[typ.Index()]
}

var pointer = &Shape{Kind: Pointer, Bits: 64, Slots: 1, Bytes: 8}

// OfValue returns the shape of what an instruction yields.
func (t *Table) OfValue(def spirv.Inst) *Shape { return t.Of(def.Type()) }

// Pointee returns the shape of the type that a pointer points to.
func (t *Table) Pointee(def spirv.Inst) *Shape {
	_, typ, _ := program.Pointee(def)
	return t.Of(typ)
}

func (t *Table) declare(in spirv.Inst) *Shape {
	switch in.Op() {
	case grammar.OpTypeBool:
		return Scalar(Boolean, 32)
	case grammar.OpTypeInt:
		s := Scalar(Integer, in.Arg(1))
		if s.Kind == Integer {
			s.Signed = in.Arg(2) != 0
		}
		return s
	case grammar.OpTypeFloat:
		if hasEncoding := len(in.Args()) > 2; hasEncoding {
			return Scalar(OtherFloat, in.Arg(1))
		}
		return Scalar(Float, in.Arg(1))
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		return repeated(t.Of(in.Def(1)), int64(in.Arg(2)), 0)
	case grammar.OpTypeArray:
		if length, open := t.length(in.Def(2)); length != 0 {
			return t.array(in, int64(min(length, Huge)), open)
		}
	case grammar.OpTypeRuntimeArray:
		return t.array(in, 0, false)
	case grammar.OpTypeStruct:
		return t.structure(in)
	}
	return Unknown
}

func (t *Table) array(in spirv.Inst, length int64, open bool) *Shape {
	s := repeated(t.Of(in.Def(1)), length, int64(t.p.Decorations(in.Result()).ArrayStride))
	s.Array = true
	s.Open = s.Open || open
	return s
}

func (t *Table) structure(in spirv.Inst) *Shape {
	s := new(Shape)
	for i := range uint32(len(in.Args()) - 1) {
		d := t.p.MemberDecorations(in.Result(), i)
		m := Member{t.Of(in.Def(int(1 + i))), s.Slots, s.Bytes}
		if d.Is(program.HasMatrixStride) {
			m.Shape = withMatrixLayout(m.Shape, d, 0)
		}
		if d.Is(program.HasOffset) {
			m.Offset = int64(d.Offset)
		}
		s.Members = append(s.Members, m)
		s.Open = s.Open || m.Open
		s.Slots = min(s.Slots+m.Slots, Huge)
		s.Bytes = min(max(s.Bytes, m.Offset+m.Bytes), Huge)
	}
	return s
}

// withMatrixLayout returns a matrix, or arrays of them, laid out as a member's decorations say.
func withMatrixLayout(s *Shape, d program.Decorations, depth int) *Shape {
	switch {
	case s.Array && depth < 8:
		array := *s
		array.Element = withMatrixLayout(s.Element, d, depth+1)
		return &array
	case s.Array || s.Element == nil || s.Element.Element == nil:
		return s
	case d.Is(program.RowMajor):
		scalar := s.Element.Element
		column := repeated(scalar, s.Element.Length, int64(d.MatrixStride))
		matrix := repeated(column, s.Length, scalar.Bytes)
		matrix.Bytes = column.Bytes
		return matrix
	}
	return repeated(s.Element, s.Length, int64(d.MatrixStride))
}
