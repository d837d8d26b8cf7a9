package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// Edit is what made a mutant of its parent.
type Edit string

// The edits.
const (
	ChangeOperand    Edit = "change-operand"
	IllegalOperand   Edit = "illegal-operand" // the only one whose mutants are invalid
	Delete           Edit = "delete"
	Duplicate        Edit = "duplicate"
	Move             Edit = "move"
	TrueCondition    Edit = "condition-true"
	UniformCondition Edit = "condition-uniform"
	VaryingCondition Edit = "condition-varying"
	Split            Edit = "split"
	Fuse             Edit = "fuse"
)

// Mutant is a module that is one edit away from its parent.
//
// Its label has the rules on operands, forms and stages. Those on uniformity
// and races depend on the parent's program, so check may add them. Its Kind is Invalid or empty, and it has no Invocations or Places.
type Mutant struct {
	Sample
	Edit   Edit
	Offset int    // of the edited barrier in the parent, in bytes
	Detail string // the edit in words, for people
	// PreservesBehavior promises that the mutant computes whatever results
	// the parent is bound to. False promises nothing.
	PreservesBehavior bool
}

// ErrNoBarriers means that a module has nothing to mutate.
var ErrNoBarriers = errors.New("it has no barriers")

// Parent is a module that is ready to be mutated. It is safe for concurrent use.
type Parent struct {
	module   *spirv.Module
	env      spirv.Env
	barriers []barrier.Barrier
	model    grammar.MemoryModel
	declared map[grammar.Capability]bool
}

// NewParent prepares a module for mutation. A mutant's label rests on its
// parent being valid, so one that is found to be invalid is refused. Divergent
// and racy modules are valid.
func NewParent(a *barrier.Analysis) (*Parent, error) {
	if err := a.Broken(); err != nil {
		return nil, fmt.Errorf("it is broken: %w", err)
	}
	p := &Parent{module: a.Module(), env: a.Env(), barriers: slices.Collect(a.Barriers()), declared: map[grammar.Capability]bool{}}
	if len(p.barriers) == 0 {
		return nil, ErrNoBarriers
	}
	beyondValidity := []validate.RuleID{"barrier-divergent", "barrier-unproven", "barrier-reconvergence", "not-analyzed"}
	for _, f := range validate.Check(a, validate.Options{Profile: barrier.Native, Disable: beyondValidity}) {
		if f.Severity == validate.SeverityError {
			return nil, fmt.Errorf("it is not valid for %v: %s [%s]", p.env, f.Message, f.Rule)
		}
	}
	for in := range p.module.All() {
		switch in.Op() {
		case grammar.OpCapability:
			p.declared[grammar.Capability(in.Arg(0))] = true
		case grammar.OpMemoryModel:
			p.model = grammar.MemoryModel(in.Arg(1))
		}
	}
	return p, nil
}

// mutation is one attempt at a mutant. Each edit is a method that reports whether it applies.
type mutation struct {
	*Parent
	*random
	Mutant
	editor *edit.Editor
	number int // the barrier's place among the parent's
	old    barrier.Barrier
	at     spirv.Inst
}

// Mutate makes the mutant of a seed, the same on every machine. It returns
// false if the seed picks an edit that its barrier does not allow, or one that
// changes nothing. Two seeds may give the same mutant.
func (p *Parent) Mutate(seed uint64) (Mutant, bool) {
	m := &mutation{Parent: p, random: newRandom(seed), editor: edit.Open(p.module)}
	m.editor.ForgetLocations = true // A seed must keep its bytes.
	m.number = m.below(len(p.barriers))
	m.old = p.barriers[m.number]
	m.at = p.module.At(m.old.Offset)
	m.Label = Label{Seed: seed, TargetEnv: p.env.String(), Valid: true, Version: p.module.Version().String(), MemoryModel: p.model.String()}
	if m.Offset = m.old.Offset; len(m.old.Stages) > 0 {
		m.Stage = m.old.Stages[0].String()
	}
	m.Edit = pick(m.random, ChangeOperand, ChangeOperand, IllegalOperand, Delete, Duplicate, Move,
		TrueCondition, UniformCondition, VaryingCondition, Split, Fuse)
	if !m.apply() {
		return Mutant{}, false
	}
	revision, err := m.editor.Finish()
	edited := revision.Module
	if err != nil || edited.Bound() > portableBound { // The edit found no room.
		return Mutant{}, false
	}
	m.Binary = edited.Encode()
	if bytes.Equal(m.Binary, p.module.Encode()) {
		return Mutant{}, false
	}
	m.labelBarriers(edited)
	return m.Mutant, true
}

