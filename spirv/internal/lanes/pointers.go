package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Pointer is where one points.
type Pointer struct {
	// Variable is the zero Inst for an address, which Base then holds, or if it could be any.
	Variable spirv.Inst
	Base     symbolic.Value
	Steps    []Step
	Shape    *types.Shape // of what it points to
	// Lost is set if it points somewhere within what the steps lead to, or has left it.
	Lost  bool
	space memory.Space
}

// Step is one of an access chain, with the value of its index.
type Step struct {
	memory.Step
	Value symbolic.Value
}

// pointer returns what an instruction gave as one.
func (w *walker) pointer(s *state, def spirv.Inst) *Pointer {
	if p := w.pointers[def.Index()]; p != nil {
		return p
	}
	p := &Pointer{Shape: w.shapes.Pointee(def), space: memory.SpaceOf(def)}
	switch class, _, _ := program.Pointee(def); {
	case def.Op() == grammar.OpVariable:
		p.Variable = def
		w.pointers[def.Index()] = p
	case class == grammar.StorageClassPhysicalStorageBuffer:
		p.Base = w.Truncate(w.scalar(s, def), 64)
	default:
		p.Variable, p.Lost = w.Program.Def(w.Memory.Variable(def)), true
		if p.space.MayBeOwn() {
			w.fail(def.Index(), "a pointer to a local variable is chosen at run time")
		}
	}
	return p
}

// derivePointer walks an instruction that makes one from another.
func (w *walker) derivePointer(s *state, in spirv.Inst) {
	base := w.pointer(s, in.Def(memory.BaseArg(in.Op())))
	p := *base
	p.space = memory.SpaceOf(in)
	var steps []memory.Step
	sibling := in.Op() == grammar.OpPtrAccessChain || in.Op() == grammar.OpInBoundsPtrAccessChain
	p.Shape = nil
	if memory.Narrows(in.Op()) || sibling {
		steps, p.Shape = w.Memory.Steps(in, base.Shape)
	}
	if p.Shape == nil {
		p.Shape, p.Lost = w.shapes.Pointee(in), true
		if p.space.MayBeOwn() && !memory.Narrows(in.Op()) {
			w.fail(in.Index(), "a pointer to a local variable is moved")
		}
	}
	p.Steps = slices.Grow(slices.Clip(p.Steps), len(steps))
	for _, step := range steps {
		p.Steps = append(p.Steps, Step{step, w.scalar(s, step.Index)})
	}
	outlives := w.frame.outliving[in.Index()]
	if outlives && !p.Base.Defined() {
		p.Steps = w.forgotten(p.Steps)
	}
	w.pointers[in.Index()] = &p
	if p.Base.Defined() && !p.Lost { // An address may be stored or converted too.
		w.define(s, in, []symbolic.Value{w.Add(p.Base, Offset(w.Algebra, p.Steps))})
		if outlives {
			delete(w.pointers, in.Index())
		}
	}
}

// forgotten returns the steps of a pointer that invocations may take from different trips of a loop.
func (w *walker) forgotten(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if !fold.IsConstant(step.Index) {
			steps[i].Value = w.Any(step.Value.Width, symbolic.Varying)
		}
	}
	return steps
}

// Offset returns how many bytes some steps lead into their buffer or variable, as a 64-bit sum.
func Offset(a *symbolic.Algebra, steps []Step) symbolic.Value {
	offset := symbolic.Constant(0, 64)
	for _, step := range steps {
		switch step.Kind {
		case memory.Fixed:
			offset = a.Add(offset, symbolic.Constant(uint64(step.Part.Offset), 64))
		case memory.Element, memory.Sibling:
			offset = a.Add(offset, a.Scale(a.Index(step.Value), step.Into.Stride))
		case memory.Descriptor:
		}
	}
	return offset
}

// Descriptor returns which of an array of buffers or images it points into.
func (p *Pointer) Descriptor() symbolic.Value {
	if len(p.Steps) > 0 && p.Steps[0].Kind == memory.Descriptor {
		return p.Steps[0].Value
	}
	return symbolic.Constant(0, 32)
}

// spread returns among whom the place may differ.
func (p *Pointer) spread() symbolic.Spread {
	spread := p.Base.Spread()
	for _, step := range p.Steps {
		spread |= step.Value.Spread()
	}
	if p.Lost {
		spread |= symbolic.Varying
	}
	return spread
}
