// Package view names the operands of the instructions that the analyses read
// most. A view of another instruction than its own means nothing, and an
// optional operand that is absent is the zero Inst.
package view

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Load is an OpLoad.
type Load spirv.Inst

// Pointer returns where it reads.
func (l Load) Pointer() spirv.Inst { return spirv.Inst(l).Def(2) }

// Access returns its memory operand.
func (l Load) Access() grammar.MemoryAccess { return grammar.MemoryAccess(spirv.Inst(l).Arg(3)) }

// Store is an OpStore.
type Store spirv.Inst

// Pointer returns where it writes.
func (s Store) Pointer() spirv.Inst { return spirv.Inst(s).Def(0) }

// Value returns what it writes.
func (s Store) Value() spirv.Inst { return spirv.Inst(s).Def(1) }

// Access returns its memory operand.
func (s Store) Access() grammar.MemoryAccess { return grammar.MemoryAccess(spirv.Inst(s).Arg(2)) }

// Copy is an OpCopyMemory or an OpCopyMemorySized.
type Copy spirv.Inst

// Target returns where it writes.
func (c Copy) Target() spirv.Inst { return spirv.Inst(c).Def(0) }

// Source returns where it reads.
func (c Copy) Source() spirv.Inst { return spirv.Inst(c).Def(1) }

// Variable is an OpVariable.
type Variable spirv.Inst

// Initializer returns what it holds at first.
func (v Variable) Initializer() spirv.Inst { return spirv.Inst(v).Def(3) }

// Chain is an access chain on typed pointers, or an OpCopyObject, which has no indexes.
type Chain spirv.Inst

const firstIndex = 3

// Base returns the pointer that it starts from.
func (c Chain) Base() spirv.Inst { return spirv.Inst(c).Def(2) }

// Len returns how many indexes it has.
func (c Chain) Len() int { return len(spirv.Inst(c).Args()) - firstIndex }

// Index returns one of them.
func (c Chain) Index(i int) spirv.Inst { return spirv.Inst(c).Def(firstIndex + i) }

// Call is an OpFunctionCall.
type Call spirv.Inst

// FirstArgument is the place among a call's words of the first value that it passes.
const FirstArgument = 3

// Callee returns the id of the function.
func (c Call) Callee() spirv.ID { return spirv.Inst(c).ID(2) }

// Argument returns one of the values that it passes.
func (c Call) Argument(i int) spirv.Inst { return spirv.Inst(c).Def(FirstArgument + i) }

// Phi is an OpPhi.
type Phi spirv.Inst

// Incoming iterates over its values, each with the label of the block that it comes from.
func (p Phi) Incoming() iter.Seq2[spirv.Inst, spirv.Inst] {
	return func(yield func(value, label spirv.Inst) bool) {
		in := spirv.Inst(p)
		for arg := 2; arg < len(in.Args()); arg += 2 {
			if !yield(in.Def(arg), in.Def(arg+1)) {
				return
			}
		}
	}
}

// Switch is an OpSwitch.
type Switch spirv.Inst

// Default returns the label for the values that have no case.
func (s Switch) Default() spirv.Inst { return spirv.Inst(s).Def(1) }

// Cases iterates over its literals, each with its label.
func (s Switch) Cases() iter.Seq2[uint64, spirv.Inst] {
	return func(yield func(uint64, spirv.Inst) bool) {
		in, literal := spirv.Inst(s), uint64(0)
		for o := range in.Operands() {
			switch {
			case o.Arg < 2:
			case o.Kind == grammar.KindIdRef:
				if !yield(literal, in.Def(o.Arg)) {
					return
				}
			case o.Len > 1:
				literal = uint64(o.Word) | uint64(in.Arg(o.Arg+1))<<32
			default:
				literal = uint64(o.Word)
			}
		}
	}
}

// IsMatrix reports whether a type is a cooperative matrix.
func IsMatrix(typ spirv.Inst) bool {
	return typ.Op() == grammar.OpTypeCooperativeMatrixKHR || typ.Op() == grammar.OpTypeCooperativeMatrixNV
}

