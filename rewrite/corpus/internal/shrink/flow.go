package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func (b *block) label() spirv.ID { return b.insts[0].id }
func (b *block) exit() *inst     { return b.insts[len(b.insts)-1] }

// merge returns the block's merge instruction, if it has one.
func (b *block) merge() *inst {
	if n := len(b.insts); n > 2 && b.insts[n-2].is(grammar.OpSelectionMerge, grammar.OpLoopMerge) && !b.insts[n-2].deleted {
		return b.insts[n-2]
	}
	return nil
}

// targets returns the labels that the block branches to.
func (b *block) targets() []spirv.ID {
	switch exit := b.exit(); exit.op {
	case grammar.OpBranch:
		return ids(exit.args)
	case grammar.OpBranchConditional, grammar.OpSwitch:
		return ids(exit.args[1:])
	}
	return nil
}

// declared returns the block's merge block and continue target, if it has them.
func (b *block) declared() []spirv.ID {
	if merge := b.merge(); merge != nil {
		return ids(merge.args)
	}
	return nil
}

func ids(words []word) (found []spirv.ID) {
	for _, w := range words {
		if w.isID {
			found = append(found, spirv.ID(w.value))
		}
	}
	return found
}

func branch(to spirv.ID) *inst { return &inst{op: grammar.OpBranch, args: []word{ref(to)}} }

// jump makes the block end in a plain branch. Only a loop keeps its merge.
func (b *block) jump(to spirv.ID) {
	if merge := b.merge(); merge.is(grammar.OpSelectionMerge) {
		merge.deleted = true
	}
	b.insts = b.insts[:len(b.insts)-1]
	b.add(branch(to))
	b.function.reshaped = true
}

// block returns the block of a label of a sound function.
func (d *draft) block(label spirv.ID) *block { return d.defs[label].block }

// sound reports whether a function has a body whose edges all stay within it.
func (d *draft) sound(f *function) bool {
	for _, b := range f.blocks {
		if len(b.insts) < 2 || d.defs[b.label()] != b.insts[0] || b.exit().is(grammar.OpLine, grammar.OpNoLine) || b.exit().id != 0 {
			return false
		}
		for _, label := range append(b.targets(), b.declared()...) {
			if def := d.defs[label]; !def.is(grammar.OpLabel) || def.block == nil || def.block.function != f {
				return false
			}
		}
	}
	return len(f.blocks) > 0
}

// onBlocks makes a step of a function that returns a block's edit, or nil.
func onBlocks(editOf func(*draft, *block) edit) step {
	return func(d *draft) (edits []edit) {
		for _, f := range d.functions {
			if !d.sound(f) {
				continue
			}
			for _, b := range f.blocks {
				if e := editOf(d, b); e != nil {
					edits = append(edits, e)
				}
			}
		}
		return edits
	}
}

// mergeBlocks only has a function mended.
func mergeBlocks(_ *draft, b *block) edit {
	if b != b.function.blocks[0] {
		return nil
	}
	return func() { b.function.reshaped = true }
}

// skipConstruct removes a whole selection or loop.
func skipConstruct(_ *draft, b *block) edit {
	merge := b.merge()
	if merge == nil {
		return nil
	}
	return func() {
		merge.deleted = true
		b.jump(merge.arg(0))
	}
}

// foldBranch makes a branch or a switch always go to its nth target.
func foldBranch(n int) step {
	return onBlocks(func(_ *draft, b *block) edit {
		targets := b.targets()
		if b.exit().op == grammar.OpBranch || n >= len(targets) {
			return nil
		}
		return func() { b.jump(targets[n]) }
	})
}

// dropArm sends the nth target of a selection straight to its merge block.
func dropArm(n int) step {
	return onBlocks(func(_ *draft, b *block) edit {
		merge, exit, targets := b.merge(), b.exit(), b.targets()
		if !merge.is(grammar.OpSelectionMerge) || exit.op != grammar.OpBranchConditional || slices.Contains(targets, merge.arg(0)) {
			return nil
		}
		return func() { exit.args[1+n], b.function.reshaped = merge.args[0], true }
	})
}

// dropCases removes the cases of switches, and sends a default to the merge block.
func dropCases(d *draft) (edits []edit) {
	for _, f := range d.functions {
		if !d.sound(f) {
			continue
		}
		for _, b := range f.blocks {
			exit, merge := b.exit(), b.merge()
			if exit.op != grammar.OpSwitch || merge == nil {
				continue
			}
			edits = append(edits, func() { exit.args[1], f.reshaped = merge.args[0], true })
			start := 2
			for i := start; i < len(exit.args); i++ {
				if first := start; exit.args[i].isID {
					// Edits are made last to first, so earlier cases keep their places.
					edits = append(edits, func() { exit.args, f.reshaped = slices.Delete(exit.args, first, i+1), true })
					start = i + 1
				}
			}
		}
	}
	return edits
}

// unwrapSwitch removes a switch with no cases that is there to be broken out
// of, as optimisers write early returns. Its breaks become returns again.
func unwrapSwitch(d *draft, b *block) edit {
	merge, exit := b.merge(), b.exit()
	if merge == nil || exit.op != grammar.OpSwitch || len(exit.args) != 2 || d.block(merge.arg(0)).exit().op != grammar.OpReturn {
		return nil
	}
	return func() {
		for _, inner := range b.function.blocks {
			if leave := inner.exit(); leave.op == grammar.OpBranch && leave.arg(0) == merge.arg(0) {
				leave.op, leave.args = grammar.OpReturn, nil
			}
		}
		b.jump(exit.arg(1))
	}
}

