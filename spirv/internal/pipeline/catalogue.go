package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
)

// catalogue lists the inputs, with every name that they go by. Debug
// information may give two the same, but an input's own Name is its alone.
type catalogue struct {
	all    []Input
	byName map[string][]int
	// byShortName holds the whole name that has an end, or "" if several do.
	byShortName map[string]string
	byPlace     map[place]int
}

// namedInput is one under its debug name, with the others that it could go by.
type namedInput struct {
	Input
	aliases []string
}

func newCatalogue(inputs []namedInput) *catalogue {
	c := &catalogue{byName: map[string][]int{}, byShortName: map[string]string{}, byPlace: map[place]int{}}
	// A member that is called "length" keeps that name, and a debug name beats an alias.
	declared, members := map[string]bool{}, map[string]bool{}
	for _, input := range inputs {
		declared[input.Name], members[input.Name] = true, members[input.Name] || input.Offset >= 0
	}
	var namesOf [][]string
	alike := map[string]int{}
	for _, input := range inputs {
		names := slices.DeleteFunc(input.aliases, func(alias string) bool { return declared[alias] })
		if input.Offset >= 0 || !members[input.Name] {
			names = slices.Insert(names, 0, input.Name)
		}
		// Inputs that no setting can tell apart are listed once, as when each entry point has its own block.
		key := strings.Join(slices.DeleteFunc(slices.Clone(names), hasID), "\x00")
		number, known := alike[key]
		if !known || key == "" {
			number, alike[key] = len(c.all), len(c.all)
			c.all, namesOf = append(c.all, input.Input), append(namesOf, names)
		}
		c.add(number, input.Input, names)
	}
	for number, names := range namesOf {
		c.giveOwnName(number, names)
	}
	return c
}

// hasID reports whether a name would change with each build.
func hasID(name string) bool { return strings.HasPrefix(name, "%") }

func (c *catalogue) add(number int, input Input, names []string) {
	listed, own := c.all[number].Shape, input.Shape
	if listed.Kind == own.Kind && listed.Bits == own.Bits && listed.Signed == own.Signed {
		c.byPlace[place{input.Variable.Index(), input.Offset}] = number
	}
	for _, name := range names {
		if known := c.byName[name]; known == nil || known[len(known)-1] < number {
			c.byName[name] = append(known, number)
		}
	}
	for rest, found := input.Name, input.Offset >= 0; found; {
		if _, rest, found = strings.Cut(rest, "."); !found {
			return
		}
		if whole, taken := c.byShortName[rest]; taken && whole != input.Name {
			c.byShortName[rest] = ""
		} else {
			c.byShortName[rest] = input.Name
		}
	}
}

// giveOwnName picks the first that no other input has and that a fact does not use
// for something else, without an id if it can.
func (c *catalogue) giveOwnName(number int, names []string) {
	own := slices.DeleteFunc(names, func(name string) bool {
		return len(c.byName[name]) > 1 || name == assume.SubgroupSize || strings.HasPrefix(name, "spec[")
	})
	input := &c.all[number]
	if len(own) == 0 {
		input.Name = fmt.Sprintf("%%%d[%d]", input.Variable.Result(), input.Offset)
		c.byName[input.Name] = []int{number}
		return
	}
	input.Name = own[max(0, slices.IndexFunc(own, func(name string) bool { return !hasID(name) }))]
}
