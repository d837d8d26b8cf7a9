package lanes

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// variable gives one that each invocation has a copy of its first value.
func (w *walker) variable(s *state, in spirv.Inst) {
	var values []symbolic.Value
	switch initializer := view.Variable(in).Initializer(); {
	case !memory.SpaceOf(in).PerInvocation():
		return
	case memory.SpaceOf(in) == memory.Input:
		values = w.input(in)
	case initializer.Exists():
		values = w.value(s, initializer)
	}
	w.write(s, w.span(in, w.shapes.Pointee(in)), values)
}

// candidate is a slot at which a pointer to a local may start.
type candidate struct {
	slot int32
	// picked says whether it does.
	picked symbolic.Value
}

// candidates lists where a pointer into a variable that is not lumped may point.
func (w *walker) candidates(p *Pointer) []candidate {
	all := []candidate{{w.span(p.Variable, w.shapes.Pointee(p.Variable)).first, symbolic.True}}
	for _, step := range p.Steps {
		if step.Kind == memory.Fixed {
			for i := range all {
				all[i].slot += int32(step.Part.Slot)
			}
			continue
		}
		var next []candidate
		within := step.Value.Range(false).Meet(symbolic.Interval{High: step.Into.Length - 1})
		for i := within.Low; i <= within.High && w.spend(0, 8*len(all)); i++ {
			is := w.Apply(symbolic.Core(grammar.OpIEqual), 1, step.Value, symbolic.Constant(uint64(i), step.Value.Width))
			for _, c := range all {
				if picked := w.And(c.picked, is); picked != symbolic.False {
					next = append(next, candidate{c.slot + int32(i*step.Into.Element.Slots), picked})
				}
			}
		}
		all = next
	}
	return all
}

func (w *walker) loadLocal(s *state, p *Pointer) []symbolic.Value {
	root := w.shapes.Pointee(p.Variable)
	switch {
	case p.Lost && root.Kind == types.Opaque: // in a cooperative matrix
		whole := s.slots.get(w.span(p.Variable, root).first)
		if whole.Defined() {
			return w.unknown(p.Shape, whole.Spread())
		}
		fallthrough
	case p.Lost:
		return w.unknown(p.Shape, symbolic.Varying)
	case w.lumped(root) && len(p.Steps) > 0:
		lump := s.slots.get(w.span(p.Variable, root).first)
		if !lump.Defined() {
			return make([]symbolic.Value, w.count(p.Shape))
		}
		return w.unknown(p.Shape, lump.Spread()|p.spread())
	}
	all := w.candidates(p)
	if len(all) == 0 { // beyond the array
		return w.unknown(p.Shape, p.spread()|symbolic.Unsteady)
	}
	values := w.read(s, span{all[0].slot, int32(w.count(p.Shape))})
	for _, c := range all[1:] {
		values, _ = w.selectValue([]symbolic.Value{c.picked}, w.read(s, span{c.slot, int32(len(values))}), values)
	}
	return values
}

func (w *walker) storeLocal(s *state, p *Pointer, values []symbolic.Value) {
	root := w.shapes.Pointee(p.Variable)
	switch {
	case p.Lost && root.Kind == types.Opaque:
		w.write(s, w.span(p.Variable, root), w.unknown(root, symbolic.Varying))
	case p.Lost: // to an element of a matrix within the variable, which a load takes to be varying
		w.spoilMatrices(s, p.Variable, root)
	case w.lumped(root) && len(p.Steps) > 0:
		slot := w.span(p.Variable, root).first
		old := s.slots.get(slot)
		s.slots.set(slot, w.Any(32, old.Spread()|p.spread()|spreadOf(values)))
	default:
		for _, c := range w.candidates(p) {
			to := span{c.slot, int32(w.count(p.Shape))}
			stored := values
			if c.picked != symbolic.True {
				stored, _ = w.selectValue([]symbolic.Value{c.picked}, values, w.read(s, to))
			}
			w.write(s, to, stored)
		}
	}
}

func (w *walker) spoilMatrices(s *state, variable spirv.Inst, shape *types.Shape) {
	first := w.span(variable, shape).first
	for leaf := range w.leaves(shape) {
		if leaf.Kind == types.Opaque || leaf.Kind == types.Composite {
			s.slots.set(first+int32(leaf.Slot), w.anyOf(leaf.Shape, symbolic.Varying))
		}
	}
}
