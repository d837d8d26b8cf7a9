package program

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Flags says which of the decorations that matter to the analyses are present.
type Flags uint16

// The flags. Volatile counts as Coherent, which it implies.
const (
	Block Flags = 1 << iota
	BufferBlock
	NonWritable
	Coherent
	Aliased
	RowMajor
	Linked // imported or exported
	HasBuiltIn
	HasSpecID
	HasOffset
	HasArrayStride
	HasMatrixStride
	HasSet
	HasBinding
	PerTask // an input of a mesh shader that its task shader wrote
)

// Decorations sums up those of one id or member. It has a fixed size, so a
// decoration group costs the same for each target however much it holds.
type Decorations struct {
	Flags
	BuiltIn                           grammar.BuiltIn
	SpecID                            uint32
	Offset, ArrayStride, MatrixStride uint32
	Set, Binding                      uint32
}

// Is reports whether any of the flags is set.
func (f Flags) Is(flags Flags) bool { return f&flags != 0 }

// Decorations returns those of an id.
func (p *Program) Decorations(id spirv.ID) Decorations { return p.MemberDecorations(id, whole) }

// MemberDecorations returns those of a member of a struct type.
func (p *Program) MemberDecorations(structType spirv.ID, member uint32) Decorations {
	if p.decorations == nil {
		p.findDecorations()
	}
	return p.decorations[target{structType, member}]
}

// Decorated returns the flags that anything in the module has.
func (p *Program) Decorated() Flags {
	if p.decorations == nil {
		p.findDecorations()
	}
	return p.decorated
}

func (p *Program) findDecorations() {
	// Most targets have two. The limit is for a module that gives one a million.
	p.decorations = make(map[target]Decorations, min(p.Count(grammar.OpDecorate, grammar.OpMemberDecorate)/2, 1<<10))
	add := func(t target, d Decorations) {
		if d.Flags != 0 {
			p.decorations[t] = p.decorations[t].with(d)
			p.decorated |= d.Flags
		}
	}
	for in := range p.Range(0, p.Globals) {
		switch in.Op() {
		case grammar.OpDecorate:
			add(target{in.ID(0), whole}, decoration(grammar.Decoration(in.Arg(1)), in.Arg(2)))
		case grammar.OpMemberDecorate:
			add(target{in.ID(0), in.Arg(1)}, decoration(grammar.Decoration(in.Arg(2)), in.Arg(3)))
		case grammar.OpGroupDecorate:
			for i := 1; i < len(in.Args()); i++ {
				add(target{in.ID(i), whole}, p.Decorations(in.ID(0)))
			}
		case grammar.OpGroupMemberDecorate:
			for i := 1; i < len(in.Args()); i += 2 {
				add(target{in.ID(i), in.Arg(i + 1)}, p.Decorations(in.ID(0)))
			}
		}
	}
}

func decoration(kind grammar.Decoration, value uint32) Decorations {
	switch kind {
	case grammar.DecorationBlock:
		return Decorations{Flags: Block}
	case grammar.DecorationBufferBlock:
		return Decorations{Flags: BufferBlock}
	case grammar.DecorationNonWritable:
		return Decorations{Flags: NonWritable}
	case grammar.DecorationCoherent, grammar.DecorationVolatile:
		return Decorations{Flags: Coherent}
	case grammar.DecorationAliased, grammar.DecorationAliasedPointer:
		return Decorations{Flags: Aliased}
	case grammar.DecorationLinkageAttributes:
		return Decorations{Flags: Linked}
	case grammar.DecorationPerTaskNV:
		return Decorations{Flags: PerTask}
	case grammar.DecorationRowMajor:
		return Decorations{Flags: RowMajor}
	case grammar.DecorationBuiltIn:
		return Decorations{Flags: HasBuiltIn, BuiltIn: grammar.BuiltIn(value)}
	case grammar.DecorationSpecId:
		return Decorations{Flags: HasSpecID, SpecID: value}
	case grammar.DecorationOffset:
		return Decorations{Flags: HasOffset, Offset: value}
	case grammar.DecorationArrayStride:
		return Decorations{Flags: HasArrayStride, ArrayStride: value}
	case grammar.DecorationMatrixStride:
		return Decorations{Flags: HasMatrixStride, MatrixStride: value}
	case grammar.DecorationDescriptorSet:
		return Decorations{Flags: HasSet, Set: value}
	case grammar.DecorationBinding:
		return Decorations{Flags: HasBinding, Binding: value}
	}
	return Decorations{}
}

// with merges two sets. A value that is absent is 0, and none may be given twice.
func (d Decorations) with(e Decorations) Decorations {
	return Decorations{
		d.Flags | e.Flags, max(d.BuiltIn, e.BuiltIn), max(d.SpecID, e.SpecID),
		max(d.Offset, e.Offset), max(d.ArrayStride, e.ArrayStride), max(d.MatrixStride, e.MatrixStride),
		max(d.Set, e.Set), max(d.Binding, e.Binding),
	}
}
