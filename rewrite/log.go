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
	entries  []entry // by the original's barriers, and then one that all new barriers share
	// current holds the entry of each barrier that the round's module has.
	current []int32
	// repairs changed more than operands, and unrepaired are those that could not be made.
	repairs    []Change
	unrepaired []Refusal
	syncs      map[int]barrier.Sync // the original's, by offset, once they are asked for
}

// entry is the account of one barrier.
type entry struct {
	after                 barrier.Sync
	removed, changed      bool
	pass, reason, givenUp string
}

func newLog(a *barrier.Analysis) *log {
	l := &log{original: a, entries: make([]entry, a.Count()+1), current: make([]int32, a.Count())}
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

// addRepairs takes the account of a repaired draft, and finds each of its barriers in the original.
func (l *log) addRepairs(d draft, account []Change) {
	l.repairs = append(l.repairs, account...)
	numbers := make(map[int]int32, l.original.Count())
	for b := range l.original.Barriers() {
		numbers[b.Offset] = int32(len(numbers))
	}
	l.current = l.current[:0]
	for b := range d.analysis.Barriers() {
		number := int32(l.original.Count())
		if origin := d.revision.Origin(d.revision.Module.At(b.Offset)); origin.Exists() {
			number = numbers[origin.Offset()]
		}
		l.current = append(l.current, number)
	}
}

// syncAt returns the operands of a barrier of the original, or the zero Sync for any other instruction.
func (l *log) syncAt(offset int) barrier.Sync {
	if l.syncs == nil {
		l.syncs = make(map[int]barrier.Sync, l.original.Count())
		for b := range l.original.Barriers() {
			l.syncs[b.Offset] = b.Sync
		}
	}
	return l.syncs[offset]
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
	r, i := Result{Changed: len(l.repairs), Refusals: l.unrepaired}, int32(0)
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
	for _, repair := range l.repairs {
		if !yield(repair) {
			return
		}
	}
	i := 0
	for b := range l.original.Barriers() {
		e := &l.entries[i]
		i++
		if !e.changed {
			continue
		}
		change := Change{
			Location: l.original.Locate(b.Offset), Pass: e.pass, Before: b.Sync, After: e.after,
			Removed: e.removed, Reason: e.reason, GivenUp: e.givenUp,
		}
		if !yield(change) {
			return
		}
	}
}
