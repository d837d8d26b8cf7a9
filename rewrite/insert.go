package rewrite

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// maxInsertions bounds the turns that inserting takes with the other passes. Each can bare a race to the other.
const maxInsertions = 3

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
	searched := newWork(w.analysis, w.opts) // Its origins lead to the module that is being searched.
	var tried attendance
	try := func(barriers []barrier.Insertion) (*barrier.Analysis, func(spirv.Inst) spirv.Inst, error) {
		trial, err := searched.withBarriers(barriers)
		if err == nil {
			tried = trial
		}
		return trial.analysis, trial.revision.Origin, err
	}
	missing, left := w.analysis.Missing(w.opts.Profile, try)
	for pair, reason := range left {
		w.left[ascending(w.originalOffset(pair[0]), w.originalOffset(pair[1]))] = reason
	}
	if len(missing) == 0 {
		return false, nil
	}
	next, err := w.withBarriers(missing)
	if err != nil {
		return false, err
	}
	if bytes.Equal(tried.revision.Module.Encode(), next.revision.Module.Encode()) {
		next.revision.Module, next.analysis = tried.revision.Module, tried.analysis // It has been searched for races.
	}
	w.adopt(next.draft, w.describeInsertions(missing, next.account))
	w.analysis.Races() // The proof of the new barriers may rest on the settings.
	w.noteReliance()
	return true, nil
}

func ascending(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// withBarriers returns the draft with some barriers more, and with the branches split that keep anyone from them.
func (w *work) withBarriers(barriers []barrier.Insertion) (attendance, error) {
	editor := w.revision.Edit()
	for _, b := range barriers {
		execution, memory := editor.Constant(uint32(b.Execution)), editor.Constant(uint32(b.Memory))
		semantics := editor.Constant(uint32(b.Semantics))
		place := editor.Inst(w.revision.Module.At(b.Offset)).Before()
		place.Add(b.Op(), uint32(execution), uint32(memory), uint32(semantics))
	}
	next, err := w.finish(editor)
	splits := slices.ContainsFunc(barriers, func(b barrier.Insertion) bool { return b.Splits })
	// Tint rejects a barrier that WGSL takes for divergent, even if all invocations reach it.
	strict := w.opts.Profile == barrier.WGSL && w.allAttend()
	if err != nil || !splits && !strict {
		return attendance{draft: next}, err
	}
	if !w.allAttend() {
		return attendance{}, errors.New(unreached + "no branch is split while an older barrier diverges")
	}
	split, refusal := w.attend(next)
	switch {
	case refusal != nil:
		reason := strings.TrimPrefix(refusal.Reason, cannotRepair)
		return attendance{}, errors.New(unreached + "the branch cannot be split: " + reason)
	case split.votes > 0:
		return attendance{}, errors.New(unreached + "a loop around them ends sooner for some than for others")
	}
	return split, nil
}

const unreached = "no point between them is proved to be reached by all invocations, and "

// allAttend reports whether splitting would leave the draft's own barriers as they are.
func (w *work) allAttend() bool {
	plan := w.analysis.Attendance(w.opts.Profile, nil)
	return plan.Refusal == nil && plan.Reports == nil
}
