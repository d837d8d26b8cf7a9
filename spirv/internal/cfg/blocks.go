package cfg

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// IsTerminator reports whether an opcode ends a block.
func IsTerminator(op grammar.Op) bool {
	switch op {
	case grammar.OpBranch, grammar.OpBranchConditional, grammar.OpSwitch, grammar.OpReturn, grammar.OpReturnValue,
		grammar.OpKill, grammar.OpUnreachable, grammar.OpTerminateInvocation, grammar.OpIgnoreIntersectionKHR,
		grammar.OpTerminateRayKHR, grammar.OpEmitMeshTasksEXT, grammar.OpAbortKHR:
		return true
	}
	return false
}

// floats reports whether an instruction may stand anywhere in a function, even
// between blocks: it is debug information, or might be.
func floats(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case grammar.OpLine, grammar.OpNoLine:
		return true
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		set := in.ExtSet().String()
		return in.NonSemantic() || set == "OpenCL.DebugInfo.100" || set == "DebugInfo"
	default:
		return !op.Known()
	}
}

// findBlocks splits each function into blocks, and says which functions split cleanly.
func (g *Graph) findBlocks() (sound []bool) {
	g.Blocks = make([]Block, 1, 1+g.p.Count(grammar.OpLabel))
	sound = make([]bool, len(g.Functions))
	for f := range g.Functions {
		faults := g.faults
		g.Functions[f].Entry = BlockID(len(g.Blocks))
		understood := g.splitFunction(program.FuncID(f))
		g.Functions[f].End = BlockID(len(g.Blocks))
		sound[f] = understood && g.faults == faults
	}
	return sound
}

// splitFunction returns false if a block ends in an unknown instruction, which
// may be a terminator newer than the grammar.
func (g *Graph) splitFunction(f program.FuncID) (understood bool) {
	function := g.p.Functions[f]
	understood = true
	open, strayed := NoBlock, false
	endOpenBlock := func(next spirv.Index) {
		if open == NoBlock {
			return
		}
		if g.Blocks[open].Last = next - 1; g.p.Inst(next - 1).Op().Known() {
			g.problem(next-1, "block %%%d does not end in a branch, a return or another terminator", g.id(open))
		}
		understood = false
	}
	for in := range g.p.Range(function.First+1, function.End) {
		op, at := in.Op(), in.Index()
		switch {
		case op == grammar.OpLabel:
			endOpenBlock(at)
			open, strayed = BlockID(len(g.Blocks)), false
			g.Blocks = append(g.Blocks, Block{Label: at, Func: f})
		case op == grammar.OpFunctionEnd:
			endOpenBlock(at)
			return understood
		case open == NoBlock:
			parameter := op == grammar.OpFunctionParameter && BlockID(len(g.Blocks)) == g.Functions[f].Entry
			if !parameter && !floats(in) && !strayed {
				g.problem(at, "%v is in no block; a block starts with OpLabel", op)
				strayed = true
			}
		case op == grammar.OpSelectionMerge || op == grammar.OpLoopMerge:
			g.checkMergePlace(in)
		}
		if g.blockOf[at] = open; open != NoBlock && IsTerminator(op) {
			g.Blocks[open].Last, open = at, NoBlock
		}
	}
	endOpenBlock(function.End)
	g.problem(function.First, "function %%%d has no OpFunctionEnd", g.p.Inst(function.First).Result())
	return understood
}

func (g *Graph) checkMergePlace(merge spirv.Inst) {
	other := grammar.OpSwitch
	if merge.Op() == grammar.OpLoopMerge {
		other = grammar.OpBranch
	}
	if next := g.p.Inst(merge.Index() + 1).Op(); next != grammar.OpBranchConditional && next != other {
		g.problem(merge.Index(), "%v must come directly before an OpBranchConditional or an %v", merge.Op(), other)
	}
}

