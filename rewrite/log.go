package rewrite

import (
	"cmp"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// log follows each barrier of the original module through the rounds, so that
// it gets one Change however many passes had a hand in it.
type log struct {
	original *barrier.Analysis
	entries  []entry // by the original's barriers
	// current holds the entry of each barrier that the round's module has.
	current []int32
}

// entry is the account of one barrier.
type entry struct {
	after                 barrier.Sync
	removed, changed      bool
	pass, reason, givenUp string
}

func newLog(a *barrier.Analysis) *log {
	l := &log{original: a, entries: make([]entry, a.Count()), current: make([]int32, a.Count())}
	for i := range l.current {
		l.current[i] = int32(i)
	}
	return l
}

func (l *log) addDecision(d barrier.Decision) {
	e := &l.entries[l.current[d.Barrier]]
	e.pass = extend(e.pass, ",", d.Pass)
	e.reason = extend(e.reason, "; ", d.Reason)
	e.givenUp = cmp.Or(e.givenUp, d.GivenUp)
}

// extend adds an item to a list that lacks it.
func extend(list, separator, item string) string {
	if list == "" || strings.Contains(list, item) {
		return cmp.Or(list, item)
	}
	return list + separator + item
}

// addRound takes the outcomes of a round, and returns its refusals by entry.
func (l *log) addRound(plan *barrier.Plan) map[int32]*barrier.Refusal {
	refusals := map[int32]*barrier.Refusal{}
	left, i := l.current[:0], 0
	for o := range plan.Outcomes() {
		number := l.current[i]
		i++
		l.entries[number].after, l.entries[number].removed = o.After, o.Removed
		if !o.Removed {
			left = append(left, number)
		}
		if o.Refusal != nil {
			refusals[number] = o.Refusal
		}
	}
	l.current = left
	return refusals
}

// close takes the last round, and compares each barrier with the original's.
func (l *log) close(last *barrier.Plan) Result {
	refusals := l.addRound(last)
	r, i := Result{}, int32(0)
	for b := range l.original.Barriers() {
		e := &l.entries[i]
		e.changed = e.removed || e.after != b.Sync
		if e.changed {
			r.Changed++
		}
		if refusal := refusals[i]; refusal != nil {
			r.Refusals = append(r.Refusals, Refusal{l.original.Locate(b.Offset), e.after, refusal.Rule, refusal.Reason})
		}
		i++
	}
	return r
}

func (l *log) changes(yield func(Change) bool) {
	i := 0
	for b := range l.original.Barriers() {
		e := &l.entries[i]
		i++
		if !e.changed {
			continue
		}
		if !yield(Change{l.original.Locate(b.Offset), e.pass, b.Sync, e.after, e.removed, e.reason, e.givenUp}) {
			return
		}
	}
}
