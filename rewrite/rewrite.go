// Package rewrite brings a module's barriers into a profile.
//
// It changes only the operands of barriers, removes barriers and adds
// constants; every other word stays as it came. It loses no ordering. Where it
// cannot show that of a change, it refuses and says why.
package rewrite

import (
	"fmt"
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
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
	// FixRaces strengthens the barriers that running the shader, with Run, shows to be too weak.
	FixRaces bool
	Run      barrier.RunOptions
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

	log *log
}

// Changes iterates over what happened to those barriers, in order. It uses the
// analysis that [Apply] was given.
func (r Result) Changes() iter.Seq[Change] {
	if r.Changed == 0 {
		return func(func(Change) bool) {}
	}
	return r.log.changes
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
	log := newLog(a)
	passes := barrier.Passes{
		Prune: opts.Prune, Promote: opts.Promote, AllowWeaken: opts.AllowWeaken, FixRaces: opts.FixRaces,
	}
	// The last round, which has nothing to do, is also the check of the result.
	last, err := a.Plan(opts.Profile, log.addDecision).Settle(passes, func(round *barrier.Plan) (*barrier.Analysis, error) {
		next, err := carryOut(round, a)
		if next != nil {
			log.addRound(round)
			a = next
		}
		return next, err
	})
	if err != nil {
		return Result{}, err
	}
	return log.close(last, a), nil
}

// carryOut makes a plan's changes to the module of an analysis. It returns nil if there are none.
func carryOut(plan *barrier.Plan, a *barrier.Analysis) (*barrier.Analysis, error) {
	editor := a.Module().Edit()
	for o := range plan.Outcomes() {
		if o.Removed || o.After != o.Sync {
			edit(editor, a.Module().At(o.Offset), o)
		}
	}
	m, err := editor.Module()
	if err != nil {
		return nil, fmt.Errorf("the rewritten module cannot be encoded: %s", err.Error())
	}
	if m == a.Module() {
		return nil, nil
	}
	next := barrier.Analyze(m, a.Env())
	if err := next.Broken(); err != nil {
		return nil, fmt.Errorf("the rewritten module would be broken: %s", err.Error())
	}
	return next, nil
}

// edit queues one outcome. An operand that changes is pointed at another
// constant: compilers share the old one with arithmetic, so its value must stay.
func edit(e *spirv.Editor, in spirv.Inst, o barrier.Outcome) {
	if o.Removed {
		e.Delete(in)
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
		e.Replace(in, o.After.Op(), memory, semantics)
	} else {
		e.Replace(in, o.After.Op(), operand(3, uint32(o.Execution), uint32(o.After.Execution)), memory, semantics)
	}
}
