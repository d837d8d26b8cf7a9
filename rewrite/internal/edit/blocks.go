package edit

import (
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Function is an OpFunction and what follows it, up to the next.
type Function struct{ Def Inst }

// All iterates over the function's instructions.
func (f Function) All() iter.Seq[Inst] { return f.Def.until(grammar.OpFunction) }

// Blocks iterates over the function's blocks.
func (f Function) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for in := range f.Def.until(grammar.OpFunctionEnd, grammar.OpFunction) {
			if in.Is(grammar.OpLabel) && !yield(Block{in}) {
				return
			}
		}
	}
}

// Entry returns the first block of a function that has one.
func (f Function) Entry() Block {
	for b := range f.Blocks() {
		return b
	}
	return Block{}
}

// AddLocal declares a variable at the start of the function, behind those that it added before.
func (f Function) AddLocal(typ spirv.ID) spirv.ID {
	const class = grammar.StorageClassFunction
	e := f.Def.e
	last := e.inst(f.Def.node().last)
	if !last.present() {
		last = f.Entry().Label
	}
	id := e.NewID()
	local := last.After().Add(grammar.OpVariable, uint32(e.Pointer(class, typ)), uint32(id), uint32(class))
	f.Def.node().last = local.n
	return id
}

// Block runs from a label up to the next, or to the end of its function.
type Block struct{ Label Inst }

// Block returns the block of an instruction that is in one. It walks back to the label.
func (in Inst) Block() Block {
	for !in.Is(grammar.OpLabel) {
		in = in.Prev()
	}
	return Block{in}
}

// ID returns the id of the block's label.
func (b Block) ID() spirv.ID { return b.Label.Result() }

// All iterates over the block's instructions, from its label on.
func (b Block) All() iter.Seq[Inst] { return b.Label.until(blockEnds...) }

var blockEnds = []grammar.Op{grammar.OpLabel, grammar.OpFunctionEnd, grammar.OpFunction}

// Exit returns the terminator, behind which spirv-opt may leave a line or the end of a debug scope.
// It is remembered, so change or delete a terminator, but do not move it out of a block that stays.
func (b Block) Exit() Inst {
	exit := b.Label.e.inst(b.Label.node().last)
	if exit.present() && exit != b.Label {
		return exit
	}
	for in := range b.All() {
		if !in.Is(grammar.OpLine, grammar.OpNoLine, grammar.OpExtInst) {
			exit = in
		}
	}
	b.Label.node().last = exit.n
	return exit
}

// Merge returns the block's merge instruction, or the zero Inst.
func (b Block) Merge() Inst {
	exit := b.Exit()
	if exit != b.Label && exit.Prev().Is(grammar.OpSelectionMerge, grammar.OpLoopMerge) {
		return exit.Prev()
	}
	return Inst{}
}

// Targets returns the labels that the block branches to.
func (b Block) Targets() []spirv.ID {
	switch exit := b.Exit(); exit.Op() {
	case grammar.OpBranch:
		return []spirv.ID{exit.ID(0)}
	case grammar.OpBranchConditional:
		return []spirv.ID{exit.ID(1), exit.ID(2)}
	case grammar.OpSwitch:
		targets := []spirv.ID{exit.ID(1)}
		selectorType := exit.e.Def(exit.e.Def(exit.ID(0)).Type())
		if !selectorType.Is(grammar.OpTypeInt, grammar.OpTypeFloat) {
			return targets // The cases cannot be read.
		}
		caseWords := int((uint64(selectorType.Arg(1))+31)/32) + 1
		for i := 1 + caseWords; caseWords > 1 && i < len(exit.Args()); i += caseWords {
			targets = append(targets, exit.ID(i))
		}
		return targets
	}
	return nil
}

// A split is what the rest of the module has yet to learn of a new block.
type split struct {
	from     spirv.ID // the block that it was the end of
	phisKnow bool
}

// Split ends the block ahead of one of its instructions with a branch to a new
// block, which it returns. That has the label given or, for 0, a new one.
//
// A selection's merge stays beside its branch. A loop's stays on the header, to
// which the back edge leads, and a loop of one block gets a continue target. It
// fails, and changes nothing, if only a header may branch as this block does.
//
// The caller must not cut ahead of a phi, a variable or a function's debug
// definition, or between an OpSampledImage and its use.
func (b Block) Split(at Inst, label spirv.ID) (tail Block, ok bool) {
	merge := b.Merge()
	if merge.Exists() && (at == merge || at == b.Exit()) {
		at = merge
	}
	if !merge.Is(grammar.OpLoopMerge) {
		return b.Cut(at, label), true
	}
	const continueArg = 1
	mergeBlock, continueTarget := merge.ID(0), merge.ID(continueArg)
	targets := b.Targets()
	continues := slices.Contains(targets, continueTarget)
	if len(targets) > 1 && !continues && !slices.Contains(targets, mergeBlock) {
		return Block{}, false
	}
	if continueTarget == b.ID() {
		if !continues {
			return Block{}, false
		}
		latch := b.Cut(b.Exit(), 0)
		merge.SetID(continueArg, latch.ID())
	}
	tail = b.Cut(at, label)
	b.Exit().Before().Move(merge)
	return tail, true
}

// Cut is [Block.Split] for a caller who sees to merge instructions: one stays beside its branch.
func (b Block) Cut(at Inst, label spirv.ID) Block {
	e, exit := at.e, b.Exit()
	if label == 0 {
		label = e.NewID()
	}
	branch := at.Before().Add(grammar.OpBranch, uint32(label))
	tail := at.Before().Add(grammar.OpLabel, uint32(label))
	b.Label.node().last, tail.node().last = branch.n, exit.n
	if e.splits == nil {
		e.splits = map[ref]split{}
	}
	e.splits[tail.n] = split{from: b.ID()}
	return Block{tail}
}
