// Package plan decides what becomes of each barrier of a module, and returns
// that as plain data. check asks it what rewrite would do, and rewrite does it.
package plan

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Plan is a draft of what becomes of each barrier of a sound module. Each of
// its passes reads the draft as earlier ones left it, makes only changes that
// it knows to be sound, and records them.
type Plan struct {
	facts   *facts.Cache
	program *program.Program
	rules   *syncrules.Checker
	profile Profile
	dialect Dialect
	openCL  bool
	// hasCounters is set if AtomicCounterMemory means something.
	hasCounters bool
	// weakens is set if Conform is going to narrow every memory scope to Workgroup.
	weakens bool
	drafts  []draft // in module order

	record    func(*program.Program, Decision)
	pass      string // the one that is running
	decisions int

	refusals   map[spirv.Index]*Refusal
	unfused    map[spirv.Index]error // why a fence could not join a barrier near it
	promotions map[spirv.Index]error // found on first use
}

// draft is one barrier as the plan has it so far.
type draft struct {
	program.Site
	order.Sync
	written order.Sync // as the module has it
	// legal is what was last found legal in this place, since each pass of each round asks again.
	legal    order.Sync
	hasLegal bool
	removed  bool
	into     spirv.Index // the barrier that a fence was fused into, or 0
}

// Decision is one pass's change to one instruction.
type Decision struct {
	At     spirv.Index
	Pass   string
	Reason string
	// GivenUp names the ordering that is lost, where that was allowed.
	GivenUp string
}

// Outcome is what a plan makes of one barrier.
type Outcome struct {
	program.Site
	Before, After order.Sync
	Removed       bool
	FusedInto     spirv.Index // 0 unless it is a fence that a barrier took over
	// Refusal is set by [Plan.Conform] if the barrier ends up outside the profile.
	Refusal *Refusal
}

// Refusal says why a barrier cannot be brought into a profile.
type Refusal struct {
	Rule   string // the id of the rule that the barrier still breaks
	Reason string
}

// New returns a plan that changes nothing yet. Its passes hand each of their
// decisions to record, unless that is nil, with the module that it is about.
func New(c *facts.Cache, profile Profile, record func(*program.Program, Decision)) *Plan {
	prog := c.Program()
	p := &Plan{
		facts:       c,
		program:     prog,
		rules:       syncrules.New(prog, c.Env()),
		profile:     profile,
		dialect:     DialectOf(prog),
		openCL:      prog.Has(grammar.CapabilityKernel) || c.Env().OpenCL(),
		hasCounters: prog.Has(grammar.CapabilityAtomicStorage) || c.Env().OpenGL(),
		drafts:      make([]draft, len(prog.Barriers)),
		record:      record,
		refusals:    map[spirv.Index]*Refusal{},
		unfused:     map[spirv.Index]error{},
	}
	for i, s := range c.Syncs() {
		p.drafts[i] = draft{Site: prog.Barriers[i], Sync: s, written: s}
	}
	return p
}

// Facts returns what is known of the plan's module.
func (p *Plan) Facts() *facts.Cache { return p.facts }

// Outcomes iterates over every barrier of the module, in order.
func (p *Plan) Outcomes() iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		for i := range p.drafts {
			if !yield(p.outcome(&p.drafts[i])) {
				return
			}
		}
	}
}

// Outcome returns that of the barrier at an index.
func (p *Plan) Outcome(at spirv.Index) Outcome { return p.outcome(p.draftAt(at)) }

func (p *Plan) outcome(d *draft) Outcome {
	return Outcome{
		Site:      d.Site,
		Before:    d.written,
		After:     d.Sync,
		Removed:   d.removed,
		FusedInto: d.into,
		Refusal:   p.refusals[d.At],
	}
}

// draftAt returns nil for an instruction that is no barrier.
func (p *Plan) draftAt(at spirv.Index) *draft {
	number, found := p.program.BarrierNumber(at)
	if !found {
		return nil
	}
	return &p.drafts[number]
}

// remaining iterates over the barriers that no pass has removed.
func (p *Plan) remaining() iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		for i := range p.drafts {
			if d := &p.drafts[i]; !d.removed && !yield(d) {
				return
			}
		}
	}
}

func (p *Plan) change(d *draft, to order.Sync, reason string) {
	d.Sync = to
	p.decide(Decision{At: d.At, Reason: reason})
}

func (p *Plan) remove(d *draft, reason string) {
	d.removed = true
	p.decide(Decision{At: d.At, Reason: reason})
}

func (p *Plan) decide(d Decision) {
	p.decisions++
	d.Pass = p.pass
	if p.record != nil {
		p.record(p.program, d)
	}
}
