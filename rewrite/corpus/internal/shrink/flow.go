package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// mergeBlock and continueTarget read a merge instruction.
func mergeBlock(merge edit.Inst) spirv.ID     { return merge.ID(0) }
func continueTarget(merge edit.Inst) spirv.ID { return merge.ID(1) }

// firstTarget is the argument that holds a switch's default, or where a conditional branch goes on true.
const firstTarget = 1

// declared returns a block's merge block and continue target, if it has them.
func declared(b edit.Block) (labels []spirv.ID) {
	for _, label := range refs(b.Merge()) {
		labels = append(labels, label)
	}
	return labels
}

// jump makes a block end in a plain branch. Only a loop keeps its merge.
func (f *function) jump(b edit.Block, to spirv.ID) {
	if merge := b.Merge(); merge.Is(grammar.OpSelectionMerge) {
		merge.Delete()
	}
	b.Exit().Set(grammar.OpBranch, uint32(to))
	f.reshaped = true
}

// block returns the block of a label of a sound function.
func (d *draft) block(label spirv.ID) edit.Block { return edit.Block{Label: d.def(label)} }

// sound reports whether a function has a body whose edges all stay within it.
func (d *draft) sound(f *function) bool {
	own := map[spirv.ID]bool{}
	var named []spirv.ID
	for b := range f.Blocks() {
		if d.block(b.ID()) != b || b.Exit() == b.Label || !endsBlock(b.Exit()) || b.Exit().Result() != 0 {
			return false
		}
		own[b.ID()] = true
		named = append(append(named, b.Targets()...), declared(b)...)
	}
	return len(own) > 0 && !slices.ContainsFunc(named, func(label spirv.ID) bool { return !own[label] })
}

// endsBlock reports whether nothing follows an instruction in its block, not even a line.
func endsBlock(in edit.Inst) bool {
	return !in.Next().Exists() || in.Next().Is(grammar.OpLabel, grammar.OpFunctionEnd, grammar.OpFunction)
}

// onBlocks makes a step of a function that lists a block's changes.
func onBlocks(changesOf func(*draft, *function, edit.Block) []change) step {
	return func(d *draft) (changes []change) {
		for _, f := range d.functions {
			if !d.sound(f) {
				continue
			}
			for b := range f.Blocks() {
				changes = append(changes, changesOf(d, f, b)...)
			}
		}
		return changes
	}
}

// mergeBlocks only has a function mended.
func mergeBlocks(_ *draft, f *function, b edit.Block) []change {
	if b != f.Entry() {
		return nil
	}
	return []change{func() { f.reshaped = true }}
}

// skipConstruct removes a whole selection or loop.
func skipConstruct(_ *draft, f *function, b edit.Block) []change {
	merge := b.Merge()
	if !merge.Exists() {
		return nil
	}
	return []change{func() {
		f.jump(b, mergeBlock(merge))
		merge.Delete()
	}}
}

// foldBranch makes a branch or a switch always go to its nth target.
func foldBranch(n int) step {
	return onBlocks(func(_ *draft, f *function, b edit.Block) []change {
		targets := b.Targets()
		if b.Exit().Is(grammar.OpBranch) || n >= len(targets) {
			return nil
		}
		return []change{func() { f.jump(b, targets[n]) }}
	})
}

// bypass sends the target in an argument of a block's branch straight to its merge block.
func (f *function) bypass(b edit.Block, arg int) change {
	return func() {
		b.Exit().SetID(arg, mergeBlock(b.Merge()))
		f.reshaped = true
	}
}

// dropArm bypasses the nth target of a selection.
func dropArm(n int) step {
	return onBlocks(func(_ *draft, f *function, b edit.Block) []change {
		isIf := b.Merge().Is(grammar.OpSelectionMerge) && b.Exit().Is(grammar.OpBranchConditional)
		if !isIf || slices.Contains(b.Targets(), mergeBlock(b.Merge())) {
			return nil
		}
		return []change{f.bypass(b, firstTarget+n)}
	})
}

// dropCases removes the cases of a switch, and bypasses its default.
func dropCases(_ *draft, f *function, b edit.Block) []change {
	exit := b.Exit()
	if !exit.Is(grammar.OpSwitch) || !b.Merge().Exists() {
		return nil
	}
	changes := []change{f.bypass(b, firstTarget)}
	previous := firstTarget
	for label := range refs(exit) {
		if literal := previous + 1; label > firstTarget {
			// Changes are made last to first, so earlier cases keep their places.
			changes = append(changes, func() {
				dropArgs(exit, literal, label+1)
				f.reshaped = true
			})
			previous = label
		}
	}
	return changes
}

