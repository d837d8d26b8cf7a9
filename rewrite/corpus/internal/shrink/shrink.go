// Package shrink searches for a smaller module that is still interesting.
//
// A step lists the changes of one kind that a module allows. The search makes
// them in chunks of falling size, and keeps a candidate that is smaller, has no
// new error and passes the caller's test.
//
// Two things keep a valid module valid. Package validate judges ids, types and
// control flow, so a step may propose what breaks those. It does not know the
// rules on images, layout, decorations and built-ins, so no step touches what
// they govern: a declaration stays with the decorations that it needs, or goes whole.
package shrink

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A change edits the draft that it was listed for. Those of a chunk are made
// from last to first.
type change func()

// A step lists changes, in the same order each time for the same module.
type step func(*draft) []change

// steps returns every step, those that remove most coming first.
func steps() []step {
	return []step{
		stripDebug, dropEntryPoints, dropDead, dropStatements,
		onBlocks(skipConstruct), onBlocks(mergeBlocks), onBlocks(dropCases),
		foldBranch(0), foldBranch(1), foldBranch(2), dropArm(0), dropArm(1),
		onBlocks(unrollOnce), onBlocks(unwrapSwitch),
		inlineCalls, forwardStores(true), forwardStores(false),
		useConstant(0), useOperand(0), useOperand(1), useOperand(2), useConstant(1),
		dropParameters, dropWorkgroupSize, dropCapabilities,
	}
}

type search struct {
	ctx    context.Context
	env    spirv.Env
	accept func(*spirv.Module) (bool, error)

	best     *spirv.Module
	cost     cost
	faults   map[fault]int
	rejected map[[sha256.Size]byte]bool
}

// Run returns the smallest module that it finds, even beside an error. Each
// candidate that accept takes is the new best.
func Run(ctx context.Context, m *spirv.Module, env spirv.Env, accept func(*spirv.Module) (bool, error)) (*spirv.Module, error) {
	s := &search{ctx: ctx, env: env.For(m), accept: accept, best: m, cost: costOf(m), rejected: map[[sha256.Size]byte]bool{}}
	s.faults = s.faultsOf(m)
	err := s.run()
	return s.best, err
}

// run repeats the steps until none helps. Every step gets its turn with large
// chunks before any goes on to small ones, which cost many more tries.
func (s *search) run() error {
	for pieces := 4; ; {
		before, exhaustive := s.cost, true
		for _, step := range steps() {
			singly, err := s.apply(step, pieces)
			if err != nil {
				return err
			}
			exhaustive = exhaustive && singly
		}
		if exhaustive && s.cost == before {
			break
		}
		if !exhaustive && s.cost.weight > before.weight*3/4 {
			pieces *= 4
		}
	}
	data, ok := compact(s.best)
	if !ok {
		return nil
	}
	_, err := s.try(data)
	return err
}

// apply tries a step's changes all at once, then by halves, and so on until they
// are in so many pieces. It reports whether it came down to single changes.
func (s *search) apply(step step, pieces int) (singly bool, err error) {
	count := len(step(newDraft(s.best)))
	for size := count; count > 0; size = (min(size, count) + 1) / 2 {
		// Going backwards, a success does not move the changes that are yet to be tried.
		for end := count; end > 0; end = min(end-size, count) {
			if err := s.ctx.Err(); err != nil {
				return false, err
			}
			d := newDraft(s.best)
			for _, change := range slices.Backward(step(d)[max(end-size, 0):end]) {
				change()
			}
			data, ok := d.finish()
			if !ok {
				continue
			}
			if kept, err := s.try(data); err != nil {
				return false, err
			} else if kept {
				count = len(step(newDraft(s.best)))
			}
		}
		if size == 1 {
			break
		}
		if size*pieces <= count {
			return false, nil
		}
	}
	return true, nil
}

// try makes a candidate the best, if it is good enough.
func (s *search) try(data []byte) (kept bool, err error) {
	key := sha256.Sum256(data)
	if s.rejected[key] {
		return false, nil
	}
	s.rejected[key] = true // If it is kept, it is never an improvement again.
	m, undecodable := spirv.Decode(data)
	if undecodable != nil {
		return false, nil
	}
	cost := costOf(m)
	if !cost.below(s.cost) {
		return false, nil
	}
	faults := s.faultsOf(m)
	for fault, n := range faults {
		if n > s.faults[fault] {
			return false, nil
		}
	}
	if kept, err = s.accept(m); kept {
		s.best, s.cost, s.faults = m, cost, faults
	}
	return kept, err
}

// A cost falls with every candidate that is kept, so the search ends.
type cost struct {
	weight int // Code counts double, so that trading a value for a constant is a gain.
	words  int
	bound  int
}

func costOf(m *spirv.Module) cost {
	c, weight := cost{bound: int(m.Bound())}, 1
	for in := range m.All() {
		if in.Op() == grammar.OpFunction {
			weight = 2
		}
		c.weight += weight
		c.words += len(in.Args())
	}
	return c
}

func (c cost) below(other cost) bool {
	return slices.Compare([]int{c.weight, c.words, c.bound}, []int{other.weight, other.words, other.bound}) < 0
}

// A fault is what stays the same of an error while ids and names change.
type fault struct {
	rule validate.RuleID
	vuid string
	op   grammar.Op
}

// faultsOf counts the errors that make a module invalid.
func (s *search) faultsOf(m *spirv.Module) map[fault]int {
	faults := map[fault]int{}
	for _, f := range validate.Check(barrier.Analyze(m, s.env), validate.Options{
		Profile: barrier.Native,
		Disable: []validate.RuleID{"barrier-divergent", "barrier-unproven", "barrier-reconvergence", "not-analyzed"},
	}) {
		if f.Severity == validate.SeverityError {
			faults[fault{f.Rule, f.VUID, m.At(f.Offset).Op()}]++
		}
	}
	return faults
}
