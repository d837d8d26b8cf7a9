package asm

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Disassemble returns a module's text: a header comment, then each instruction
// as [Format] writes it.
func Disassemble(m *spirv.Module) []byte {
	text := fmt.Appendf(nil, "; SPIR-V\n; Version: %v\n; Generator: Unknown(%d); %d\n; Bound: %d\n; Schema: %d\n",
		m.Version(), m.Generator()>>16, m.Generator()&0xFFFF, m.Bound(), m.Schema())
	for in := range m.All() {
		text = append(appendInst(text, in), '\n')
	}
	return text
}

// Format returns one instruction with numeric ids, such as "%7 = OpLoad %2 %5".
// A word that has no spelling is written as an immediate, such as "!9999".
//
// Assembly has no escapes for control characters, so strings keep theirs:
// escape the result before showing it in a terminal.
func Format(in spirv.Inst) string { return string(appendInst(nil, in)) }

func appendInst(text []byte, in spirv.Inst) []byte {
	op := in.Op()
	if !op.Known() || op.HasResult() && !spellableID(in.Result()) {
		return appendImmediates(fmt.Appendf(text, "OpUnknown(%d, %d)", uint16(op), len(in.Args())+1), in.Args())
	}
	if op.HasResult() {
		text = append(appendID(text, in.Result()), " = "...)
	}
	text = append(text, op.String()...)
	raw := false // an assembler stops following the grammar at the first immediate
	resultArg := resultPosition(op) - 1
	for o := range in.Operands() {
		if o.Arg == resultArg {
			continue
		}
		if isID := o.Kind.Category() == grammar.CategoryID; isID && spellableID(spirv.ID(o.Word)) {
			text = appendID(append(text, ' '), spirv.ID(o.Word))
			continue
		}
		if spelling, ok := spell(in, o); ok && !raw {
			text = append(append(text, ' '), spelling...)
			continue
		}
		raw = true
		text = appendImmediates(text, in.Args()[o.Arg:o.Arg+o.Len])
	}
	return text
}

// maxID is the highest id below SPIR-V's limit on the bound.
const maxID = 0x3FFFFF - 1

func spellableID(id spirv.ID) bool { return id != 0 && id <= maxID }

// resultPosition returns which word of an instruction is its result, or 0.
func resultPosition(op grammar.Op) int {
	switch {
	case op.HasType():
		return 2
	case op.HasResult():
		return 1
	}
	return 0
}

func appendID(text []byte, id spirv.ID) []byte {
	return strconv.AppendUint(append(text, '%'), uint64(id), 10)
}

func appendImmediates(text []byte, words []uint32) []byte {
	for _, word := range words {
		text = strconv.AppendUint(append(text, " !"...), uint64(word), 10)
	}
	return text
}

// spell returns an operand's text, if it has one that reads back as the same words.
func spell(in spirv.Inst, o spirv.Operand) (string, bool) {
	words := in.Args()[o.Arg : o.Arg+o.Len]
	switch o.Kind {
	case grammar.KindLiteralInteger:
		return uint32Type.format(words)
	case grammar.KindLiteralFloat:
		return float32Type.format(words)
	case grammar.KindLiteralString:
		text := in.Text(o.Arg)
		return quote(text), slices.Equal(appendString(nil, text), words)
	case grammar.KindLiteralContextDependentNumber:
		user := in
		if in.Op() == grammar.OpSwitch {
			user = in.Def(0)
		}
		typ := user.Type()
		spelling, ok := numberTypeOf(typ.Op(), typ.Args()).format(words)
		return spelling, ok && typ.Index() < user.Index() && user.Index() <= in.Index()
	case grammar.KindLiteralExtInstInteger:
		if in.Def(2).Op() != grammar.OpExtInstImport || in.Def(2).Index() > in.Index() {
			return "", false
		}
		if ext, ok := in.ExtSet().Instruction(o.Word); ok {
			return ext.Name, true
		}
		return strconv.FormatUint(uint64(o.Word), 10), in.NonSemantic()
	case grammar.KindLiteralSpecConstantOpInteger:
		op := grammar.Op(o.Word)
		return op.String()[len("Op"):], uint32(op) == o.Word && embeddable(op)
	}
	_, known := o.Kind.Enumerant(o.Word)
	if o.Kind.Category() == grammar.CategoryMask {
		for rest := o.Word; rest != 0; rest &= rest - 1 {
			if _, known = o.Kind.Enumerant(rest & -rest); !known {
				break
			}
		}
	}
	return o.Kind.Format(o.Word), known
}

// embeddable reports whether op has the shape of an OpSpecConstantOp's operation.
func embeddable(op grammar.Op) bool { return op.HasType() && op != grammar.OpSpecConstantOp }
