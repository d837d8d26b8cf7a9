package barrier

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// Plan is a draft of what becomes of each barrier of a sound module. Its steps
// are the decisions behind package rewrite's passes: each reads the draft as
// earlier steps left it, makes only changes that it knows to be sound, and
// records them. docs/rewrites.md gives the reasons.
type Plan plan.Plan

// Decision is one step's change to one barrier.
type Decision struct {
	Barrier int // its place among the module's barriers
	Reason  string
	// GivenUp names the ordering that is lost, where that was allowed.
	GivenUp string
	Offset  int    // of the instruction, in bytes
	Pass    string // the step's name, if [Plan.Settle] ran it
}

// Outcome is what a plan makes of one barrier.
type Outcome struct {
	Barrier // as the module has it
	After   Sync
	Removed bool
	// Refusal is set by [Plan.Conform] if the barrier ends up outside the profile.
	Refusal *Refusal
}

// Refusal says why a barrier cannot be brought into a profile.
type Refusal struct {
	Rule   string // the id of the rule that the barrier still breaks
	Reason string
}

// Plan returns a plan that changes nothing yet, and aims at a profile. Its
// steps pass each of their decisions to record, which may be nil.
func (a *Analysis) Plan(profile Profile, record func(Decision)) *Plan {
	if record == nil {
		return (*Plan)(plan.New(a.facts(), plan.Profile(profile), nil))
	}
	return (*Plan)(plan.New(a.facts(), plan.Profile(profile), func(p *program.Program, d plan.Decision) {
		number, _ := p.BarrierNumber(d.At)
		offset := p.Inst(d.At).Offset()
		record(Decision{Barrier: number, Reason: d.Reason, GivenUp: d.GivenUp, Offset: offset, Pass: d.Pass})
	}))
}

func (p *Plan) plan() *plan.Plan { return (*plan.Plan)(p) }

// Repair mends the operands that older compilers emitted and that the
// environment now rejects, and removes fences that order nothing.
func (p *Plan) Repair() { p.plan().Repair() }

// Fuse merges each fence into a workgroup barrier beside it.
func (p *Plan) Fuse() { p.plan().Fuse() }

// FixRaces strengthens each barrier that a run shows to be too weak. It adds no barrier.
func (p *Plan) FixRaces(opts RunOptions) { p.plan().FixRaces(settings.Options(opts)) }

// Prune removes the barriers, and then the storage classes, that order nothing.
func (p *Plan) Prune() { p.plan().Prune() }

// Promote turns fences and subgroup barriers into workgroup barriers, where
// the whole workgroup is proved able to wait there.
func (p *Plan) Promote() { p.plan().Promote() }

// Conform moves each barrier to the weakest one in the profile that covers it,
// and records a refusal for each that it has to leave outside. Only allowWeaken
// lets it lose an ordering, which it then reports in the decision's GivenUp.
func (p *Plan) Conform(allowWeaken bool) { p.plan().Conform(allowWeaken) }

// Passes turns on the steps that [Plan.Settle] does not always run.
type Passes struct {
	Prune, Promote, AllowWeaken, FixRaces bool
}

// Settle runs the steps in their order, round after round, and returns the
// plan of the round that had nothing to do.
//
// After any other round, apply makes that round's changes and returns the
// analysis of the new module, or nil if there are none after all. If apply
// itself is nil, all rounds work on this one draft.
func (p *Plan) Settle(passes Passes, apply func(*Plan) (*Analysis, error)) (*Plan, error) {
	var next func(*plan.Plan) (*facts.Cache, error)
	if apply != nil {
		next = func(round *plan.Plan) (*facts.Cache, error) {
			a, err := apply((*Plan)(round))
			return a.facts(), err
		}
	}
	last, err := p.plan().Settle(plan.Options(passes), next)
	return (*Plan)(last), err
}

// Outcomes iterates over every barrier of the module, in order.
func (p *Plan) Outcomes() iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		describe := (*Analysis)(p.plan().Facts()).describer()
		for o := range p.plan().Outcomes() {
			if !yield(Outcome{describe(o.Site, o.Before), syncOf(o.After), o.Removed, (*Refusal)(o.Refusal)}) {
				return
			}
		}
	}
}

// Strengthened returns the weakest workgroup barrier that covers s and has
// some semantics too, as this module would write it: in the profile, where
// that has one. The zero Sync covers nothing.
func (a *Analysis) Strengthened(s Sync, semantics spirv.Semantics, profile Profile) Sync {
	dialect := plan.DialectOf(a.facts().Program())
	return syncOf(dialect.Strengthened(s.order(), semantics, plan.Profile(profile)))
}
