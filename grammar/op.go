package grammar

import "strconv"

// Op is an opcode. Names that Khronos retires stay as aliases.
type Op uint16

// Class is the section of the specification that defines an instruction.
type Class uint8

type opInfo struct {
	name     string
	operands []Operand
	needs    Needs
}

// opSummary is what is asked of every instruction in a module, kept small and
// indexed by opcode so that it stays in the cache.
type opSummary struct {
	row                uint16 // in ops; 0 for an unknown opcode
	class              Class
	hasType, hasResult bool
	// An instruction with from fewest to mostIDs arguments has only ids, and
	// one with up to mostWords has only operands of one word.
	fewest             uint8
	mostIDs, mostWords uint16
}

// unknownOp is an opcode that has no instruction.
const unknownOp = len(opSummaries) - 1

func (op Op) summary() *opSummary { return &opSummaries[min(int(op), unknownOp)] }

func (op Op) info() *opInfo { return &ops[op.summary().row] }

// LookupOp finds an opcode by its name or an alias, such as "OpLoad".
func LookupOp(name string) (Op, bool) {
	value, ok := lookup(opNames[:], name)
	return Op(value), ok
}

// Known reports whether the grammar has the opcode. The other methods return
// zero values for one that it lacks.
func (op Op) Known() bool { return op.summary().row != 0 }

// String returns the opcode's name, or "Op" and its number if it is unknown.
func (op Op) String() string {
	if !op.Known() {
		return "Op" + strconv.Itoa(int(op))
	}
	return op.info().name
}

// Class returns the instruction's class.
func (op Op) Class() Class { return op.summary().class }

// HasType reports whether the first operand is a result type.
func (op Op) HasType() bool { return op.summary().hasType }

// HasResult reports whether the instruction defines an id.
func (op Op) HasResult() bool { return op.summary().hasResult }

// Operands returns every operand, the result type and result included.
func (op Op) Operands() []Operand { return op.info().operands }

// Needs returns what a module must have to use the instruction.
func (op Op) Needs() Needs { return op.info().needs }

// OnlyIDs reports whether an instruction with n words after its opcode is sure
// to be complete and to consist of ids alone. Most are, and then there is no
// need to go through [Op.Operands].
func (op Op) OnlyIDs(n int) bool {
	s := op.summary()
	return s.row != 0 && int(s.fewest) <= n && n <= int(s.mostIDs)
}

// OnlyWords is like [Op.OnlyIDs], but also allows numbers of one word and
// enumerants of the kinds that have no parameters.
func (op Op) OnlyWords(n int) bool {
	s := op.summary()
	return s.row != 0 && int(s.fewest) <= n && n <= int(s.mostWords)
}