// unwrapSwitch removes a switch with no cases that is there to be broken out
// of, as optimisers write early returns. Its breaks become returns again.
func unwrapSwitch(d *draft, f *function, b edit.Block) []change {
	merge, exit := b.Merge(), b.Exit()
	onlyDefault := exit.Is(grammar.OpSwitch) && len(exit.Args()) == firstTarget+1
	if !merge.Exists() || !onlyDefault || !d.block(mergeBlock(merge)).Exit().Is(grammar.OpReturn) {
		return nil
	}
	return []change{func() {
		for inner := range f.Blocks() {
			if leave := inner.Exit(); leave.Is(grammar.OpBranch) && leave.ID(0) == mergeBlock(merge) {
				leave.Set(grammar.OpReturn)
			}
		}
		f.jump(b, exit.ID(firstTarget))
	}}
}

// unrollOnce turns loops into their first iteration. A test at the top of the
// loop becomes a selection.
func unrollOnce(d *draft, f *function, latch edit.Block) (changes []change) {
	for _, target := range latch.Targets() {
		header := d.block(target)
		merge := header.Merge()
		if !merge.Is(grammar.OpLoopMerge) || header.Label.Source().Index() > latch.Label.Source().Index() {
			continue
		}
		changes = append(changes, func() {
			f.jump(latch, mergeBlock(merge))
			if header.Exit().Is(grammar.OpBranchConditional) {
				merge.Set(grammar.OpSelectionMerge, uint32(mergeBlock(merge)), 0)
			} else {
				merge.Delete()
			}
		})
	}
	return changes
}

// mend restores the form of a function whose edges have changed. A phi with one predecessor goes.
func (d *draft) mend(f *function) {
	emptied := d.dropUnreachable(f)
	f.MendPhis(func(phi edit.Inst, predecessor, had spirv.ID) spirv.ID {
		if d.plain[phi.Type()] && (had == 0 || emptied[predecessor]) {
			return d.ConstantOf(phi.Type(), 0)
		}
		return had
	})
	for in := range f.All() {
		if in.Is(grammar.OpPhi) && len(in.Args()) == 4 {
			value := in.ID(2)
			d.replace(in, value)
		}
	}
	d.joinBlocks(f)
}

// dropUnreachable removes the blocks that no path reaches. Those that a merge
// instruction still names are emptied instead, and returned.
func (d *draft) dropUnreachable(f *function) (emptied map[spirv.ID]bool) {
	reached := map[spirv.ID]bool{f.Entry().ID(): true}
	backTo := map[spirv.ID]spirv.ID{} // a continue target's header, and 0 for a merge block
	for work := []edit.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		b := work[0]
		for _, target := range b.Targets() {
			if !reached[target] {
				reached[target], work = true, append(work, d.block(target))
			}
		}
		if b.Merge().Exists() {
			backTo[mergeBlock(b.Merge())] = 0
		}
		if b.Merge().Is(grammar.OpLoopMerge) {
			backTo[continueTarget(b.Merge())] = b.ID()
		}
	}
	emptied = map[spirv.ID]bool{}
	for _, b := range slices.Collect(f.Blocks()) {
		if reached[b.ID()] {
			d.returnIfUnreachable(f, b.Exit())
			continue
		}
		deletion(slices.Collect(b.All())[1:]...)()
		header, named := backTo[b.ID()]
		switch {
		case !named:
			b.Label.Delete()
		case header == 0:
			b.Label.After().Add(grammar.OpUnreachable)
		default:
			b.Label.After().Add(grammar.OpBranch, uint32(header))
		}
		emptied[b.ID()] = named
	}
	return emptied
}

// returnIfUnreachable ends a block that has come into reach with a return, as
// running into OpUnreachable would be a fault that the input did not have.
func (d *draft) returnIfUnreachable(f *function, exit edit.Inst) {
	switch typ := f.Def.Type(); {
	case !exit.Is(grammar.OpUnreachable):
	case d.def(typ).Is(grammar.OpTypeVoid):
		exit.Set(grammar.OpReturn)
	case d.plain[typ]:
		exit.Set(grammar.OpReturnValue, uint32(d.ConstantOf(typ, 0)))
	}
}

// joinBlocks appends to each block the one that it alone branches to.
func (d *draft) joinBlocks(f *function) {
	from, blocks := f.Predecessors(), slices.Collect(f.Blocks())
	pinned := map[spirv.ID]bool{f.Entry().ID(): true}
	for _, b := range blocks {
		for _, label := range declared(b) {
			pinned[label] = true
		}
	}
	for _, b := range blocks {
		if b.Label.Deleted() {
			continue
		}
		for merge, exit := b.Merge(), b.Exit(); exit.Is(grammar.OpBranch); {
			next := d.block(exit.ID(0))
			nextMerge, nextExit := next.Merge(), next.Exit()
			takesMerge := !nextMerge.Exists() && nextExit.Is(grammar.OpBranch, grammar.OpBranchConditional)
			if next == b || pinned[next.ID()] || len(from[next.ID()]) != 1 || merge.Exists() && !takesMerge {
				break
			}
			for _, in := range slices.Collect(next.All())[1:] {
				exit.Before().Move(in)
			}
			if merge.Exists() {
				nextExit.Before().Move(merge)
			} else {
				merge = nextMerge
			}
			exit.Delete()
			exit = nextExit
			d.replace(next.Label, b.ID())
		}
	}
}
