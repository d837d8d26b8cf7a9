package uniform

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A function's formals are what goes into and comes out of it; each call has
// an actual for each. Edges lead down from an actual to its formal, and up
// from a formal to its actuals. A search that has gone down never goes up,
// which would take it to other callers. It gets past a call by the summary
// edges between that call's own actuals (Horwitz, Reps and Binkley).

// role says what a formal carries. Its field of is a parameter or a root.
type role uint8

const (
	valueRole   role = iota // a parameter, or the result
	cellRole                // what a pointer parameter points to, or a Private variable
	controlRole             // who returns by which return
)

func (b *builder) formalIn(f program.FuncID, r role, of spirv.Index, part memory.Path) nodeID {
	return b.keyed(node{kind: formalInNode, at: int32(f), role: r, of: int32(of), path: part})
}

func (b *builder) actualOut(call spirv.Inst, r role, of spirv.Index, part memory.Path) nodeID {
	callee := b.p.Func(view.Call(call).Callee())
	if callee == program.NoFunc {
		return b.unknown()
	}
	formal := b.keyed(node{kind: formalOutNode, at: int32(callee), role: r, of: int32(of), path: part})
	return b.keyed(node{kind: actualOutNode, at: int32(call.Index()), of: int32(formal)})
}

func actualIn(call spirv.Index, formal nodeID) node {
	return node{kind: actualInNode, at: int32(call), of: int32(formal)}
}

// expandFormalIn links every call. An entry point has none: a kernel's
// arguments are the same for all invocations.
func (b *builder) expandFormalIn(n node) {
	f := program.FuncID(n.at)
	if b.exported(f) && !b.isKernel(f) {
		b.source(linkedCode)
	}
	b.fuel -= len(b.p.Functions[f].Callers)
	for _, call := range b.p.Functions[f].Callers {
		if b.runs(b.p.Inst(call.At)) {
			b.dependOn(b.keyed(actualIn(call.At, b.current)))
		}
	}
}

// isKernel tells the functions that OpenCL compilers export only as a matter
// of course: those that a kernel's entry point reaches.
func (b *builder) isKernel(f program.FuncID) bool {
	return slices.Contains(b.p.Stages(f), grammar.ExecutionModelKernel)
}

func (b *builder) expandActualIn(call spirv.Inst, formal node) {
	of := spirv.Index(formal.of)
	if of < b.p.Globals {
		b.dependOn(b.rootContents(of, formal.path, call))
		return
	}
	number, _ := slices.BinarySearch(b.p.Parameters(program.FuncID(formal.at)), of)
	argument := view.Call(call).Argument(number)
	if formal.role == valueRole {
		b.dependOn(b.operand(argument, formal.path))
	} else {
		b.dependOn(b.contents(argument, formal.path, call))
	}
}

// expandFormalOut is a phi at the function's end, over its returns.
func (b *builder) expandFormalOut(n node) {
	f := program.FuncID(n.at)
	if b.p.Imported(f) {
		if n.role != controlRole {
			b.source(linkedCode)
		}
		return
	}
	var returns []spirv.Inst
	blocks := b.g.Functions[f]
	b.fuel -= int(blocks.End - blocks.Entry)
	b.buffer = b.buffer[:0]
	for _, block := range b.g.Blocks[blocks.Entry:blocks.End] {
		last := b.p.Inst(block.Last)
		if op := last.Op(); !block.Reachable() || op != grammar.OpReturn && op != grammar.OpReturnValue {
			continue
		}
		switch returns = append(returns, last); n.role {
		case valueRole:
			b.buffer = append(b.buffer, b.value(last.Def(0), n.path))
		case cellRole:
			b.buffer = append(b.buffer, b.rootContents(spirv.Index(n.of), n.path, last))
		}
	}
	if !blocks.Structured {
		b.source(unstructured)
	}
	dependsOnExit := b.dependOnEach(b.buffer) || n.role == controlRole
	if b.WGSL {
		dependsOnExit = n.role != cellRole
	}
	if dependsOnExit {
		for _, last := range returns {
			b.dependOn(b.add(node{kind: exitNode, at: int32(b.g.BlockOf(last)), of: int32(byReturn)}))
		}
	}
}

// descends reports whether the edges into a node come from its function's callers.
func (n *node) descends() bool { return n.kind == formalInNode || n.kind == enteredNode }

// summarise adds, for callees before their callers, an edge from an actual in
// to an actual out wherever the callee leads from the one formal to the other.
func (b *builder) summarise() {
	formals := map[program.FuncID][]nodeID{}
	for id, n := range b.nodes {
		if n.kind == formalInNode {
			formals[program.FuncID(n.at)] = append(formals[program.FuncID(n.at)], nodeID(id))
		}
	}
	if len(formals) == 0 {
		return
	}
	b.fuel = max(b.fuel, 0) + fuelFloor
	seenFrom := make([]nodeID, len(b.nodes))
	for _, f := range slices.Backward(b.p.CallersFirst()) {
		for _, formal := range formals[f] {
			if b.fuel < 0 {
				b.markSource(formal, outOfFuel) // a source goes up to every caller
				continue
			}
			b.summariseFormal(formal, seenFrom)
		}
	}
}

func (b *builder) summariseFormal(formal nodeID, seenFrom []nodeID) {
	for work := []nodeID{formal}; len(work) > 0; {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		for e := b.nodes[from].users; e != 0; e = b.edges[e].next {
			b.fuel--
			switch to := b.edges[e].to; {
			case b.nodes[from].kind == formalOutNode:
				n := actualIn(spirv.Index(b.nodes[to].at), formal)
				if in, ok := b.byKey[n.key()]; ok {
					b.link(in, to)
				}
			case seenFrom[to] != formal && !b.nodes[to].descends() && b.nodes[to].kind != poolNode:
				seenFrom[to], work = formal, append(work, to)
			}
		}
	}
}
