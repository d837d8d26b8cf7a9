package edit

import (
	"fmt"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Inst is an instruction in an editor. It stays the same value, and keeps its
// origin, when it is changed or moved, and can still be read once it is deleted.
//
// It reads as a [spirv.Inst] does: arguments include the result type and the
// result, one that is missing is 0, and the zero Inst is an OpNop.
type Inst struct {
	e *Editor
	n ref
}

func (e *Editor) inst(n ref) Inst {
	if n == root {
		return Inst{}
	}
	return Inst{e, n}
}

func (in Inst) node() *node { return &in.e.nodes[in.n] }

// Exists reports whether in is an instruction and not the zero Inst.
func (in Inst) Exists() bool { return in.e != nil }

// Deleted reports whether the instruction has been removed.
func (in Inst) Deleted() bool { return in.Exists() && in.node().prev == unlinked }

// Number is small, and differs for all instructions of an editor, so tables can be kept by it.
func (in Inst) Number() int { return int(in.n) }

// Source returns the instruction as it was when this round began, or the zero Inst for a new one.
func (in Inst) Source() spirv.Inst {
	if !in.Exists() {
		return spirv.Inst{}
	}
	return in.e.from.Module.Inst(spirv.Index(in.n - firstSource))
}

func (in Inst) touched() bool { return in.Exists() && in.node().start != 0 }

// Op returns the opcode.
func (in Inst) Op() grammar.Op {
	if !in.Exists() {
		return grammar.OpNop
	}
	return in.node().op
}

// Is reports whether the instruction has one of some opcodes.
func (in Inst) Is(ops ...grammar.Op) bool { return slices.Contains(ops, in.Op()) }

// Args returns the arguments, which hold until the instruction changes. Do not modify them.
func (in Inst) Args() []uint32 {
	if in.touched() {
		n := in.node()
		return in.e.words[n.start:][:n.count:n.count]
	}
	return in.Source().Args()
}

// Arg returns one argument.
func (in Inst) Arg(i int) uint32 {
	if args := in.Args(); i < len(args) {
		return args[i]
	}
	return 0
}

// ID returns an argument as an id.
func (in Inst) ID(i int) spirv.ID { return spirv.ID(in.Arg(i)) }

// Type returns the id of the result's type, or 0.
func (in Inst) Type() spirv.ID {
	if in.Op().HasType() {
		return in.ID(0)
	}
	return 0
}

// Result returns the id that the instruction defines, or 0.
func (in Inst) Result() spirv.ID {
	switch op := in.Op(); {
	case op.HasType():
		return in.ID(1)
	case op.HasResult():
		return in.ID(0)
	}
	return 0
}

// Next returns the following instruction, or the zero Inst.
func (in Inst) Next() Inst {
	nodes := in.e.nodes
	n := nodes[in.n].next
	for n != root && (n < firstSource || nodes[n].prev == unlinked) {
		n = nodes[n].next
	}
	return in.e.inst(n)
}

// Prev returns the preceding instruction. It is for instructions within functions, where no section ends.
func (in Inst) Prev() Inst { return in.e.inst(in.node().prev) }

// until iterates from in up to, but not including, the next instruction with one of some opcodes.
func (in Inst) until(ends ...grammar.Op) iter.Seq[Inst] {
	return func(yield func(Inst) bool) {
		for at := in; at.Exists() && (at == in || !at.Is(ends...)); at = at.Next() {
			if !yield(at) {
				return
			}
		}
	}
}

// Set replaces the instruction's words. It must keep its result, if it has one.
func (in Inst) Set(op grammar.Op, args ...uint32) {
	e, n := in.e, in.node()
	if len(args) >= 0xFFFF {
		e.err = fmt.Errorf("%v with %d arguments does not fit in an instruction", op, len(args))
		args = nil
	}
	if n.start != 0 && len(args) <= int(n.count) {
		copy(e.words[n.start:], args)
	} else {
		n.start = uint32(len(e.words))
		e.words = append(e.words, args...)
	}
	n.op, n.count = op, uint16(len(args))
}

// SetID points one argument at another id.
func (in Inst) SetID(i int, id spirv.ID) {
	in.touch()
	in.Args()[i] = uint32(id)
}

func (in Inst) touch() {
	if !in.touched() {
		in.Set(in.Op(), in.Args()...)
	}
}

// Delete removes the instruction, if it is still there.
func (in Inst) Delete() {
	if n := in.node(); n.prev != unlinked {
		in.e.nodes[n.prev].next, in.e.nodes[n.next].prev = n.next, n.prev
		n.prev = unlinked
	}
}
