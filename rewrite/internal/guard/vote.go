package guard

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// StartVoting prepares for a loop's votes. In each, whoever is at work stores the
// vote's number in a word of shared memory, and all then look for it.
//
// One barrier parts the stores from the loads, and another the loads from the
// next stores, so all load the same. The word is cleared before the loop, as all
// loops share it. If an inner one happens to leave the next number there, that
// costs one trip in which all are idle.
func (b *Builder) StartVoting(entries []spirv.Inst) (vote func() spirv.ID) {
	if b.ballot == 0 {
		b.ballot = b.e.AddGlobal(grammar.StorageClassWorkgroup, b.wordType)
		b.name(b.ballot, "last_vote")
	}
	ballot := b.ballot
	for _, entry := range entries {
		b.e.UseGlobal(b.e.Inst(entry), ballot)
	}
	votes := b.AddLocal(b.wordType)
	scope, relaxed := b.word(spirv.ID(spirv.Workgroup)), b.word(0)
	wait := func() {
		s := b.voteBarrier
		execution, memory := b.word(spirv.ID(s.Execution)), b.word(spirv.ID(s.Memory))
		b.add(grammar.OpControlBarrier, execution, memory, b.word(spirv.ID(s.Semantics)))
	}
	b.Store(votes, b.word(0))
	b.add(grammar.OpAtomicStore, ballot, scope, relaxed, b.word(0))
	wait()
	return func() spirv.ID {
		number := b.define(grammar.OpIAdd, b.wordType, b.define(grammar.OpLoad, b.wordType, votes), b.word(1))
		b.Store(votes, number)
		b.If(b.atWork(), func() { b.add(grammar.OpAtomicStore, ballot, scope, relaxed, number) }, nothing)
		wait()
		last := b.define(grammar.OpAtomicLoad, b.wordType, ballot, scope, relaxed)
		wait()
		return b.define(grammar.OpIEqual, b.boolType, last, number)
	}
}
