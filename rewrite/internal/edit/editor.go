// Package edit builds and changes modules, and knows where each instruction came from.
//
// An [Editor] is a linked list of instructions that reads the words of its
// source until one is changed, so it holds any module that decodes, however
// broken. An edit costs no more than the words that it is given. What would cost
// more, such as telling phis of a split, waits for one pass at the end.
package edit

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Editor is a module that is being edited. [Editor.Finish] or [Editor.Encode] ends its use.
type Editor struct {
	// ForgetLocations leaves the blocks that splits make without a source line and a debug scope.
	ForgetLocations bool

	from  Revision
	out   *spirv.Editor // hands out ids, and writes the result
	nodes []node        // the root, the ends of sections, the source's instructions, then new ones
	words []uint32      // the arguments of new and changed instructions
	err   error

	bound   spirv.ID
	newDefs []ref // of the last ids below bound
	splits  map[ref]split
	declarations
}

// A ref is the number of a node.
type ref int32

const (
	root        ref = 0 // the list is a ring through it
	firstSource     = ref(functions) + 1
	unlinked    ref = -1
)

type node struct {
	prev, next ref // a deleted node keeps next, so that a walk can go on from it
	op         grammar.Op
	count      uint16 // of arguments
	start      uint32 // of those in Editor.words, or 0 while the source has the instruction as and where it is
	last       ref    // a label's terminator or a function's newest local, once known
}

// Open starts to edit a module.
func Open(m *spirv.Module) *Editor { return Revision{Module: m}.Edit() }

// Edit starts another round, whose origins still lead to the first module.
func (r Revision) Edit() *Editor {
	m := r.Module
	e := &Editor{from: r, out: m.Edit(), bound: m.Bound(), words: make([]uint32, 1)}
	count := int(firstSource) + m.Len()
	e.nodes = make([]node, count, count+count/16+16) // A few insertions do not copy it.
	open := capabilities
	advanceTo := func(s section) {
		for ; open < s; open++ {
			e.link(open.end(), root)
		}
	}
	for in := range m.All() {
		if open < functions {
			advanceTo(sectionOf(in.Op()))
		}
		n := firstSource + ref(in.Index())
		e.nodes[n].op = in.Op()
		e.link(n, root)
	}
	advanceTo(functions)
	return e
}

func (e *Editor) link(n, before ref) {
	for e.nodes[before].prev == unlinked {
		before = e.nodes[before].next
	}
	prev := e.nodes[before].prev
	e.nodes[n].prev, e.nodes[n].next = prev, before
	e.nodes[prev].next, e.nodes[before].prev = n, n
}

// NewID returns an unused id.
func (e *Editor) NewID() spirv.ID {
	id := e.out.NewID()
	e.bound = id + 1
	e.newDefs = append(e.newDefs, root)
	return id
}

// Def returns the instruction that defines an id, even if it is deleted, or the zero Inst.
func (e *Editor) Def(id spirv.ID) Inst {
	if def := e.newDef(id); def != nil {
		return e.inst(*def)
	}
	return e.Inst(e.from.Module.Def(id))
}

// newDef returns nil for an id that is not from NewID.
func (e *Editor) newDef(id spirv.ID) *ref {
	first := e.bound - spirv.ID(len(e.newDefs))
	if id < first || id >= e.bound {
		return nil
	}
	return &e.newDefs[id-first]
}

// Inst returns the editor's hold on an instruction of the module that it was opened on.
func (e *Editor) Inst(source spirv.Inst) Inst {
	if !source.Exists() {
		return Inst{}
	}
	return Inst{e, firstSource + ref(source.Index())}
}

// All iterates over the instructions in order. They may be changed or deleted on the way, but not moved.
func (e *Editor) All() iter.Seq[Inst] { return Inst{e, root}.Next().until() }

// Globals iterates over all that precedes the first function.
func (e *Editor) Globals() iter.Seq[Inst] {
	return func(yield func(Inst) bool) {
		for in := range e.All() {
			if in.Is(grammar.OpFunction) || !yield(in) {
				return
			}
		}
	}
}
