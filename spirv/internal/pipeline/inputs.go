package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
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

// catalogue lists the inputs, with every name that they go by.
type catalogue struct {
	all    []Input
	byName map[string]int
	// byShortName holds -1 for a name that several have.
	byShortName map[string]int
	byPlace     map[place]int
}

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

// Find returns the input with a name: its whole name, or the end of that if no other has the same.
func (pl *Pipeline) Find(name string) (Input, bool) {
	c := pl.catalogue()
	if i, ok := c.byName[name]; ok {
		return c.all[i], true
	}
	if i, ok := c.byShortName[name]; ok && i >= 0 {
		return c.all[i], true
	}
	// Another element of an array of buffers.
	variable, rest, _ := strings.Cut(name, "[")
	_, rest, _ = strings.Cut(rest, "]")
	if i, ok := c.byName[variable+"[0]"+rest]; ok && rest != "" && variable != "push" {
		input := c.all[i]
		input.Name, input.Variable = name, spirv.Inst{}
		return input, true
	}
	return Input{}, false
}

func (pl *Pipeline) catalogue() *catalogue {
	if pl.inputs != nil {
		return pl.inputs
	}
	pl.inputs = &catalogue{byName: map[string]int{}, byShortName: map[string]int{}, byPlace: map[place]int{}}
	var variables []spirv.Inst
	sharers := map[string]int{}
	for in := range pl.p.Range(0, pl.p.Globals) {
		if in.Op() == grammar.OpVariable {
			variables = append(variables, in)
			sharers[pl.bindingName(in)]++
		}
	}
	budget := maxParts
	for _, in := range variables {
		binding := pl.bindingName(in)
		if sharers[binding] > 1 { // Two views of a buffer differ in their scalars and in their lengths.
			binding = ""
		}
		pl.addInputs(in, binding, &budget)
	}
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

// addInputs adds those of a variable. Unless byPlace is empty, each also goes by that and its offset.
func (pl *Pipeline) addInputs(variable spirv.Inst, byPlace string, budget *int) {
	class, _, _ := program.Pointee(variable)
	push := class == grammar.StorageClassPushConstant
	if !push && !memory.IsDescriptor(class) {
		return
	}
	block := pl.Constants.Types.Pointee(variable)
	var descriptor []int
	if push {
		byPlace = "push"
	} else if block.Array {
		block, descriptor, byPlace = block.Element, []int{0}, ""
	}
	alias := func(end string) string {
		if byPlace == "" {
			return ""
		}
		return byPlace + end
	}
	size := Input{pl.p.Label(variable.Result()), variable, -1, types.Scalar(types.Integer, 32)}
	if class == grammar.StorageClassUniformConstant {
		size.Name += ImageSize
		pl.inputs.addAliased(size, alias(ImageSize))
		return
	}
	if last := len(block.Members) - 1; block.Part(int64(last)).Array && block.Part(int64(last)).Length == 0 {
		array, element := memory.Name(pl.p, variable, slices.Concat(descriptor, []int{last}))
		size.Name += ArrayLength
		pl.inputs.addAliased(size, array+element+ArrayLength, alias(ArrayLength))
	}
	block.Visit(func(part types.Member, indexes []int) (descend, more bool) {
		*budget--
		if part.Bits != 0 {
			name, element := memory.Name(pl.p, variable, slices.Concat(descriptor, indexes))
			offset := "[" + strconv.FormatInt(part.Offset, 10) + "]"
			pl.inputs.addAliased(Input{name + element, variable, part.Offset, part.Shape}, alias(offset))
		}
		return (push || !part.Array) && len(indexes) < 16, *budget > 0
	})
}

// addAliased adds an input with other names. Its own is the first that has no id in it,
// since those change with each build, and that a fact does not use for something else.
func (c *catalogue) addAliased(input Input, aliases ...string) {
	names := slices.DeleteFunc(append([]string{input.Name}, aliases...), func(name string) bool { return name == "" })
	reserved := func(name string) bool { return name == assume.SubgroupSize || strings.HasPrefix(name, "spec[") }
	if i := slices.IndexFunc(names, func(name string) bool { return name[0] != '%' && !reserved(name) }); i >= 0 {
		input.Name = names[i]
	} else if reserved(input.Name) {
		input.Name = fmt.Sprintf("%%%d.%s", input.Variable.Result(), input.Name)
	}
	c.add(input)
	for _, name := range names {
		if _, taken := c.byName[name]; !taken {
			c.byName[name] = c.byName[input.Name]
		}
	}
}

func (c *catalogue) add(input Input) {
	at := place{input.Variable.Index(), input.Offset}
	if number, known := c.byName[input.Name]; known { // Each entry point may have its own block.
		if known := c.all[number].Shape; known.Kind == input.Shape.Kind && known.Bits == input.Shape.Bits && known.Signed == input.Shape.Signed {
			c.byPlace[at] = number
		}
		return
	}
	number := len(c.all)
	c.byPlace[at] = number
	c.all, c.byName[input.Name] = append(c.all, input), number
	if input.Offset < 0 {
		return
	}
	for rest := input.Name; ; {
		var found bool
		if _, rest, found = strings.Cut(rest, "."); !found {
			return
		}
		if _, taken := c.byShortName[rest]; taken {
			c.byShortName[rest] = -1
		} else {
			c.byShortName[rest] = number
		}
	}
}
