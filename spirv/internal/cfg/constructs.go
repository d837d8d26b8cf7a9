package cfg

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// ConstructID is a construct's place in [Graph.Constructs]. A construct comes
// after those that hold it.
type ConstructID int32

// NoConstruct stands for a function's top level.
const NoConstruct ConstructID = 0

// ConstructKind tells the structured constructs apart.
type ConstructKind uint8

// The kinds.
const (
	Selection ConstructKind = iota + 1
	Switch
	Loop
	// Continuing is the part of a loop from its continue target to its back edge.
	Continuing
)

// Construct is a structured region of blocks.
type Construct struct {
	Kind   ConstructKind
	Header BlockID
	Parent ConstructID
	// Loop is the innermost loop that is or holds the construct, and Switch
	// the innermost such switch inside that loop.
	Loop, Switch ConstructID
	// Latch is the block with a loop's back edge.
	Latch BlockID
	depth int32
	// continuing is set from the continue target of Loop on.
	continuing bool
}

// Exit says how an edge relates to the constructs around its source.
type Exit uint8

// The kinds of edge.
const (
	Within      Exit = iota // to a block of the same construct
	Join                    // to the merge block of the innermost construct, which is no loop
	SwitchBreak             // out of a selection, to the merge block of a switch around it
	LoopBreak
	Continue
	BackEdge
)

// maxDepth is SPIR-V's universal limit on the nesting of constructs.
const maxDepth = 1023

// Inside returns the construct in which a block's branch starts.
func (g *Graph) Inside(b BlockID) ConstructID {
	if block := &g.Blocks[b]; block.Heads != NoConstruct {
		return block.Heads
	}
	return g.Blocks[b].Construct
}

// Exit classifies an edge of a structured function.
func (g *Graph) Exit(from, to BlockID) Exit {
	inside := g.Inside(from)
	c, target := &g.Constructs[inside], &g.Blocks[to]
	switch {
	case c.Loop != NoConstruct && target.Heads == c.Loop:
		return BackEdge
	case c.Loop != NoConstruct && target.Ends == c.Loop:
		return LoopBreak
	case c.Loop != NoConstruct && target.Continues == c.Loop:
		return Continue
	case inside != NoConstruct && target.Ends == inside:
		return Join
	case c.Switch != NoConstruct && target.Ends == c.Switch:
		return SwitchBreak
	}
	return Within
}

// visit is how far the structural search has got with a block.
type visit uint8

const (
	unseen visit = iota
	onStack
	ordered
	placed // in a construct
	passed
)

// unstructured notes a breach of the structured control-flow rules, which bind
// only shaders. One is enough for a function: the rest tend to follow from it.
func (w *walker) unstructured(at spirv.Index, format string, args ...any) {
	if w.shader && !w.failed {
		w.problem(at, format, args...)
	}
	w.failed = true
}

// constructs hands each block's construct on along its edges, much as a type
// checker would. That needs no dominance by the structural edges: a block that
// two constructs both claim is just what the rules on dominance forbid.
func (w *walker) constructs(f *Function) {
	w.failed = false
	f.Order = w.structuralOrder(f.Entry)
	w.checkMergesDiffer(f)
	first := len(w.Constructs)
	w.state[f.Entry] = placed
	for _, b := range f.Order {
		w.state[b] = passed
		if w.Blocks[b].Merge != NoBlock {
			w.open(b)
		}
		w.checkBranch(b)
		for _, to := range w.Succs(b) {
			w.follow(b, to)
		}
		w.checkContinuing(b)
		if w.failed {
			return
		}
	}
	for _, c := range w.Constructs[first:] {
		if c.Kind == Loop && c.Latch == NoBlock {
			w.unstructured(w.Blocks[c.Header].Label, "nothing branches back to the loop header %%%d", w.id(c.Header))
		}
	}
	f.Structured = !w.failed
}

// checkMergesDiffer holds even for headers that cannot be reached.
func (w *walker) checkMergesDiffer(f *Function) {
	const taken = -1 // no instruction's index
	for _, header := range w.Blocks[f.Entry:f.End] {
		if header.Merge != NoBlock && w.marks[header.Merge] == taken {
			w.unstructured(header.Last-1, "%%%d is already the merge block of another header", w.id(header.Merge))
		}
		w.marks[header.Merge] = taken
	}
}

// structuralOrder is a reverse postorder in which a header also leads to its
// merge block and continue target. Taking those edges first puts them last.
func (w *walker) structuralOrder(entry BlockID) []BlockID {
	start := len(w.orders)
	w.state[entry] = onStack
	for w.stack = append(w.stack, frame{block: entry}); len(w.stack) > 0; {
		top := &w.stack[len(w.stack)-1]
		block, succs := &w.Blocks[top.block], w.Succs(top.block)
		var to BlockID
		switch edge := int(top.done); {
		case edge == 0:
			to = block.Merge
		case edge == 1:
			to = block.Continue
		case edge-2 < len(succs):
			to = succs[len(succs)-1-(edge-2)]
		default:
			w.state[top.block] = ordered
			w.orders = append(w.orders, top.block)
			w.stack = w.stack[:len(w.stack)-1]
			continue
		}
		if top.done++; to != NoBlock && w.state[to] == unseen {
			w.state[to] = onStack
			w.stack = append(w.stack, frame{block: to})
		}
	}
	slices.Reverse(w.orders[start:])
	return w.orders[start:]
}

