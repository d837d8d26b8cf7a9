package spirv

import (
	"errors"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Editor queues changes to a module, which itself never changes. The
// instructions given to its methods must be that module's.
type Editor struct {
	m     *Module
	edits []edit
	words []uint32 // of all new instructions
	bound ID
	err   error

	// The 32-bit integer constants, indexed on first use.
	constants map[uint32]ID
	intType   ID
	intTypeAt slot
}

// slot is a place where new words can go: each instruction has one before it,
// one in its stead and one after it, and the module has one at its end.
type slot int

const (
	before slot = iota
	instead
	after
	slotsPerInst
)

func slotAt(i Index, side slot) slot { return slot(i)*slotsPerInst + side }

type edit struct {
	slot       slot
	start, end int // in Editor.words
}

// Edit returns an editor with no changes queued.
func (m *Module) Edit() *Editor { return &Editor{m: m, bound: m.Bound()} }

// InsertBefore queues a new instruction ahead of at, behind those already queued there.
func (e *Editor) InsertBefore(at Inst, op grammar.Op, args ...uint32) {
	e.add(e.slot(at, before), op, args...)
}

// InsertAfter queues a new instruction behind at, and behind those already queued there.
func (e *Editor) InsertAfter(at Inst, op grammar.Op, args ...uint32) {
	e.add(e.slot(at, after), op, args...)
}

// Replace queues a new instruction in the stead of old. Of several
// replacements and deletions of one instruction, the last holds.
func (e *Editor) Replace(old Inst, op grammar.Op, args ...uint32) {
	e.add(e.slot(old, instead), op, args...)
}

// Delete queues the removal of an instruction.
func (e *Editor) Delete(old Inst) { e.edits = append(e.edits, edit{slot: e.slot(old, instead)}) }

func (e *Editor) slot(in Inst, side slot) slot {
	if in.m != e.m {
		e.err = errors.New("spirv: an edit names an instruction that is not the module's")
		return 0
	}
	return slotAt(in.index, side)
}

func (e *Editor) add(at slot, op grammar.Op, args ...uint32) {
	if len(args) >= 0xFFFF {
		e.err = fmt.Errorf("spirv: %v with %d arguments does not fit in an instruction", op, len(args))
		return
	}
	start := len(e.words)
	e.words = append(append(e.words, uint32(len(args)+1)<<16|uint32(op)), args...)
	e.edits = append(e.edits, edit{at, start, len(e.words)})
}

// NewID returns an unused id, and raises the bound past it.
func (e *Editor) NewID() ID {
	id := max(e.bound, min(e.m.maxID, maxBound)+1)
	e.bound = id + 1
	return id
}

// Constant returns a 32-bit integer OpConstant with a value, unsigned where
// there is a choice. If the module has none, one is added behind its type. A
// specialization constant never counts.
func (e *Editor) Constant(value uint32) ID {
	if e.constants == nil {
		e.findConstants()
	}
	id, ok := e.constants[value]
	if !ok {
		id = e.NewID()
		e.constants[value] = id
		e.add(e.intTypeAt, grammar.OpConstant, uint32(e.intType), uint32(id), value)
	}
	return id
}

func (e *Editor) findConstants() {
	e.constants = map[uint32]ID{}
	isInt32 := func(typ Inst) bool { return typ.Op() == grammar.OpTypeInt && typ.Arg(1) == 32 }
	unsigned := func(typ Inst) bool { return typ.Arg(2) == 0 }
	globalsEnd := Index(e.m.Len())
	for in := range e.m.All() {
		if in.Op() == grammar.OpFunction {
			globalsEnd = in.index
			break
		}
		if isInt32(in) && (e.intType == 0 || unsigned(in)) {
			e.intType, e.intTypeAt = in.Result(), slotAt(in.index, after)
		}
		if in.Op() == grammar.OpConstant && isInt32(in.Type()) {
			if _, seen := e.constants[in.Arg(2)]; !seen || unsigned(in.Type()) {
				e.constants[in.Arg(2)] = in.Result()
			}
		}
	}
	if e.intType == 0 {
		e.intType, e.intTypeAt = e.NewID(), slotAt(globalsEnd, before)
		e.add(e.intTypeAt, grammar.OpTypeInt, uint32(e.intType), 32, 0)
	}
}

// Module writes the edited module, in one pass however many edits there are.
// It fails if a new instruction does not fit the grammar, or ids have run out.
func (e *Editor) Module() (*Module, error) {
	if e.err != nil {
		return nil, e.err
	}
	if len(e.edits) == 0 && e.bound == e.m.Bound() {
		return e.m, nil
	}

	// Chain the edits of each slot in the order of their queueing. Links are
	// one more than an edit's number, so that 0 ends a chain.
	end := slotAt(Index(e.m.Len()), before)
	first, next := make([]int32, end+1), make([]int32, len(e.edits))
	for i := len(e.edits) - 1; i >= 0; i-- {
		if at := e.edits[i].slot; at%slotsPerInst != instead || first[at] == 0 {
			next[i], first[at] = first[at], int32(i+1)
		}
	}

	words := append(make([]uint32, 0, len(e.m.words)+len(e.words)), e.m.words[:headerWords]...)
	words[boundWord] = uint32(e.bound)
	for at, link := range first {
		if link == 0 && slot(at)%slotsPerInst == instead {
			in := e.m.Inst(Index(slot(at) / slotsPerInst))
			words = append(append(words, in.head), in.Args()...)
		}
		for ; link != 0; link = next[link-1] {
			words = append(words, e.words[e.edits[link-1].start:e.edits[link-1].end]...)
		}
	}
	return newModule(words, e.m.bigEndian)
}
