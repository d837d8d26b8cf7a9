// Package guard makes the edits that repair divergent barriers, as a plan of
// spirv/internal/attend asks for them. That package says why they are sound, and
// what each method of the [Builder] is to do.
//
// A changed function has one more variable, which holds 0 for an invocation
// that is at work. For an idle one it holds the id of the label that it is bound
// for, or of the function if it has returned.
package guard

import (
	"errors"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// Builder edits one module.
type Builder struct {
	e      *edit.Editor
	module *spirv.Module
	// voteBarrier is one that orders shared memory.
	voteBarrier barrier.Sync
	ballot      spirv.ID // the word of shared memory for votes
	err         error

	annotations
	shapes    map[spirv.ID]*shape     // by type
	flags     map[spirv.Inst]spirv.ID // by function
	wordType  spirv.ID
	boolType  spirv.ID
	*function // the one that is being built
}

// function is the state of the edits to one.
type function struct {
	edit.Function
	idleUntil spirv.ID // the variable
	result    *slot
	pieces    map[spirv.Inst]edit.Block // those that cuts have made
	guarded   map[spirv.ID]bool         // by label
	values

	// here is the end of the layout so far. Unless open is set, a terminator precedes it.
	here edit.Place
	open bool
	// exit is the label at the end of the region.
	exit edit.Inst
	// head is the block ahead of the region, and first the piece that was cut from it.
	head, first spirv.ID
	loopMerges  []spirv.ID
}

// New starts on a module.
func New(e *edit.Editor, m *spirv.Module, voteBarrier barrier.Sync) *Builder {
	return &Builder{
		e: e, module: m, voteBarrier: voteBarrier, annotations: annotationsOf(e),
		shapes: map[spirv.ID]*shape{}, flags: map[spirv.Inst]spirv.ID{},
		wordType: e.Type(grammar.OpTypeInt, 32, 0), boolType: e.Type(grammar.OpTypeBool),
	}
}

// Err returns why the edits are of no use, or nil.
func (b *Builder) Err() error { return b.err }

func (b *Builder) fail(reason string) {
	if b.err == nil {
		b.err = errors.New(reason)
	}
}

// Begin starts on a function.
func (b *Builder) Begin(def spirv.Inst, cuts, dead []spirv.Inst) {
	b.function = &function{
		Function: edit.Function{Def: b.e.Inst(def)}, values: newValues(),
		pieces: map[spirv.Inst]edit.Block{}, guarded: map[spirv.ID]bool{},
	}
	b.drop(dead)
	b.keepDefinitionInEntry(cuts)
	for _, at := range cuts {
		if in := b.e.Inst(at); !b.pieces[at].Label.Exists() {
			b.pieces[at] = in.Block().Cut(in, 0)
		}
	}
	b.FollowSplits()
	b.findPhis()
	for _, at := range cuts { // A region that starts with a loop has cut its phis off from their edges.
		b.demotePhis(b.pieces[at].ID())
	}
}

// End carries the values of guarded code to the uses that are behind no guard.
func (b *Builder) End() {
	b.scope = unguarded
	for block := range b.Blocks() {
		if !b.guarded[block.ID()] {
			b.mendValues(block, nil)
		}
	}
}

func (b *Builder) drop(labels []spirv.Inst) {
	for _, label := range labels {
		for _, in := range slices.Collect(b.e.Inst(label).Block().All()) {
			b.forget(in.Result())
			in.Delete()
		}
	}
	if labels != nil {
		b.MendPhis(func(_ edit.Inst, _, had spirv.ID) spirv.ID { return had })
	}
}

// keepDefinitionInEntry moves a function's debug definition ahead of a cut, as it must stay in the first block.
func (b *Builder) keepDefinitionInEntry(cuts []spirv.Inst) {
	for in := range b.Entry().All() {
		source := in.Source()
		extended, _ := source.ExtSet().Instruction(source.Arg(3))
		if extended.Name == "DebugFunctionDefinition" && len(cuts) > 0 && cuts[0].Index() < source.Index() {
			b.e.Inst(cuts[0]).Before().Move(in)
			return
		}
	}
}

func (b *Builder) piece(first spirv.Inst) edit.Block {
	if block, cut := b.pieces[first]; cut {
		return block
	}
	return b.e.Inst(first).Block()
}

// Enter starts a region.
func (b *Builder) Enter(piece spirv.Inst) {
	first := b.piece(piece)
	branch := first.Label.Prev()
	b.head, b.first = branch.Block().ID(), first.ID()
	b.exit = branch.After().Add(grammar.OpLabel, uint32(b.e.NewID()))
	branch.Delete()
	b.here, b.open = b.exit.Before(), true
	if b.idleUntil == 0 {
		b.idleUntil = b.AddLocal(b.wordType)
		b.name(b.idleUntil, "idle_until")
	}
	state, flagged := b.flags[b.Def.Source()]
	if !flagged {
		state = b.word(0)
	}
	b.Store(b.idleUntil, state)
}

// Leave ends it.
func (b *Builder) Leave(label spirv.Inst) {
	b.jump(b.exit.Result())
	b.here, b.open = b.exit.After(), true
	if label.Exists() {
		b.demotePhis(label.Result())
		b.jump(label.Result())
	} else {
		b.Return()
	}
	b.exit = edit.Inst{}
}

// Attend lays out a piece that all run.
func (b *Builder) Attend(piece spirv.Inst) {
	block := b.piece(piece)
	b.jump(block.ID())
	b.move(block)
	block.Exit().Delete()
	b.open = true
}

// move brings a block to the end of the layout. A line ahead of a label is for that label's block.
func (b *Builder) move(block edit.Block) {
	exit, ended := block.Exit(), false
	for _, in := range slices.Collect(block.All()) {
		if ended {
			in.Delete()
		} else {
			b.here.Move(in)
		}
		ended = ended || in == exit
	}
	if label := block.Label.Source(); label.Exists() {
		if line := b.module.Inst(label.Index() - 1); line.Op() == grammar.OpLine {
			block.Label.After().Add(grammar.OpLine, line.Args()...)
		}
	}
}

// Wake ends the idleness of those who were bound for a label.
func (b *Builder) Wake(label spirv.Inst) {
	state := b.state()
	due := b.define(grammar.OpIEqual, b.boolType, state, b.word(label.Result()))
	b.Store(b.idleUntil, b.define(grammar.OpSelect, b.wordType, due, b.word(0), state))
}

func (b *Builder) state() spirv.ID { return b.define(grammar.OpLoad, b.wordType, b.idleUntil) }

func (b *Builder) atWork() spirv.ID {
	return b.define(grammar.OpIEqual, b.boolType, b.state(), b.word(0))
}

func (b *Builder) word(number spirv.ID) spirv.ID { return b.e.ConstantOf(b.wordType, uint32(number)) }