// open starts the construct that a header declares.
func (w *walker) open(header BlockID) {
	block := &w.Blocks[header]
	outer, id := block.Construct, ConstructID(len(w.Constructs))
	c := w.Constructs[outer]
	c.Header, c.Parent, c.Latch = header, outer, NoBlock
	c.depth++
	switch {
	case block.Continue != NoBlock:
		c.Kind, c.Loop, c.Switch, c.continuing = Loop, id, NoConstruct, false
		block.Construct = id
	case w.p.Inst(block.Last).Op() == grammar.OpSwitch:
		c.Kind, c.Switch = Switch, id
	default:
		c.Kind = Selection
	}
	block.Heads = id
	w.Constructs = append(w.Constructs, c)

	w.claim(header, block.Merge, outer, "merge block")
	w.Blocks[block.Merge].Ends = id
	if c.Kind == Loop && block.Continue != header {
		// spirv-val lets a continue target stand ahead of its loop.
		w.failed = w.failed || w.state[block.Continue] == passed && slices.Contains(w.Preds(header), block.Continue)
		w.claim(header, block.Continue, id+1, "continue target")
		w.Blocks[block.Continue].Continues = id
		w.Constructs = append(w.Constructs, Construct{Kind: Continuing, Header: block.Continue, Parent: id, Loop: id, depth: c.depth, continuing: true})
	}
}

// claim places a block that a header declares, and that must be new.
func (w *walker) claim(header, b BlockID, in ConstructID, role string) {
	if w.state[b] != ordered {
		w.unstructured(w.Blocks[header].Last-1,
			"%%%d cannot be the %s of %%%d: it has another role, or is reached from outside the construct", w.id(b), role, w.id(header))
	}
	w.state[b], w.Blocks[b].Construct = placed, in
}

// checkBranch demands a merge instruction of a branch that splits the flow.
func (w *walker) checkBranch(b BlockID) {
	block, succs := &w.Blocks[b], w.Succs(b)
	switch op := w.p.Inst(block.Last).Op(); {
	case op == grammar.OpSwitch && block.Merge == NoBlock:
		w.unstructured(block.Last, "OpSwitch needs an OpSelectionMerge before it")
	case op == grammar.OpBranchConditional && len(succs) == 2 && (block.Merge == NoBlock || block.Continue != NoBlock):
		// A target that another branch also chooses may be a case that is fallen into.
		chooses := func(pred BlockID) bool { return pred != b && len(w.Succs(pred)) > 1 && w.shader }
		fresh := func(to BlockID) bool {
			return w.Exit(b, to) == Within && w.state[to] != placed && !slices.ContainsFunc(w.Preds(to), chooses)
		}
		if fresh(succs[0]) && fresh(succs[1]) {
			w.unstructured(block.Last, "a conditional branch needs an OpSelectionMerge before it, unless one side leaves a construct")
		}
	}
}

// checkContinuing demands that a continue construct is left only by the block
// with the back edge, which has to post-dominate it.
func (w *walker) checkContinuing(b BlockID) {
	c, succs := &w.Constructs[w.Inside(b)], w.Succs(b)
	if !c.continuing || w.Constructs[c.Loop].Latch != NoBlock {
		return
	}
	if len(succs) == 0 || slices.ContainsFunc(succs, func(to BlockID) bool { return w.Exit(b, to) == LoopBreak }) {
		w.unstructured(w.Blocks[b].Last, "%%%d leaves the continue construct of %%%d, which only the block with the back edge may do",
			w.id(b), w.id(w.Constructs[c.Loop].Header))
	}
}

func (w *walker) follow(from, to BlockID) {
	inside, at := w.Inside(from), w.Blocks[from].Last
	c, target := &w.Constructs[inside], &w.Blocks[to]
	exit := w.Exit(from, to)
	switch {
	case exit == BackEdge:
		w.backEdge(from, to)
	case w.state[to] == passed && target.Continue == to:
		// Where a header is its own continue target, spirv-val lets the back
		// edge come from anywhere. That is no error then, but no structure either.
		w.failed = true
	case w.state[to] == passed:
		w.unstructured(at, "%%%d is branched back to, but is not the header of the innermost loop", w.id(to))
	case exit != Within:
	case target.Ends != NoConstruct || target.Continues != NoConstruct || w.state[to] == placed && target.Construct != inside:
		w.unstructured(at, "the branch from %%%d to %%%d enters or leaves a construct other than by its header, a break or a continue", w.id(from), w.id(to))
	case c.depth > maxDepth:
		w.unstructured(at, "constructs are nested more deeply than SPIR-V's limit of %d", maxDepth)
	default:
		w.state[to], target.Construct = placed, inside
	}
}

func (w *walker) backEdge(from, header BlockID) {
	at, loop := w.Blocks[from].Last, &w.Constructs[w.Blocks[header].Heads]
	// The latch may head a selection of its own, whose one arm is the back edge.
	continuing := w.Constructs[w.Blocks[from].Construct].Kind == Continuing || w.Blocks[header].Continue == header
	switch {
	case loop.Latch != NoBlock:
		w.unstructured(at, "both %%%d and %%%d branch back to the loop header %%%d", w.id(loop.Latch), w.id(from), w.id(header))
	case !continuing:
		w.unstructured(at, "%%%d branches back to the loop header %%%d from outside its continue construct", w.id(from), w.id(header))
	}
	loop.Latch = from
}
