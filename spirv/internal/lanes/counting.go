package lanes

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// Counting asks a walk to follow how invocations share out slots: by their
// rank in a ballot, and by tickets from a counter. It needs a subgroup size.
type Counting struct {
	// Drawers holds atomic additions to counters that no other kind of atomic changes. Adders
	// holds those, and all other additions to the same counters. The slice has their amounts.
	Drawers, Adders map[spirv.Index]bool
	// Counters lists the shared variables that hold such counters, and Boards some that no
	// atomic changes. The slice has all the plain writes to both, and the barriers.
	Counters, Boards []spirv.Inst
}

// Tally is the count of a ballot.
type Tally struct {
	// Vote is the condition on which the lanes of Mask are counted.
	Vote symbolic.Value
	Mask symbolic.Mask
	// Rank is how many of a lane's subgroup were counted before it, and Total how many in all.
	Rank, Total symbolic.Value
	// Whole is set if all of a subgroup's lanes in the mask were there together.
	Whole bool

	company company
	ballot  [4]symbolic.Value
}

// company is those who take part in a subgroup operation. Equal ones are the same invocations.
type company struct {
	mask symbolic.Mask
	// Unless the mask says exactly who they are, they are those who have come by some conditions in one era.
	guards *Guard
	era    int
}

// poll is a question put to a company.
type poll struct {
	company
	vote symbolic.Value
}

// counts is what a walk keeps for [Counting].
type counts struct {
	tallies map[poll]*Tally
	// ballots holds them by their words, and totals by those.
	ballots map[[4]symbolic.Value]*Tally
	totals  map[symbolic.Value]*Tally
	elected map[company]symbolic.Value
	// era changes wherever the same guards may come to stand for other invocations.
	era int
}

func newCounts() counts {
	return counts{
		tallies: map[poll]*Tally{}, ballots: map[[4]symbolic.Value]*Tally{}, totals: map[symbolic.Value]*Tally{},
		elected: map[company]symbolic.Value{}, era: 1,
	}
}

func (g group) company() company {
	if g.exact {
		return company{mask: g.state.mask}
	}
	who := company{g.state.mask, g.state.guards, g.era}
	if g.state.blurred { // The guards do not say who is here.
		who.era, g.era = g.era+1, g.era+2
	}
	return who
}

// tally returns the count of a vote among those who are here.
func (g group) tally(vote symbolic.Value) *Tally {
	key := poll{g.company(), vote}
	g.Work += stateWork
	if t := g.tallies[key]; t != nil {
		return t
	}
	t := &Tally{Vote: vote, Mask: g.state.mask, Whole: g.exact, company: key.company, ballot: [4]symbolic.Value(g.ballot(vote))}
	t.Total = g.BitCount(t.ballot)
	t.Rank = g.Fresh(32, symbolic.Interval{High: int64(g.Subgroup)}, symbolic.Varying, symbolic.Source{})
	g.tallies[key], g.ballots[t.ballot], g.totals[t.Total], g.Ranks[t.Rank.Symbol()] = t, t, t, t
	return t
}

// counted returns the result of an operation that has to do with counting, or nil.
func (g group) counted() []symbolic.Value {
	switch g.in.Op() {
	case grammar.OpGroupNonUniformBallot:
		if vote := g.scalar(g.state, g.in.Def(3)); vote.Width == 1 {
			return g.tally(vote).ballot[:]
		}
	case grammar.OpGroupNonUniformBallotBitCount:
		return g.countBits(grammar.GroupOperation(g.in.Arg(3)), g.operand(4))
	case grammar.OpGroupNonUniformIAdd:
		if vote, ok := g.voteOf(g.operand(4)); ok {
			return g.countBits(grammar.GroupOperation(g.in.Arg(3)), g.tally(vote).ballot[:])
		}
	case grammar.OpGroupNonUniformElect:
		if !g.exact {
			return []symbolic.Value{g.elect()}
		}
	case grammar.OpGroupNonUniformBroadcastFirst:
		return g.shareTicket()
	case grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformShuffle:
		if g.readsLeaders() {
			return g.shareTicket()
		}
	}
	return nil
}

func (g group) countBits(kind grammar.GroupOperation, words []symbolic.Value) []symbolic.Value {
	if len(words) != 4 || words[0].Width != 32 {
		return nil
	}
	ballot := [4]symbolic.Value(words)
	switch t := g.ballots[ballot]; {
	case kind == grammar.GroupOperationReduce:
		return []symbolic.Value{g.BitCount(ballot)}
	case kind == grammar.GroupOperationExclusiveScan && t != nil:
		return []symbolic.Value{t.Rank}
	}
	return nil
}

// voteOf returns the condition of a number that is 1 if that holds and otherwise 0, unless its sum is known.
func (g group) voteOf(values []symbolic.Value) (vote symbolic.Value, ok bool) {
	one, zero := symbolic.Constant(1, 32), symbolic.Constant(0, 32)
	switch {
	case len(values) != 1 || values[0].Width != 32:
	case values[0] == one:
		return symbolic.True, !g.exact
	case values[0].Symbol() != nil:
		condition, x, y, isChoice := values[0].Symbol().Choice()
		return condition, isChoice && x == one && y == zero && condition.Spread()&symbolic.InSubgroup != 0
	}
	return vote, false
}

func (g group) elect() symbolic.Value {
	who := g.company()
	if !g.elected[who].Defined() {
		g.elected[who] = g.Any(1, symbolic.Varying)
	}
	return g.elected[who]
}
