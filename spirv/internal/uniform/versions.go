package uniform

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// A cell is one part of one root, within one function. It is put into SSA form
// when something first reads it: phis go on the iterated dominance frontier of
// the writes that overlap it (Cytron et al.), and a read finds the nearest
// dominating version by binary search. So a cell costs in proportion to its
// own writes, not to its function.
type cell struct {
	cellKey
	// first and end bound its entries in cells.ranges.
	first, end int32
}

type cellKey struct {
	path path
	root spirv.Index
	f    program.FuncID
}

type cellID int32

// position orders the points of a function as a preorder of its dominator
// tree does, so that the points that any one dominates are a range.
type position uint64

// version is a write or a phi.
type version struct {
	at    spirv.Index // the write, or the phi's label
	block cfg.BlockID
	write int32 // in variables.writes, or one of these:
	node  nodeID
}

const (
	phiVersion  = -1
	callVersion = -2 // a call to a function that writes a Private variable by name
	noVersion   = -1 // in a versionRange: the cell is as the function found it
)

// versionRange says which version holds from a position on.
type versionRange struct {
	from    position
	version int32
}

type cells struct {
	byKey    map[cellKey]cellID
	all      []cell
	versions []version
	ranges   []versionRange

	frontiers [][]cfg.BlockID // by block
	mapped    []bool          // by function: its frontiers are known
	hasPhi    []cellID        // by block: one more than the last cell given a phi there
	open      []int32         // scratch: the versions that dominate the current one
	// indirect lists, for a Private variable, the calls that may write it.
	indirect map[cellKey][]spirv.Index
}

// contents returns the node of a part of what a private pointer points to,
// just before an instruction.
func (b *builder) contents(def spirv.Inst, part path, before spirv.Inst) nodeID {
	at := b.variables().pointers[def.Index()]
	return b.rootContents(at.root, at.part(part), before)
}

func (b *builder) rootContents(root spirv.Index, part path, before spirv.Inst) nodeID {
	if b.variables().isPooled(root) {
		return b.pool()
	}
	return b.reaching(b.cell(cellKey{part, root, b.funcOf(before)}), b.g.BlockOf(before), before.Index())
}

func (b *builder) position(block cfg.BlockID, at spirv.Index) position {
	start, _ := b.g.Subtree(block)
	return position(start)<<32 | position(at)
}

// reaching returns the node of the version of a cell that holds just before an instruction.
func (b *builder) reaching(id cellID, block cfg.BlockID, before spirv.Index) nodeID {
	b.fuel--
	c := b.cells.all[id]
	ranges := b.cells.ranges[c.first:c.end]
	i, _ := slices.BinarySearchFunc(ranges, b.position(block, before), func(r versionRange, p position) int { return cmp.Compare(r.from, p) })
	if i == 0 || ranges[i-1].version == noVersion {
		return b.initial(c.cellKey)
	}
	number := ranges[i-1].version
	v := &b.cells.versions[number]
	if v.write == phiVersion {
		return b.once(&v.node, node{kind: phiNode, at: int32(v.block), of: int32(id)})
	}
	// What a store replaces outright is the stored value itself.
	if in := b.p.Inst(v.at); in.Op() == grammar.OpStore {
		if o, rest := b.vars.pointers[in.Def(0).Index()].overlap(c.path); o == total {
			return b.value(in.Def(1), rest)
		}
	}
	return b.once(&v.node, node{kind: writeNode, at: number, of: int32(id)})
}

// initial returns the node of a cell when its function starts.
func (b *builder) initial(c cellKey) nodeID {
	root := b.p.Inst(c.root)
	switch {
	case root.Op() == grammar.OpFunctionParameter:
	case c.root < b.p.Globals && (len(b.p.Functions[c.f].Callers) > 0 || b.exported(c.f)):
	case len(root.Args()) > 3:
		return b.value(root.Def(3), c.path)
	default:
		return undefined
	}
	return b.formalIn(c.f, cellRole, c.root, c.path)
}

func (b *builder) expandPhi(id cellID, block cfg.BlockID) {
	b.buffer = b.buffer[:0]
	for _, pred := range b.g.Preds(block) {
		if b.g.Blocks[pred].Reachable() {
			b.buffer = append(b.buffer, b.reaching(id, pred, b.g.Blocks[pred].Last))
		}
	}
	b.choose(b.buffer, block)
}