// labelBarriers lists the mutant's barriers, and adds the rules of the
// portable profile that their operands and stages imply.
func (m *mutation) labelBarriers(edited *spirv.Module) {
	device := spirv.Device
	if m.model == grammar.MemoryModelVulkan && !m.declared[grammar.CapabilityVulkanMemoryModelDeviceScope] {
		device = spirv.QueueFamily
	}
	rules := slices.Clone(m.NativeRules)
	for b := range barrier.Analyze(edited, m.env).Barriers() {
		if illegal := m.Edit == IllegalOperand && len(m.Barriers) == m.number; !illegal && !isForm(b.Sync, device) {
			rules = append(rules, "barrier-form")
		}
		if slices.ContainsFunc(b.Stages, func(s grammar.ExecutionModel) bool { return s != grammar.ExecutionModelGLCompute }) {
			rules = append(rules, "barrier-stage")
		}
		m.Barriers = append(m.Barriers, b.Sync)
	}
	slices.Sort(rules)
	m.Rules = slices.Compact(rules)
}

// portableBound is the highest id bound that spirv-val takes.
const portableBound = 0x3FFFFF

func (m *mutation) apply() bool {
	switch m.Edit {
	case Delete:
		m.editor.Inst(m.at).Delete()
		return m.done(false, "deleted %v", m.old.Sync)
	case Duplicate:
		// Whoever reaches one copy reaches the other, and nothing stands between them.
		m.editor.Inst(m.at).After().Add(m.at.Op(), m.at.Args()...)
		return m.done(true, "duplicated %v", m.old.Sync)
	case TrueCondition, UniformCondition, VaryingCondition:
		return m.guard()
	}
	if m.old.Unknown != 0 { // The other edits need the operands' values, and that they are global.
		return false
	}
	switch m.Edit {
	case ChangeOperand:
		return m.changeOperand()
	case IllegalOperand:
		return m.breakOperand()
	case Move:
		return m.move()
	case Split:
		return m.split()
	default:
		return m.fuse()
	}
}

func (m *mutation) done(preserves bool, format string, args ...any) bool {
	m.PreservesBehavior, m.Detail = preserves, fmt.Sprintf(format, args...)
	return true
}

// replace puts some barriers in the stead of an instruction.
func (m *mutation) replace(old spirv.Inst, with ...barrier.Sync) {
	at := m.editor.Inst(old)
	for _, s := range with {
		var args []uint32
		if !s.Fence {
			args = append(args, uint32(m.editor.Constant(uint32(s.Execution))))
		}
		memory := m.editor.Constant(uint32(s.Memory))
		semantics := m.editor.Constant(uint32(s.Semantics))
		at.Before().Add(s.Op(), append(args, uint32(memory), uint32(semantics))...)
	}
	at.Delete()
}

// onlyIn reports whether no stage but these reaches the barrier.
func (m *mutation) onlyIn(stages ...grammar.ExecutionModel) bool {
	return !slices.ContainsFunc(m.old.Stages, func(s grammar.ExecutionModel) bool { return !slices.Contains(stages, s) })
}

// onlyInComputeOr is onlyIn for compute, task and mesh shaders, and some more.
func (m *mutation) onlyInComputeOr(stages ...grammar.ExecutionModel) bool {
	return m.onlyIn(append(stages, grammar.ExecutionModelGLCompute,
		grammar.ExecutionModelTaskNV, grammar.ExecutionModelMeshNV, grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT)...)
}
