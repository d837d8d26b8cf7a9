package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// side is an access, in the terms in which two are compared.
type side struct {
	*lanes.Access
	object object
	// mask holds the lanes that may make it, and beyond those left out because their index is out of bounds.
	mask, beyond symbolic.Mask
	guards       []symbolic.Value
	// offset and size are those of its bytes. The offset is not defined if that is not known, nor for a texel.
	offset symbolic.Value
	size   int64
	// levels holds its index at each step from the variable down, or a texel's coordinates.
	levels []level
}

// level is one index. Two accesses that differ in one are apart, as all are taken to be in bounds.
type level struct {
	index symbolic.Value
	// into is what it indexes, or nil for a coordinate or a descriptor.
	into *types.Shape
}

func (w *watcher) side(a *lanes.Access) *side {
	if s := w.sides[a]; s != nil {
		return s
	}
	p := a.Pointer
	s := &side{Access: a, mask: a.Mask, guards: slices.Collect(a.Guards.Literals())}
	s.object = w.session.of(w.Shader.Program.Inst(a.At), a.Access)
	w.sides[a] = s
	w.Work += sideWork
	if p.Variable.Exists() && s.object.variable == 0 && !s.object.addressed { // Each call says which.
		s.object.variable = w.Shader.Memory.Object(p.Variable.Result())
	}
	w.place(s)
	return s
}

const sideWork = 256

// place works out a side's address from its pointer and its texel.
func (w *watcher) place(s *side) {
	p := s.Pointer
	if p.Lost {
		return
	}
	s.levels = []level{{index: w.Index(p.Descriptor())}}
	for _, coordinate := range s.Texel {
		s.levels = append(s.levels, level{index: w.Index(coordinate)})
		w.dropNegative(s, coordinate)
	}
	if p.Shape == nil {
		return
	}
	s.offset, s.size = lanes.Offset(w.Algebra, p.Steps), max(p.Shape.Bytes, 1)
	if p.Base.Defined() {
		s.offset = w.Add(s.offset, p.Base)
	}
	moves := func(step lanes.Step) bool { return step.Kind == memory.Sibling }
	if s.Matrix != nil || p.Base.Defined() || slices.ContainsFunc(p.Steps, moves) {
		return
	}
	for _, step := range p.Steps {
		if step.Kind != memory.Descriptor {
			s.levels = append(s.levels, level{w.Index(step.Value), step.Into})
		}
	}
	w.dropBeyond(s)
}

// dropBeyond takes out the lanes whose index is known to be out of bounds.
func (w *watcher) dropBeyond(s *side) {
	for _, l := range s.levels {
		if l.into == nil || l.into.Length == 0 || !l.index.Known() {
			continue
		}
		if l.index.Range(true).Within(symbolic.Interval{High: l.into.Length - 1}) {
			continue
		}
		w.Work += int64(w.Lanes)
		for lane := range s.mask.All() {
			if i := l.index.Offset(lane); i < 0 || i >= l.into.Length {
				s.beyond.Add(lane)
			}
		}
	}
	s.mask = s.mask.Without(s.beyond)
}

// dropNegative takes out the lanes whose texel is known to lie before the image. Their accesses are discarded.
func (w *watcher) dropNegative(s *side, coordinate symbolic.Value) {
	if !coordinate.Known() || coordinate.Range(true).Low >= 0 {
		return
	}
	w.Work += int64(w.Lanes)
	var negative symbolic.Mask
	for lane := range s.mask.All() {
		if coordinate.Offset(lane) < 0 {
			negative.Add(lane)
		}
	}
	s.mask = s.mask.Without(negative)
}

// overruns reports whether the access refutes the assumption that indexes stay
// in bounds: if any invocation makes it, so does one whose index is beyond them.
func (s *side) overruns() bool {
	varies := func(guard symbolic.Value) bool { return guard.Spread() != 0 }
	return !s.beyond.Empty() && !slices.ContainsFunc(s.guards, varies)
}

// under returns a side with a symbol replaced.
func (w *watcher) under(s *side, substitution *symbolic.Substitution) *side {
	w.Work += sideWork
	other := *s
	other.guards = nil
	for _, guard := range s.guards {
		guard = substitution.In(guard)
		_, no := w.Decided(guard)
		other.mask = other.mask.Without(no)
		if other.mask.Empty() {
			return &other
		}
		if !guard.Known() {
			other.guards = append(other.guards, guard)
		}
	}
	// The indexes are replaced at their own width, where a negative one still shows as such.
	access, pointer := *s.Access, *s.Pointer
	access.Pointer, access.Texel, pointer.Steps = &pointer, slices.Clone(s.Texel), slices.Clone(pointer.Steps)
	for i, step := range pointer.Steps {
		pointer.Steps[i].Value = substitution.In(step.Value)
	}
	for i, coordinate := range access.Texel {
		access.Texel[i] = substitution.In(coordinate)
	}
	pointer.Base = substitution.In(pointer.Base)
	other.Access = &access
	w.place(&other)
	return &other
}