func (b *builder) expandWrite(n node) {
	id, v := cellID(n.of), b.cells.versions[n.at]
	c, in := b.cells.all[id], b.p.Inst(v.at)
	if v.write == callVersion {
		b.dependOn(b.actualOut(in, cellRole, c.root, c.path))
		return
	}
	w := b.vars.writes[v.write]
	o, rest := b.vars.target(w).overlap(c.path)
	if !b.dependOnWritten(w, rest) || o != total {
		b.dependOn(b.reaching(id, v.block, v.at))
	}
	// Two arguments of one call may each be a part of the cell.
	for _, other := range b.vars.writes[v.write+1:] {
		if other.at != w.at || other.root != w.root {
			break
		}
		b.fuel--
		if o, rest := b.vars.target(other).overlap(c.path); o != disjoint {
			b.dependOnWritten(other, rest)
		}
	}
}

// dependOnWritten adds where a write goes and a part of what it writes. It
// returns false if the instruction may leave some of its target as it was.
func (b *builder) dependOnWritten(w write, part path) (replaces bool) {
	in := b.p.Inst(w.at)
	b.dependOn(b.operand(in.Def(int(w.arg)), whole))
	switch in.Op() {
	case grammar.OpStore:
		b.dependOn(b.operand(in.Def(1), part))
	case grammar.OpCopyMemory:
		b.load(in, in.Def(1), part)
	case grammar.OpFunctionCall:
		b.dependOn(b.actualOut(in, cellRole, b.vars.parameter(in, int(w.arg)).Index(), part))
	default:
		b.compute(in, whole)
		return isGLSL(in)
	}
	return true
}

func (b *builder) pool() nodeID { return b.keyed(node{kind: poolNode}) }

func (b *builder) expandPool() {
	if b.vars.tampered {
		b.source(unknownInstruction)
	}
	for _, w := range b.vars.writes {
		// A call's writes are in the list already, as those of its callee.
		if in := b.p.Inst(w.at); b.vars.isPooled(w.root) && b.runs(in) {
			b.dependOn(b.operand(in.Def(int(w.arg)), whole))
			b.dependOn(b.site(in))
			if in.Op() != grammar.OpFunctionCall {
				b.dependOn(b.add(node{kind: pooledWriteNode, at: int32(w.at), of: w.arg}))
			}
		}
	}
}

// cell returns a cell, putting it into SSA form if it is new.
func (b *builder) cell(k cellKey) cellID {
	cs := &b.cells
	if id, ok := cs.byKey[k]; ok {
		return id
	}
	if cs.byKey == nil {
		n := len(b.g.Blocks)
		*cs = cells{
			byKey: map[cellKey]cellID{}, indirect: map[cellKey][]spirv.Index{},
			frontiers: make([][]cfg.BlockID, n), mapped: make([]bool, len(b.p.Functions)), hasPhi: make([]cellID, n),
		}
	}
	id, first := cellID(len(cs.all)), len(cs.versions)
	cs.byKey[k] = id
	b.addWrites(k)
	for i := first; i < len(cs.versions); i++ { // the phis join the list as it is read
		frontier := b.frontier(cs.versions[i].block)
		b.fuel -= len(frontier) + nodeCost
		for _, block := range frontier {
			if cs.hasPhi[block] != id+1 {
				cs.hasPhi[block] = id + 1
				cs.versions = append(cs.versions, version{at: b.g.Blocks[block].Label, block: block, write: phiVersion})
			}
		}
	}
	c := cell{cellKey: k, first: int32(len(cs.ranges))}
	b.addRanges(first)
	c.end = int32(len(cs.ranges))
	cs.all = append(cs.all, c)
	b.fuel -= nodeCost
	return id
}

// addWrites adds a version for each instruction of its function that may change a cell.
func (b *builder) addWrites(k cellKey) {
	f, last := &b.p.Functions[k.f], spirv.Index(0)
	add := func(at spirv.Index, write int32) {
		if block := b.g.BlockOf(b.p.Inst(at)); at != last && b.g.Blocks[block].Reachable() {
			b.cells.versions, last = append(b.cells.versions, version{at: at, block: block, write: write}), at
		}
	}
	from, to := b.vars.writesTo(k.root, f.First, f.End)
	b.fuel -= to - from
	for i := from; i < to; i++ {
		if w := b.vars.writes[i]; b.mayChange(w, k.path) {
			add(w.at, int32(i))
		}
	}
	if k.root < b.p.Globals && len(f.Calls) > 0 {
		calls := b.indirectWrites(k)
		i, _ := slices.BinarySearch(calls, f.First)
		for ; i < len(calls) && calls[i] < f.End; i++ {
			add(calls[i], callVersion)
		}
	}
}

