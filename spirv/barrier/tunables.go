package barrier

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Tunable is something of a module that the application decides.
type Tunable struct {
	// Setting has its best name. Its Flag may also be "local-size" or "subgroup-size", which have no Name.
	Setting
	// Alias is its other name, if it has one: a constant's id, or a push constant's offset.
	Alias string
	// Type is such as "uint32", and empty for a size.
	Type string
	// Value is the one that the settings give it, or else the module, as the flag takes it. It may be empty.
	Value string
	// Decides is set if it is not given, and a verdict that is no proof may depend on it.
	Decides bool
}

// Tunables lists a module's. It takes as long as [Analysis.Races].
func (a *Analysis) Tunables() []Tunable {
	f := a.facts()
	if f.Analyzable() != nil {
		return nil
	}
	deciding := f.Deciding()
	return slices.Concat(a.sizes(deciding), a.constants(deciding), a.inputs(deciding))
}

func (a *Analysis) sizes(deciding pipeline.Unknowns) []Tunable {
	pl := a.facts().Pipeline()
	entries := uniform.WorkgroupEntries(a.facts().Program())
	if entries == nil {
		return nil
	}
	local := Tunable{Setting: Setting{Flag: "local-size"}}
	for i, entry := range entries {
		group, open := pl.Workgroup(entry)
		size := fmt.Sprintf("%d,%d,%d", group.Size[0], group.Size[1], group.Size[2])
		if open || i > 0 && size != local.Value {
			local.Value = ""
			break
		}
		local.Value, local.Decides = size, pl.DeclaresOne(entry) && a.Count() > 0
	}
	subgroup := Tunable{Setting: Setting{Flag: "subgroup-size"}, Decides: deciding.SubgroupSize}
	if size := pl.Options.SubgroupSize; size != 0 {
		subgroup.Value, subgroup.Decides = fmt.Sprint(size), false
	}
	return []Tunable{local, subgroup}
}

func (a *Analysis) constants(deciding pipeline.Unknowns) (all []Tunable) {
	pl := a.facts().Pipeline()
	constants := pipeline.SpecConstants(a.facts().Program())
	// Of several with one id, the one with a name is what the source declares.
	slices.SortStableFunc(constants, func(x, y pipeline.SpecConstant) int {
		return cmp.Or(cmp.Compare(x.ID, y.ID), cmp.Compare(y.Name, x.Name))
	})
	constants = slices.CompactFunc(constants, func(x, y pipeline.SpecConstant) bool { return x.ID == y.ID })
	uses, extents := map[string]int{}, a.extentConstants()
	for _, c := range constants {
		uses[c.Name]++
	}
	for _, c := range constants {
		value, shape := pl.Constants.Of(c.Def), pl.Constants.Types.OfValue(c.Def)
		t := Tunable{Setting: Setting{"spec", fmt.Sprint(c.ID)}, Type: typeName(shape), Value: literal(value.Bits, shape)}
		if isPlainName(c.Name) && uses[c.Name] == 1 {
			t.Name, t.Alias = c.Name, t.Name
		}
		t.Decides = value.Open && deciding.Constants[c.ID]
		if value.Open && value.Bits == 1 && extents[c.ID] { // That only holds a place, and would prove anything.
			t.Value = ""
		}
		all = append(all, t)
	}
	return all
}

// extentConstants returns the ids of those that are an extent of a workgroup.
func (a *Analysis) extentConstants() map[uint32]bool {
	p, ids := a.facts().Program(), map[uint32]bool{}
	for _, entry := range uniform.WorkgroupEntries(p) {
		for _, extent := range a.facts().Pipeline().Constants.WorkgroupSize(entry.Func) {
			if d := p.Decorations(extent.From); d.Is(program.HasSpecID) {
				ids[d.SpecID] = true
			}
		}
	}
	return ids
}

func (a *Analysis) inputs(deciding pipeline.Unknowns) (all []Tunable) {
	pl := a.facts().Pipeline()
	for _, input := range pl.Inputs() {
		if input.Shape.Kind > types.Boolean { // The flag takes only integers.
			continue
		}
		t := Tunable{Setting: Setting{"input", input.Name}, Type: typeName(input.Shape)}
		alias := fmt.Sprintf("push[%d]", input.Offset)
		if same, _ := pl.Find(alias); same.Name == input.Name && alias != input.Name {
			t.Alias = alias
		}
		if !utf8.ValidString(t.Name) && t.Alias != "" {
			t.Name, t.Alias = t.Alias, ""
		}
		value, given := pl.Pinned[input.Name]
		if given {
			t.Value = fmt.Sprint(value)
		}
		t.Decides = !given && deciding.Inputs[input.Name]
		// The sizes of arrays and images are many, and seldom matter.
		if input.Offset >= 0 || t.Decides || given {
			all = append(all, t)
		}
	}
	return all
}

// isPlainName reports whether the flag would read a constant's name back as just that.
func isPlainName(name string) bool {
	return strings.Trim(name, "0123456789") != "" && utf8.ValidString(name) && !strings.Contains(name, "=")
}

func typeName(s *types.Shape) string {
	switch {
	case s.Kind == types.Boolean:
		return "bool"
	case s.Kind != types.Integer:
		return fmt.Sprint("float", s.Bits)
	case s.Signed:
		return fmt.Sprint("int", s.Bits)
	}
	return fmt.Sprint("uint", s.Bits)
}

func literal(bits uint64, s *types.Shape) string {
	switch s.Kind {
	case types.Boolean:
		return strconv.FormatBool(bits != 0)
	case types.Integer:
		return fmt.Sprint(pipeline.Read(bits, s))
	}
	return strconv.FormatFloat(pipeline.ReadFloat(bits, s), 'g', -1, max(int(s.Bits), 32))
}
