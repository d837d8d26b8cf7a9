package guard

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// This is the code that the whole workgroup runs, between the guards.

// noControl is the mask of a merge instruction that asks for nothing.
const noControl = 0

func words(ids ...spirv.ID) []uint32 {
	all := make([]uint32, len(ids))
	for i, id := range ids {
		all[i] = uint32(id)
	}
	return all
}

// end returns the end of the layout, within a block.
func (b *Builder) end() edit.Place {
	if !b.open {
		b.label(b.e.NewID())
	}
	return b.here
}

func (b *Builder) add(op grammar.Op, operands ...spirv.ID) { b.end().Add(op, words(operands...)...) }

func (b *Builder) define(op grammar.Op, typ spirv.ID, operands ...spirv.ID) spirv.ID {
	return b.end().Define(op, typ, words(operands...)...)
}

func (b *Builder) label(id spirv.ID) {
	b.here.Add(grammar.OpLabel, uint32(id))
	b.open = true
}

func (b *Builder) terminate(op grammar.Op, operands ...spirv.ID) {
	b.add(op, operands...)
	b.open = false
}

// jump ends the block, unless it has ended.
func (b *Builder) jump(to spirv.ID) {
	if b.open {
		b.terminate(grammar.OpBranch, to)
	}
}

// If adds a selection.
func (b *Builder) If(condition spirv.ID, then, otherwise func()) {
	thenLabel, elseLabel, merge := b.e.NewID(), b.e.NewID(), b.e.NewID()
	b.end().Add(grammar.OpSelectionMerge, uint32(merge), noControl)
	b.terminate(grammar.OpBranchConditional, condition, thenLabel, elseLabel)
	b.label(thenLabel)
	then()
	b.jump(merge)
	b.label(elseLabel)
	otherwise()
	b.jump(merge)
	b.label(merge)
}

func nothing() {}

// Loop adds one in the place of another. Of that one's controls it keeps the hints, but no promise about its trips.
func (b *Builder) Loop(old spirv.Inst, body func()) {
	const controlArg, unroll, dontUnroll = 2, 1, 2
	control := old.Arg(controlArg) & (unroll | dontUnroll)
	b.e.Inst(old).Delete()
	header, start, latch, merge := b.e.NewID(), b.e.NewID(), b.e.NewID(), b.e.NewID()
	b.terminate(grammar.OpBranch, header)
	b.label(header)
	b.end().Add(grammar.OpLoopMerge, uint32(merge), uint32(latch), control)
	b.jump(start)
	b.label(start)
	b.loopMerges = append(b.loopMerges, merge)
	body()
	b.loopMerges = b.loopMerges[:len(b.loopMerges)-1]
	b.jump(latch)
	b.label(latch)
	b.jump(header)
	b.label(merge)
}

// Break leaves the innermost loop.
func (b *Builder) Break() { b.jump(b.loopMerges[len(b.loopMerges)-1]) }

// Return leaves the function, with what each invocation has returned, or null if it came in idle.
func (b *Builder) Return() {
	if b.isVoid(b.Def.Type()) {
		b.terminate(grammar.OpReturn)
	} else {
		b.terminate(grammar.OpReturnValue, b.load(b.end(), b.resultSlot()))
	}
}

func (b *Builder) isVoid(typ spirv.ID) bool { return b.e.Def(typ).Is(grammar.OpTypeVoid) }

func (b *Builder) resultSlot() *slot {
	if b.result == nil {
		b.result = b.newSlot(b.Def.Type())
		b.initialise(b.result)
	}
	return b.result
}

// Use returns a value from before the region.
func (b *Builder) Use(def spirv.Inst) spirv.ID {
	place := b.end()
	b.startScope(unguarded)
	return b.usable(place, def.Result())
}

// Copy repeats an instruction with other id operands.
func (b *Builder) Copy(in spirv.Inst, operands []spirv.ID) spirv.ID {
	return b.repeat(b.end(), in, func(spirv.ID) spirv.ID {
		next := operands[0]
		operands = operands[1:]
		return next
	})
}

// Extract returns a part of a composite.
func (b *Builder) Extract(typ spirv.Inst, composite spirv.ID, index uint32) spirv.ID {
	return b.end().Define(grammar.OpCompositeExtract, typ.Result(), uint32(composite), index)
}

// Local declares a variable.
func (b *Builder) Local(typ spirv.Inst) spirv.ID { return b.AddLocal(typ.Result()) }

// Load reads through a pointer.
func (b *Builder) Load(typ spirv.Inst, pointer spirv.ID) spirv.ID {
	return b.define(grammar.OpLoad, typ.Result(), pointer)
}

// Store writes through one.
func (b *Builder) Store(pointer, value spirv.ID) { b.add(grammar.OpStore, pointer, value) }
