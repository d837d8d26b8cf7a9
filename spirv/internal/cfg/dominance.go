package cfg

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// walker holds the scratch space of the graph searches. They use explicit
// stacks, since a module decides how deep they go.
type walker struct {
	*Graph
	marks    []spirv.Index // by block
	number   []vertexID    // by block: its place in the depth-first search, or 0
	vertices []vertex
	stack    []frame
	path     []vertexID

	state  []visit   // by block, for the structural search
	orders []BlockID // the room for every Function.Order
	shader bool
	failed bool // the current function has proved unstructured
}

// frame is a block on the search stack, and how many of its edges are done.
type frame struct {
	block BlockID
	done  int32
}

// vertexID numbers a function's reachable blocks in depth-first order, from 1.
type vertexID int32

// vertex is a block's state in Lengauer and Tarjan's algorithm.
type vertex struct {
	block              BlockID
	parent, semi, idom vertexID
	ancestor, best     vertexID // the forest for eval
	bucket, nextInSame vertexID // those whose semidominator this is, as a list
	size, nextChild    int32    // for numbering the dominator tree
}

func newWalker(g *Graph) *walker {
	n, largest := len(g.Blocks), BlockID(0)
	for _, f := range g.Functions {
		largest = max(largest, f.End-f.Entry)
	}
	g.Constructs = make([]Construct, 1, 1+g.p.Count(grammar.OpSelectionMerge)+2*g.p.Count(grammar.OpLoopMerge))
	return &walker{
		Graph: g, marks: make([]spirv.Index, n), number: make([]vertexID, n), vertices: make([]vertex, 0, largest+1),
		stack: make([]frame, 0, min(largest, 64)), state: make([]visit, n), orders: make([]BlockID, 0, n), shader: g.p.Has(grammar.CapabilityShader),
	}
}

// dominators numbers the dominator tree, so that dominance is an interval test.
func (w *walker) dominators(f *Function) {
	w.search(f.Entry)
	v := w.vertices
	last := vertexID(len(v) - 1)

	// Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a
	// Flowgraph", with simple linking.
	for i := last; i > 1; i-- {
		for _, pred := range w.Preds(v[i].block) {
			if from := w.number[pred]; from != 0 {
				v[i].semi = min(v[i].semi, v[w.eval(from)].semi)
			}
		}
		v[i].nextInSame, v[v[i].semi].bucket = v[v[i].semi].bucket, i
		parent := v[i].parent
		v[i].ancestor = parent
		for j := v[parent].bucket; j != 0; j = v[j].nextInSame {
			if v[j].idom = w.eval(j); v[v[j].idom].semi >= v[j].semi {
				v[j].idom = parent
			}
		}
		v[parent].bucket = 0
	}
	for i := vertexID(2); i <= last; i++ {
		if v[i].idom != v[i].semi {
			v[i].idom = v[v[i].idom].idom
		}
	}

	// A dominator has a lower number than all it dominates, so subtree sizes
	// add up backwards and intervals are dealt out forwards.
	for i := last; i > 1; i-- {
		v[v[i].idom].size += v[i].size
	}
	for i := vertexID(1); i <= last; i++ {
		idom := &v[v[i].idom]
		start := idom.nextChild
		idom.nextChild, v[i].nextChild = start+v[i].size, start+1
		block := &w.Blocks[v[i].block]
		block.Idom, block.dominated = idom.block, span{start, start + v[i].size}
		if idom.block > v[i].block {
			w.problem(block.Label, "block %%%d comes before %%%d, which dominates it", w.id(v[i].block), w.id(idom.block))
		}
	}
}

// search numbers the blocks that entry reaches.
func (w *walker) search(entry BlockID) {
	w.vertices = append(w.vertices[:0], vertex{})
	visit := func(b BlockID, parent vertexID) {
		n := vertexID(len(w.vertices))
		w.number[b] = n
		w.vertices = append(w.vertices, vertex{block: b, parent: parent, semi: n, best: n, size: 1})
		w.stack = append(w.stack, frame{block: b})
	}
	for visit(entry, 0); len(w.stack) > 0; {
		top := &w.stack[len(w.stack)-1]
		succs := w.Succs(top.block)
		if int(top.done) == len(succs) {
			w.stack = w.stack[:len(w.stack)-1]
			continue
		}
		to := succs[top.done]
		if top.done++; w.number[to] == 0 {
			visit(to, w.number[top.block])
		}
	}
}

// eval returns the vertex with the lowest semidominator between i and its
// root in the forest, and compresses that path.
func (w *walker) eval(i vertexID) vertexID {
	v := w.vertices
	w.path = w.path[:0]
	for j := i; v[v[j].ancestor].ancestor != 0; j = v[j].ancestor {
		w.path = append(w.path, j)
	}
	for k := len(w.path) - 1; k >= 0; k-- {
		j := &v[w.path[k]]
		above := &v[j.ancestor]
		if v[above.best].semi < v[j.best].semi {
			j.best = above.best
		}
		j.ancestor = above.ancestor
	}
	return v[i].best
}
