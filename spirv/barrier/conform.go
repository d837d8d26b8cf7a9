package barrier

import (
	"errors"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/access"
)

// Conform moves each barrier to the weakest one in the profile that covers it,
// and records a refusal for each that it has to leave outside.
//
// It is sound because the new barrier waits for the same invocations and
// [Sync.Covers] the old one, less what needed shows to order nothing.
func (p *Plan) Conform() {
	for d := range p.remaining() {
		d.refusal = p.conform(d)
	}
}

func (p *Plan) conform(d *draft) *Refusal {
	b := Barrier{Sync: d.Sync, Form: p.dialect.form(d.Sync), Stages: p.program.Stages(d.Func)}
	if stage, excluded := p.profile.Excludes(b); excluded {
		return &Refusal{"barrier-stage", fmt.Sprintf("a %v shader reaches it, and the %v profile has barriers only in compute shaders", stage, p.profile)}
	}
	if !p.profile.Allows(b) {
		to, reason, err := p.weakestForm(d, d.Sync)
		if err != nil {
			return &Refusal{"barrier-form", err.Error()}
		}
		d.change(to, "conform", reason)
	}
	for _, v := range p.violations(d, d.Sync) {
		if v.Stage {
			return &Refusal{"barrier-stage", v.Message}
		}
		return &Refusal{"barrier-operands", v.Message}
	}
	return nil
}

// weakestForm returns the weakest form that can stand for s in the place of d.
func (p *Plan) weakestForm(d *draft, s Sync) (to Sync, reason string, err error) {
	need, reason, err := p.needed(d, s)
	if err != nil {
		return Sync{}, "", err
	}
	for f := WorkgroupForm; f <= StorageWorkgroupForm; f++ {
		to = f.sync(p.dialect.device)
		to.Semantics |= need.Semantics & p.dialect.extra
		if to.Covers(need) {
			return to, "the weakest portable form that covers it" + reason, nil
		}
	}
	if need.Semantics&spirv.ImageMemory != 0 {
		return Sync{}, "", fmt.Errorf("no portable form orders images, and %s", explainEffects(p.effects(d)))
	}
	return Sync{}, "", fmt.Errorf("no portable form in this module reaches %v memory scope", need.Memory)
}

// needed returns s without the parts that order nothing in the place of d, a
// workgroup barrier in a compute shader. The note, if any, continues a sentence.
func (p *Plan) needed(d *draft, s Sync) (need Sync, note string, err error) {
	switch {
	case s.Unknown != 0:
		return s, "", errors.New("an operand is not a plain constant, so what the barrier orders is not known")
	case s.Fence:
		return s, "", errors.New("the profile has no fences, as Metal before 3.2 has none")
	case s.Execution == spirv.Subgroup:
		return s, "", errors.New("the profile has no subgroup barriers, and a workgroup barrier would have to be reached by the whole workgroup")
	case s.Execution != spirv.Workgroup:
		return s, "", fmt.Errorf("the profile has no barrier with %v execution scope", s.Execution)
	}
	if err := p.understood(s); err != nil {
		return s, "", err
	}
	// A compute shader has no outputs.
	s.Semantics &^= ignoredBits | spirv.OutputMemory
	// Without a texel write there is nothing to order within the shader, and
	// without a hand-off it cannot pass on another shader's writes.
	if s.Semantics&spirv.ImageMemory != 0 && !p.effects(d).Is(access.HandOff|access.ImageWrites) {
		s.Semantics &^= spirv.ImageMemory
		note = "; ImageMemory goes, as the shader writes no image"
	}
	return s, note, nil
}

// understood refuses semantics that may mean more than Vulkan's rules say.
func (p *Plan) understood(s Sync) error {
	known := s.Semantics.Order() | s.Semantics.Classes() | ignoredBits | p.dialect.extra
	switch {
	case p.program.Has(grammar.CapabilityKernel) || p.analysis.Env().OpenCL():
		return errors.New("it has OpenCL's meaning, and the rewrites are sound only for Vulkan's")
	case s.Semantics&^known != 0:
		return fmt.Errorf("the semantics %v have no meaning for a barrier in this module", s.Semantics&^known)
	case s.Semantics&spirv.AtomicCounterMemory != 0 && (p.analysis.Env().OpenGL() || p.program.Has(grammar.CapabilityAtomicStorage)):
		return errors.New("it orders OpenGL's atomic counters, which Vulkan's barriers do not")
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
