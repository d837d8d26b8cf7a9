package rewrite

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// draft is the module after some edits, which may yet be dropped.
type draft struct {
	revision edit.Revision
	analysis *barrier.Analysis
}

func draftOf(a *barrier.Analysis) draft { return draft{edit.Revision{Module: a.Module()}, a} }

// finish returns what an editor has made of the draft, under the same settings.
func (d draft) finish(editor *edit.Editor) (draft, error) {
	revision, err := editor.Finish()
	if err != nil {
		return draft{}, fmt.Errorf("the rewritten module cannot be encoded: %s", err.Error())
	}
	analysis := barrier.Analyze(revision.Module, d.analysis.Env()).With(d.analysis.Options())
	if err := analysis.Broken(); err != nil {
		return draft{}, fmt.Errorf("the rewritten module would be broken: %s", err.Error())
	}
	return draft{revision, analysis}, nil
}

// originalOffset returns where an instruction of the draft was. One that was
// added counts as being where the next one was.
func (d draft) originalOffset(offset int) int {
	m := d.revision.Module
	for in := m.At(offset); in.Exists(); in = m.Inst(in.Index() + 1) {
		if origin := d.revision.Origin(in); origin.Exists() {
			return origin.Offset()
		}
	}
	return offset
}

// races returns those that runs of the draft show, with the offsets of the original.
func (d draft) races() []validate.Finding {
	opts := validate.Options{Profile: barrier.Native, Races: true, ReportedOffset: d.originalOffset}
	// These take runs of their own.
	opts.Disable = []validate.RuleID{"workgroup-race", "uninitialized-read", "out-of-bounds"}
	opts.Disable = []validate.RuleID{"uninitialized-read", "out-of-bounds", "workgroup-race"} // They take runs of their own.
	return slices.DeleteFunc(validate.Check(d.analysis, opts), func(f validate.Finding) bool { return !isRace(f) })
}

// racingPairs holds the accesses of each, as pairOf gives them.
func (d draft) racingPairs() map[[2]int]bool {
	pairs := map[[2]int]bool{}
	for _, race := range d.races() {
		pairs[pairOf(race)] = true
	}
	return pairs
}

func pairOf(race validate.Finding) [2]int {
	return ascending(race.Witness.Offsets[0], race.Witness.Offsets[1])
}
