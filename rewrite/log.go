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
	current  []int32
	refusals map[int32]*barrier.Refusal // by entry, in this round

	pass string // the one that is running
	// Thousands of barriers may have one story, so each is kept once.
	stories []story // the first is empty
	sequels map[sequel]int32
	last    [2]struct {
		sequel
		story int32
	}
}

type entry struct {
	after            barrier.Sync
	story            int32
	removed, changed bool
}

// story is the account of a change.
type story struct{ pass, reason, givenUp string }

// sequel is a story and the next decision.
type sequel struct {
	previous int32
	next     story
}

func newLog(a *barrier.Analysis) *log {
	n := a.Count()
	l := &log{original: a, entries: make([]entry, n), current: make([]int32, n), stories: make([]story, 1), sequels: map[sequel]int32{}}
	for i := range l.current {
		l.current[i] = int32(i)
	}
	return l
}

func (l *log) addDecision(d barrier.Decision) {
	e := &l.entries[l.current[d.Barrier]]
	key := sequel{e.story, story{l.pass, d.Reason, d.GivenUp}}
	if l.last[0].sequel != key {
		if l.last[0], l.last[1] = l.last[1], l.last[0]; l.last[0].sequel != key {
			l.last[0].sequel, l.last[0].story = key, l.continued(key)
		}
	}
	e.story = l.last[0].story
}

func (l *log) continued(key sequel) int32 {
	if l.sequels[key] == 0 {
		extend := func(list, separator, item string) string {
			if list == "" || strings.Contains(list, item) {
				return cmp.Or(list, item)
			}
			return list + separator + item
		}
		s := l.stories[key.previous]
		s = story{extend(s.pass, ",", key.next.pass), extend(s.reason, "; ", key.next.reason), cmp.Or(s.givenUp, key.next.givenUp)}
		l.sequels[key], l.stories = int32(len(l.stories)), append(l.stories, s)
	}
	return l.sequels[key]
}

// addOutcome takes that of the round's barrier number i.
func (l *log) addOutcome(i int, o barrier.Outcome) {
	e := &l.entries[l.current[i]]
	e.after, e.removed = o.After, o.Removed
	if o.Refusal != nil {
		if l.refusals == nil {
			l.refusals = map[int32]*barrier.Refusal{}
		}
		l.refusals[l.current[i]] = o.Refusal
	}
}

func (l *log) nextRound() {
	left := l.current[:0]
	for _, i := range l.current {
		if !l.entries[i].removed {
			left = append(left, i)
		}
	}
	l.current, l.refusals = left, nil
}

// close compares each barrier with the original's, and returns all of a Result but its Module.
func (l *log) close() Result {
	r, i := Result{log: l}, int32(0)
	for b := range l.original.Barriers() {
		e := &l.entries[i]
		if e.changed = e.removed || e.after != b.Sync; e.changed {
			r.Changed++
		}
		if refusal := l.refusals[i]; refusal != nil {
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
		if s := &l.stories[e.story]; e.changed && !yield(Change{l.original.Locate(b.Offset), s.pass, b.Sync, e.after, e.removed, s.reason, s.givenUp}) {
			return
		}
		i++
	}
}
