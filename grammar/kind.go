package grammar

import (
	"sort"
	"strconv"
	"strings"
)

// Kind is the kind of an operand. Its numeric value is private to one build.
type Kind uint8

// Category groups the kinds by how they are encoded.
type Category uint8

// The categories.
const (
	CategoryID      Category = iota + 1 // one word that names a result
	CategoryLiteral                     // a number or a string
	CategoryValue                       // one enumerant, then its parameters
	CategoryMask                        // a set of bits, then the parameters of each, lowest bit first
	CategoryPair                        // two operands
)

// Enumerant is one value of an enumeration, or one bit of a mask.
type Enumerant struct {
	Name       string
	Value      uint32
	Parameters []Operand
	Needs      Needs
}

type kindInfo struct {
	name       string
	category   Category
	parts      []Operand
	enumerants []Enumerant // sorted by value
	names      []named
}

func (k Kind) info() *kindInfo {
	if int(k) >= len(kinds) {
		return &kinds[0]
	}
	return &kinds[k]
}

func (k Kind) String() string { return k.info().name }

// Category returns how operands of the kind are encoded.
func (k Kind) Category() Category { return k.info().category }

// Parts returns the two halves of a pair.
func (k Kind) Parts() []Operand { return k.info().parts }

// Enumerant finds a value of an enumeration, or a single bit of a mask.
func (k Kind) Enumerant(value uint32) (Enumerant, bool) {
	if e := k.find(value); e != nil {
		return *e, true
	}
	return Enumerant{}, false
}

// Parameters returns the operands that follow an enumerant, and whether there is such an enumerant.
func (k Kind) Parameters(value uint32) ([]Operand, bool) {
	if e := k.find(value); e != nil {
		return e.Parameters, true
	}
	return nil, false
}

func (k Kind) find(value uint32) *Enumerant {
	all := k.info().enumerants
	// The common values are the small ones, and sit at their own index or just before it.
	for back := range uint32(3) {
		if i := value - back; i < uint32(len(all)) && all[i].Value == value {
			return &all[i]
		}
	}
	if i := sort.Search(len(all), func(i int) bool { return all[i].Value >= value }); i < len(all) && all[i].Value == value {
		return &all[i]
	}
	return nil
}

// Lookup finds the value of an enumerant by its name or an alias.
func (k Kind) Lookup(name string) (uint32, bool) { return lookup(k.info().names, name) }

// Format names a value. A mask's bits are joined with "|", and what the
// grammar does not know stays a decimal number.
func (k Kind) Format(value uint32) string {
	if e, ok := k.Enumerant(value); ok {
		return e.Name
	}
	if k.Category() != CategoryMask || value&(value-1) == 0 {
		return strconv.FormatUint(uint64(value), 10)
	}
	var names []string
	for rest := value; rest != 0; rest &= rest - 1 {
		names = append(names, k.Format(rest&-rest))
	}
	return strings.Join(names, "|")
}
