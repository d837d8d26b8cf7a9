package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// load walks a read through a pointer, and returns what it gives.
func (w *walker) load(s *state, in spirv.Inst, p *Pointer) []symbolic.Value {
	switch {
	case w.failure != nil:
		return nil
	case p.space.PerInvocation() && p.Variable.Exists():
		return w.loadLocal(s, p)
	}
	change := w.touch(s, in, memory.Read, &Access{Pointer: p})
	openStride := func(step Step) bool { return w.AnySpecialization && step.Into != nil && step.Into.Open }
	switch class, _, bound := program.Pointee(p.Variable); {
	case w.Slice.Need(in.Index()) < slice.All:
		return nil
	case p.Lost || p.space != memory.Common:
		return w.unknown(p.Shape, symbolic.Varying)
	case bound && class == grammar.StorageClassUniformConstant && p.Shape.Kind == types.Opaque:
		// An image stands for its place in its array.
		if len(p.Steps) > 1 {
			return w.unknown(p.Shape, p.spread())
		}
		return []symbolic.Value{w.Truncate(p.Descriptor(), 32)}
	case change == Changing || w.lumped(p.Shape) || slices.ContainsFunc(p.Steps, openStride):
		return w.unknown(p.Shape, p.spread()|change.spread())
	case change == Settled:
		w.version++
	}
	if values := w.posted(s, p); values != nil {
		return values
	}
	return w.steadyValues(p, change != Constant)
}

// steadyValues returns what is at a place that nobody is writing. Equal places give equal symbols.
func (w *walker) steadyValues(p *Pointer, writable bool) []symbolic.Value {
	offset := Offset(w.Algebra, p.Steps)
	if p.Base.Defined() {
		offset = w.Add(offset, p.Base)
	}
	version := symbolic.Constant(0, 64)
	if writable {
		version = symbolic.Constant(w.version+1, 64)
	}
	fixed, isFixed := offset.Constant()
	mayBeInput := isFixed && !writable && p.Descriptor() == symbolic.Constant(0, p.Descriptor().Width)
	variable := symbolic.Constant(uint64(p.Variable.Result()), 32)
	values := make([]symbolic.Value, p.Shape.Slots)
	for leaf := range w.leaves(p.Shape) {
		if mayBeInput {
			if input, ok := w.Pipeline.At(p.Variable, int64(fixed)+leaf.Offset); ok && input.Shape.Kind == leaf.Kind {
				at := inputPlace{p.Variable.Result(), int64(fixed) + leaf.Offset}
				values[leaf.Slot] = w.inputAt(at, input.Name, leaf.Shape)
				continue
			}
		}
		place := w.Add(offset, symbolic.Constant(uint64(leaf.Offset), 64))
		value := w.Approximate(symbolic.Core(grammar.OpLoad), width(leaf.Shape), leaf.Signed, variable, p.Descriptor(), place, version)
		value.Symbol().FromBuffer = !writable && leaf.Kind == types.Integer
		values[leaf.Slot] = value
	}
	return values
}

func (w *walker) store(s *state, in spirv.Inst, p *Pointer, values []symbolic.Value) {
	switch {
	case w.failure != nil:
	case p.space == memory.Own && values != nil:
		w.storeLocal(s, p, values)
	case p.space != memory.Own:
		w.touch(s, in, memory.Write, &Access{Pointer: p})
		w.post(s, p, values)
	}
}

// spread returns among whom a read may differ although its address does not.
func (c Change) spread() symbolic.Spread {
	if c == Changing {
		return symbolic.Unsteady
	}
	return 0
}

// touch walks an instruction's accesses of some modes to common memory, all at
// one place. It returns what may be happening to what they read.
func (w *walker) touch(s *state, in spirv.Inst, modes memory.Mode, place *Access) (c Change) {
	var room [2]memory.Access
	for _, a := range w.Memory.AppendOwn(room[:0], in) {
		if !a.Mode.Is(modes) {
			continue
		}
		if a.Mode.Is(memory.Write) {
			w.version++
		}
		if a.Mode.Is(memory.Write) && in.Op().Class() != grammar.ClassAtomic {
			w.wipe(w.board(a.Root))
		}
		if a.Mode.Is(memory.Read) && !a.Constant() {
			c = max(c, w.Changes(in, a))
		}
		if w.Watcher != nil {
			access := *place
			access.Access = a
			w.access(s, in, &access)
		}
	}
	return c
}

