package guard

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// run is the blocks behind one guard. Its own branches stay as they are. One
// that leaves it goes to the guard's merge block instead, and since a break only
// leaves the innermost loop or switch, it does so by way of their merge blocks.
type run struct {
	*Builder
	idles  func(branch spirv.Inst, target spirv.ID) bool
	inside map[spirv.ID]bool
	merge  spirv.ID // the guard's
	// breaks is set if any but the last block goes to that, which takes a switch for a guard.
	breaks, atLast bool

	stack   []*construct
	byMerge map[spirv.ID]*construct
	// relayed is the first block that now has more ways to it, so that old definitions may no longer dominate.
	relayed spirv.ID
	// epilogues holds what each block does ahead of its branch, once its values are at hand.
	epilogues map[spirv.ID]func(edit.Place)
}

// construct is one whose header is in the run.
type construct struct {
	merge  edit.Inst
	target spirv.ID // the merge block that it had
	// relay is a new one, if it needs that: to pass on those who leave the run, or because the old one is outside.
	relay spirv.ID
	// breakable is the innermost loop or switch that is or holds it.
	breakable *construct
	joins     []operand // that name its merge block
}

type operand struct {
	in  edit.Inst
	arg int
}

// Guard lays out pieces that idle invocations skip.
func (b *Builder) Guard(pieces []spirv.Inst, idles func(branch spirv.Inst, target spirv.ID) bool) {
	r := &run{
		Builder: b, idles: idles, inside: map[spirv.ID]bool{}, merge: b.e.NewID(),
		byMerge: map[spirv.ID]*construct{}, epilogues: map[spirv.ID]func(edit.Place){},
	}
	blocks := make([]edit.Block, len(pieces))
	for i, piece := range pieces {
		blocks[i] = b.piece(piece)
		r.inside[blocks[i].ID()], b.guarded[blocks[i].ID()] = true, true
	}
	b.end()
	for i, block := range blocks {
		if c := r.byMerge[block.ID()]; c != nil {
			r.close(c)
		}
		b.move(block)
		r.atLast = i == len(blocks)-1
		r.redirect(block)
	}
	for r.atLast = false; len(r.stack) > 0; {
		r.close(r.stack[len(r.stack)-1])
	}
	r.mendValues(blocks)
	r.addHeader(blocks)
	b.label(r.merge)
}

func (r *run) mendValues(blocks []edit.Block) {
	scope, byBlock := r.newScope(), false
	for _, block := range blocks {
		if byBlock = byBlock || block.ID() == r.relayed; byBlock {
			scope = r.newScope()
		}
		dropNeedlessChoice(block)
		r.scope = scope
		r.Builder.mendValues(block, r.epilogues[block.ID()])
	}
}

// dropNeedlessChoice is for a branch whose two targets have become one, which SPIR-V 1.6 forbids.
func dropNeedlessChoice(block edit.Block) {
	if exit := block.Exit(); exit.Is(grammar.OpBranchConditional) && exit.ID(1) == exit.ID(2) {
		if merge := block.Merge(); merge.Is(grammar.OpSelectionMerge) {
			merge.Delete()
		}
		exit.Set(grammar.OpBranch, exit.Arg(1))
	}
}

// addHeader ends the block ahead of the run.
func (r *run) addHeader(blocks []edit.Block) {
	here, first := r.here, blocks[0].ID()
	r.here, r.open = blocks[0].Label.Before(), true
	switch {
	case !r.breaks && !slices.ContainsFunc(blocks, doesWork):
		r.jump(first)
	case r.breaks:
		state := r.state()
		r.here.Add(grammar.OpSelectionMerge, uint32(r.merge), noControl)
		r.terminate(grammar.OpSwitch, state, r.merge, 0, first)
	default:
		atWork := r.atWork()
		r.here.Add(grammar.OpSelectionMerge, uint32(r.merge), noControl)
		r.terminate(grammar.OpBranchConditional, atWork, first, r.merge)
	}
	r.here = here
}

func doesWork(block edit.Block) bool {
	for in := range block.All() {
		if !in.Is(grammar.OpLabel, grammar.OpBranch) && !isMarker(in) {
			return true
		}
	}
	return false
}

// redirect sees to a block's merge instruction and its terminator.
func (r *run) redirect(block edit.Block) {
	exit := block.Exit()
	if merge := block.Merge(); merge.Exists() && !r.dissolve(merge, exit) {
		r.push(merge, exit)
	}
	switch exit.Op() {
	case grammar.OpReturn, grammar.OpReturnValue:
		r.redirectReturn(block)
	case grammar.OpBranch:
		if until := r.route(exit, 0); until != 0 {
			r.epilogues[block.ID()] = func(p edit.Place) { r.setState(p, r.word(until)) }
		}
	case grammar.OpBranchConditional:
		condition, ifTrue, ifFalse := exit.ID(0), r.route(exit, 1), r.route(exit, 2)
		if len(r.stack) == 0 {
			r.spellBreak(exit)
		}
		if ifTrue != 0 || ifFalse != 0 {
			r.epilogues[block.ID()] = func(p edit.Place) {
				operands := words(r.usable(p, condition), r.word(ifTrue), r.word(ifFalse))
				r.setState(p, p.Define(grammar.OpSelect, r.wordType, operands...))
			}
		}
	case grammar.OpSwitch:
		r.redirectCases(exit)
	}
}

