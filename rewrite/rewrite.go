// Package rewrite brings a module's barriers into a profile.
//
// It changes only the operands of barriers, removes barriers and adds
// constants; every other word stays as it came. It loses no ordering. Where it
// cannot show that of a change, it refuses and says why.
package rewrite

import (
	"fmt"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// Options configures [Apply]. The zero value aims at the portable profile and
// makes only the changes that this needs.
type Options struct {
	Profile barrier.Profile
	// Prune removes the barriers, and the storage classes, that are proved needless.
	Prune bool
	// Promote turns fences and subgroup barriers into workgroup barriers where
	// all invocations are proved to reach them together.
	Promote bool
	// AllowWeaken lets the WGSL profile narrow a memory scope even where
	// workgroups may rely on it. It is the one way to lose an ordering.
	AllowWeaken bool
	// FixRaces strengthens the barriers that running the shader shows to be too weak.
	FixRaces bool
	// Run, unless it says nothing, takes the place of the analysis's own settings.
	Run barrier.RunOptions
}

// Result is a rewritten module and the account of it. Locations are in the
// module as it was before.
type Result struct {
	// Module has the changes made, even if there are Refusals. It is the
	// original itself if there are none.
	Module *spirv.Module
	// Changed counts the barriers that were changed or removed.
	Changed  int
	Refusals []Refusal
	// ReliedOn holds the settings without which the changes may not be sound.
	ReliedOn barrier.RunOptions

	work *work
}

// Changes iterates over what happened to those barriers, in order. It uses the
// analysis that [Apply] was given.
func (r Result) Changes() iter.Seq[Change] {
	if r.Changed == 0 {
		return func(func(Change) bool) {}
	}
	return r.work.changes
}

// Check returns what [validate.Check] finds in the result, besides the
// Refusals: under the same profile and settings, and with the search for races
// if they were to be fixed. Offsets are those of the module as it was before.
func (r Result) Check() []validate.Finding {
	w := r.work
	if w == nil {
		return nil
	}
	refused := map[int]bool{}
	for _, refusal := range r.Refusals {
		refused[refusal.Offset] = true
	}
	opts := validate.Options{Profile: w.opts.Profile, Races: w.opts.FixRaces, ReportedOffset: w.originalOffset}
	return slices.DeleteFunc(validate.Check(w.analysis, opts), func(f validate.Finding) bool {
		return refused[f.Offset] && slices.Contains(refusable, f.Rule)
	})
}

// refusable holds the rules that a [Refusal] speaks for.
var refusable = []validate.RuleID{"barrier-form", "barrier-stage", "barrier-operands"}

// originalOffset returns where an instruction of the result was. One that was
// added counts as being where the next one was.
func (w *work) originalOffset(offset int) int {
	m := w.revision.Module
	for in := m.At(offset); in.Exists(); in = m.Inst(in.Index() + 1) {
		if origin := w.revision.Origin(in); origin.Exists() {
			return origin.Offset()
		}
	}
	return offset
}

// Change is what happened to one barrier.
type Change struct {
	barrier.Location
	Pass          string // the passes that made it, separated by commas
	Before, After barrier.Sync
	Removed       bool // After then means nothing
	Reason        string
	GivenUp       string // the ordering that AllowWeaken let go, if any
}

// Refusal is a barrier that stays outside the profile.
type Refusal struct {
	barrier.Location
	Sync   barrier.Sync
	Rule   string // the id of the rule that it still breaks
	Reason string
}

// Apply rewrites the module of an analysis. Applying the same options to the
// result changes nothing more.
//
// A structurally broken module is refused with a [*spirv.FormatError]. Any
// other error means that no sound result could be made.
func Apply(a *barrier.Analysis, opts Options) (Result, error) {
	if err := a.Broken(); err != nil {
		return Result{}, err
	}
	a = a.With(opts.Run)
	if err := a.Unsuited(); err != nil {
		return Result{}, err
	}
	w := &work{log: newLog(a), analysis: a, revision: edit.Revision{Module: a.Module()}, opts: opts}
	passes := barrier.Passes{
		Prune: opts.Prune, Promote: opts.Promote, AllowWeaken: opts.AllowWeaken, FixRaces: opts.FixRaces,
	}
	// The last round, which has nothing to do, is also the check of the result.
	last, err := a.Plan(opts.Profile, w.addDecision).Settle(passes, w.carryOut)
	if err != nil {
		return Result{}, err
	}
	result := w.close(last)
	if result.Changed == 0 { // The rounds may have undone each other.
		w.analysis, w.revision = a, edit.Revision{Module: a.Module()}
	}
	result.Module, result.ReliedOn, result.work = w.revision.Module, w.reliedOn, w
	return result, nil
}

// work is a rewrite as far as it has come.
type work struct {
	*log
	opts     Options
	revision edit.Revision
	analysis *barrier.Analysis // of the revision
	reliedOn barrier.RunOptions
}

func (w *work) noteReliance() {
	if relied := w.analysis.ReliedOn(); relied.Flags() != nil {
		w.reliedOn = relied
	}
}

// carryOut makes a round's changes, and returns the new analysis, or nil if there are none.
func (w *work) carryOut(round *barrier.Plan) (*barrier.Analysis, error) {
	var editor *edit.Editor
	for o := range round.Outcomes() {
		if !o.Removed && o.After == o.Sync {
			continue
		}
		if editor == nil {
			editor = w.revision.Edit()
		}
		change(editor, editor.Inst(w.revision.Module.At(o.Offset)), o)
	}
	if editor == nil {
		return nil, nil
	}
	w.addRound(round)
	w.noteReliance()
	var err error
	if w.revision, err = editor.Finish(); err != nil {
		return nil, fmt.Errorf("the rewritten module cannot be encoded: %s", err.Error())
	}
	w.analysis = barrier.Analyze(w.revision.Module, w.original.Env()).With(w.original.Options())
	if err := w.analysis.Broken(); err != nil {
		return nil, fmt.Errorf("the rewritten module would be broken: %s", err.Error())
	}
	return w.analysis, nil
}

// change makes one outcome. An operand that changes is pointed at another
// constant: compilers share the old one with arithmetic, so its value must stay.
func change(e *edit.Editor, in edit.Inst, o barrier.Outcome) {
	if o.Removed {
		in.Delete()
		return
	}
	old := in.Args()
	operand := func(fromEnd int, before, after uint32) uint32 {
		if before == after && fromEnd <= len(old) {
			return old[len(old)-fromEnd]
		}
		return uint32(e.Constant(after))
	}
	memory := operand(2, uint32(o.Memory), uint32(o.After.Memory))
	semantics := operand(1, uint32(o.Semantics), uint32(o.After.Semantics))
	if o.After.Fence {
		in.Set(o.After.Op(), memory, semantics)
	} else {
		in.Set(o.After.Op(), operand(3, uint32(o.Execution), uint32(o.After.Execution)), memory, semantics)
	}
}
