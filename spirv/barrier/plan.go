package barrier

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/access"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Plan is a draft of what becomes of each barrier of a sound module. Its steps
// are the decisions behind package rewrite's passes: each reads the draft as
// earlier steps left it, makes only changes that it knows to be sound, and
// records them.
type Plan struct {
	analysis *Analysis
	program  *program.Program
	rules    *syncrules.Checker
	profile  Profile
	dialect  dialect
	openCL   bool
	drafts   []draft // in module order
	record   func(Decision)

	refusals   map[spirv.Index]*Refusal
	unfused    map[spirv.Index]error // why a fence could not join a barrier near it
	promotions map[spirv.Index]error // found on first use
}

// draft is one barrier as the plan has it so far.
type draft struct {
	program.Site
	Sync
	number  int32
	removed bool
}

// Decision is one step's change to one barrier.
type Decision struct {
	Barrier int // its place among the module's barriers
	Reason  string
	// GivenUp names the ordering that is lost, where that was allowed.
	GivenUp string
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
// steps pass each of their decisions to record.
func (a *Analysis) Plan(profile Profile, record func(Decision)) *Plan {
	prog := a.facts().Program()
	p := &Plan{
		analysis: a, program: prog, rules: syncrules.New(prog, a.Env()),
		profile: profile, dialect: a.dialect(), drafts: make([]draft, len(prog.Barriers)),
		openCL: prog.Has(grammar.CapabilityKernel) || a.Env().OpenCL(),
		record: record, refusals: map[spirv.Index]*Refusal{}, unfused: map[spirv.Index]error{},
	}
	var reader syncReader
	for i, site := range prog.Barriers {
		d := &p.drafts[i]
		d.Site, d.number, d.Sync = site, int32(i), *reader.read(prog.Inst(site.At))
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
			if !yield(Outcome{b, d.Sync, d.removed, p.refusals[d.At]}) {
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
	op := grammar.OpControlBarrier
	if s.Fence {
		op = grammar.OpMemoryBarrier
	}
	return p.rules.Barrier(op, d.Func, s.Execution, s.Memory, s.Semantics)
}

// allows reports whether the profile has s.
func (p *Plan) allows(s Sync) bool { return p.profile.allows(s, p.dialect.form(s)) }

// excludes returns a stage that reaches d and has no barriers in the profile.
func (p *Plan) excludes(d *draft) (grammar.ExecutionModel, bool) {
	return p.profile.excludes(p.program.Stages(d.Func))
}

// understood refuses a barrier that may mean more than Vulkan's rules say.
func (p *Plan) understood(s Sync) error {
	known := s.Semantics.Order() | s.Semantics.Classes() | ignoredBits | p.dialect.extra
	switch {
	case s.Unknown != 0:
		return errors.New("an operand is not a plain constant, so what the barrier orders is not known")
	case p.openCL:
		return errors.New("it has OpenCL's meaning, and the rewrites are sound only for Vulkan's")
	case s.Semantics&^known != 0:
		return fmt.Errorf("the semantics %v have no meaning for a barrier in this module", s.Semantics&^known)
	case s.Semantics&spirv.AtomicCounterMemory != 0 && (p.analysis.Env().OpenGL() || p.program.Has(grammar.CapabilityAtomicStorage)):
		return errors.New("it orders OpenGL's atomic counters, which Vulkan's barriers do not")
	case s.Fence && s.Semantics&spirv.CrossWorkgroupMemory != 0 && s.Semantics.Classes() == 0:
		return errors.New("its only class is CrossWorkgroupMemory, which Vulkan ignores but by which old glslang meant a full fence: recompile the shader")
	}
	return nil
}

// effects returns those of every shader that reaches d.
func (p *Plan) effects(d *draft) access.Effects { return p.analysis.facts().Accesses().Around(d.Func) }

func explainEffects(e access.Effects) string {
	switch {
	case e.Is(access.ImageWrites):
		return "the shader writes one"
	case e.Is(access.DeviceAtomics):
		return "the shader has an atomic on a buffer or an image, through which workgroups can hand data over"
	case e.Is(access.CoherentFlags):
		return "the shader accesses a Coherent or Volatile buffer or image, through which workgroups can hand data over"
	}
	return "the shader has an instruction whose effects are not known, or is linked with other code"
}

func (p *Plan) change(d *draft, to Sync, reason string) {
	d.Sync = to
	p.record(Decision{Barrier: int(d.number), Reason: reason})
}

func (p *Plan) remove(d *draft, reason string) {
	d.removed = true
	p.record(Decision{Barrier: int(d.number), Reason: reason})
}
