// Package grammar describes SPIR-V's instructions and operands, as Khronos's
// machine-readable grammar gives them.
//
// The tables are generated from the files under khronos/ and are plain static
// data, so importing the package costs nothing at start-up. Slices that it
// returns point into those tables and must not be modified.
package grammar

//go:generate go run ./internal/generate

import (
	"slices"
	"strconv"
	"strings"
)

// Version is a SPIR-V version as the module header holds it: 0x00010300 is 1.3.
type Version uint32

// The versions of SPIR-V.
const (
	V1_0 Version = 0x10000 + iota<<8
	V1_1
	V1_2
	V1_3
	V1_4
	V1_5
	V1_6

	// Never is later than every version.
	Never Version = 0xFFFFFFFF
)

func (v Version) String() string {
	return strconv.Itoa(int(v>>16&0xFF)) + "." + strconv.Itoa(int(v>>8&0xFF))
}

// Revision returns the version of the SPIRV-Headers package that the tables
// were generated from.
func Revision() string { return revision }

// Needs says what a module must have before it uses an instruction or an
// enumerant.
type Needs struct {
	// First and Last bound the versions whose core has it. First is Never
	// for what only an extension provides; Last is Never unless it was removed.
	First, Last Version
	// Capabilities lists those that enable it; any one will do. For a
	// capability, it lists those that declaring it implies.
	Capabilities []Capability
	// Extensions lists those that provide it before First; any one will do.
	Extensions []string
}

// Quantifier says how often an operand occurs.
type Quantifier uint8

// The quantifiers.
const (
	Once     Quantifier = iota
	Optional            // at most once
	Repeated            // any number of times, to the end of the instruction
)

// Operand describes one operand of an instruction, or one parameter of an
// enumerant.
type Operand struct {
	Kind       Kind
	Quantifier Quantifier
	Name       string // as the specification has it; may be empty
}

// named maps a name or an alias to its number, in tables sorted by name.
type named struct {
	name  string
	value uint32
}

func lookup(table []named, name string) (uint32, bool) {
	i, ok := slices.BinarySearchFunc(table, name, func(n named, name string) int {
		return strings.Compare(n.name, name)
	})
	if !ok {
		return 0, false
	}
	return table[i].value, true
}
