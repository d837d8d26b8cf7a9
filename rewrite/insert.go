package rewrite

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const (
	insertPass = "insert-barriers"
	// maxInsertions bounds the turns that inserting takes with the other passes. Each can bare a race to the other.
	maxInsertions = 3
	// maxOrdersShown bounds the races that the account of one barrier names.
	maxOrdersShown = 3
)

// insertion is what insertBarriers keeps for the report.
type insertion struct {
	// left says why each race stays, by the original offsets of its accesses, the lower first.
	left map[[2]int]string
}

// insertBarriers adds the barriers that runs show to be missing.
//
// It is sound because a barrier only takes schedules away, and [barrier.Analysis.Missing] has proved of the result
// that all invocations reach each new one, and that none can be waiting for another there.
func (w *work) insertBarriers() error {
	w.left = map[[2]int]string{}
	for range maxInsertions {
		inserted, err := w.insertMissing()
		if err != nil {
			return err
		}
		if !inserted {
			break
		}
		if err := w.settle(); err != nil {
			return err
		}
	}
	w.concludeInsertions()
	return nil
}

// insertMissing makes one search, and reports whether it has changed the draft.
func (w *work) insertMissing() (inserted bool, err error) {
	var tried draft
	missing, left := w.analysis.Missing(w.opts.Profile,
		func(barriers []barrier.Insertion) (*barrier.Analysis, func(spirv.Inst) spirv.Inst, error) {
			// From a new draft, origins lead to the module that is being searched.
			trial, err := w.withBarriers(draftOf(w.analysis), barriers)
			tried = trial
			return trial.analysis, trial.revision.Origin, err
		})
	for pair, reason := range left {
		w.left[ascending(w.originalOffset(pair[0]), w.originalOffset(pair[1]))] = reason
	}
	if len(missing) == 0 {
		return false, nil
	}
	next, err := w.withBarriers(w.draft, missing)
	if err != nil {
		return false, err
	}
	if tried.analysis != nil && bytes.Equal(tried.revision.Module.Encode(), next.revision.Module.Encode()) {
		next.revision.Module, next.analysis = tried.revision.Module, tried.analysis // It has been searched for races.
	}
	var account []Change
	for _, b := range missing {
		account = append(account, w.describeInsertion(b))
	}
	w.adopt(next, account)
	w.analysis.Races()
	w.noteReliance()
	return true, nil
}

func ascending(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// withBarriers returns a draft with some barriers more.
func (w *work) withBarriers(d draft, barriers []barrier.Insertion) (draft, error) {
	editor := d.revision.Edit()
	for _, b := range barriers {
		execution, memory := editor.Constant(uint32(b.Execution)), editor.Constant(uint32(b.Memory))
		semantics := editor.Constant(uint32(b.Semantics))
		place := editor.Inst(d.revision.Module.At(b.Offset)).Before()
		place.Add(b.Op(), uint32(execution), uint32(memory), uint32(semantics))
	}
	if slices.ContainsFunc(barriers, func(b barrier.Insertion) bool { return b.Splits }) {
		return draft{}, errors.New("only some invocations reach the points between them")
	}
	return d.finish(editor)
}

// describeInsertion gives the account of a barrier that is about to go into the draft.
func (w *work) describeInsertion(b barrier.Insertion) Change {
	locate := func(offset int) barrier.Location { return w.original.Locate(w.originalOffset(offset)) }
	place, account := locate(b.Offset), new(Account)
	for _, pair := range b.Orders[:min(len(b.Orders), maxOrdersShown)] {
		first, second := locate(pair[0]), locate(pair[1])
		message := "it puts this access ahead of the one at " + placeName(second, first)
		note := validate.Note{Location: first, Message: message}
		said := func(n validate.Note) bool { return n.Source == note.Source && n.Message == note.Message }
		if !slices.ContainsFunc(account.Notes, said) {
			account.Notes = append(account.Notes, note)
		}
	}
	if b.Capped {
		const message = "the search looked at only some of the places for it, so fewer barriers might do"
		account.Warnings = append(account.Warnings, validate.Note{Location: place, Message: message})
	}
	reason := "a barrier goes ahead of this, as a run shows a race on " + b.Variable
	if more := len(b.Orders) - 1; more > 0 {
		reason += fmt.Sprintf(" and %d more", more)
	}
	return Change{Location: place, Pass: insertPass, After: b.Sync, Reason: reason, Inserted: true, Account: account}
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
	added := map[int]barrier.Sync{}
	for b := range w.analysis.Barriers() {
		if !w.revision.Origin(w.revision.Module.At(b.Offset)).Exists() {
			added[w.originalOffset(b.Offset)] = b.Sync
		}
	}
	var last *Change
	for i := range w.repairs {
		c := &w.repairs[i]
		if c.Inserted {
			last = c
		}
		if sync, found := added[c.Offset]; found && c.Inserted {
			c.After = sync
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
		if i.left == nil || f.Rule != "data-race" && f.Rule != "barrier-too-weak" || f.Witness == nil {
			continue
		}
		reason, known := i.left[ascending(f.Witness.Offsets[0], f.Witness.Offsets[1])]
		if !known {
			reason = fmt.Sprintf("it came to light only after the last of %d searches", maxInsertions)
		}
		f.Notes = append(f.Notes, validate.Note{Location: f.Location, Message: "no barrier is inserted: " + reason})
	}
}
