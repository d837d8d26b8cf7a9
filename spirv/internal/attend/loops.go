package attend

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// loop is one of meetings, round which the whole workgroup goes.
type loop struct{ counters []*value }

func (c *common) loopNamed(id cfg.ConstructID) *loop {
	if c.loops[id] == nil {
		c.loops[id] = &loop{}
	}
	return c.loops[id]
}

// loop lays out one that has meetings. The workgroup leaves it only when nobody
// is left in it: by a kept branch that all take who are not idle, or by a vote.
func (l *layout) loop(id cfg.ConstructID) {
	header, merge := l.extent(id)
	outer, inner, this := l.scope, &scope{loop: id}, l.loopNamed(id)
	l.scope = inner
	body := l.record(func() {
		l.steps = append(l.steps, step{})
		l.sequence(header, merge, header)
	})
	l.scope = outer
	outer.leaks, outer.returns = outer.leaks || inner.returns, outer.returns || inner.returns

	build := func(b Builder) {
		this.startCounters(b)
		b.Loop(l.p.Inst(l.block(header).Last-1), func() {
			l.r.build(b, body)
			this.advanceCounters(b)
		})
	}
	pace := inner.pace(l.rules)
	l.note(l.p.Inst(l.block(header).Last), paceNotes[pace])
	if pace == byCount {
		l.all(build)
		return
	}
	entries := l.voters(header)
	l.Votes++
	if pace == byOneVote {
		l.all(func(b Builder) { b.If(b.StartVoting(entries)(), func() { build(b) }, func() {}) })
		return
	}
	var vote func() spirv.ID
	body[inner.voteAt].all = func(b Builder) { b.If(vote(), func() {}, b.Break) }
	l.all(func(b Builder) {
		vote = b.StartVoting(entries)
		build(b)
	})
}

// pace is what makes sure that a loop ends.
type pace uint8

const (
	// byCount: a counter does, even if all are idle.
	byCount pace = iota
	// byOneVote: all who enter it leave it together. If anyone does, it is the loop that it was.
	byOneVote
	// byVotes: on each trip.
	byVotes
)

// pace does not have the workgroup count on to a bound that inputs decide when all
// may have left by another way, as "no limit" is often spelt as a huge one. Only WGSL leaves no choice.
func (s *scope) pace(by rules) pace {
	switch {
	case s.count == soon, s.count == counted && (!s.leaks || by != inFact), s.count == remote && !s.leaks && by != inFact:
		return byCount
	case !s.leaks:
		return byOneVote
	}
	return byVotes
}

var paceNotes = [...]string{
	byCount: "all invocations, idle or not, now count through this loop",
	byOneVote: "all invocations now follow this loop, unless all are idle; " +
		"the vote on that takes 4 bytes of shared memory and 3 barriers",
	byVotes: "this loop now goes on while any invocation is in it; " +
		"the vote on that takes 4 bytes of shared memory, 1 barrier before the loop and 2 on each trip",
}

// breakLoop has the workgroup leave the loop. Behind one kept branch at most, it gets here on every trip.
func (l *layout) breakLoop() {
	l.all(Builder.Break)
	switch s := l.scope; len(s.tests) {
	case 0:
		s.count = soon
	case 1:
		s.count = max(s.count, l.counts(s.loop, s.tests[0].condition, !s.tests[0].truth))
	}
}

// offerVote moves the vote behind a way out of the loop, which saves a trip that
// all would be idle in. There, nobody may be idle who is still in the loop.
func (l *layout) offerVote(at place) {
	s := l.scope
	if s.loop == cfg.NoConstruct || len(s.tests) > 0 || s.until > at || !s.leaks {
		return
	}
	if header, _ := l.extent(s.loop); len(l.meetingsIn(header, at+1)) == 0 {
		s.voteAt, l.steps = len(l.steps), append(l.steps, step{})
	}
}

// voters returns the entry points that may need the word of a vote, or refuses if they cannot have one.
func (l *layout) voters(header place) (entries []spirv.Inst) {
	const unsure = "nothing shows that the loop%s ends at once for the whole workgroup, and "
	stages := l.p.Stages(l.r.function.id)
	lacksMemory := func(stage grammar.ExecutionModel) bool {
		return !syncrules.HasWorkgroups(stage) || stage == grammar.ExecutionModelTessellationControl
	}
	switch {
	case l.rules != inFact:
		l.refuseAt(header, unsure+"in WGSL a vote on going on takes workgroupUniformLoad, which only the source can have")
	case slices.ContainsFunc(stages, lacksMemory):
		l.refuseAt(header, unsure+"its stage has no shared memory for a vote on going on")
	case l.p.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR):
		l.refuseAt(header, unsure+"the word for a vote on going on would overlap the module's blocks of shared memory")
	}
	for _, entry := range l.p.Entries {
		if slices.Contains(stages, entry.Stage) {
			entries = append(entries, l.p.Inst(entry.At))
		}
	}
	return entries
}
