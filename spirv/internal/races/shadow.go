package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// shadow remembers who has accessed each cell since a barrier last settled it.
//
// A cell has a list of reads and a list of writes, with an entry for each of
// the latest few instructions. What does not fit there is forgotten only if a
// record that stays is sure to race with whatever it would have raced with.
type shadow struct {
	run     *interp.Run
	entries arena.Arena[entry]
	olders  arena.Arena[older]
	// The heads of the lists of those that can be used again.
	freeEntry, freeOlder arena.Ref
	seen                 []kinds // scratch, by invocation
}

// The lists of a cell.
const (
	readList = iota
	writeList
)

// maxEntries bounds a list.
const maxEntries = 8

// entry is one instruction's accesses to one cell: the latest, and the latest
// by another invocation, of another subgroup if there is one.
type entry struct {
	site    *interp.Site
	records [2]record
	next    arena.Ref
	// older starts the list, newest first, of the accesses that these have displaced.
	older      arena.Ref
	olderCount int32
	// hasPlain is set if any of those is no atomic of the whole workgroup.
	hasPlain bool
}

type older struct {
	access
	next arena.Ref
}

// record is one access.
type record struct {
	invocation       int32 // nobody for none
	clock            int32 // how many events its invocation had had
	step             int32 // the same, in the log of hand-offs
	epoch            int32 // how many barriers the workgroup had met at
	moment           interp.Moment
	where, why, what interp.Taint
	value            uint32
}

const nobody = -1

// access is a record with its instruction.
type access struct {
	*interp.Site
	record
}

func (a access) isWideAtomic() bool { return a.Atomic && a.Coherent() }

// kinds is a set of the kinds of access. Of two accesses of one kind by one
// invocation, whatever comes after the later comes after the earlier too.
type kinds uint16

func kindOf(s *interp.Site) kinds {
	bit := 0
	for i, trait := range [...]bool{s.Atomic, s.Private, s.Coherent(), s.Scope != spirv.Invocation} {
		if trait {
			bit |= 1 << i
		}
	}
	return 1 << bit
}

// remember adds an access to a list. With everyone, it keeps each invocation's
// access apart, because fences may come to order some of them and not others.
func (s *shadow) remember(now *access, list *arena.Ref, everyone bool) {
	e := s.moveToFront(now.Site, list)
	latest, other := e.records[0], e.records[1]
	e.records[0] = now.record
	switch {
	case e.site != now.Site:
		s.displace(e, access{e.site, other}, now)
		s.displace(e, access{e.site, latest}, now)
		e.site, e.records[1].invocation = now.Site, nobody
	case latest.invocation != now.invocation:
		if s.tellsMore(latest, other, now.invocation) {
			e.records[1] = latest
			latest = other
		}
		if everyone {
			s.displace(e, access{e.site, latest}, now)
		}
	}
}

// tellsMore reports whether, beside an access by an invocation, latest is a better witness than other.
func (s *shadow) tellsMore(latest, other record, invocation int32) bool {
	return other.invocation == nobody || other.epoch < latest.epoch ||
		!s.together(latest.invocation, invocation) || s.together(other.invocation, invocation)
}

// together reports whether two invocations are in one subgroup.
func (s *shadow) together(a, b int32) bool { return s.run.Subgroup(int(a)) == s.run.Subgroup(int(b)) }

// moveToFront returns a site's entry, or else a new one, or else the oldest.
func (s *shadow) moveToFront(site *interp.Site, list *arena.Ref) *entry {
	link := list
	for length := 1; *link != 0 && s.entries.At(*link).site != site && length < maxEntries; length++ {
		link = &s.entries.At(*link).next
	}
	ref := *link
	if ref != 0 {
		*link = s.entries.At(ref).next
	} else {
		ref = s.newEntry()
	}
	e := s.entries.At(ref)
	e.next, *list = *list, ref
	return e
}

func (s *shadow) newEntry() arena.Ref {
	ref := s.freeEntry
	if ref == 0 {
		ref = s.entries.Add(entry{})
		s.run.Bytes += s.entries.ItemSize()
	}
	e := s.entries.At(ref)
	s.freeEntry = e.next
	*e = entry{records: [2]record{{invocation: nobody}, {invocation: nobody}}}
	return ref
}

// displace moves an access to an entry's older ones, unless the new access stands for it.
func (s *shadow) displace(e *entry, old access, now *access) {
	if old.invocation == nobody || old.invocation == now.invocation && kindOf(old.Site) == kindOf(now.Site) {
		return
	}
	ref := s.freeOlder
	if ref == 0 {
		ref = s.olders.Add(older{})
		s.run.Bytes += s.olders.ItemSize()
	}
	o := s.olders.At(ref)
	s.freeOlder = o.next
	*o = older{old, e.older}
	e.older, e.hasPlain = ref, e.hasPlain || !old.isWideAtomic()
	e.olderCount++
	if int(e.olderCount) > 2*s.run.Invocations() {
		s.thin(e)
	}
}

// thin keeps only the newest of each invocation's older accesses of each kind.
func (s *shadow) thin(e *entry) {
	s.seen = append(s.seen[:0], make([]kinds, s.run.Invocations())...)
	e.olderCount = 0 // counting only those that come from now on
	for link := &e.older; *link != 0; {
		o := s.olders.At(*link)
		if s.seen[o.invocation]&kindOf(o.Site) != 0 {
			s.dropOlder(link)
			continue
		}
		s.seen[o.invocation] |= kindOf(o.Site)
		link = &o.next
	}
}

func (s *shadow) dropOlder(link *arena.Ref) {
	ref := *link
	o := s.olders.At(ref)
	*link = o.next
	o.next, s.freeOlder = s.freeOlder, ref
}

// drop takes an entry off its list.
func (s *shadow) drop(link *arena.Ref) {
	ref := *link
	e := s.entries.At(ref)
	for e.older != 0 {
		s.dropOlder(&e.older)
	}
	*link = e.next
	e.next, s.freeEntry = s.freeEntry, ref
}
