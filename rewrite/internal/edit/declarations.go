package edit

import (
	"encoding/binary"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// declarations finds types and constants. Its tables are filled on first use.
type declarations struct {
	types     map[string]Inst // by typeKey
	constants map[constantKey]Inst

	chooser    *spirv.Editor // is only asked which of the source's constants to use
	addedWords map[uint32]spirv.ID
	wordType   spirv.ID
	lastWord   Inst

	interfaces map[Inst][]spirv.ID // what each entry point has yet to list
}

type constantKey struct {
	typ   spirv.ID
	value uint32
}

func typeKey(key []byte, op grammar.Op, operands []uint32) []byte {
	key = binary.LittleEndian.AppendUint16(key, uint16(op))
	for _, word := range operands {
		key = binary.LittleEndian.AppendUint32(key, word)
	}
	return key
}

func (e *Editor) indexGlobals() {
	if e.types != nil {
		return
	}
	e.types, e.constants = make(map[string]Inst, 24), make(map[constantKey]Inst, 24)
	for in := range e.Globals() {
		e.index(in)
	}
}

// index keeps the first of equal types and the last of equal constants. A seed's bytes depend on that.
func (e *Editor) index(in Inst) {
	switch op := in.Op(); {
	case op == grammar.OpConstantNull, op == grammar.OpConstantFalse:
		e.constants[constantKey{in.Type(), 0}] = in
	case op == grammar.OpConstantTrue:
		e.constants[constantKey{in.Type(), 1}] = in
	case op == grammar.OpConstant && len(in.Args()) == 3:
		e.constants[constantKey{in.Type(), in.Arg(2)}] = in
	case op.Class() == grammar.ClassTypeDeclaration && op.HasResult():
		key := typeKey(make([]byte, 0, 32), op, in.Args()[1:])
		if !e.types[string(key)].present() {
			e.types[string(key)] = in
		}
	}
}

func (in Inst) present() bool { return in.Exists() && !in.Deleted() }

// Declare adds a type, a constant or a variable behind all others, even if it has an equal.
func (e *Editor) Declare(op grammar.Op, typ spirv.ID, operands ...uint32) spirv.ID {
	e.indexGlobals()
	id := Place{e, globals.end()}.Define(op, typ, operands...)
	e.index(e.Def(id))
	return id
}

// Type finds or adds a type. It does not look at decorations: where they matter, use [Editor.Declare].
func (e *Editor) Type(op grammar.Op, operands ...uint32) spirv.ID {
	e.indexGlobals()
	key := typeKey(make([]byte, 0, 32), op, operands)
	if found := e.types[string(key)]; found.present() {
		return found.Result()
	}
	return e.Declare(op, 0, operands...)
}

// Pointer finds or adds a pointer type.
func (e *Editor) Pointer(class grammar.StorageClass, to spirv.ID) spirv.ID {
	return e.Type(grammar.OpTypePointer, uint32(class), uint32(to))
}

func (in Inst) isWordType() bool { return in.Is(grammar.OpTypeInt) && in.Arg(1) == 32 }

// ConstantOf finds or adds a 32-bit integer, a boolean from 0 or 1, or from 0 the null of any other type.
func (e *Editor) ConstantOf(typ spirv.ID, value uint32) spirv.ID {
	e.indexGlobals()
	if found := e.constants[constantKey{typ, value}]; found.present() {
		return found.Result()
	}
	switch def := e.Def(typ); {
	case def.isWordType():
		return e.Declare(grammar.OpConstant, typ, value)
	case !def.Is(grammar.OpTypeBool):
		return e.Declare(grammar.OpConstantNull, typ)
	case value == 0:
		return e.Declare(grammar.OpConstantFalse, typ)
	}
	return e.Declare(grammar.OpConstantTrue, typ)
}

// Constant returns a 32-bit integer of either sign, as [spirv.Editor.Constant] chooses and places it.
func (e *Editor) Constant(value uint32) spirv.ID {
	if e.chooser == nil {
		e.chooser, e.addedWords = e.from.Module.Edit(), map[uint32]spirv.ID{}
	}
	chosen := e.from.Module.Def(e.chooser.Constant(value))
	if e.Inst(chosen).present() {
		return chosen.Result()
	}
	if e.wordType == 0 {
		e.findWordType()
	}
	if e.addedWords[value] == 0 {
		id := e.lastWord.After().Define(grammar.OpConstant, e.wordType, value)
		e.addedWords[value], e.lastWord = id, e.Def(id)
	}
	return e.addedWords[value]
}

func (e *Editor) findWordType() {
	for in := range e.Globals() {
		if unsigned := in.Arg(2) == 0; in.isWordType() && (unsigned || e.wordType == 0) {
			e.wordType = in.Result()
		}
	}
	if e.wordType == 0 {
		e.wordType = e.Type(grammar.OpTypeInt, 32, 0)
	}
	e.lastWord = e.Def(e.wordType)
}

// AddGlobal declares a variable. Pass it to [Editor.UseGlobal] for each entry point that reaches it.
func (e *Editor) AddGlobal(class grammar.StorageClass, typ spirv.ID) spirv.ID {
	return e.Declare(grammar.OpVariable, e.Pointer(class, typ), uint32(class))
}

// UseGlobal has an OpEntryPoint list a variable in the end, if it must and does not yet.
// Before SPIR-V 1.4 it lists only inputs and outputs.
func (e *Editor) UseGlobal(entry Inst, variable spirv.ID) {
	class := grammar.StorageClass(e.Def(variable).Arg(2))
	inputOrOutput := class == grammar.StorageClassInput || class == grammar.StorageClassOutput
	if !inputOrOutput && e.from.Module.Version() < grammar.V1_4 {
		return
	}
	if e.interfaces == nil {
		e.interfaces = map[Inst][]spirv.ID{}
	}
	e.interfaces[entry] = append(e.interfaces[entry], variable)
}

func (e *Editor) extendInterfaces() {
	for entry, variables := range e.interfaces {
		args := entry.Args()
		nameEnd := 2
		for nameEnd < len(args) && args[nameEnd]>>24 != 0 { // A string is padded with zeros.
			nameEnd++
		}
		listed := map[spirv.ID]bool{}
		for i := nameEnd + 1; i < len(args); i++ {
			listed[spirv.ID(args[i])] = true
		}
		for _, variable := range variables {
			if !listed[variable] {
				listed[variable] = true
				args = append(args, uint32(variable))
			}
		}
		entry.Set(grammar.OpEntryPoint, args...)
	}
}
