// Package asm reads and writes SPIR-V assembly, the text form that spirv-dis
// prints and spirv-as reads.
package asm

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Options adjusts [Assemble].
type Options struct {
	// Version goes into the module's header when the text does not open with
	// a comment such as "; Version: 1.3". Zero means 1.6.
	Version grammar.Version
}

// Assemble turns text into a little-endian binary module. It checks only the
// syntax. Its errors are of type [*SyntaxError].
//
// An id such as %12 keeps its number. Any other, %0 and %012 among them, is a
// name and gets the lowest number that is free. The bound is one above the
// highest id, whatever a header comment says, as edits leave that stale.
func Assemble(text []byte, opts Options) ([]byte, error) {
	a := assembler{
		lexer:   newLexer(string(text)),
		names:   map[string]spirv.ID{},
		defined: map[spirv.ID]definition{},
	}
	h := header{version: cmp.Or(opts.Version, grammar.V1_6)}
	if err := h.read(&a.lexer); err != nil {
		return nil, err
	}
	if err := a.reserveNumericIDs(); err != nil {
		return nil, err
	}
	module := make([]byte, headerBytes, headerBytes+len(text)/2)
	for a.next.text != "" {
		a.words = a.words[:0]
		if err := a.instruction(); err != nil {
			return nil, err
		}
		a.remember()
		module = appendWords(module, a.words...)
	}
	appendWords(module[:0], magic, uint32(h.version), h.generator, uint32(a.highest)+1, 0)
	return module, nil
}

func appendWords(module []byte, words ...uint32) []byte {
	for _, word := range words {
		module = binary.LittleEndian.AppendUint32(module, word)
	}
	return module
}

type assembler struct {
	lexer

	names    map[string]spirv.ID
	reserved map[spirv.ID]bool // the ids that the text spells as numbers
	lastName spirv.ID
	highest  spirv.ID
	defined  map[spirv.ID]definition

	// The current instruction.
	words   []uint32
	op      grammar.Op
	result  token             // empty once it is among the words
	pending []grammar.Operand // the operands still expected, last first
}

// definition is what later instructions need to know of an id to encode their
// literals.
type definition struct {
	number      numberType // of a type, or of a value's type
	set         grammar.ExtSet
	nonSemantic bool
}

// numericID returns the number of an id that is written as one.
func numericID(t token) (uint64, bool) {
	if len(t.text) < 2 || t.text[0] != '%' || t.text[1] == '0' || strings.TrimLeft(t.text[1:], "0123456789") != "" {
		return 0, false
	}
	number, _ := strconv.ParseUint(t.text[1:], 10, 64) // which saturates
	return number, true
}

// reserveNumericIDs looks through the whole text, so that no name takes a
// number that appears further down.
func (a *assembler) reserveNumericIDs() error {
	a.reserved = map[spirv.ID]bool{}
	for ahead := a.lexer; ahead.next.text != ""; {
		t := ahead.take()
		if number, ok := numericID(t); number > maxID {
			return a.errorAt(t, "the id %v is above SPIR-V's limit of %d", t, maxID)
		} else if ok {
			a.reserved[spirv.ID(number)] = true
		}
	}
	return nil
}

func (a *assembler) appendID(t token) error {
	if len(t.text) < 2 || t.text[0] != '%' || strings.ContainsAny(t.text[1:], `%"`) {
		return a.errorAt(t, "%v needs an id such as %%1 or %%name here, not %v", a.op, t)
	}
	number, numeric := numericID(t)
	id := spirv.ID(number)
	if !numeric {
		id = a.names[t.text]
	}
	if id == 0 {
		for a.lastName++; a.reserved[a.lastName]; {
			a.lastName++
		}
		if id = a.lastName; id > maxID {
			return a.errorAt(t, "there are more ids than SPIR-V's limit of %d", maxID)
		}
		a.names[t.text] = id
	}
	a.highest = max(a.highest, id)
	a.words = append(a.words, uint32(id))
	return nil
}

func (a *assembler) instruction() error {
	a.op, a.result = grammar.OpNop, token{}
	switch {
	case a.after.text == "=":
		if a.result = a.take(); !a.result.startsWith('%') {
			return a.errorAt(a.result, "a result is an id such as %%1 or %%name, not %v", a.result)
		}
		a.take()
	case a.next.startsWith('!'):
		return a.rawOperands()
	case a.next.text == "OpUnknown":
		return a.unknownInstruction()
	}

	name := a.take()
	op, known := lookupOp(name.text)
	switch {
	case !name.isOpcode():
		return a.errorAt(name, "expected an instruction such as OpReturn or %%1 = OpTypeVoid, not %v", name)
	case !known:
		return a.errorAt(name, "unknown instruction %v (the grammar is that of SPIRV-Headers %s)", name, grammar.Revision())
	case op.HasResult() && a.result.text == "":
		return a.errorAt(name, "%v needs a result, as in %%name = %v", op, op)
	case !op.HasResult() && a.result.text != "":
		return a.errorAt(a.result, "%v has no result to assign to %v", op, a.result)
	}
	a.op, a.words = op, append(a.words, 0)
	if err := a.operands(name); err != nil {
		return err
	}
	if len(a.words) > math.MaxUint16 {
		return a.errorAt(name, "%v takes %d words, above SPIR-V's limit of %d", op, len(a.words), math.MaxUint16)
	}
	a.words[0] = uint32(len(a.words))<<16 | uint32(op)
	return nil
}

// unknownInstruction reads "OpUnknown(opcode, word count) operands".
func (a *assembler) unknownInstruction() error {
	name := a.take()
	open, opcode, comma, count, closing := a.take(), a.take(), a.take(), a.take(), a.take()
	low, errOpcode := numberType{width: 16}.parseInteger(opcode.text)
	high, errCount := numberType{width: 16}.parseInteger(count.text)
	if open.text != "(" || comma.text != "," || closing.text != ")" || errOpcode != nil || errCount != nil {
		return a.errorAt(name, "expected OpUnknown(opcode, word count)")
	}
	a.op, a.words = grammar.Op(low), append(a.words, uint32(high<<16|low))
	if err := a.rawOperands(); err != nil {
		return err
	}
	if len(a.words) != int(high) {
		return a.errorAt(count, "OpUnknown claims %d words, but has %d", high, len(a.words))
	}
	return nil
}

// remember notes what the instruction just read defines. Of two definitions
// the first holds, as it does in a decoded module.
func (a *assembler) remember() {
	at := resultPosition(a.op)
	if at == 0 || at >= len(a.words) {
		return
	}
	id := spirv.ID(a.words[at])
	if _, again := a.defined[id]; again {
		return
	}
	d := definition{number: numberTypeOf(a.op, a.words[1:])}
	if a.op.HasType() {
		d.number = a.definitionAt(1).number
	} else if a.op == grammar.OpExtInstImport {
		name, _, _ := strings.Cut(string(appendWords(nil, a.words[2:]...)), "\x00")
		d.set, _ = grammar.LookupExtSet(name)
		d.nonSemantic = strings.HasPrefix(name, "NonSemantic.")
	}
	a.defined[id] = d
}

// definitionAt returns what is known of the id in a word of the current instruction.
func (a *assembler) definitionAt(word int) definition { return a.defined[spirv.ID(a.words[word])] }
