package plan

import (
	"errors"
	"fmt"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/waiting"
)

// Promote turns fences and subgroup barriers into workgroup barriers.
//
// The new barrier covers the old, so what has to be shown is that the whole
// workgroup can wait there: all invocations reach it together, on the
// reconvergence that SPIR-V promises and no more; none is inside a split
// barrier; and none can be spinning on something that another does after it.
func (p *Plan) Promote() {
	for d := range p.remaining() {
		if !d.promotable() {
			continue
		}
		if to, err := p.promotion(d, d.Sync); err == nil {
			p.change(d, to, "all invocations are proved to reach it together")
		}
	}
}

func (d *draft) promotable() bool { return d.Fence || d.WaitsFor(spirv.Subgroup) }

func promoted(s order.Sync) order.Sync {
	s.Fence, s.Execution = false, spirv.Workgroup
	if order.Includes(spirv.Workgroup, s.Memory) {
		s.Memory = spirv.Workgroup
	}
	return s
}

// promotionHint ends the refusal of a fence or a subgroup barrier.
func (p *Plan) promotionHint(d *draft) string {
	to, err := p.promotion(d, d.Sync)
	if err != nil {
		return "it cannot become a workgroup barrier, as " + err.Error()
	}
	if c, err := p.cover(d, to); err == nil && c.givenUp != "" {
		return "--promote with --allow-weaken makes it a workgroup barrier, and gives up " + c.givenUp
	}
	return "--promote makes it a workgroup barrier"
}

// promotion returns the workgroup barrier that covers s in the place of d, or
// why the profile can have none there.
func (p *Plan) promotion(d *draft, s order.Sync) (order.Sync, error) {
	if err := p.canWait(d); err != nil {
		return s, err
	}
	to, err := p.avoidQueueFamily(d, promoted(s))
	if err != nil {
		return s, err
	}
	if violations := p.violations(d, to); len(violations) > 0 {
		return s, errors.New(violations[0].Message)
	}
	if !p.allows(to) {
		_, err = p.cover(d, to)
	}
	return to, err
}

// canWait returns why the whole workgroup cannot wait at d, or nil.
func (p *Plan) canWait(d *draft) error {
	if err := p.understood(d.Sync); err != nil {
		return err
	}
	stages := p.program.Stages(d.Func)
	if len(stages) == 0 || p.program.Has(grammar.CapabilityLinkage) {
		return errors.New("not all that may call it is known")
	}
	for _, stage := range stages {
		if !syncrules.HasWorkgroups(stage) || stage == grammar.ExecutionModelTessellationControl {
			return fmt.Errorf("a %v shader reaches it", stage)
		}
	}
	if p.promotions == nil {
		p.findPromotions()
	}
	return p.promotions[d.At]
}

// findPromotions records why the workgroup cannot wait at each candidate, where it cannot.
func (p *Plan) findPromotions() {
	p.promotions = map[spirv.Index]error{}
	var sites []spirv.Index
	for d := range p.remaining() {
		if d.promotable() {
			sites = append(sites, d.At)
		}
	}
	for i, err := range obstaclesToWaiting(p.facts, sites) {
		if err != nil {
			p.promotions[sites[i]] = err
		}
	}
}

func obstaclesToWaiting(f *facts.Cache, sites []spirv.Index) []error {
	obstacles := make([]error, len(sites))
	if err := f.Analyzable(); err != nil {
		for i := range obstacles {
			obstacles[i] = err
		}
		return obstacles
	}
	hazards := sync.OnceValue(func() []interval.Bits { return waiting.Hazards(f.Inputs(), sites) })
	for i, verdict := range f.Prove(sites).Reconverged().Verdicts {
		switch {
		case verdict == uniform.Divergent:
			obstacles[i] = errDivergent
		case verdict != uniform.Uniform:
			obstacles[i] = errUnproved
		case hazards()[i]&waiting.InSplitBarrier != 0:
			obstacles[i] = errSplit
		case hazards()[i]&waiting.AfterSpin != 0:
			obstacles[i] = errSpin
		}
	}
	return obstacles
}

var (
	errDivergent = errors.New("only some invocations may reach it together")
	errUnproved  = errors.New("not all invocations are proved to reach it")
	errSplit     = errors.New("it may run between the two halves of a split barrier")
	errSpin      = errors.New("a loop ahead of it may be waiting for something that another invocation does after it")
)
