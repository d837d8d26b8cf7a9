// Package rewrite brings a module's barriers into a profile.
//
// It changes only the operands of barriers, removes barriers and adds
// constants; every other word stays as it came. It loses no ordering. Where it
// cannot show that of a change, it refuses and says why.
package rewrite

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// Options configures [Apply]. The zero value aims at the portable profile and
// makes only the changes that this needs.
type Options struct {
	Profile barrier.Profile
}

// Result is a rewritten module and the account of it. Locations are in the
// module as it was before.
type Result struct {
	// Module has the Changes made, even if there are Refusals. It is the
	// original itself if there are no Changes.
	Module   *spirv.Module
	Changes  []Change
	Refusals []Refusal
}

// Change is what happened to one barrier.
type Change struct {
	barrier.Location
	Pass          string // the passes that made it, separated by commas
	Before, After barrier.Sync
	Removed       bool // After then means nothing
	Reason        string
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
// A structurally broken module is refused with a [*spirv.FormatError].
func Apply(a *barrier.Analysis, opts Options) (Result, error) {
	if err := a.Broken(); err != nil {
		return Result{}, err
	}
	plan := a.Plan(opts.Profile)
	plan.Conform()

	var result Result
	editor := a.Module().Edit()
	for o := range plan.Outcomes() {
		if o.Pass != "" {
			edit(editor, a.Module().At(o.Offset), o)
			result.Changes = append(result.Changes, Change{a.Locate(o.Offset), o.Pass, o.Sync, o.After, o.Removed, o.Reason})
		}
		if o.Refusal != nil {
			result.Refusals = append(result.Refusals, Refusal{a.Locate(o.Offset), o.After, o.Refusal.Rule, o.Refusal.Reason})
		}
	}
	var err error
	if result.Module, err = editor.Module(); err != nil {
		return Result{}, err
	}
	return result, nil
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
