package ssa

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

type cell struct {
	Cell
	// first and end bound its entries in Form.ranges.
	first, end int32
}

// position orders the points of a function as a preorder of its dominator
// tree does, so that the points that any one dominates are a range.
type position uint64

// versionRange says which version holds from a position on.
type versionRange struct {
	from    position
	version VersionID
}

func (f *Form) position(block cfg.BlockID, at spirv.Index) position {
	start, _ := f.g.Subtree(block)
	return position(start)<<32 | position(at)
}

func (f *Form) build(c Cell) CellID {
	id, first := CellID(len(f.cells)), len(f.versions)
	f.addWrites(id, c)
	for i := first; i < len(f.versions); i++ { // the phis join the list as it is read
		frontier := f.frontier(f.versions[i].Block)
		f.fuel -= len(frontier) + versionCost
		for _, block := range frontier {
			if f.hasPhi[block] != id+1 {
				f.hasPhi[block] = id + 1
				f.versions = append(f.versions, Version{Kind: Phi, At: f.g.Blocks[block].Label, Block: block, Cell: id})
			}
		}
	}
	firstRange := int32(len(f.ranges))
	f.addRanges(first)
	f.cells = append(f.cells, cell{c, firstRange, int32(len(f.ranges))})
	f.fuel -= versionCost
	return id
}

// addWrites adds a version for each instruction of its function that may change a cell.
func (f *Form) addWrites(id CellID, c Cell) {
	function, last := &f.p.Functions[c.Func], spirv.Index(0)
	add := func(kind Kind, at spirv.Index, write int) {
		block := f.g.BlockOf(f.p.Inst(at))
		if at != last && f.g.Blocks[block].Reachable() {
			f.versions = append(f.versions, Version{kind, at, block, id, int32(write)})
			last = at
		}
	}
	from, to := f.writesTo(c.Root, function.First, function.End)
	f.fuel -= to - from
	for i := from; i < to; i++ {
		if f.mayChange(f.writes[i], c.Path) {
			add(Written, f.writes[i].At, i)
		}
	}
	if c.Root >= f.p.Globals || len(function.Calls) == 0 {
		return
	}
	calls := f.indirectWrites(c)
	i, _ := slices.BinarySearch(calls, function.First)
	for ; i < len(calls) && calls[i] < function.End; i++ {
		add(Called, calls[i], 0)
	}
}

// mayChange reports whether a write bears on a part of its root. A call does
// only if its callee writes that part through the parameter.
func (f *Form) mayChange(w Write, part memory.Path) bool {
	o, rest := f.Target(w).Overlap(part)
	if o == memory.Disjoint || f.p.Inst(w.At).Op() != grammar.OpFunctionCall || f.fuel < 0 {
		return o != memory.Disjoint
	}
	from, to := f.writesTo(f.Parameter(w), 0, spirv.Index(f.p.Len()))
	for _, inner := range f.writes[from:to] {
		f.fuel--
		if o, _ := f.Target(inner).Overlap(rest); o != memory.Disjoint {
			return true
		}
	}
	return false
}

// indirectWrites lists the calls, in module order, whose callees may write a
// part of a Private variable by its name.
func (f *Form) indirectWrites(c Cell) []spirv.Index {
	c.Func = program.NoFunc
	calls, ok := f.indirect[c]
	if ok {
		return calls
	}
	var writers []program.FuncID
	seen := map[program.FuncID]bool{}
	add := func(writer program.FuncID) {
		f.fuel--
		if !seen[writer] {
			seen[writer] = true
			writers = append(writers, writer)
		}
	}
	from, to := f.writesTo(c.Root, 0, spirv.Index(f.p.Len()))
	f.fuel -= to - from
	for _, w := range f.writes[from:to] {
		if f.mayChange(w, c.Path) {
			add(f.g.Blocks[f.g.BlockOf(f.p.Inst(w.At))].Func)
		}
	}
	for i := 0; i < len(writers); i++ {
		for _, call := range f.p.Functions[writers[i]].Callers {
			calls = append(calls, call.At)
			add(call.Caller)
		}
	}
	slices.Sort(calls)
	f.indirect[c] = calls
	return calls
}

// addRanges sorts the versions from first on, and notes where each starts to
// hold and where it gives way to the one that dominates it.
func (f *Form) addRanges(first int) {
	slices.SortFunc(f.versions[first:], func(x, y Version) int {
		return cmp.Compare(f.position(x.Block, x.At), f.position(y.Block, y.At))
	})
	for id := VersionID(first); int(id) < len(f.versions); id++ {
		p := f.position(f.versions[id].Block, f.versions[id].At)
		f.closeBefore(p)
		f.open = append(f.open, id)
		f.ranges = append(f.ranges, versionRange{p, id})
	}
	f.closeBefore(^position(0))
}

// closeBefore ends the ranges of the open versions that do not dominate a position.
func (f *Form) closeBefore(p position) {
	for len(f.open) > 0 {
		last := len(f.open) - 1
		_, end := f.g.Subtree(f.versions[f.open[last]].Block)
		r := versionRange{position(end) << 32, Initial}
		if r.from > p {
			return
		}
		if last > 0 {
			r.version = f.open[last-1]
		}
		f.open = f.open[:last]
		f.ranges = append(f.ranges, r)
	}
}

// frontier returns a block's dominance frontier, as Cooper, Harvey and Kennedy find it.
func (f *Form) frontier(block cfg.BlockID) []cfg.BlockID {
	function := f.g.Blocks[block].Func
	if f.mapped[function] {
		return f.frontiers[block]
	}
	f.mapped[function] = true
	blocks := f.g.Functions[function]
	for join := blocks.Entry; join < blocks.End && f.fuel >= 0; join++ {
		for _, up := range f.g.Preds(join) {
			for ; f.g.Blocks[up].Reachable() && up != f.g.Blocks[join].Idom; up = f.g.Blocks[up].Idom {
				if known := f.frontiers[up]; len(known) > 0 && known[len(known)-1] == join {
					break
				}
				f.frontiers[up] = append(f.frontiers[up], join)
				f.fuel--
			}
		}
	}
	return f.frontiers[block]
}