// MatrixType is that of a cooperative matrix.
type MatrixType spirv.Inst

// Component returns the type of its elements.
func (m MatrixType) Component() spirv.Inst { return spirv.Inst(m).Def(1) }

// Scope returns the constant that says which invocations hold it together.
func (m MatrixType) Scope() spirv.Inst { return spirv.Inst(m).Def(2) }

// Rows returns the constant that gives their number.
func (m MatrixType) Rows() spirv.Inst { return spirv.Inst(m).Def(3) }

// Columns is like Rows.
func (m MatrixType) Columns() spirv.Inst { return spirv.Inst(m).Def(4) }

// Atomic is an atomic instruction.
type Atomic spirv.Inst

// PointerArg returns the place of its pointer among its words.
func (a Atomic) PointerArg() int {
	if spirv.Inst(a).Op().HasResult() {
		return 2
	}
	return 0
}

// Pointer returns what it acts on.
func (a Atomic) Pointer() spirv.Inst { return spirv.Inst(a).Def(a.PointerArg()) }

// Scope returns its memory scope.
func (a Atomic) Scope() spirv.Inst { return spirv.Inst(a).Def(a.PointerArg() + 1) }

// Semantics returns its semantics, which for a compare-exchange are those of success.
func (a Atomic) Semantics() spirv.Inst { return spirv.Inst(a).Def(a.PointerArg() + 2) }

// Value returns the operand of one that has a single one, such as an addition.
func (a Atomic) Value() spirv.Inst { return spirv.Inst(a).Def(a.PointerArg() + 3) }

// Operation is a computation: an instruction, or the one inside an
// OpSpecConstantOp or an OpExtInst.
type Operation struct {
	Op    grammar.Op
	Inst  spirv.Inst
	first int // the argument at which its operands start
}

// OperationOf returns the computation of an instruction with a result and a type.
func OperationOf(in spirv.Inst) Operation {
	switch op := in.Op(); op {
	case grammar.OpSpecConstantOp:
		return Operation{grammar.Op(in.Arg(2)), in, 3}
	case grammar.OpExtInst:
		return Operation{op, in, 4}
	default:
		return Operation{op, in, 2}
	}
}

// Len returns how many words of operands it has.
func (o Operation) Len() int { return len(o.Inst.Args()) - o.first }

// Operand returns the definition of one that is an id.
func (o Operation) Operand(i int) spirv.Inst { return o.Inst.Def(o.first + i) }

// Literals returns the operands from one on, as numbers.
func (o Operation) Literals(from int) []uint32 {
	args := o.Inst.Args()
	return args[min(o.first+from, len(args)):]
}

// GLSL returns the name of an instruction of GLSL.std.450, and "" for any other.
func GLSL(in spirv.Inst) string {
	if in.Op() != grammar.OpExtInst || in.ExtSet().String() != "GLSL.std.450" {
		return ""
	}
	return ExtendedName(in)
}

// ExtendedName returns the name of an extended instruction, or "" if the grammar has none.
func ExtendedName(in spirv.Inst) string {
	ext, _ := in.ExtSet().Instruction(in.Arg(3))
	return ext.Name
}

// Coordinates returns how many name a texel of an image type, or of one that is pointed to. Any more are ignored.
func Coordinates(image spirv.Inst) int {
	const pointeeArg, dimArg, arrayedArg, most = 2, 2, 4, 3
	if image.Op() == grammar.OpTypePointer {
		image = image.Def(pointeeArg)
	}
	if image.Op() != grammar.OpTypeImage {
		return most
	}
	layer := int(min(image.Arg(arrayedArg), 1))
	switch image.Op().Operands()[dimArg].Kind.Format(image.Arg(dimArg)) {
	case "1D", "Buffer":
		return 1 + layer
	case "2D", "Rect":
		return 2 + layer
	}
	return most
}