// mayChange reports whether a write bears on a part of its root. A call does
// only if its callee writes that part through the parameter.
func (b *builder) mayChange(w write, part path) bool {
	o, rest := b.vars.target(w).overlap(part)
	in := b.p.Inst(w.at)
	if o == disjoint || in.Op() != grammar.OpFunctionCall || b.fuel < 0 {
		return o != disjoint
	}
	from, to := b.vars.writesTo(b.vars.parameter(in, int(w.arg)).Index(), 0, spirv.Index(b.p.Len()))
	return slices.ContainsFunc(b.vars.writes[from:to], func(inner write) bool {
		b.fuel--
		o, _ := b.vars.target(inner).overlap(rest)
		return o != disjoint
	})
}

// indirectWrites lists the calls, in module order, whose callees may write a
// part of a Private variable by its name.
func (b *builder) indirectWrites(k cellKey) []spirv.Index {
	k.f = program.NoFunc
	calls, ok := b.cells.indirect[k]
	if ok {
		return calls
	}
	var writers []program.FuncID
	seen := map[program.FuncID]bool{}
	add := func(f program.FuncID) {
		if b.fuel--; !seen[f] {
			seen[f], writers = true, append(writers, f)
		}
	}
	from, to := b.vars.writesTo(k.root, 0, spirv.Index(b.p.Len()))
	b.fuel -= to - from
	for _, w := range b.vars.writes[from:to] {
		if b.mayChange(w, k.path) {
			add(b.funcOf(b.p.Inst(w.at)))
		}
	}
	for i := 0; i < len(writers); i++ {
		for _, call := range b.p.Functions[writers[i]].Callers {
			calls = append(calls, call.At)
			add(call.Caller)
		}
	}
	slices.Sort(calls)
	b.cells.indirect[k] = calls
	return calls
}

// addRanges sorts the versions from first on, and notes where each starts to
// hold and where it gives way to the one that dominates it.
func (b *builder) addRanges(first int) {
	cs := &b.cells
	slices.SortFunc(cs.versions[first:], func(x, y version) int {
		return cmp.Compare(b.position(x.block, x.at), b.position(y.block, y.at))
	})
	closeBefore := func(p position) {
		for len(cs.open) > 0 {
			_, end := b.g.Subtree(cs.versions[cs.open[len(cs.open)-1]].block)
			r := versionRange{position(end) << 32, noVersion}
			if r.from > p {
				return
			}
			if cs.open = cs.open[:len(cs.open)-1]; len(cs.open) > 0 {
				r.version = cs.open[len(cs.open)-1]
			}
			cs.ranges = append(cs.ranges, r)
		}
	}
	for i := first; i < len(cs.versions); i++ {
		p := b.position(cs.versions[i].block, cs.versions[i].at)
		closeBefore(p)
		cs.open, cs.ranges = append(cs.open, int32(i)), append(cs.ranges, versionRange{p, int32(i)})
	}
	closeBefore(^position(0))
}

// frontier returns a block's dominance frontier, as Cooper, Harvey and Kennedy find it.
func (b *builder) frontier(block cfg.BlockID) []cfg.BlockID {
	cs, f := &b.cells, b.g.Blocks[block].Func
	if cs.mapped[f] {
		return cs.frontiers[block]
	}
	cs.mapped[f] = true
	for join := b.g.Functions[f].Entry; join < b.g.Functions[f].End && b.fuel >= 0; join++ {
		for _, up := range b.g.Preds(join) {
			for ; b.g.Blocks[up].Reachable() && up != b.g.Blocks[join].Idom; up = b.g.Blocks[up].Idom {
				if known := cs.frontiers[up]; len(known) > 0 && known[len(known)-1] == join {
					break
				}
				cs.frontiers[up] = append(cs.frontiers[up], join)
				b.fuel--
			}
		}
	}
	if b.fuel < 0 {
		b.source(outOfFuel) // phis are missing
	}
	return cs.frontiers[block]
}
