// Package rewrite brings a module's barriers into a profile.
//
// Unless it is asked for a repair, it changes only the operands of barriers,
// removes barriers and adds constants; every other word stays as it came. It
// loses no ordering. Where it cannot show that of a change, it refuses and says why.
package rewrite

import (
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
	// FixDivergence has an invocation that would have skipped a barrier attend
	// it, and do nothing else that it would not have done.
	FixDivergence bool
	// InsertBarriers lets FixRaces add the barriers that a run shows to be missing.
	InsertBarriers bool
}

// Result is a rewritten module and the account of it. Locations are in the
// module as it was before.
type Result struct {
	// Module has the changes made, even if there are Refusals. It is the
	// original itself if there are none.
	Module *spirv.Module
	// Changed counts the barriers that were changed, removed or inserted, and the repairs of divergence.
	Changed  int
	Refusals []Refusal
	// ReliedOn holds the settings without which the changes may not be sound.
	ReliedOn barrier.RunOptions

	work *work
}

// Changes iterates over the repairs, and then over what happened to the barriers'
// operands, in order. It uses the analysis that [Apply] was given.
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
	findings := slices.DeleteFunc(validate.Check(w.analysis, opts), func(f validate.Finding) bool {
		return refused[f.Offset] && slices.Contains(refusable, f.Rule)
	})
	w.explainLeft(findings)
	return findings
}

// refusable holds the rules that a [Refusal] speaks for.
var refusable = []validate.RuleID{"barrier-form", "barrier-stage", "barrier-operands"}

// Change is what happened to one barrier.
type Change struct {
	barrier.Location
	Pass          string // the passes that made it, separated by commas
	Before, After barrier.Sync
	Removed       bool // After then means nothing
	Reason        string
	GivenUp       string // the ordering that AllowWeaken let go, if any
	// Inserted is set for a new barrier, which stands ahead of the Location. Before then means nothing.
	Inserted bool
	// Account is set for a repair.
	Account *Account
}

// Account tells an author how to make a repair by hand, and what it leaves for them to see to.
type Account struct {
	Notes, Warnings []validate.Note
}

// Refusal is a barrier that stays outside the profile, or that stays divergent although a repair was asked for.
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
	w := newWork(a, opts)
	if err := w.run(); err != nil {
		return Result{}, err
	}
	if refusal := w.newRace(); refusal != nil {
		w = newWork(a, opts)
		w.opts.FixDivergence, w.unrepaired = false, []Refusal{*refusal}
		if err := w.run(); err != nil {
			return Result{}, err
		}
	}
	result := w.close(w.last)
	if result.Changed == 0 { // The rounds may have undone each other.
		w.draft = draftOf(a)
	}
	result.Module, result.ReliedOn, result.work = w.revision.Module, w.reliedOn, w
	return result, nil
}

// work is a rewrite as far as it has come.
type work struct {
	*log
	draft
	opts     Options
	last     *barrier.Plan // the round of passes that had nothing to do
	reliedOn barrier.RunOptions
	// rejoins is set once divergence is repaired in which an invocation that skipped one barrier may have come to another.
	rejoins bool
	insertion
}

func newWork(a *barrier.Analysis, opts Options) *work {
	return &work{log: newLog(a), draft: draftOf(a), opts: opts}
}

// run repairs divergence first, since nothing can be proved of races or of needless barriers behind it.
func (w *work) run() error {
	if w.opts.FixDivergence {
		w.fixDivergence()
	}
	if err := w.settle(); err != nil || !w.opts.FixRaces || !w.opts.InsertBarriers {
		return err
	}
	return w.insertBarriers()
}

// settle runs the passes on operands until they change nothing. Their last round is also the check of the result.
func (w *work) settle() (err error) {
	passes := barrier.Passes{
		Prune: w.opts.Prune, Promote: w.opts.Promote, AllowWeaken: w.opts.AllowWeaken, FixRaces: w.opts.FixRaces,
	}
	w.last, err = w.analysis.Plan(w.opts.Profile, w.addDecision).Settle(passes, w.carryOut)
	return err
}

// adopt goes on with a repaired draft, in which barriers may be new or in another order.
// The passes must then settle again.
func (w *work) adopt(d draft, account []Change) {
	w.noteReliance()
	w.draft = d
	w.addRepairs(d, account)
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
	next, err := w.finish(editor)
	if err != nil {
		return nil, err
	}
	w.draft = next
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
