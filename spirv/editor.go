package spirv

import (
	"errors"
	"fmt"
	"slices"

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
type slot int64

const (
	before slot = iota
	instead
	after
	slotsPerInst
)

func slotAt(i Index, side slot) slot { return slot(i)*slotsPerInst + side }

type edit struct {
	slot       slot
	start, end uint32 // in Editor.words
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
func (e *Editor) Delete(old Inst) {
	e.edits = append(grown(e.edits, 1), edit{slot: e.slot(old, instead)})
}

// grown makes room by doubling. append grows a long slice by a quarter, and so copies it four times over.
func grown[T any](list []T, n int) []T {
	if len(list)+n > cap(list) {
		return slices.Grow(list, max(n, len(list)))
	}
	return list
}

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
	e.words = append(append(grown(e.words, len(args)+1), uint32(len(args)+1)<<16|uint32(op)), args...)
	e.edits = append(grown(e.edits, 1), edit{at, uint32(start), uint32(len(e.words))})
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

	// Chain the edits at each instruction in the order of their queueing. Links
	// are one more than an edit's number, so that 0 ends a chain.
	first, next := make([]int32, e.m.Len()+1), make([]int32, len(e.edits))
	for i := len(e.edits) - 1; i >= 0; i-- {
		at := e.edits[i].slot / slotsPerInst
		next[i], first[at] = first[at], int32(i+1)
	}

	old, copied := e.m.words, uint32(0)
	words := make([]uint32, 0, len(old)+len(e.words))
	for i, chain := range first {
		if chain == 0 {
			continue
		}
		in, start := e.m.Inst(Index(i)), uint32(len(old))
		if in.Exists() {
			start = in.start
		}
		words, copied = append(words, old[copied:start]...), start+in.head>>16
		own := old[start:copied]
		for link := chain; link != 0; link = next[link-1] {
			switch ed := e.edits[link-1]; ed.slot % slotsPerInst {
			case before:
				words = append(words, e.words[ed.start:ed.end]...)
			case instead:
				own = e.words[ed.start:ed.end]
			}
		}
		words = append(words, own...)
		for link := chain; link != 0; link = next[link-1] {
			if ed := e.edits[link-1]; ed.slot%slotsPerInst == after {
				words = append(words, e.words[ed.start:ed.end]...)
			}
		}
	}
	words = append(words, old[copied:]...)
	words[boundWord] = uint32(e.bound)
	return newModule(words, e.m.bigEndian)
}
