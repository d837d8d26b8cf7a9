// Package ssa presents a module's Function and Private variables as
// definitions: for any point, which write or which phi a variable has from.
//
// A cell is one part of one root, within one function. It is put into SSA form
// when something first reads it: phis go on the iterated dominance frontier of
// the writes that overlap it (Cytron et al.), and a read finds the nearest
// dominating version by binary search. So a cell costs in proportion to its
// own writes, not to its function.
package ssa

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Cell is a part of a variable or of a pointer parameter, within a function.
type Cell struct {
	Path memory.Path
	Root spirv.Index
	Func program.FuncID
}

// VersionID is a version's place in its [Form].
type VersionID int32

// Initial stands for a cell as its function finds it.
const Initial VersionID = -1

// Kind says how a version comes about.
type Kind uint8

// The kinds of version.
const (
	// Written: by the instruction, through one of its operands.
	Written Kind = iota
	// Phi: by the paths that meet at the start of the block.
	Phi
	// Called: by a call to a function that writes a Private variable by its name.
	Called
)

// Version is one definition of a cell.
type Version struct {
	Kind  Kind
	At    spirv.Index // the instruction, or the phi's label
	Block cfg.BlockID
	Cell  CellID
	write int32
}

// CellID is a cell's place in its [Form].
type CellID int32

// The budget, in units of about one instruction looked at.
const (
	fuelFloor   = 4 << 20
	fuelPerInst = 48
	versionCost = 8
)

// Form is the SSA form of a sound module without recursion, as far as it has been asked for.
type Form struct {
	variables
	g    *cfg.Graph
	fuel int

	byCell   map[Cell]CellID
	cells    []cell
	versions []Version
	ranges   []versionRange

	frontiers [][]cfg.BlockID // by block
	mapped    []bool          // by function: its frontiers are known
	hasPhi    []CellID        // by block: one more than the last cell given a phi there
	open      []VersionID     // scratch: the versions that dominate the current one
	// indirect lists, for a Private variable, the calls that may write it.
	indirect map[Cell][]spirv.Index
}

// New indexes the writes to a module's variables.
func New(p *program.Program, g *cfg.Graph, table *memory.Table) *Form {
	return &Form{
		variables: newVariables(p, table),
		g:         g,
		fuel:      fuelFloor + fuelPerInst*p.Len(),
		byCell:    map[Cell]CellID{},
		indirect:  map[Cell][]spirv.Index{},
		frontiers: make([][]cfg.BlockID, len(g.Blocks)),
		mapped:    make([]bool, len(p.Functions)),
		hasPhi:    make([]CellID, len(g.Blocks)),
	}
}

// Find returns a cell of a root that is not pooled, putting it into SSA form
// if it is new. It fails once the module's budget is used up.
func (f *Form) Find(c Cell) (id CellID, ok bool) {
	if id, known := f.byCell[c]; known {
		return id, true
	}
	if f.fuel < 0 {
		return 0, false
	}
	id = f.build(c)
	if f.fuel < 0 { // Phis may be missing.
		return 0, false
	}
	f.byCell[c] = id
	return id, true
}

// Cell returns what [Form.Find] was given.
func (f *Form) Cell(id CellID) Cell { return f.cells[id].Cell }

// Version returns any but [Initial].
func (f *Form) Version(id VersionID) Version { return f.versions[id] }

// Reaching returns the version of a cell that holds just before an instruction of a block.
func (f *Form) Reaching(id CellID, block cfg.BlockID, before spirv.Index) VersionID {
	c := f.cells[id]
	ranges := f.ranges[c.first:c.end]
	byStart := func(r versionRange, p position) int { return cmp.Compare(r.from, p) }
	i, _ := slices.BinarySearchFunc(ranges, f.position(block, before), byStart)
	if i == 0 {
		return Initial
	}
	return ranges[i-1].version
}

// WritesOf returns the write of a [Written] version, and then those that its
// instruction makes through later operands to the same root.
func (f *Form) WritesOf(v Version) []Write {
	rest := f.writes[v.write:]
	n := 1
	for n < len(rest) && compareWrites(rest[0], rest[n]) == 0 {
		n++
	}
	return rest[:n]
}
