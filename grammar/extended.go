package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// ExtSet is an extended instruction set. The zero value is a set that the
// grammar does not know, and has no instructions.
type ExtSet uint8

// ExtInstruction is one instruction of an extended set.
type ExtInstruction struct {
	Name     string
	Number   uint32
	Operands []Operand // those that follow the instruction's number
	Needs    Needs
}

type extSetInfo struct {
	// name is what OpExtInstImport says. A final dot stands before a version
	// number, which may be any.
	name         string
	instructions []ExtInstruction // sorted by number
	names        []named
}

// LookupExtSet finds the set that OpExtInstImport imports under a name.
func LookupExtSet(name string) (ExtSet, bool) {
	for i := 1; i < len(extSets); i++ {
		known := extSets[i].name
		if name == known || strings.HasSuffix(known, ".") && strings.HasPrefix(name, known) {
			return ExtSet(i), true
		}
	}
	return 0, false
}

func (s ExtSet) info() *extSetInfo {
	if int(s) >= len(extSets) {
		return &extSets[0]
	}
	return &extSets[s]
}

// String returns the set's name, less the version number of a set that has many.
func (s ExtSet) String() string { return strings.TrimSuffix(s.info().name, ".") }

// Instruction finds an instruction of the set by its number.
func (s ExtSet) Instruction(number uint32) (ExtInstruction, bool) {
	all := s.info().instructions
	// The common sets count from 1, and leave no gaps.
	if i := number - 1; i < uint32(len(all)) && all[i].Number == number {
		return all[i], true
	}
	i, ok := slices.BinarySearchFunc(all, number, func(e ExtInstruction, number uint32) int {
		return cmp.Compare(e.Number, number)
	})
	if !ok {
		return ExtInstruction{}, false
	}
	return all[i], true
}

// Lookup finds the number of an instruction of the set by its name.
func (s ExtSet) Lookup(name string) (uint32, bool) { return lookup(s.info().names, name) }
