package spirv

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Operand is one operand of an instruction, as the grammar reads it.
type Operand struct {
	// Kind is never a pair: the halves come as two operands. The literals of
	// OpSwitch are of kind LiteralContextDependentNumber, like OpConstant's.
	Kind grammar.Kind
	Arg  int    // where it starts, for [Inst.Arg]
	Len  int    // in words; more than 1 only for strings, wide literals and opaque words
	Word uint32 // its first word
}

// Opaque is the kind of the words that follow something that the grammar does
// not know: an opcode, an enumerant, an extended instruction, or the type of a
// switch's selector. They reach to the end of the instruction.
const Opaque grammar.Kind = 0

// Operands iterates over the operands, the result type and result included.
func (in Inst) Operands() iter.Seq[Operand] {
	return func(yield func(Operand) bool) {
		r := operandReader{in: in, args: in.Args(), yield: yield}
		r.instruction()
	}
}

// checkOperands reports words that are missing or left over.
func (in Inst) checkOperands() error {
	r := operandReader{in: in, args: in.Args()}
	r.instruction()
	switch {
	case r.short.Kind == grammar.KindLiteralString && r.next < len(r.args):
		return errorAt(int(in.start), "a string in %v has no terminating zero", in.Op())
	case r.short.Kind != Opaque:
		name := r.short.Name
		if name == "" {
			name = r.short.Kind.String()
		}
		return errorAt(int(in.start), "%v ends after %d words, before the end of its operand %s", in.Op(), len(r.args)+1, name)
	case r.next < len(r.args):
		return errorAt(int(in.start), "%v has %d words, but its operands end after %d", in.Op(), len(r.args)+1, r.next+1)
	}
	return nil
}

// operandReader matches an instruction's words against the grammar. Its
// methods return false to stop. They recurse only as deep as the grammar nests.
type operandReader struct {
	in    Inst
	args  []uint32
	next  int
	yield func(Operand) bool // nil when only checking
	short grammar.Operand    // the operand for which the words ran out
}

func (r *operandReader) instruction() {
	switch op := r.in.Op(); {
	case r.yield != nil && op.OnlyIDs(len(r.args)):
		r.ids(op.Operands())
	case op.Known():
		r.list(op.Operands())
	default:
		r.opaque()
	}
}

// ids is list for the usual instruction, which is complete and has nothing else.
func (r *operandReader) ids(operands []grammar.Operand) {
	for at, word := range r.args {
		if !r.yield(Operand{operands[min(at, len(operands)-1)].Kind, at, 1, word}) {
			return
		}
	}
}

func (r *operandReader) list(operands []grammar.Operand) bool {
	for i := range operands {
		o := &operands[i]
		if o.Quantifier == grammar.Once && isPlain(o.Kind) && r.next < len(r.args) { // most, by a short cut
			at := r.next
			r.next++
			if r.yield != nil && !r.yield(Operand{o.Kind, at, 1, r.args[at]}) {
				return false
			}
			continue
		}
		for more := o.Quantifier == grammar.Once || r.next < len(r.args); more; {
			if !r.operand(o) {
				return false
			}
			more = o.Quantifier == grammar.Repeated && r.next < len(r.args)
		}
	}
	return true
}

// isPlain reports whether a kind is one of the common ones that are a word with nothing to follow.
func isPlain(kind grammar.Kind) bool {
	return kind == grammar.KindIdRef || kind == grammar.KindIdResult || kind == grammar.KindIdResultType ||
		kind == grammar.KindLiteralInteger
}

// take consumes n words as one operand of a kind.
func (r *operandReader) take(o *grammar.Operand, kind grammar.Kind, n int) bool {
	at := r.next
	if n > len(r.args)-at {
		r.short = *o
		return false
	}
	r.next += n
	return r.yield == nil || r.yield(Operand{kind, at, n, r.args[at]})
}

func (r *operandReader) opaque() bool {
	if left := len(r.args) - r.next; left > 0 {
		r.take(nil, Opaque, left)
	}
	return false
}

func (r *operandReader) operand(o *grammar.Operand) bool {
	word := r.in.Arg(r.next)
	switch o.Kind {
	case grammar.KindIdRef, grammar.KindIdResult, grammar.KindIdResultType:
		return r.take(o, o.Kind, 1)
	case grammar.KindLiteralString:
		n, terminated := stringWords(r.args[r.next:])
		if !terminated {
			n++
		}
		return r.take(o, o.Kind, n)
	case grammar.KindLiteralContextDependentNumber:
		n := numberWords(r.in.Type())
		if n == 0 {
			n = max(1, len(r.args)-r.next)
		}
		return r.take(o, o.Kind, n)
	case grammar.KindPairLiteralIntegerIdRef:
		n := numberWords(r.in.Def(0).Type())
		if n == 0 {
			return r.opaque()
		}
		return r.take(o, grammar.KindLiteralContextDependentNumber, n) && r.take(o, grammar.KindIdRef, 1)
	case grammar.KindLiteralExtInstInteger:
		return r.take(o, o.Kind, 1) && r.extended(word)
	case grammar.KindLiteralSpecConstantOpInteger:
		return r.take(o, o.Kind, 1) && r.embedded(word)
	}

	switch o.Kind.Category() {
	case grammar.CategoryPair:
		return r.list(o.Kind.Parts())
	case grammar.CategoryValue:
		return r.take(o, o.Kind, 1) && r.parameters(o.Kind, word)
	case grammar.CategoryMask:
		ok := r.take(o, o.Kind, 1)
		for rest := word; ok && rest != 0; rest &= rest - 1 {
			ok = r.parameters(o.Kind, rest&-rest)
		}
		return ok
	}
	return r.take(o, o.Kind, 1)
}

func (r *operandReader) parameters(kind grammar.Kind, value uint32) bool {
	parameters, ok := kind.Parameters(value)
	if !ok {
		return r.opaque()
	}
	return len(parameters) == 0 || r.list(parameters)
}

// extended reads an extended instruction's operands, in place of the core
// grammar's "any number of ids". That stands for a non-semantic set, whose
// operands are all ids and whose newer versions may add some.
func (r *operandReader) extended(number uint32) bool {
	imported := r.in.extImport()
	if imported.nonSemantic {
		return true
	}
	ext, ok := imported.set.Instruction(number)
	if !ok {
		return r.opaque()
	}
	r.list(ext.Operands)
	return false
}

// embedded reads the operands of the operation inside an OpSpecConstantOp.
func (r *operandReader) embedded(opcode uint32) bool {
	op := grammar.Op(opcode)
	if uint32(op) != opcode || !op.HasType() || op == grammar.OpSpecConstantOp {
		return r.opaque()
	}
	return r.list(op.Operands()[2:])
}

// numberWords returns how many words a literal of a type takes, or 0 if the
// type is no number.
func numberWords(typ Inst) int {
	if op := typ.Op(); op != grammar.OpTypeInt && op != grammar.OpTypeFloat {
		return 0
	}
	return int((uint64(typ.Arg(1)) + 31) / 32)
}
