package rewrite

import (
	"cmp"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// log follows each barrier of the original module through the rounds, so that
// it gets one Change however many passes had a hand in it.
type log struct {
	original *barrier.Analysis
	entries  []entry // by the original's barriers
	// current holds the entry of each barrier that the round's module has.
	current []int32
	seen    int // how many of their outcomes have come in
}

type entry struct {
	offset                int
	before, after         barrier.Sync
	removed               bool
	pass, reason, givenUp string
	refusal               *barrier.Refusal
}

func newLog(a *barrier.Analysis) *log {
	count := 0
	for range a.Barriers() {
		count++
	}
	l := &log{original: a, entries: make([]entry, 0, count), current: make([]int32, 0, count)}
	for b := range a.Barriers() {
		l.current = append(l.current, int32(len(l.entries)))
		l.entries = append(l.entries, entry{offset: b.Offset, before: b.Sync})
	}
	return l
}

func (l *log) addDecisions(pass string, decisions []barrier.Decision) {
	add := func(list *string, separator, item string) {
		if *list == "" {
			*list = item
		} else if !strings.Contains(*list, item) {
			*list += separator + item
		}
	}
	for _, d := range decisions {
		e := &l.entries[l.current[d.Barrier]]
		add(&e.pass, ",", pass)
		add(&e.reason, "; ", d.Reason)
		e.givenUp = cmp.Or(e.givenUp, d.GivenUp)
	}
}

// addOutcome takes those of a round, in order.
func (l *log) addOutcome(o barrier.Outcome) {
	e := &l.entries[l.current[l.seen]]
	e.after, e.removed, e.refusal = o.After, o.Removed, o.Refusal
	l.seen++
}

func (l *log) nextRound() {
	left := l.current[:0]
	for _, i := range l.current {
		if !l.entries[i].removed {
			left = append(left, i)
		}
	}
	l.current, l.seen = left, 0
}

func (l *log) result(m *spirv.Module) Result {
	changed := func(e *entry) bool { return e.removed || e.after != e.before }
	count := 0
	for i := range l.entries {
		if changed(&l.entries[i]) {
			count++
		}
	}
	r := Result{Module: l.original.Module()}
	if count > 0 {
		r.Module, r.Changes = m, make([]Change, 0, count)
	}
	for i := range l.entries {
		e := &l.entries[i]
		if changed(e) {
			r.Changes = append(r.Changes, Change{l.original.Locate(e.offset), e.pass, e.before, e.after, e.removed, e.reason, e.givenUp})
		}
		if e.refusal != nil {
			r.Refusals = append(r.Refusals, Refusal{l.original.Locate(e.offset), e.after, e.refusal.Rule, e.refusal.Reason})
		}
	}
	return r
}