// other walks an instruction that may touch memory or look at other invocations, and returns those who get past it.
func (w *walker) other(s *state, in spirv.Inst) *state {
	spread, op := symbolic.Varying, in.Op()
	wanted := w.Slice.Need(in.Index())
	switch {
	case !program.Understood(in):
		w.notUnderstood(s, in)
	case wanted == slice.Reach:
	case op.Class() == grammar.ClassAtomic:
		p := w.pointer(s, view.Atomic(in).Pointer())
		c := w.touch(s, in, memory.Read|memory.Write, &Access{Pointer: p})
		if op == grammar.OpAtomicLoad && c == Settled {
			spread = p.spread()
		}
		w.spoilLocals(s, in, spread)
	case op == grammar.OpImageRead || op == grammar.OpImageSparseRead:
		spread = w.operandSpread(s, in) | w.touch(s, in, memory.Read, w.texelAccess(s, in, 2)).spread()
	case op == grammar.OpImageWrite:
		w.touch(s, in, memory.Write, w.texelAccess(s, in, 0))
	case view.GLSL(in) != "": // Modf and Frexp write through a pointer.
		spread = w.operandSpread(s, in)
		w.spoilLocals(s, in, spread)
		w.touch(s, in, memory.Read|memory.Write, &Access{Pointer: &Pointer{Lost: true}})
	default:
		s = w.matrixOperation(s, in)
		if memory.FillsEvenly(w.Pipeline.Constants, in) {
			spread = 0
		}
	}
	if s != nil && op.HasType() && wanted == slice.All {
		result := w.unknown(w.shapes.OfValue(in), spread)
		w.draw(s, in, result)
		w.define(s, in, result)
	}
	return s
}

// notUnderstood walks an instruction that may do anything with what it is given.
func (w *walker) notUnderstood(s *state, in spirv.Inst) {
	for arg := range in.Args() {
		if memory.SpaceOf(in.Def(arg)).MayBeOwn() {
			w.fail(in.Index(), "an instruction that is not known is given a local variable")
		}
	}
	w.touch(s, in, memory.Read|memory.Write, &Access{Pointer: &Pointer{Lost: true}})
}

func (w *walker) operandSpread(s *state, in spirv.Inst) (spread symbolic.Spread) {
	for o := range in.Operands() {
		if def := in.Def(o.Arg); o.Kind == grammar.KindIdRef && def.Op().HasType() && memory.SpaceOf(def) == memory.NoSpace {
			spread |= spreadOf(w.used(s, def))
		}
	}
	return spread
}

// spoilLocals makes unknown the variables that an instruction is given pointers to.
func (w *walker) spoilLocals(s *state, in spirv.Inst, spread symbolic.Spread) {
	for o := range in.Operands() {
		if def := in.Def(o.Arg); o.Kind == grammar.KindIdRef && memory.SpaceOf(def).MayBeOwn() {
			p := w.pointer(s, def)
			w.store(s, in, p, w.unknown(p.Shape, spread))
		}
	}
}

// texelAccess returns the place of the texel whose image and coordinates are an instruction's arguments from one on.
func (w *walker) texelAccess(s *state, in spirv.Inst, arg int) *Access {
	image := in.Def(arg)
	p := &Pointer{Variable: w.Program.Def(w.Memory.Variable(image))}
	p.Steps = []Step{{memory.Step{Kind: memory.Descriptor}, w.scalar(s, image)}}
	coordinates := w.used(s, in.Def(arg+1))
	return &Access{Pointer: p, Texel: coordinates[:min(len(coordinates), view.Coordinates(image.Type()))]}
}

// matrixOperation walks an instruction on a cooperative matrix, or any other that is not modelled.
func (w *walker) matrixOperation(s *state, in spirv.Inst) *state {
	place := &Access{Pointer: &Pointer{Lost: true}}
	if pointer, _ := memory.MatrixPointer(in); pointer.Exists() && w.Watcher != nil {
		place.Pointer.Variable = w.pointer(s, pointer).Variable
		if memory.Gathers(w.Pipeline.Constants, in) {
			place.Matrix = &memory.Matrix{Scope: spirv.Workgroup}
		}
	}
	if m, ok := memory.MatrixAccess(w.Pipeline.Constants, in); ok && w.Watcher != nil {
		w.UsesSubgroups = w.UsesSubgroups || m.Scope == spirv.Subgroup
		place = &Access{Pointer: w.pointer(s, m.Pointer), Matrix: &m, MatrixStride: w.scalar(s, m.Stride)}
	}
	w.touch(s, in, memory.Read|memory.Write, place)
	w.spoilLocals(s, in, symbolic.Varying)
	for _, callback := range memory.Callbacks(w.Program, in) {
		if s != nil {
			s = w.callBack(s, callback, in.Index())
		}
	}
	return s
}