// unrollOnce turns loops into their first iteration. A test at the top of the
// loop becomes a selection.
func unrollOnce(d *draft) (edits []edit) {
	for _, f := range d.functions {
		if !d.sound(f) {
			continue
		}
		headers := map[spirv.ID]*block{}
		for _, latch := range f.blocks {
			if latch.merge().is(grammar.OpLoopMerge) {
				headers[latch.label()] = latch
			}
			for _, target := range latch.targets() {
				if header := headers[target]; header != nil {
					merge := header.merge()
					edits = append(edits, func() {
						merge.deleted = true
						latch.jump(merge.arg(0))
						if header.exit().op == grammar.OpBranchConditional {
							*merge = inst{op: grammar.OpSelectionMerge, args: []word{merge.args[0], {}}, block: header}
						}
					})
				}
			}
		}
	}
	return edits
}

// mend restores the form of a function whose edges have changed.
func (d *draft) mend(f *function) {
	emptied := d.dropUnreachable(f)
	from := map[spirv.ID][]spirv.ID{}
	for _, b := range f.blocks {
		for _, target := range b.targets() {
			if n := len(from[target]); n == 0 || from[target][n-1] != b.label() {
				from[target] = append(from[target], b.label())
			}
		}
	}
	for in := range f.all() {
		if in.op == grammar.OpPhi && in.block != nil {
			d.mendPhi(in, from[in.block.label()], emptied)
		}
	}
	d.joinBlocks(f, from)
}

// dropUnreachable removes the blocks that no path reaches. Those that a merge
// instruction still names are emptied instead, and returned.
func (d *draft) dropUnreachable(f *function) (emptied map[spirv.ID]bool) {
	reached := map[spirv.ID]bool{f.blocks[0].label(): true}
	stubs := map[spirv.ID]*inst{}
	for work := []*block{f.blocks[0]}; len(work) > 0; work = work[1:] {
		b := work[0]
		for _, target := range b.targets() {
			if !reached[target] {
				reached[target], work = true, append(work, d.block(target))
			}
		}
		for i, label := range b.declared() {
			stubs[label] = [...]*inst{{op: grammar.OpUnreachable}, branch(b.label())}[min(i, 1)]
		}
	}
	emptied = map[spirv.ID]bool{}
	f.blocks = slices.DeleteFunc(f.blocks, func(b *block) bool {
		if reached[b.label()] {
			d.returnIfUnreachable(b)
			return false
		}
		stub := stubs[b.label()]
		if stub == nil {
			deletion(b.insts...)()
			return true
		}
		deletion(b.insts[1:]...)()
		b.add(stub)
		emptied[b.label()] = true
		return false
	})
	return emptied
}

// returnIfUnreachable ends a block that has come into reach with a return, as
// running into OpUnreachable would be a fault that the input did not have.
func (d *draft) returnIfUnreachable(b *block) {
	switch exit, typ := b.exit(), b.function.head[0].typ; {
	case exit.op != grammar.OpUnreachable:
	case d.defs[typ].is(grammar.OpTypeVoid):
		exit.op = grammar.OpReturn
	case d.plain[typ]:
		exit.op, exit.args = grammar.OpReturnValue, []word{ref(d.constant(typ, 0))}
	}
}

// mendPhi gives a phi one value for each predecessor, and removes it if that is only one.
func (d *draft) mendPhi(phi *inst, from []spirv.ID, emptied map[spirv.ID]bool) {
	values := map[spirv.ID]spirv.ID{}
	for i := 0; i+1 < len(phi.args); i += 2 {
		values[d.resolve(phi.arg(i+1))] = phi.arg(i)
	}
	phi.args = nil
	for _, label := range from {
		value := values[label]
		if d.plain[phi.typ] && (value == 0 || emptied[label]) {
			value = d.constant(phi.typ, 0)
		}
		phi.args = append(phi.args, ref(value), ref(label))
	}
	if len(from) == 1 {
		d.replace(phi, phi.arg(0))
	}
}

// joinBlocks appends to each block the one that it alone branches to.
func (d *draft) joinBlocks(f *function, from map[spirv.ID][]spirv.ID) {
	declared := map[spirv.ID]bool{f.blocks[0].label(): true}
	for _, b := range f.blocks {
		for _, label := range b.declared() {
			declared[label] = true
		}
	}
	f.blocks = slices.DeleteFunc(f.blocks, func(b *block) bool {
		if b.insts[0].deleted {
			return true
		}
		for b.exit().op == grammar.OpBranch {
			label, merge := b.exit().arg(0), b.merge()
			next := d.block(label)
			if next == b || declared[label] || len(from[label]) != 1 ||
				merge != nil && (next.merge() != nil || !next.exit().is(grammar.OpBranch, grammar.OpBranchConditional)) {
				break
			}
			b.insts = b.insts[:len(b.insts)-1]
			if merge != nil {
				b.insts = b.insts[:len(b.insts)-1]
			}
			b.add(next.insts[1 : len(next.insts)-1]...)
			if merge != nil {
				b.add(merge)
			}
			b.add(next.exit())
			d.replace(next.insts[0], b.label())
		}
		return false
	})
}
