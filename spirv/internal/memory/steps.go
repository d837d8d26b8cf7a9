package memory

import (
	"cmp"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Step is one index of an access chain.
type Step struct {
	Kind  StepKind
	Index spirv.Inst
	// Into is the composite that it picks a part of. For a Sibling, it has only a Stride.
	Into *types.Shape
	// Part is the one that it picks, if it is Fixed.
	Part types.Member
}

// StepKind says what an index does.
type StepKind uint8

// The kinds of step.
const (
	// Fixed picks a member, or an element by a constant that is in range.
	Fixed StepKind = iota
	// Element picks one by any other index.
	Element
	// Descriptor picks one of an array of buffers or images.
	Descriptor
	// Sibling moves a pointer along the array that it points into.
	Sibling
)

// Steps returns those of an access chain whose base points to some shape, and
// the shape that it leads to. That is nil if the chain cannot be followed.
func (t *Table) Steps(in spirv.Inst, from *types.Shape) (steps []Step, to *types.Shape) {
	chain := view.Chain(in)
	base := chain.Base()
	class, _, _ := program.Pointee(base)
	bound := base.Op() == grammar.OpVariable && IsDescriptor(class)
	first := 0
	if op := in.Op(); op == grammar.OpPtrAccessChain || op == grammar.OpInBoundsPtrAccessChain {
		if bound || SpaceOf(base).PerInvocation() {
			return nil, nil
		}
		stride := cmp.Or(int64(t.p.Decorations(base.Type().Result()).ArrayStride), from.Bytes, 1)
		steps = append(steps, Step{Kind: Sibling, Index: chain.Index(0), Into: &types.Shape{Stride: stride}})
		first = 1
	}
	for i := first; i < chain.Len(); i++ {
		step := Step{Index: chain.Index(i), Into: from}
		number, constant := step.Index.Uint()
		inRange := constant && number < uint64(from.Parts())
		switch {
		case from.Kind != types.Composite, from.Element == nil && !inRange: // into a cooperative matrix, say
			return nil, nil
		case bound && i == 0 && from.Array:
			step.Kind, from = Descriptor, from.Element
		case inRange:
			step.Part = from.Part(int64(number))
			from = step.Part.Shape
		default:
			step.Kind, from = Element, from.Element
		}
		steps = append(steps, step)
	}
	return steps, from
}

// Name returns a part of a variable as source code would write it: "tile" and "[3].x".
func Name(p *program.Program, variable spirv.Inst, indexes []int) (name, element string) {
	element = p.Selector(variable, indexes)
	// The members of a block without a name go by their own.
	if p.Name(variable.Result()) == "" && len(element) > 1 && element[0] == '.' && element[1] > '9' {
		end := 1 + strings.IndexAny(element[1:]+".", ".[")
		return element[1:end], element[end:]
	}
	return p.Label(variable.Result()), element
}
