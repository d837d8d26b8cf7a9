package attend

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// layout turns one region into steps. It recurses only as deep as constructs may nest.
type layout struct {
	*planner
	r     *region
	chief meeting
	steps []step
	// awaited holds the places for which some invocations may be bound.
	awaited map[place]bool
	scope   *scope
	account account
}

// scope is the state of a layout within one loop of meetings, or outside all.
type scope struct {
	loop cfg.ConstructID
	// until is the last place within it for which an idle invocation may be bound.
	until place
	// tests holds the kept branches around the current step.
	tests []test

	count   count
	leaks   bool // an invocation may leave the loop while the workgroup stays
	returns bool
	voteAt  int // the step that is kept free for a vote
}

// test is the side of a kept branch on which its condition has some truth.
type test struct {
	condition *value
	truth     bool
}

func (p *planner) layOut() {
	var layouts []*layout
	for _, f := range p.functions {
		if f.regions == nil {
			continue
		}
		p.findShape(f)
		blocks := p.g.Functions[f.id]
		for block := blocks.Entry; block < blocks.End; block++ {
			if p.places[block] == nowhere {
				f.dead = append(f.dead, p.p.Inst(p.g.Blocks[block].Label))
			}
		}
		for _, r := range f.regions {
			l := &layout{planner: p, r: r, chief: chiefOf(p.meetingsOf(r)), awaited: map[place]bool{}, scope: &scope{}}
			l.cut(r.start)
			r.steps = l.record(func() { l.sequence(r.first, r.end, r.end) })
			layouts = append(layouts, l)
		}
	}
	for _, l := range layouts { // A callee adds to what its callers compute.
		p.Reports = append(p.Reports, l.report())
	}
}

// record returns the steps that a function adds.
func (l *layout) record(add func()) []step {
	outer := l.steps
	l.steps = nil
	add()
	inner := l.steps
	l.steps = outer
	return inner
}

func (l *layout) all(do func(Builder)) { l.steps = append(l.steps, step{all: do}) }

// sequence lays out the blocks from one place up to another. Whoever is not idle at its end goes on to after.
func (l *layout) sequence(at, end, after place) {
	for at = l.skipDead(at, end); at < end; {
		if l.awaited[at] {
			delete(l.awaited, at)
			label := l.p.Inst(l.block(at).Label)
			l.all(func(b Builder) { b.Wake(label) })
		}
		at = l.node(at, end, after)
	}
}

// skipDead drops the blocks that nothing leads to, up to the next that something does.
func (l *layout) skipDead(at, end place) place {
	for ; at < end && !l.block(at).Reachable(); at++ {
		l.r.function.dead = append(l.r.function.dead, l.p.Inst(l.block(at).Label))
	}
	return at
}

// node lays out a block or a whole construct, and returns the place of the next.
func (l *layout) node(at, end, after place) place {
	heads := l.block(at).Heads
	if heads == cfg.NoConstruct || heads == l.scope.loop {
		return l.plainBlock(at, end, after)
	}
	_, merge := l.extent(heads)
	switch kind := l.g.Constructs[heads].Kind; {
	case kind == cfg.Loop && len(l.meetingsIn(at, merge)) > 0:
		l.loop(heads)
	case kind == cfg.Selection && l.isWorthKeeping(at, merge):
		l.keptSelection(at, merge)
	case len(l.meetingsIn(at+1, merge)) > 0:
		return l.plainBlock(at, end, after)
	default:
		l.guardWhole(at, merge)
	}
	return l.skipDead(merge, end)
}

// plainBlock lays out a block alone. If it is a header, its construct is dissolved: all pass all its arms.
func (l *layout) plainBlock(at, end, after place) place {
	l.pieces(at)
	following := l.skipDead(at+1, end)
	next := following
	if following == end {
		next = after
	}
	succs := l.g.Succs(l.order[at])
	breaks := func(to cfg.BlockID) bool { return l.mayBreak(at, l.places[to]) }
	switch condition := l.commonCondition(at); {
	case len(succs) == 0:
		l.end(at, true)
	case len(succs) == 1:
		l.allGo(at, l.places[succs[0]], next)
	case condition != nil && l.isTwoWay(at) && slices.ContainsFunc(succs, breaks):
		l.keptBranch(at, func(to place) { l.allGo(at, to, next) })
	default:
		if condition == nil && l.partsInFact[l.block(at).Last] && l.sidesThatMeet(l.r.function, at) > 1 {
			l.refuseAt(at, "more than one side of the branch%s has a barrier, and nothing tells which are to pair up")
		}
		for _, to := range succs {
			l.someGo(at, l.places[to], next)
		}
		l.offerVote(at)
	}
	return following
}

// guardWhole keeps a construct that has no meeting as it is, behind a guard.
func (l *layout) guardWhole(header, merge place) {
	for at := header; at < merge; at++ {
		l.pieces(at)
		if l.ends(l.block(at)) {
			l.end(at, false)
		}
		for _, to := range l.g.Succs(l.order[at]) {
			if target := l.places[to]; (target < header || target > merge) && l.block(at).Reachable() {
				l.someGo(at, target, nowhere)
			}
		}
	}
	l.offerVote(merge - 1)
}

// pieces lays out a block's instructions, cut around its meetings.
func (l *layout) pieces(at place) {
	from := l.p.Inst(l.block(at).Label)
	if at == l.r.first {
		from = l.r.start
	}
	for _, m := range l.meetingsIn(at, at+1) {
		if m.at < from.Index() {
			continue
		}
		first, last := l.p.Inst(m.at), l.p.Inst(m.at)
		if m.callee == program.NoFunc {
			first, last = l.withFences(m.at, from.Index(), -1), l.withFences(m.at, l.block(at).Last, 1)
		}
		if first != from {
			l.guard(from, first.Index())
			l.cut(first)
		}
		l.all(func(b Builder) { b.Attend(first) })
		if m.callee != program.NoFunc {
			l.all(l.r.calls[m.at].call)
		}
		from = l.p.Inst(last.Index() + 1)
		l.cut(from)
	}
	l.guard(from, l.block(at).Last)
}

