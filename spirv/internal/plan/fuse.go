package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Fuse merges each fence into the next workgroup barrier of its block, or
// failing that into the previous one.
//
// It is sound because the barrier comes to cover the fence, and nothing that
// the fence orders, or that could link it to another invocation, stands
// between them: to every such instruction the two were already in one place.
func (p *Plan) Fuse() {
	if slices.ContainsFunc(p.drafts, func(d draft) bool { return d.Fence && !d.removed }) {
		clear(p.unfused)
		p.fuseAlong(len(p.drafts)-1, -1)
		p.fuseAlong(0, +1)
	}
}

// fuseAlong goes through the drafts one way, and merges fences into the barrier that it met before them.
func (p *Plan) fuseAlong(start, step int) {
	var target, last *draft
	var between gap // from target to last
	for i := start; i >= 0 && i < len(p.drafts); i += step {
		d := &p.drafts[i]
		switch {
		case d.removed:
			continue
		case d.WaitsFor(spirv.Workgroup):
			target, between = d, gap{}
		case !d.Fence || target == nil:
			target = nil
		default:
			between.extend(p, min(d.At, last.At)+1, max(d.At, last.At))
			joined, err := p.fused(d, target, between)
			if err != nil {
				target = nil
				if !between.leavesBlock && p.unfused[d.At] == nil {
					p.unfused[d.At] = err
				}
				break
			}
			d.into = target.At
			p.remove(d, "fused into the barrier beside it")
			if joined != target.Sync {
				p.change(target, joined, "takes over the fence beside it")
			}
		}
		last = d
	}
}

// gap sums up the instructions between a fence and a barrier.
type gap struct {
	leavesBlock bool
	obstacle    grammar.Op      // an atomic, a call or the like
	flag        bool            // a Coherent access, which may serve as an atomic
	touched     spirv.Semantics // by plain accesses
}

func (g *gap) extend(p *Plan, first, end spirv.Index) {
	if first == end {
		return
	}
	table := p.facts.Memory()
	var list []memory.Access
	for in := range p.program.Range(first, end) {
		switch op := in.Op(); {
		case cfg.IsTerminator(op):
			g.leavesBlock = true
			return
		case table.SamplesAlias(in):
			g.touched |= spirv.ImageMemory
		case memory.Pure(in):
		case op == grammar.OpControlBarrier, op == grammar.OpMemoryBarrier: // one that has been removed
		case op == grammar.OpLoad, op == grammar.OpStore, op == grammar.OpCopyMemory,
			op == grammar.OpImageRead, op == grammar.OpImageWrite:
			list = table.Append(list[:0], in)
			for _, a := range list {
				g.flag = g.flag || table.Signals(a) || a.Mode.Is(memory.Volatile)
				if !a.Constant() {
					g.touched |= a.Classes
				}
			}
		default:
			g.obstacle = op
		}
	}
}

var errNoNeighbour = errors.New("no workgroup barrier stands beside this one in its block")

// fused returns what target becomes if it takes over a fence.
func (p *Plan) fused(fence, target *draft, between gap) (order.Sync, error) {
	beyondWorkgroup := func(d *draft) bool { return d.Semantics != 0 && !order.Includes(spirv.Workgroup, d.Memory) }
	_, excluded := p.excludes(fence)
	switch {
	case between.leavesBlock || excluded:
		return order.Sync{}, errNoNeighbour
	case between.obstacle != grammar.OpNop:
		return order.Sync{}, errors.New("an " + between.obstacle.String() + " stands between this one and the barrier")
	case between.touched&fence.Semantics != 0:
		return order.Sync{}, errors.New("an access that this one orders stands between it and the barrier")
	case between.flag:
		return order.Sync{}, errors.New("a Coherent or Volatile access, which may be a flag, " +
			"stands between this one and the barrier")
	case p.understood(fence.Sync) != nil || p.understood(target.Sync) != nil:
		return order.Sync{}, errors.New("the barrier beside this one is not understood")
	case (fence.Semantics|target.Semantics)&order.MakeBits != 0 && (beyondWorkgroup(fence) || beyondWorkgroup(target)):
		// MakeAvailable acts before its barrier and MakeVisible after. So it
		// takes two instructions to acquire a write and publish it more widely.
		return order.Sync{}, errors.New("fusing this one could lose what MakeAvailable and MakeVisible " +
			"pass on beyond the workgroup")
	}
	joined := p.meant(target).Join(p.meant(fence))
	if target.Covers(joined) {
		return target.Sync, nil
	}
	joined, err := p.avoidQueueFamily(target, joined)
	if err != nil {
		return order.Sync{}, fmt.Errorf("to fuse this one, %w", err)
	}
	if len(p.violations(target, joined)) > 0 {
		return order.Sync{}, errors.New("the barrier beside this one would not be legal with its operands")
	}
	return joined, nil
}
