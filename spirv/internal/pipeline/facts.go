package pipeline

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// subject is something that a fact can speak of.
type subject struct {
	name  string // in [Pipeline.Facts]
	shape *types.Shape
	given *int64
}

// assume finds what the facts speak of. One with a name that the module lacks does not apply.
func (pl *Pipeline) assume() error {
	all, err := pl.Options.Facts()
	if err != nil || len(all) == 0 {
		return err
	}
	var facts []assume.Fact
	constants := pl.specConstantsByName()
	limits, given := map[string]solve.Variable{}, map[string]assume.Fact{}
	for i, fact := range all {
		for nth := range pl.namesakes(fact) {
			names := map[string]string{}
			for _, name := range fact.Names() {
				s, found := pl.subject(name, nth, constants)
				if !found {
					continue
				}
				if s.shape.Kind != types.Integer && s.shape.Kind != types.Boolean {
					return fmt.Errorf("%s cannot be used, as %s is no integer", fact.Text, name)
				}
				names[name], limits[s.name] = s.name, Limits(s.shape)
				if s.given != nil {
					given[s.name] = assume.Equals(s.name, *s.given, fmt.Sprintf("%s=%d", name, *s.given))
				}
			}
			if len(names) < len(fact.Names()) {
				break
			}
			facts = append(facts, assume.Fact{Expr: fact.Renamed(names), Text: fact.Text})
			if nth == 0 {
				pl.Applied.Assume = append(pl.Applied.Assume, pl.Options.Assume[i])
			}
		}
	}
	pl.Facts, err = assume.Combine(pl.Options.WithGiven(facts, given), func(name string) solve.Variable { return limits[name] })
	if err == nil {
		pl.pinSettled()
	}
	return err
}

// pinSettled takes an input for given if the facts leave it one value.
func (pl *Pipeline) pinSettled() {
	for name, domain := range pl.Facts.Domains {
		_, given := pl.Pinned[name]
		if input, _ := pl.Find(name); input.Name == name && domain.Low == domain.High && !given {
			pl.Pinned[name] = domain.Low
		}
	}
}

// maxNamesakes is to how many inputs of one name a fact is applied.
const maxNamesakes = 16

// namesakes returns the most inputs that any name of a fact stands for.
// It holds of the first of each, the second, and so on.
func (pl *Pipeline) namesakes(fact assume.Fact) int {
	most := 1
	for _, name := range fact.Names() {
		most = max(most, len(pl.findAll(name)))
	}
	return min(most, maxNamesakes)
}

func (pl *Pipeline) subject(name string, nth int, constants map[string][]SpecConstant) (s subject, found bool) {
	if name == assume.SubgroupSize {
		return subject{name: name, shape: types.Scalar(types.Integer, 32)}, true
	}
	if all := pl.findAll(name); all != nil {
		input := all[min(nth, len(all)-1)]
		s = subject{name: input.Name, shape: input.Shape}
		if value, pinned := pl.Pinned[input.Name]; pinned {
			s.given = new(Read(uint64(value), s.shape))
		}
		return s, true
	}
	named := constants[name]
	if len(named) == 0 || slices.ContainsFunc(named, func(c SpecConstant) bool { return c.ID != named[0].ID }) {
		return s, false
	}
	s = subject{name: SpecName(named[0].ID), shape: pl.Constants.Types.OfValue(named[0].Def)}
	if value := pl.Constants.Of(named[0].Def); !value.Open {
		s.given = new(Read(value.Bits, s.shape))
	}
	return s, true
}

// Read returns the number that some bits are in an integer type.
func Read(bits uint64, s *types.Shape) int64 {
	if s.Signed {
		return fold.SignExtend(bits, s.Bits)
	}
	return int64(bits & fold.Mask(s.Bits))
}

// Limits returns the numbers of an integer or boolean type.
func Limits(s *types.Shape) solve.Variable {
	if s.Kind == types.Boolean {
		return solve.Variable{High: 1}
	}
	limits := symbolic.Limits(s.Bits, s.Signed)
	return solve.Variable{Low: limits.Low, High: limits.High}
}

// SubgroupSizes returns those of some sizes that the settings allow, or else all that they do.
func (pl *Pipeline) SubgroupSizes(wanted ...uint32) []uint32 {
	if size := pl.Options.SubgroupSize; size != 0 {
		return []uint32{size}
	}
	ruledOut := func(size uint32) bool {
		_, ok := pl.Facts.Obey(func(string) int64 { return 1 }, map[string]int64{assume.SubgroupSize: int64(size)})
		return !ok
	}
	if allowed := slices.DeleteFunc(slices.Clone(wanted), ruledOut); len(allowed) > 0 {
		return allowed
	}
	return slices.DeleteFunc(AllSubgroupSizes(), ruledOut)
}

// AllSubgroupSizes returns those that Vulkan allows, the commonest first.
func AllSubgroupSizes() []uint32 { return []uint32{32, 64, 16, 8, 4, 128, 2, 1} }

// SpecValues returns those of the constants that the facts speak of, by [SpecName].
func (pl *Pipeline) SpecValues() map[string]int64 {
	values := map[string]int64{}
	if len(pl.Facts.All) == 0 {
		return values
	}
	for _, c := range SpecConstants(pl.p) {
		name := SpecName(c.ID)
		if _, spoken := pl.Facts.Domains[name]; spoken {
			values[name] = Read(pl.Constants.Of(c.Def).Bits, pl.Constants.Types.OfValue(c.Def))
		}
	}
	return values
}

// Obeying returns the pipeline with its open constants moved as little as it
// takes for the facts to hold at a subgroup size, unless it finds no way to.
func (pl *Pipeline) Obeying(subgroupSize uint32) (obedient *Pipeline, ok bool) {
	now := pl.SpecValues()
	wanted := func(name string) int64 { return now[name] }
	fixed := map[string]int64{assume.SubgroupSize: int64(subgroupSize)}
	values, ok := pl.Facts.Obey(wanted, fixed)
	if !ok || len(now) == 0 {
		return pl, ok
	}
	for _, c := range SpecConstants(pl.p) {
		// Two constants with one id may have different defaults.
		if value, spoken := values[SpecName(c.ID)]; spoken && pl.Constants.Of(c.Def).Open {
			pl = pl.Guess(c.ID, uint64(value))
		}
	}
	return pl, true
}