// withFences returns the farthest fence in a row beside a barrier, up to a limit. They are parts of
// one barrier in the source, and make an idle invocation's earlier writes visible.
func (l *layout) withFences(barrier, limit, direction spirv.Index) spirv.Inst {
	farthest := barrier
	for at := barrier; at != limit; {
		at += direction
		if in := l.p.Inst(at); in.Op() == grammar.OpMemoryBarrier {
			farthest = at
		} else if !isMarker(in) {
			break
		}
	}
	return l.p.Inst(farthest)
}

func (l *layout) guard(first spirv.Inst, end spirv.Index) {
	l.steps = append(l.steps, step{guarded: first})
	if l.account.anyIdle || l.scope.loop != cfg.NoConstruct || l.r.function.flagged {
		l.account.guarded = append(l.account.guarded, span{first.Index(), end})
	}
}

func (l *layout) cut(at spirv.Inst) { l.r.function.cuts = append(l.r.function.cuts, at) }

func (l *layout) isTwoWay(at place) bool {
	return l.p.Inst(l.block(at).Last).Op() == grammar.OpBranchConditional
}

// commonCondition returns nil for a block that has none.
func (l *layout) commonCondition(at place) *value {
	if v := l.conditions[l.block(at).Last]; v != nil && !v.varies {
		return v
	}
	return nil
}

// isWorthKeeping reports whether the workgroup can take a selection together, and would skip something by that.
func (l *layout) isWorthKeeping(header, merge place) bool {
	f := l.r.function
	if l.commonCondition(header) == nil || f.joins[header-f.first] {
		return false
	}
	return len(l.meetingsIn(header+1, merge)) > 0 || !l.g.Sealed()[l.block(header).Heads]
}

// keptSelection is sound because an arm is entered only from its header: the
// workgroup skips none in which anyone is to wake.
func (l *layout) keptSelection(header, merge place) {
	l.pieces(header)
	succs := l.g.Succs(l.order[header])
	first, second := l.places[succs[0]], l.places[succs[1]]
	first, second = min(first, second), max(first, second)
	isArm := func(to place) bool { return header < to && to < merge }
	if !isArm(first) {
		l.skipDead(header+1, merge)
	}
	l.keptBranch(header, func(to place) {
		switch {
		case !isArm(to):
			l.allGo(header, to, merge)
		case to == second:
			l.sequence(second, merge, merge)
		case isArm(second):
			l.sequence(header+1, second, merge)
		default:
			l.sequence(header+1, merge, merge)
		}
	})
}

// keptBranch has the workgroup follow a common condition. Who becomes idle on one side has no bearing on the other.
func (l *layout) keptBranch(at place, side func(to place)) {
	branch, condition, s := l.p.Inst(l.block(at).Last), l.commonCondition(at), l.scope
	l.need(condition)
	l.r.shared = append(l.r.shared, branch)
	before, farthest := s.until, s.until
	record := func(label spirv.Inst, truth bool) []step {
		s.until, s.tests = before, append(s.tests, test{condition, truth})
		steps := l.record(func() { side(l.placeOf(label)) })
		farthest, s.tests = max(farthest, s.until), s.tests[:len(s.tests)-1]
		return steps
	}
	then, otherwise := record(branch.Def(1), true), record(branch.Def(2), false)
	s.until = farthest
	l.all(func(b Builder) {
		b.If(condition.compute(b), func() { l.r.build(b, then) }, func() { l.r.build(b, otherwise) })
	})
}

// allGo is for an edge that all take who are not idle. If none of the others is
// to wake within the loop, nobody has anything left to do in it.
func (l *layout) allGo(from, to, next place) {
	if l.mayBreak(from, to) {
		l.breakLoop()
	} else {
		l.someGo(from, to, next)
	}
}

func (l *layout) mayBreak(from, to place) bool {
	s := l.scope
	return s.loop != cfg.NoConstruct && l.block(to).Ends == s.loop && s.until <= from
}

// someGo is for any edge. Only one to the next place keeps an invocation going.
func (l *layout) someGo(from, to, next place) {
	switch {
	case to == next:
	case to <= from:
		l.refuseAt(from, "the branch%s goes back to the start of its loop from the middle of it")
	default:
		l.idle(from, to)
	}
}

func (l *layout) idle(from, to place) {
	branch, label := l.p.Inst(l.block(from).Last), l.p.Inst(l.block(to).Label)
	l.r.idles[edge{branch, label.Result()}], l.awaited[to] = true, true
	if s := l.scope; s.loop == cfg.NoConstruct || l.holds(s.loop, to) {
		s.until = max(s.until, to)
	} else {
		s.leaks = true
	}
	l.noteIdle(from, to)
}

// end is for a block that leaves its function. all says that all do so who are not idle.
func (l *layout) end(at place, all bool) {
	s := l.scope
	switch op := l.p.Inst(l.block(at).Last).Op(); {
	case op == grammar.OpUnreachable:
		return
	case op != grammar.OpReturn && op != grammar.OpReturnValue:
		l.refuseAt(at, "an invocation that runs "+op.String()+"%s cannot stay")
	case !all || s.until > at:
		s.leaks = true
		l.noteIdle(at, l.r.function.end)
	case s.loop != cfg.NoConstruct:
		l.breakLoop()
	case len(s.tests) > 0:
		l.all(Builder.Return)
	}
	s.returns = true
}
