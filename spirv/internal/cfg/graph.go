// Package cfg builds the control-flow graph of every function of a module:
// blocks, edges, dominance and structured constructs. It takes any module that
// decodes, and lists what is wrong with its control flow.
//
// All functions share one numbering of blocks, and every table is a flat slice.
package cfg

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// BlockID is a block's place in [Graph.Blocks]. Blocks are in module order.
type BlockID int32

// NoBlock is the unused first block.
const NoBlock BlockID = 0

// Block is a basic block.
type Block struct {
	Label, Last spirv.Index // Last is the terminator, unless there is a Problem
	Func        program.FuncID
	// Merge and Continue are what the block's merge instruction declares.
	Merge, Continue BlockID
	// Idom is the immediate dominator, if the block can be reached and is not the first.
	Idom BlockID

	// Construct is the innermost that holds the block. A loop holds its
	// header; a selection does not.
	Construct ConstructID
	// Heads is the construct whose header it is, Ends the one whose merge
	// block it is, and Continues the loop whose continue target it is.
	Heads, Ends, Continues ConstructID

	succs, preds span
	// dominated is the block's subtree in a preorder of the dominator tree.
	// It is empty for a block that cannot be reached.
	dominated span
}

type span struct{ start, end int32 }

// Reachable reports whether any path leads to the block.
func (b *Block) Reachable() bool { return b.dominated.end > 0 }

// Function is the part of the graph that is one function's.
type Function struct {
	// Entry and End bound its blocks. They are equal if it is only declared.
	Entry, End BlockID
	// Order has each block before its successors, back edges aside, and a
	// construct's blocks before its merge block. It includes the merge blocks
	// and continue targets that are declared but never branched to.
	Order []BlockID
	// Structured is set if the constructs account for every branch. A shader
	// has a Problem otherwise; a kernel need not be structured.
	Structured bool
}

// Problem is a fault in the control flow.
type Problem struct {
	At      spirv.Index
	Message string
}

// maxProblems keeps a hostile module from filling memory with messages.
const maxProblems = 2000

// Graph is the control flow of a module.
type Graph struct {
	Blocks     []Block
	Constructs []Construct
	Functions  []Function // by program.FuncID
	Problems   []Problem

	p            *program.Program
	blockOf      []BlockID // by instruction
	succs, preds []BlockID
	sealed       []bool
	faults       int // how many problems there have been, listed or not
}

// Build finds the control flow of every function.
func Build(p *program.Program) *Graph {
	g := &Graph{p: p, blockOf: make([]BlockID, p.Len()), Functions: make([]Function, len(p.Functions))}
	sound := g.findBlocks()
	g.findEdges(sound)
	w := newWalker(g)
	for f := range g.Functions {
		function := &g.Functions[f]
		if function.Entry == function.End {
			continue
		}
		w.dominators(function)
		if sound[f] {
			g.checkPhis(function, w.marks)
			w.constructs(function)
		}
	}
	return g
}

func (g *Graph) problem(at spirv.Index, format string, args ...any) {
	if g.faults++; len(g.Problems) < maxProblems {
		g.Problems = append(g.Problems, Problem{at, fmt.Sprintf(format, args...)})
	}
}

// id returns the id of a block's label.
func (g *Graph) id(b BlockID) spirv.ID { return g.p.Inst(g.Blocks[b].Label).ID(0) }

// BlockOf returns the block that holds an instruction, or NoBlock.
func (g *Graph) BlockOf(in spirv.Inst) BlockID {
	if !in.Exists() {
		return NoBlock
	}
	return g.blockOf[in.Index()]
}

// Succs returns the blocks that b branches to, each once.
func (g *Graph) Succs(b BlockID) []BlockID {
	s := g.Blocks[b].succs
	return g.succs[s.start:s.end]
}

// Preds returns the blocks that branch to b, each once.
func (g *Graph) Preds(b BlockID) []BlockID {
	s := g.Blocks[b].preds
	return g.preds[s.start:s.end]
}

// Dominates reports whether b can be reached, and only through a.
func (g *Graph) Dominates(a, b BlockID) bool {
	outer, inner := g.Blocks[a].dominated, g.Blocks[b].dominated
	return inner.end > 0 && outer.start <= inner.start && inner.start < outer.end
}

// Subtree returns the range that b and the blocks it dominates take in a
// preorder of their function's dominator tree. b itself is at start.
func (g *Graph) Subtree(b BlockID) (start, end int32) {
	s := g.Blocks[b].dominated
	return s.start, s.end
}

// Available reports whether an instruction may use what another defines.
// Anything of its own function is available to code that cannot be reached.
func (g *Graph) Available(def, use spirv.Inst) bool {
	if b := g.BlockOf(def); b != NoBlock && b == g.BlockOf(use) {
		return def.Index() < use.Index() || !g.Blocks[b].Reachable()
	}
	return g.AvailableAtEnd(def, use)
}

// AvailableAtEnd reports whether a definition may be used at the end of the
// block that holds an instruction, which is where a phi uses its operands.
func (g *Graph) AvailableAtEnd(def, inBlock spirv.Inst) bool {
	from, to := g.BlockOf(def), g.BlockOf(inBlock)
	switch {
	case from == NoBlock:
		return def.Op() != grammar.OpFunctionParameter || g.p.FuncAt(def.Index()) == g.p.FuncAt(inBlock.Index())
	case to == NoBlock || g.Blocks[from].Func != g.Blocks[to].Func:
		return false
	}
	return !g.Blocks[to].Reachable() || g.Dominates(from, to)
}
