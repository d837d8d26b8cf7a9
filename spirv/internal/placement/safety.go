package placement

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/divergence"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/waiting"
)

// safety says whether the workgroup can wait at a point. An earlier one is
// preferred. It only guides the choice: what counts is the proof in the trial.
type safety uint8

const (
	unjudged safety = iota
	// certain: all reach it together, on the reconvergence that core SPIR-V promises.
	certain
	// reconverging: all reach it equally often, but some after a continue or an early return.
	reconverging
	// doubtful: that depends on memory which is raced for, or a loop ahead of it may spin. A trial will tell.
	doubtful
	// guarded: only some reach it, so a branch would have to be split around it.
	guarded
	barred
)

var (
	errUnproved    = errors.New("no point between them is proved to be reached by all invocations")
	errSplit       = errors.New("a barrier between them may run between the two halves of a split barrier")
	errSpin        = errors.New("a barrier between them could deadlock, as a loop ahead of it may be a spin-wait")
	errVaryingLoop = errors.New("a barrier between them would be in a loop that some invocations may leave early")
	errCallers     = errors.New("not all that may call their function is known")
)

// judge gives some points their safety.
func (s *search) judge(points []*point) {
	if len(points) == 0 {
		return
	}
	slices.SortFunc(points, func(a, b *point) int { return cmp.Compare(a.at, b.at) })
	var places, labels []spirv.Index
	for _, p := range points {
		places = append(places, p.at)
		labels = append(labels, s.graph.Blocks[p.block].Label)
		if ahead, header := s.loopEntrance(p.block); header != 0 {
			labels = append(labels, ahead, header)
		}
	}
	slices.Sort(labels)
	// Not through the cache, which would take the result to rely on the settings for points that go unused.
	reached := divergence.Prove(s.facts.Inputs(), s.facts.Pipeline(), slices.Compact(labels))
	reconverged := reached.Reconverged()
	hazards := waiting.Hazards(s.facts.Inputs(), places)
	for i, p := range points {
		block := &s.graph.Blocks[p.block]
		verdict := reached.At(block.Label)
		ahead, header := s.loopEntrance(p.block)
		loopVaries := header != 0 && reached.At(ahead) == uniform.Uniform && reached.At(header) == uniform.Divergent
		switch p.obstacle = s.unsuited(block.Func); {
		case p.obstacle != nil:
			p.safety = barred
		case hazards[i]&waiting.InSplitBarrier != 0:
			p.safety, p.obstacle = barred, errSplit
		case loopVaries: // It would take a vote to keep everyone in it.
			p.safety, p.obstacle = barred, errVaryingLoop
		case verdict == uniform.Divergent:
			p.safety = guarded
		case verdict != uniform.Uniform || hazards[i] != 0:
			p.safety = doubtful
		case reconverged.At(block.Label) != uniform.Uniform:
			p.safety = reconverging
		default:
			p.safety = certain
		}
	}
}

// loopEntrance returns the labels of the header of the innermost loop around a block, and of the block ahead of that.
// Both are 0 outside loops.
func (l *layout) loopEntrance(block cfg.BlockID) (ahead, header spirv.Index) {
	g := l.graph
	loop := g.Constructs[g.Blocks[block].Construct].Loop
	first := &g.Blocks[g.Constructs[loop].Header]
	if loop == cfg.NoConstruct || first.Idom == cfg.NoBlock {
		return 0, 0
	}
	return g.Blocks[first.Idom].Label, first.Label
}

// unsuited returns why a function can have no new barrier, or nil.
func (s *search) unsuited(f program.FuncID) error {
	stages := s.program.Stages(f)
	if s.program.Has(grammar.CapabilityLinkage) {
		return errCallers
	}
	for _, stage := range stages {
		if !syncrules.HasWorkgroups(stage) || stage == grammar.ExecutionModelTessellationControl {
			return fmt.Errorf("a %v shader reaches them", stage)
		}
	}
	if stage, excluded := s.profile.Excludes(stages); excluded {
		return fmt.Errorf("the %v profile has no barriers in a %v shader; see --profile native", s.profile, stage)
	}
	return nil
}

// obstaclesIn returns why the workgroup cannot wait at a trial's new barriers, by the instruction behind each.
func obstaclesIn(t Trial) map[spirv.Index]error {
	added, obstacles := t.added(), map[spirv.Index]error{}
	delays := sync.OnceValue(func() []bool { return waiting.Delays(t.Facts.Inputs(), added) })
	for i, hazards := range waiting.Hazards(t.Facts.Inputs(), added) {
		switch behind := t.behind(added[i]); {
		case t.Facts.Uniformity().At(added[i]) != uniform.Uniform:
			obstacles[behind] = errUnproved
		case hazards&waiting.InSplitBarrier != 0:
			obstacles[behind] = errSplit
		case hazards&waiting.AfterSpin != 0 && delays()[i]:
			obstacles[behind] = errSpin
		}
	}
	return obstacles
}
