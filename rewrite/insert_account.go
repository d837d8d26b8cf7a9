package rewrite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// maxOrdersShown bounds the races that the account of one barrier names.
const maxOrdersShown = 3

// describeInsertions gives the account of barriers that are about to go into the draft, and of the splits for them.
func (w *work) describeInsertions(barriers []barrier.Insertion, splits []Change) (changes []Change) {
	accounts := map[int]*Account{}
	for _, b := range barriers {
		change := w.describeInsertion(b)
		accounts[change.Offset] = change.Account
		changes = append(changes, change)
	}
	for _, split := range splits {
		account := accounts[split.Offset]
		if account == nil {
			account = changes[0].Account
		}
		account.Notes = append(account.Notes, validate.Note{Location: split.Location, Message: split.Reason})
		account.Notes = append(account.Notes, split.Account.Notes...)
		account.Warnings = append(account.Warnings, split.Account.Warnings...)
	}
	return changes
}

func (w *work) describeInsertion(b barrier.Insertion) Change {
	locate := func(offset int) barrier.Location { return w.original.Locate(w.originalOffset(offset)) }
	place, account := locate(b.Offset), new(Account)
	var follows, precedes bool // an access on its own line
	for _, pair := range b.Orders[:min(len(b.Orders), maxOrdersShown)] {
		first, second := locate(pair[0]), locate(pair[1])
		follows = follows || sameLine(first, place) && first.Offset < place.Offset
		precedes = precedes || sameLine(second, place) && second.Offset >= place.Offset
		message := "it puts this access ahead of the one at " + placeName(second, first)
		said := func(n validate.Note) bool { return n.Source == first.Source && n.Message == message }
		if !slices.ContainsFunc(account.Notes, said) {
			account.Notes = append(account.Notes, validate.Note{Location: first, Message: message})
		}
	}
	if b.Capped {
		const message = "the search looked at only some of the places for it, so fewer barriers might do"
		account.Warnings = append(account.Warnings, validate.Note{Location: place, Message: message})
	}
	where := "ahead of this"
	if follows && precedes {
		where = "between two accesses of this line"
	} else if follows {
		where = "behind this line's access"
	}
	reason := fmt.Sprintf("a barrier goes %s, as a run shows a race on %s", where, b.Variable)
	if more := len(b.Orders) - 1; more > 0 {
		reason += fmt.Sprintf(", and %d more", more)
	}
	return Change{
		Location: place, Pass: "insert-barriers", After: b.Sync, Reason: reason, Inserted: true, Account: account,
	}
}

func sameLine(a, b barrier.Location) bool {
	return a.Source.Line != 0 && a.Source.Line == b.Source.Line && a.Source.File == b.Source.File
}

// placeName names a place for a reader who is looking at another.
func placeName(place, from barrier.Location) string {
	switch {
	case place.Source.Line == 0:
		return fmt.Sprintf("offset %#x", place.Offset)
	case place.Source.File != from.Source.File:
		return fmt.Sprintf("%s:%d", place.Source.File, place.Source.Line)
	}
	return fmt.Sprintf("line %d", place.Source.Line)
}

// concludeInsertions brings the account up to what the passes have made of the new barriers, and adds the verdicts.
func (w *work) concludeInsertions() {
	added, missing := map[int]barrier.Sync{}, 0
	for b := range w.analysis.Barriers() {
		if !w.revision.Origin(w.revision.Module.At(b.Offset)).Exists() {
			added[w.originalOffset(b.Offset)] = b.Sync
			missing--
		}
	}
	for _, c := range w.repairs {
		if c.Inserted {
			missing++
		}
	}
	if missing > 0 { // Some were pruned, beside barriers that came later or grew stronger.
		gone := func(c Change) bool { return c.Inserted && added[c.Offset] == barrier.Sync{} }
		w.repairs = slices.DeleteFunc(w.repairs, gone)
	}
	var last *Change
	for i := range w.repairs {
		if c := &w.repairs[i]; c.Inserted {
			c.After = cmp.Or(added[c.Offset], c.After)
			last = c
		}
	}
	if last == nil {
		return
	}
	verdicts := w.analysis.Races()
	message := fmt.Sprintf("checked again for races: shared memory %s, buffers %s", verdicts.Shared, verdicts.Buffers)
	last.Account.Notes = append(last.Account.Notes, validate.Note{Location: last.Location, Message: message})
}

// explainLeft tells the findings of races that no barrier can cure why they are left.
func (i insertion) explainLeft(findings []validate.Finding) {
	for n := range findings {
		f := &findings[n]
		if i.left == nil || !isRace(*f) {
			continue
		}
		reason, known := i.left[pairOf(*f)]
		if !known {
			reason = "the search reached its limits before it came to this race"
		}
		f.Notes = append(f.Notes, validate.Note{Location: f.Location, Message: "no barrier is inserted: " + reason})
	}
}
