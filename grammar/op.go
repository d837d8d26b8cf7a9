package grammar

import "strconv"

// Op is an opcode. Names that Khronos retires stay as aliases.
type Op uint16

// Class is the section of the specification that defines an instruction.
type Class uint8

type opInfo struct {
	name               string
	class              Class
	hasType, hasResult bool
	operands           []Operand
	needs              Needs
}

// info returns the empty first row for an unknown opcode.
func (op Op) info() *opInfo {
	if int(op) >= len(opRows) {
		return &ops[0]
	}
	return &ops[opRows[op]]
}

// LookupOp finds an opcode by its name or an alias, such as "OpLoad".
func LookupOp(name string) (Op, bool) {
	value, ok := lookup(opNames[:], name)
	return Op(value), ok
}

// Known reports whether the grammar has the opcode. The other methods return
// zero values for one that it lacks.
func (op Op) Known() bool { return int(op) < len(opRows) && opRows[op] != 0 }

// String returns the opcode's name, or "Op" and its number if it is unknown.
func (op Op) String() string {
	if !op.Known() {
		return "Op" + strconv.Itoa(int(op))
	}
	return op.info().name
}

// Class returns the instruction's class.
func (op Op) Class() Class { return op.info().class }

// HasType reports whether the first operand is a result type.
func (op Op) HasType() bool { return op.info().hasType }

// HasResult reports whether the instruction defines an id.
func (op Op) HasResult() bool { return op.info().hasResult }

// Operands returns every operand, the result type and result included.
func (op Op) Operands() []Operand { return op.info().operands }

// Needs returns what a module must have to use the instruction.
func (op Op) Needs() Needs { return op.info().needs }
