package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// contents returns the node of a part of what a private pointer points to,
// just before an instruction.
func (b *builder) contents(def spirv.Inst, part memory.Path, before spirv.Inst) nodeID {
	if b.WGSL && b.wgslCause(def) == wgslPrivate {
		return b.privateContents()
	}
	at := b.Memory().Pointer(def)
	return b.rootContents(at.Root, at.Part(part), before)
}

func (b *builder) rootContents(root spirv.Index, part memory.Path, before spirv.Inst) nodeID {
	if b.SSA().Pooled(root) {
		return b.pool()
	}
	if b.WGSL {
		part = memory.Whole
	}
	cell, ok := b.SSA().Find(ssa.Cell{Path: part, Root: root, Func: b.funcOf(before)})
	if !ok {
		b.source(outOfFuel)
		return same
	}
	return b.reaching(cell, b.g.BlockOf(before), before.Index())
}

// reaching returns the node of the version of a cell that holds just before an instruction.
func (b *builder) reaching(id ssa.CellID, block cfg.BlockID, before spirv.Index) nodeID {
	b.fuel--
	form := b.SSA()
	cell, number := form.Cell(id), form.Reaching(id, block, before)
	if number == ssa.Initial {
		return b.initial(cell)
	}
	version, kind := form.Version(number), writeNode
	if in := b.p.Inst(version.At); version.Kind == ssa.Phi {
		kind = phiNode
	} else if in.Op() == grammar.OpStore && !b.WGSL {
		// What a store replaces outright is the stored value itself.
		store := view.Store(in)
		if o, rest := b.Memory().Pointer(store.Pointer()).Overlap(cell.Path); o == memory.Total {
			return b.value(store.Value(), rest)
		}
	}
	for len(b.versions) <= int(number) {
		b.versions = append(roomy(b.versions, b.p.Len()), same)
	}
	return b.once(&b.versions[number], node{kind: kind, at: int32(number)})
}

// initial returns the node of a cell when its function starts.
func (b *builder) initial(c ssa.Cell) nodeID {
	root := b.p.Inst(c.Root)
	switch initializer := view.Variable(root).Initializer(); {
	case root.Op() == grammar.OpFunctionParameter:
	case c.Root < b.p.Globals && (len(b.p.Functions[c.Func].Callers) > 0 || b.exported(c.Func)):
	case initializer.Exists():
		return b.value(initializer, c.Path)
	default:
		return undefined
	}
	return b.formalIn(c.Func, cellRole, c.Root, c.Path)
}

func (b *builder) expandPhi(phi ssa.Version) {
	b.buffer = b.buffer[:0]
	for _, pred := range b.g.Preds(phi.Block) {
		if b.g.Blocks[pred].Reachable() {
			b.buffer = append(b.buffer, b.reaching(phi.Cell, pred, b.g.Blocks[pred].Last))
		}
	}
	b.choose(b.buffer, phi.Block)
}

func (b *builder) expandWrite(v ssa.Version) {
	form := b.SSA()
	cell := form.Cell(v.Cell)
	if v.Kind == ssa.Called {
		b.dependOn(b.actualOut(b.p.Inst(v.At), cellRole, cell.Root, cell.Path))
		return
	}
	if b.WGSL {
		b.dependOn(b.point(b.p.Inst(v.At)))
	}
	writes := form.WritesOf(v)
	o, rest := form.Target(writes[0]).Overlap(cell.Path)
	replaces := b.dependOnWritten(writes[0], rest)
	if !replaces || o != memory.Total {
		b.dependOn(b.reaching(v.Cell, v.Block, v.At))
	}
	// Two arguments of one call may each be a part of the cell.
	for _, other := range writes[1:] {
		b.fuel--
		if o, rest := form.Target(other).Overlap(cell.Path); o != memory.Disjoint {
			b.dependOnWritten(other, rest)
		}
	}
}

// dependOnWritten adds where a write goes and a part of what it writes. It
// returns false if the instruction may leave some of its target as it was.
func (b *builder) dependOnWritten(w ssa.Write, part memory.Path) (replaces bool) {
	in := b.p.Inst(w.At)
	b.dependOn(b.operand(in.Def(int(w.Arg)), memory.Whole))
	switch in.Op() {
	case grammar.OpStore:
		b.dependOn(b.operand(view.Store(in).Value(), part))
	case grammar.OpCopyMemory:
		b.load(in, view.Copy(in).Source(), part)
	case grammar.OpFunctionCall:
		b.dependOn(b.actualOut(in, cellRole, b.SSA().Parameter(w), part))
	default:
		b.compute(in, memory.Whole)
		return isGLSL(in)
	}
	return true
}

func (b *builder) pool() nodeID { return b.keyed(node{kind: poolNode}) }

func (b *builder) expandPool() {
	form := b.SSA()
	if form.Tampered() {
		b.source(unknownInstruction)
	}
	for _, w := range form.Writes() {
		in := b.p.Inst(w.At)
		if !form.Pooled(w.Root) || !b.runs(in) {
			continue
		}
		b.dependOn(b.operand(in.Def(int(w.Arg)), memory.Whole))
		b.dependOn(b.site(in))
		// A call's writes are in the list already, as those of its callee.
		if in.Op() != grammar.OpFunctionCall {
			b.dependOn(b.add(node{kind: pooledWriteNode, at: int32(w.At), of: w.Arg}))
		}
	}
}
