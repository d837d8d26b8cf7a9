package guard

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// StartVoting gives a loop a word of shared memory. In each vote, whoever is at
// work stores the vote's number there, and all then look for it.
//
// One barrier parts the stores from the loads, and another the loads from the
// next stores, so all load the same. The word is cleared before the loop, where
// it may hold a number from the last time, or nothing yet.
func (b *Builder) StartVoting(entries []spirv.Inst) (vote func() spirv.ID) {
	ballot := b.e.AddGlobal(grammar.StorageClassWorkgroup, b.wordType)
	b.name(ballot, "last_vote")
	for _, entry := range entries {
		b.e.UseGlobal(b.e.Inst(entry), ballot)
	}
	votes := b.AddLocal(b.wordType)
	scope, relaxed := b.word(spirv.ID(spirv.Workgroup)), b.word(0)
	wait := func() {
		s := b.voteBarrier
		b.add(grammar.OpControlBarrier, b.word(spirv.ID(s.Execution)), b.word(spirv.ID(s.Memory)), b.word(spirv.ID(s.Semantics)))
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
