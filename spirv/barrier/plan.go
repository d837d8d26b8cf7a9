package barrier

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Plan is a draft of what becomes of each barrier of a module. Its steps are
// the decisions behind package rewrite's passes: each reads the draft as
// earlier steps left it, and makes only changes that it knows to be sound.
type Plan struct {
	analysis *Analysis
	program  *program.Program
	rules    *syncrules.Checker
	profile  Profile
	dialect  dialect
	drafts   []draft // in module order
}

// draft is one barrier as the plan has it so far.
type draft struct {
	program.Site
	Sync
	removed bool
	// pass and reason tell of the steps that changed it.
	pass, reason string
	refusal      *Refusal
}

// Outcome is what a plan makes of one barrier.
type Outcome struct {
	Barrier // as the module has it
	After   Sync
	Removed bool
	// Pass names the steps that changed the barrier, and Reason says why they
	// did. Both are empty for a barrier that stays as it is.
	Pass, Reason string
	// Refusal is set if the barrier ends up outside the profile.
	Refusal *Refusal
}

// Refusal says why a barrier cannot be brought into a profile.
type Refusal struct {
	Rule   string // the id of the rule that the barrier still breaks
	Reason string
}

// Plan returns a plan that changes nothing yet, and aims at a profile.
func (a *Analysis) Plan(profile Profile) *Plan {
	prog := a.facts().Program()
	p := &Plan{
		analysis: a, program: prog, rules: syncrules.New(prog, a.Env()),
		profile: profile, dialect: a.dialect(), drafts: make([]draft, len(prog.Barriers)),
	}
	for i, site := range prog.Barriers {
		p.drafts[i] = draft{Site: site, Sync: syncOf(prog.Inst(site.At))}
	}
	return p
}

// Outcomes iterates over every barrier of the module, in order.
func (p *Plan) Outcomes() iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		i := 0
		for b := range p.analysis.Barriers() {
			d := &p.drafts[i]
			i++
			o := Outcome{Barrier: b, After: d.Sync, Removed: d.removed, Refusal: d.refusal}
			if d.removed || d.Sync != b.Sync {
				o.Pass, o.Reason = d.pass, d.reason
			}
			if !yield(o) {
				return
			}
		}
	}
}

// remaining iterates over the barriers that no step has removed.
func (p *Plan) remaining() iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		for i := range p.drafts {
			if d := &p.drafts[i]; !d.removed && !yield(d) {
				return
			}
		}
	}
}

// violations returns the environment's objections to s in the place of d.
func (p *Plan) violations(d *draft, s Sync) []syncrules.Violation {
	if s.Unknown != 0 {
		return p.rules.Instruction(p.program.Inst(d.At), d.Func)
	}
	return p.rules.Barrier(s.Op(), d.Func, s.Execution, s.Memory, s.Semantics)
}

func (d *draft) change(to Sync, pass, reason string) {
	d.Sync = to
	switch {
	case d.pass == "":
		d.pass, d.reason = pass, reason
	case d.pass != pass:
		d.pass, d.reason = d.pass+","+pass, d.reason+"; "+reason
	}
}
