package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Input is a number that the application supplies: a scalar of the push
// constants, one of a buffer that is in no array, or the size of an array or an image.
type Input struct {
	// Name is its whole name, as a report has it.
	Name     string
	Variable spirv.Inst
	// Offset is where it lies in the variable, in bytes, or -1 for a size.
	Offset int64
	Shape  *types.Shape
}

// The ends of the names of sizes.
const (
	ImageSize   = ".size"
	ArrayLength = ".length"
)

// maxParts bounds the work of listing a module's inputs.
const maxParts = 1 << 16

type place struct {
	variable spirv.Index
	offset   int64
}

// Inputs lists the module's. Of an array of buffers it has the first.
func (pl *Pipeline) Inputs() []Input { return pl.catalogue().all }

// At returns the input at a byte offset of a variable, or for -1 its size.
func (pl *Pipeline) At(variable spirv.Inst, offset int64) (Input, bool) {
	c := pl.catalogue()
	if i, ok := c.byPlace[place{variable.Index(), offset}]; ok {
		return c.all[i], true
	}
	return Input{}, false
}

// Find returns the first input with a name: its whole name, or the end of that if no other name ends the same.
func (pl *Pipeline) Find(name string) (Input, bool) {
	if all := pl.findAll(name); all != nil {
		return all[0], true
	}
	return Input{}, false
}

// findAll returns every input that goes by a name, as those of linked entry points may.
func (pl *Pipeline) findAll(name string) (all []Input) {
	c := pl.catalogue()
	numbers := c.byName[name]
	if whole := c.byShortName[name]; numbers == nil && whole != "" {
		numbers = c.byName[whole]
	}
	for _, number := range numbers {
		all = append(all, c.all[number])
	}
	// Another element of an array of buffers.
	variable, rest, _ := strings.Cut(name, "[")
	_, rest, _ = strings.Cut(rest, "]")
	if first := c.byName[variable+"[0]"+rest]; all == nil && first != nil && rest != "" && variable != "push" {
		input := c.all[first[0]]
		input.Name, input.Variable = name, spirv.Inst{}
		return []Input{input}
	}
	return all
}

func (pl *Pipeline) catalogue() *catalogue {
	if pl.inputs != nil {
		return pl.inputs
	}
	var variables []spirv.Inst
	sharers := map[string]int{}
	for in := range pl.p.Range(0, pl.p.Globals) {
		if in.Op() == grammar.OpVariable {
			variables = append(variables, in)
			sharers[pl.bindingName(in)]++
		}
	}
	var all []namedInput
	budget := maxParts
	for _, in := range variables {
		binding := pl.bindingName(in)
		if sharers[binding] > 1 { // Two views of a buffer differ in their scalars and in their lengths.
			binding = ""
		}
		all = append(all, pl.inputsOf(in, binding, &budget)...)
	}
	pl.inputs = newCatalogue(all)
	return pl.inputs
}

// bindingName returns what a variable goes by in a stripped module, or "".
func (pl *Pipeline) bindingName(variable spirv.Inst) string {
	switch d := pl.p.Decorations(variable.Result()); {
	case !d.Is(program.HasBinding):
		return ""
	case d.Set == 0:
		return fmt.Sprintf("binding%d", d.Binding)
	default:
		return fmt.Sprintf("set%d_binding%d", d.Set, d.Binding)
	}
}

// inputsOf lists those of a variable. Unless byPlace is empty, each also goes by that and its offset.
func (pl *Pipeline) inputsOf(variable spirv.Inst, byPlace string, budget *int) (all []namedInput) {
	class, _, _ := program.Pointee(variable)
	push := class == grammar.StorageClassPushConstant
	if !push && !memory.IsDescriptor(class) {
		return nil
	}
	block := pl.Constants.Types.Pointee(variable)
	var descriptor []int
	if push {
		byPlace = "push"
	} else if block.Array {
		block, descriptor, byPlace = block.Element, []int{0}, ""
	}
	add := func(input Input, placeEnd string, aliases ...string) {
		if byPlace != "" {
			aliases = append(aliases, byPlace+placeEnd)
		}
		all = append(all, namedInput{input, aliases})
	}
	size := func(suffix string) Input {
		return Input{pl.p.Label(variable.Result()) + suffix, variable, -1, types.Scalar(types.Integer, 32)}
	}
	if class == grammar.StorageClassUniformConstant {
		add(size(ImageSize), ImageSize)
		return all
	}
	if last := len(block.Members) - 1; block.Part(int64(last)).Array && block.Part(int64(last)).Length == 0 {
		array, element := memory.Name(pl.p, variable, slices.Concat(descriptor, []int{last}))
		add(size(ArrayLength), ArrayLength, array+element+ArrayLength)
	}
	block.Visit(func(part types.Member, indexes []int) (descend, more bool) {
		*budget--
		if part.Bits != 0 {
			name, element := memory.Name(pl.p, variable, slices.Concat(descriptor, indexes))
			add(Input{name + element, variable, part.Offset, part.Shape}, "["+strconv.FormatInt(part.Offset, 10)+"]")
		}
		return (push || !part.Array) && len(indexes) < 16, *budget > 0
	})
	return all
}
