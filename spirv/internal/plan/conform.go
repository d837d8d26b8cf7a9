package plan

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Conform moves each barrier to the weakest one in the profile that covers it,
// and records a refusal for each that it has to leave outside.
//
// It is sound because the new barrier waits for the same invocations and
// [order.Sync.Covers] the old one, less what is shown to order nothing. The one
// exception needs allowWeaken, and is reported in the decision's GivenUp.
func (p *Plan) Conform(allowWeaken bool) {
	clear(p.refusals)
	for d := range p.remaining() {
		if refusal := p.conform(d, allowWeaken); refusal != nil {
			p.refusals[d.At] = refusal
		}
	}
}

func (p *Plan) conform(d *draft, allowWeaken bool) *Refusal {
	if stage, excluded := p.excludes(d); excluded {
		const format = "a %v shader reaches it, and the %v profile has barriers only in compute shaders"
		return &Refusal{"barrier-stage", fmt.Sprintf(format, stage, p.profile)}
	}
	if p.allows(d.Sync) {
		return p.illegal(d)
	}
	c, err := p.cover(d, d.Sync)
	if err == nil && c.givenUp != "" && !allowWeaken {
		const format = "WGSL's barriers reach no further than the workgroup, and %s; --allow-weaken gives that up"
		err = fmt.Errorf(format, explainEffects(p.effects(d)&memory.HandOff))
	}
	if err != nil {
		refusal := &Refusal{"barrier-form", err.Error()}
		if illegal := p.illegal(d); illegal != nil {
			refusal.Rule = illegal.Rule
		}
		return refusal
	}
	d.Sync = c.Sync
	p.decide(Decision{At: d.At, Reason: c.reason, GivenUp: c.givenUp})
	return p.illegal(d)
}

// illegal returns the environment's first objection to d, if it has one.
func (p *Plan) illegal(d *draft) *Refusal {
	violations := p.violations(d, d.Sync)
	if len(violations) == 0 {
		return nil
	}
	r := &Refusal{"barrier-operands", violations[0].Message}
	if violations[0].Stage {
		r.Rule = "barrier-stage"
	} else if err := p.understood(d.Sync); err != nil {
		r.Reason += "; " + err.Error()
	}
	return r
}

// covering is a barrier of the profile that can stand for another.
type covering struct {
	order.Sync
	reason, givenUp string
}

// cover returns the profile's weakest barrier that can stand for s in the
// place of d, which is in a compute shader.
func (p *Plan) cover(d *draft, s order.Sync) (covering, error) {
	if err := p.understood(s); err != nil {
		return covering{}, err
	}
	if err := p.kindInProfile(d, s); err != nil {
		return covering{}, err
	}
	s = s.WithOrder()
	s.Semantics &^= order.IgnoredBits | spirv.OutputMemory // a compute shader has no outputs
	if p.profile == WGSL {
		return p.coverInWGSL(d, s)
	}
	return p.coverPortably(d, s)
}

// kindInProfile refuses what no choice of scope and classes brings into the profile.
func (p *Plan) kindInProfile(d *draft, s order.Sync) error {
	switch {
	case s.Fence:
		unfused := cmp.Or(p.unfused[d.At], errNoNeighbour)
		return fmt.Errorf("the profile has no fences, and %w; %s", unfused, p.promotionHint(d))
	case s.Execution == spirv.Subgroup:
		return errors.New("the profile has no subgroup barriers; " + p.promotionHint(d))
	case s.Execution != spirv.Workgroup && s.Gathers(spirv.Workgroup):
		const format = "no barrier of the profile waits at %v scope; --profile native narrows that to Workgroup"
		return fmt.Errorf(format, s.Execution)
	case s.Execution != spirv.Workgroup:
		return fmt.Errorf("the profile has no barrier with %v execution scope", s.Execution)
	case s.Semantics&spirv.OutputMemory != 0 && p.program.Has(grammar.CapabilityLinkage):
		return errors.New("no barrier of the profile orders outputs, " +
			"and a shader that has them may be linked with this one")
	}
	return nil
}

func (p *Plan) coverPortably(d *draft, s order.Sync) (covering, error) {
	reason := "the weakest portable form that covers it"
	// Without a write to a texel, by any name, there is nothing to order within the shader, and
	// without a hand-off it cannot pass on another shader's writes.
	if s.Semantics&spirv.ImageMemory != 0 && !p.effects(d).Is(memory.HandOff|memory.ImageWrites|memory.AliasedTexels) {
		s.Semantics &^= spirv.ImageMemory
		reason += "; ImageMemory goes, as the shader writes no image"
	}
	if form, found := p.dialect.weakestCover(s); found {
		return covering{Sync: form, reason: reason}, nil
	}
	if s.Semantics&spirv.ImageMemory != 0 {
		return covering{}, errors.New("no portable form orders images, and " + explainEffects(p.effects(d)))
	}
	return covering{}, fmt.Errorf("no portable form in this module reaches %v memory scope", s.Memory)
}

// coverInWGSL narrows the memory scope to Workgroup. A wider scope matters
// only to an invocation outside the workgroup, and such a one can learn that
// the barrier has been passed only through a hand-off.
func (p *Plan) coverInWGSL(d *draft, s order.Sync) (covering, error) {
	if s.Normal().Semantics&order.MakeBits != 0 {
		const format = "WGSL's barriers have no %v, and without that the accesses around this one may race"
		return covering{}, fmt.Errorf(format, s.Semantics&order.MakeBits)
	}
	c := covering{Sync: WGSLForm(s.Semantics), reason: "the weakest WGSL barrier that covers it"}
	switch {
	case c.Covers(s):
	case !p.effects(d).Is(memory.HandOff):
		c.reason = "WGSL's barriers reach no further than the workgroup, " +
			"and the shader has no way to hand data to another"
	default:
		classes := s.Semantics & memory.DeviceMemory
		c.givenUp = fmt.Sprintf("the ordering of %v between workgroups, at %v scope", classes, s.Memory)
		c.reason = "weakened: gives up " + c.givenUp
	}
	return c, nil
}
