package asm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// expect puts operands ahead of those already expected.
func (a *assembler) expect(operands []grammar.Operand) {
	for _, o := range slices.Backward(operands) {
		a.pending = append(a.pending, o)
	}
}

// operands reads what follows the opcode, as the grammar directs.
func (a *assembler) operands(opcode token) error {
	a.pending = a.pending[:0]
	a.expect(a.op.Operands())
	for len(a.pending) > 0 {
		o := a.pending[len(a.pending)-1]
		a.pending = a.pending[:len(a.pending)-1]
		var err error
		switch {
		case o.Kind == grammar.KindIdResult:
			err = a.placeResult()
		case a.atBoundary() && o.Quantifier == grammar.Once:
			err = a.errorAt(opcode, "%v lacks its operand %s", a.op, cmp.Or(o.Name, o.Kind.String()))
		case a.atBoundary():
		case a.next.startsWith('!'):
			return a.rawOperands()
		default:
			if o.Quantifier == grammar.Repeated {
				a.pending = append(a.pending, o)
			}
			err = a.operand(o.Kind)
		}
		if err != nil {
			return err
		}
	}
	if !a.atBoundary() && !a.next.startsWith('!') {
		return a.errorAt(a.next, "%v is neither an operand of %v nor the start of an instruction", a.next, a.op)
	}
	return nil
}

// placeResult adds the result if its place has come.
func (a *assembler) placeResult() error {
	result := a.result
	if result.text == "" || len(a.words) < resultPosition(a.op) {
		return nil
	}
	a.result = token{}
	return a.appendID(result)
}

// rawOperands reads the rest of an instruction without the grammar, which an
// immediate such as !42 sets aside.
func (a *assembler) rawOperands() error {
	for !a.atBoundary() {
		var err error
		switch t := a.take(); {
		case t.startsWith('%'):
			err = a.appendID(t)
		case t.startsWith('"'):
			err = a.appendString(t)
		case t.startsWith('!'):
			err = a.appendNumber(token{text: t.text[1:], offset: t.offset}, uint32Type)
		case strings.Contains(t.text, "."):
			err = a.appendNumber(t, float32Type)
		case t.startsWith('-'):
			err = a.appendNumber(t, int32Type)
		default:
			err = a.appendNumber(t, uint32Type)
		}
		if err = cmp.Or(err, a.placeResult()); err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) operand(kind grammar.Kind) error {
	switch kind {
	case grammar.KindLiteralString:
		return a.appendString(a.take())
	case grammar.KindLiteralInteger:
		return a.appendNumber(a.take(), uint32Type)
	case grammar.KindLiteralFloat:
		return a.appendNumber(a.take(), float32Type)
	case grammar.KindLiteralContextDependentNumber:
		return a.appendNumber(a.take(), a.definitionAt(1).number)
	case grammar.KindPairLiteralIntegerIdRef: // a case, as wide as the selector
		a.expect(kind.Parts()[1:])
		return a.appendNumber(a.take(), a.definitionAt(1).number)
	case grammar.KindLiteralExtInstInteger:
		return a.appendExtended(a.take())
	case grammar.KindLiteralSpecConstantOpInteger:
		return a.appendEmbedded(a.take())
	}
	switch kind.Category() {
	case grammar.CategoryID:
		return a.appendID(a.take())
	case grammar.CategoryPair:
		a.expect(kind.Parts())
		return nil
	case grammar.CategoryMask:
		return a.appendMask(a.take(), kind)
	}
	t := a.take()
	value, ok := lookup(t.text, kind.Lookup)
	if !ok {
		return a.errorAt(t, "unknown %v %v", kind, t)
	}
	a.words = append(a.words, value)
	a.expectParameters(kind, value)
	return nil
}

func (a *assembler) expectParameters(kind grammar.Kind, value uint32) {
	e, _ := kind.Enumerant(value)
	a.expect(e.Parameters)
}

func (a *assembler) appendMask(t token, kind grammar.Kind) error {
	var mask uint32
	for name := range strings.SplitSeq(t.text, "|") {
		bit, ok := lookup(name, kind.Lookup)
		if !ok {
			return a.errorAt(t, "unknown %v bit in %v", kind, t)
		}
		mask |= bit
	}
	a.words = append(a.words, mask)
	for bit := uint32(1) << 31; bit != 0; bit >>= 1 {
		if mask&bit != 0 {
			a.expectParameters(kind, bit)
		}
	}
	return nil
}

func (a *assembler) appendString(t token) error {
	switch {
	case !t.startsWith('"'):
		return a.errorAt(t, "%v needs a string in double quotes here, not %v", a.op, t)
	case t.unclosed:
		return a.errorAt(t, "the string has no closing quote")
	case strings.Contains(t.text, "\x00"):
		return a.errorAt(t, "a string cannot hold a zero byte")
	}
	a.words = appendString(a.words, unquote(t.text))
	return nil
}

func (a *assembler) appendNumber(t token, typ numberType) (err error) {
	if typ.width == 0 {
		return a.errorAt(t, "the type of %v is no integer or float type declared above", t)
	}
	if a.words, err = typ.append(a.words, t.text); err != nil {
		return a.errorAt(t, "%v needs a %v here, and %v %v", a.op, typ, t, err)
	}
	return nil
}

// appendExtended reads the name or number of an extended instruction. Its own
// operands replace the core grammar's "any number of ids", except in a
// non-semantic set, whose newer versions may add some.
func (a *assembler) appendExtended(t token) error {
	imported := a.definitionAt(len(a.words) - 1)
	number, ok := imported.set.Lookup(t.text)
	if !ok {
		value, err := uint32Type.parseInteger(t.text)
		if err != nil {
			return a.errorAt(t, "%v is no known instruction of a set imported above", t)
		}
		number = uint32(value)
	}
	a.words = append(a.words, number)
	if ext, ok := imported.set.Instruction(number); ok && !imported.nonSemantic {
		a.pending = a.pending[:0]
		a.expect(ext.Operands)
	}
	return nil
}

// appendEmbedded reads the operation of an OpSpecConstantOp.
func (a *assembler) appendEmbedded(t token) error {
	op, ok := lookupOp("Op" + t.text)
	if !ok || !embeddable(op) {
		return a.errorAt(t, "%v needs an operation such as IAdd here, not %v", a.op, t)
	}
	a.words = append(a.words, uint32(op))
	a.expect(op.Operands()[2:])
	return nil
}