// spellBreak makes "if (c) break" of a bare branch out of the run, as some translators cannot read the bare form.
func (r *run) spellBreak(branch edit.Inst) {
	for _, goesOn := range []spirv.ID{branch.ID(1), branch.ID(2)} {
		if r.inside[goesOn] && branch.ID(1) != branch.ID(2) {
			branch.Before().Add(grammar.OpSelectionMerge, uint32(goesOn), noControl)
			return
		}
	}
}

func (r *run) setState(p edit.Place, state spirv.ID) {
	p.Add(grammar.OpStore, uint32(r.idleUntil), uint32(state))
}

// dissolve deletes the merge instruction of a selection that has one arm at most in the run, and its end outside.
func (r *run) dissolve(merge, exit edit.Inst) bool {
	onlyDefault := exit.Is(grammar.OpSwitch) && len(exit.Args()) == 2
	leaves := exit.Is(grammar.OpBranchConditional) && (!r.inside[exit.ID(1)] || !r.inside[exit.ID(2)])
	if merge.Is(grammar.OpLoopMerge) || r.inside[merge.ID(0)] || !onlyDefault && !leaves {
		return false
	}
	merge.Delete()
	if onlyDefault {
		exit.Set(grammar.OpBranch, exit.Arg(1))
	}
	return true
}

func (r *run) push(merge, exit edit.Inst) {
	c := &construct{merge: merge, target: merge.ID(0), breakable: r.innermostBreakable()}
	if merge.Is(grammar.OpLoopMerge) || exit.Is(grammar.OpSwitch) {
		c.breakable = c
	}
	if merge.Is(grammar.OpLoopMerge) && merge.ID(1) == r.head {
		merge.SetID(1, r.first)
	}
	if !r.inside[c.target] {
		c.relay = r.e.NewID()
	}
	r.stack, r.byMerge[c.target] = append(r.stack, c), c
}

func (r *run) innermostBreakable() *construct {
	if len(r.stack) == 0 {
		return nil
	}
	return r.stack[len(r.stack)-1].breakable
}

// close ends the innermost construct, with its relay if it has one.
func (r *run) close(c *construct) {
	r.stack = r.stack[:len(r.stack)-1]
	delete(r.byMerge, c.target)
	if c.relay == 0 {
		return
	}
	r.demotePhis(c.target)
	c.merge.SetID(0, c.relay)
	for _, join := range c.joins {
		join.in.SetID(join.arg, c.relay)
	}
	r.label(c.relay)
	r.atLast = false
	if !r.inside[c.target] {
		r.jump(r.wayOut())
		return
	}
	atWork := r.atWork()
	r.here.Add(grammar.OpSelectionMerge, uint32(c.target), noControl)
	r.terminate(grammar.OpBranchConditional, atWork, c.target, r.wayOut())
	if r.relayed == 0 {
		r.relayed = c.target
	}
}

// wayOut returns the next stop of an invocation that leaves the run.
func (r *run) wayOut() spirv.ID {
	c := r.innermostBreakable()
	if c == nil {
		r.breaks = r.breaks || !r.atLast || len(r.stack) > 0
		return r.merge
	}
	if c.relay == 0 {
		c.relay = r.e.NewID()
	}
	return c.relay
}

// route points a branch's operand at where it has to go now. It returns the
// target that whoever takes it is to be idle until, or 0.
func (r *run) route(branch edit.Inst, arg int) (until spirv.ID) {
	target := branch.ID(arg)
	if r.idles(branch.Source(), target) {
		until = target
	}
	if target == r.head { // the back edge of a loop that starts the region
		target = r.first
		branch.SetID(arg, target)
	}
	if c := r.byMerge[target]; c != nil {
		c.joins = append(c.joins, operand{branch, arg})
	} else if !r.inside[target] {
		r.demotePhis(target)
		branch.SetID(arg, r.wayOut())
	}
	return until
}

// redirectCases gives a block of its own to each target that an invocation is to be idle until.
func (r *run) redirectCases(exit edit.Inst) {
	cases := map[spirv.ID]spirv.ID{}
	for o := range exit.Source().Operands() {
		target := spirv.ID(o.Word)
		switch {
		case o.Kind != grammar.KindIdRef || o.Arg == 0:
		case !r.idles(exit.Source(), target):
			r.route(exit, o.Arg)
		case cases[target] == 0:
			cases[target] = r.e.NewID()
			r.demotePhis(target)
			r.label(cases[target])
			r.setState(r.here, r.word(target))
			r.jump(r.wayOut())
			fallthrough
		default:
			exit.SetID(o.Arg, cases[target])
		}
	}
}

func (r *run) redirectReturn(block edit.Block) {
	exit := block.Exit()
	value := exit.ID(0)
	exit.Set(grammar.OpBranch, uint32(r.wayOut()))
	r.epilogues[block.ID()] = func(p edit.Place) {
		if value != 0 {
			r.store(p, r.resultSlot(), r.usable(p, value))
		}
		r.setState(p, r.word(r.Def.Result()))
	}
}
