package guard

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A definition behind a guard no longer dominates its uses beyond that guard.
// So it is stored where it is defined and loaded where it is used. Both are
// guarded, so an invocation finds what it last defined itself.

// scope is a stretch of guarded code in which definitions dominate what they did before.
type scope int32

const unguarded scope = 0

// values is the state of carrying a function's across its guards.
type values struct {
	scope, lastScope scope
	scopes           map[spirv.ID]scope // of the guarded definitions
	spills           map[spirv.ID]*slot
	atHand           map[spirv.ID]spirv.ID // what the current block has already got from other scopes
	// idleReads is set while the uses are ones that idle invocations make too.
	idleReads bool
	depth     int // of computing again

	phis     map[spirv.ID][]edit.Inst // by label, until they are demoted
	incoming map[spirv.ID][]incoming  // by predecessor
	demoted  map[edit.Inst]*slot
}

// incoming is one operand of a phi.
type incoming struct {
	operand
	value spirv.ID
}

func newValues() values {
	return values{
		scopes: map[spirv.ID]scope{}, spills: map[spirv.ID]*slot{},
		phis: map[spirv.ID][]edit.Inst{}, incoming: map[spirv.ID][]incoming{}, demoted: map[edit.Inst]*slot{},
	}
}

func (v *values) newScope() scope {
	v.lastScope++
	return v.lastScope
}

func (v *values) startScope(s scope) { v.scope, v.atHand = s, nil }

func (b *Builder) findPhis() {
	const firstValue = 2
	for block := range b.Blocks() {
		for phi := range block.All() {
			if !phi.Is(grammar.OpPhi) {
				continue
			}
			b.phis[block.ID()] = append(b.phis[block.ID()], phi)
			for arg := firstValue; arg < len(phi.Args()); arg += 2 {
				from := phi.ID(arg + 1)
				b.incoming[from] = append(b.incoming[from], incoming{operand{phi, arg}, phi.ID(arg)})
			}
		}
	}
}

// demotePhis is for a block whose predecessors change.
// Each of the old ones is yet to be mended, and then stores its value.
func (b *Builder) demotePhis(label spirv.ID) {
	for _, phi := range b.phis[label] {
		s := b.newSlot(phi.Type())
		b.demoted[phi] = s
		phi.Set(grammar.OpCopyObject, words(phi.Type(), phi.Result(), b.load(phi.Before(), s))...)
	}
	delete(b.phis, label)
}

// mendValues gives a block's instructions, and the phis of its successors, the values of other scopes.
func (b *Builder) mendValues(block edit.Block, epilogue func(edit.Place)) {
	b.startScope(b.scope)
	exit := block.Exit()
	end := exit.Before()
	if merge := block.Merge(); merge.Exists() {
		end = merge.Before()
	}
	for _, in := range slices.Collect(block.All()) {
		source, place := in.Source(), in.Before()
		if in == exit {
			place = end
		}
		if source.Op() == in.Op() && !in.Is(grammar.OpPhi) {
			b.mendOperands(in, place)
		}
		if b.scope != unguarded && source.Type().Exists() {
			b.scopes[in.Result()] = b.scope
		}
	}
	for _, edge := range b.incoming[block.ID()] {
		if s := b.demoted[edge.in]; s != nil {
			b.store(end, s, b.usable(end, edge.value))
		} else {
			edge.in.SetID(edge.arg, b.usable(end, edge.value))
		}
	}
	if epilogue != nil {
		epilogue(end)
	}
}

func (b *Builder) mendOperands(in edit.Inst, place edit.Place) {
	for o := range in.Source().Operands() {
		if old := in.ID(o.Arg); o.Kind == grammar.KindIdRef {
			if now := b.usable(place, old); now != old {
				in.SetID(o.Arg, now)
			}
		}
	}
}

// usable returns an id that has a value at a place of the current block.
func (b *Builder) usable(place edit.Place, id spirv.ID) spirv.ID {
	if s := b.scopes[id]; s == unguarded || s == b.scope {
		return id
	}
	if b.atHand[id] != 0 {
		return b.atHand[id]
	}
	var now spirv.ID
	if def := b.e.Def(id); b.spills[id] == nil && b.shapeOf(def.Type()).opaque {
		now = b.computeAgain(place, def.Source())
	} else {
		now = b.load(place, b.spill(def))
		b.copyDecorations(id, now, grammar.DecorationNonUniform)
	}
	if b.atHand == nil {
		b.atHand = map[spirv.ID]spirv.ID{}
	}
	b.atHand[id] = now
	return now
}

func (b *Builder) spill(def edit.Inst) *slot {
	s := b.spills[def.Result()]
	if s == nil {
		s = b.newSlot(def.Type())
		b.spills[def.Result()] = s
		b.store(b.behind(def), s, def.Result())
	}
	if b.idleReads {
		b.initialise(s)
	}
	return s
}

// behind returns the first place after a definition at which there may be a store.
func (b *Builder) behind(def edit.Inst) edit.Place {
	if !def.Is(grammar.OpPhi) {
		return def.After()
	}
	last := def
	for in := def.Next(); in.Is(grammar.OpPhi) || isMarker(in); in = in.Next() {
		if in.Is(grammar.OpPhi) {
			last = in
		}
	}
	return last.After()
}

func isMarker(in edit.Inst) bool {
	return in.Is(grammar.OpLine, grammar.OpNoLine) || in.Source().NonSemantic()
}

// maxDepth bounds a chain of pointers or images that is computed again.
const maxDepth = 32

// computeAgain is for a pointer or an image, which no variable can hold. It
// comes out the same: its operands cannot be defined again unless it is too.
func (b *Builder) computeAgain(place edit.Place, def spirv.Inst) spirv.ID {
	const pointerArg, classArg = 2, 1
	switch def.Op() {
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain, grammar.OpInBoundsPtrAccessChain,
		grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR, grammar.OpImageTexelPointer,
		grammar.OpCopyObject, grammar.OpImage, grammar.OpSampledImage, grammar.OpSelect, grammar.OpUndef:
	default:
		class := grammar.StorageClass(def.Def(pointerArg).Type().Arg(classArg))
		if def.Op() != grammar.OpLoad || class != grammar.StorageClassUniformConstant {
			b.fail("the pointer or image that an " + def.Op().String() + " gives is needed beyond a guard, and cannot be kept")
			return def.Result()
		}
	}
	if b.depth == maxDepth {
		b.fail("a pointer that is needed beyond a guard takes too many steps to compute again")
		return def.Result()
	}
	b.depth++
	defer func() { b.depth-- }()
	return b.repeat(place, def, func(operand spirv.ID) spirv.ID { return b.usable(place, operand) })
}

// repeat adds a copy of an instruction, with its decorations.
func (b *Builder) repeat(place edit.Place, in spirv.Inst, replace func(operand spirv.ID) spirv.ID) spirv.ID {
	args := slices.Clone(in.Args())
	for o := range in.Operands() {
		if o.Kind == grammar.KindIdRef {
			args[o.Arg] = uint32(replace(spirv.ID(o.Word)))
		}
	}
	id := place.Define(in.Op(), in.ID(0), args[2:]...)
	b.copyDecorations(in.Result(), id, grammar.DecorationNonUniform, grammar.DecorationRelaxedPrecision)
	return id
}