// findEdges links the blocks, and clears sound for a function with a bad target.
func (g *Graph) findEdges(sound []bool) {
	g.succs = make([]BlockID, 0, len(g.Blocks)*3/2)
	lastFrom := make([]BlockID, len(g.Blocks)) // finds an edge's repeats
	for b := BlockID(1); int(b) < len(g.Blocks); b++ {
		block, faults := &g.Blocks[b], g.faults
		branch := g.p.Inst(block.Last)
		link := func(arg int) {
			if to := g.target(b, branch, arg); to != NoBlock && lastFrom[to] != b {
				lastFrom[to] = b
				g.succs = append(g.succs, to)
				g.Blocks[to].preds.end++
			}
		}
		block.succs.start = int32(len(g.succs))
		switch branch.Op() {
		case grammar.OpBranch:
			link(0)
		case grammar.OpBranchConditional:
			link(1)
			link(2)
		case grammar.OpSwitch:
			for o := range branch.Operands() {
				if o.Kind == grammar.KindIdRef && o.Arg > 0 {
					link(o.Arg)
				}
				sound[block.Func] = sound[block.Func] && o.Kind != spirv.Opaque
			}
		}
		block.succs.end = int32(len(g.succs))

		switch merge := g.p.Inst(block.Last - 1); {
		case block.Last == block.Label:
		case merge.Op() == grammar.OpLoopMerge:
			block.Merge, block.Continue = g.target(b, merge, 0), g.target(b, merge, 1)
		case merge.Op() == grammar.OpSelectionMerge:
			block.Merge = g.target(b, merge, 0)
		}
		sound[block.Func] = sound[block.Func] && g.faults == faults
	}
	g.findPreds()
}

// target returns the block that an operand of b's branch or merge instruction names.
func (g *Graph) target(b BlockID, in spirv.Inst, arg int) BlockID {
	label, f := in.Def(arg), g.Blocks[b].Func
	switch to := g.BlockOf(label); {
	case label.Op() != grammar.OpLabel || to == NoBlock || g.Blocks[to].Func != f:
		g.problem(in.Index(), "%v names %%%d, which is not a block of this function", in.Op(), in.ID(arg))
	case to == g.Functions[f].Entry && IsTerminator(in.Op()):
		g.problem(in.Index(), "nothing may branch to %%%d, the first block of its function", in.ID(arg))
	default:
		return to
	}
	return NoBlock
}

// findPreds reverses the edges. Each block's preds.end comes in as their count.
func (g *Graph) findPreds() {
	g.preds = make([]BlockID, len(g.succs))
	next := int32(0)
	for b := range g.Blocks {
		preds := &g.Blocks[b].preds
		*preds, next = span{next, next}, next+preds.end
	}
	for b := range BlockID(len(g.Blocks)) {
		for _, to := range g.Succs(b) {
			preds := &g.Blocks[to].preds
			g.preds[preds.end] = b
			preds.end++
		}
	}
}

// checkPhis matches each phi's parents with its block's predecessors. marks is
// scratch space by block.
func (g *Graph) checkPhis(f *Function, marks []spirv.Index) {
	if g.p.Count(grammar.OpPhi) == 0 {
		return
	}
	for b := f.Entry; b < f.End; b++ {
		leading := b != f.Entry
		for in := range g.p.Range(g.Blocks[b].Label+1, g.Blocks[b].Last) {
			switch {
			case in.Op() != grammar.OpPhi:
				leading = leading && floats(in)
			case !leading:
				g.problem(in.Index(), "OpPhi must come at the start of a block, and not of a function's first")
			default:
				g.checkPhi(in, g.Preds(b), marks)
			}
		}
	}
}

func (g *Graph) checkPhi(phi spirv.Inst, preds []BlockID, marks []spirv.Index) {
	args := phi.Args()
	if parents := len(args)/2 - 1; parents != len(preds) {
		g.problem(phi.Index(), "OpPhi has %d parents, but %d blocks branch to its block", parents, len(preds))
		return
	}
	for _, pred := range preds {
		marks[pred] = phi.Index()
	}
	for i := 3; i < len(args); i += 2 {
		parent := g.BlockOf(phi.Def(i))
		if phi.Def(i).Op() != grammar.OpLabel || marks[parent] != phi.Index() {
			g.problem(phi.Index(), "OpPhi's parent %%%d does not branch to its block, or is named twice", phi.ID(i))
			return
		}
		marks[parent] = 0
	}
}
