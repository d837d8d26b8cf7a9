package edit

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Place is where instructions can go. Those put there stand in the order of their coming.
type Place struct {
	e      *Editor
	before ref
}

// Before returns the place just ahead of an instruction.
func (in Inst) Before() Place { return Place{in.e, in.n} }

// After returns the place between an instruction and what follows it now.
func (in Inst) After() Place { return Place{in.e, in.node().next} }

// End returns the place at the end of the module.
func (e *Editor) End() Place { return Place{e, root} }

// Add inserts an instruction. Its result, if it has one, is from [Editor.NewID].
func (p Place) Add(op grammar.Op, args ...uint32) Inst {
	e := p.e
	in := Inst{e, ref(len(e.nodes))}
	e.nodes = append(e.nodes, node{})
	e.link(in.n, p.before)
	in.Set(op, args...)
	if def := e.newDef(in.Result()); def != nil {
		*def = in.n
	}
	return in
}

// Define inserts an instruction with a new result. typ is ignored if the opcode takes none.
func (p Place) Define(op grammar.Op, typ spirv.ID, operands ...uint32) spirv.ID {
	id := p.e.NewID()
	args := append(make([]uint32, 0, 8), uint32(typ), uint32(id))
	if !op.HasType() {
		args = args[1:]
	}
	p.Add(op, append(args, operands...)...)
	return id
}

// Move brings an instruction here.
func (p Place) Move(in Inst) {
	in.touch()
	in.Delete()
	p.e.link(in.n, p.before)
}

// A section is a part of the module's logical layout.
type section int

const (
	capabilities section = iota
	extensions
	modes // imports, the memory model, entry points and their modes
	debug
	annotations
	globals
	functions
)

// end returns the node, which is no instruction, that closes a section other than the last.
func (s section) end() ref { return ref(s) + 1 }

// sectionOf returns the first section in which an opcode may stand.
func sectionOf(op grammar.Op) section {
	switch {
	case op == grammar.OpExtension:
		return extensions
	case op == grammar.OpFunction:
		return functions
	case op == grammar.OpLine, op == grammar.OpNoLine, op == grammar.OpTypeForwardPointer:
		return globals
	case op == grammar.OpExtInstImport, op.Class() == grammar.ClassModeSetting && op != grammar.OpCapability:
		return modes
	case op.Class() == grammar.ClassDebug:
		return debug
	case op.Class() == grammar.ClassAnnotation:
		return annotations
	case op.HasResult():
		return globals
	}
	return capabilities
}

// Add appends an instruction to the section ahead of the functions in which its opcode belongs.
func (e *Editor) Add(op grammar.Op, args ...uint32) Inst {
	return Place{e, sectionOf(op).end()}.Add(op, args...)
}
