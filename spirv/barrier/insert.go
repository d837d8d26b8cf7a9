package barrier

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/placement"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
)

// Insertion is a barrier that a module lacks.
type Insertion struct {
	Sync
	Offset int // of the instruction that it goes ahead of
	// Splits is set if only some invocations get there, so that a branch has to be split around it.
	Splits bool
	// Variable is what is raced for, and Orders the offsets of each two accesses that it is there for, in the order of
	// the program. The variable is that of the first two.
	Variable string
	Orders   [][2]int
	// Capped is set if the search looked at only some of the places that would do, so that fewer barriers might.
	Capped bool
}

// Missing returns the fewest and weakest barriers that it can find to order the races which runs show. For each race
// that is left it gives the reason, by the offsets of its accesses, the lower first.
//
// It has each choice tried, in order to prove that the workgroup can wait there and to look for further races. try
// inserts barriers into this module, and returns the result with a function from each instruction of that to the one
// that it came from, or to the zero Inst.
func (a *Analysis) Missing(
	profile Profile, try func([]Insertion) (*Analysis, func(spirv.Inst) spirv.Inst, error),
) (missing []Insertion, left map[[2]int]string) {
	if a.facts().Analyzable() != nil {
		return nil, nil
	}
	attempt := func(barriers []placement.Barrier) (placement.Trial, error) {
		after, origin, err := try(a.insertions(barriers))
		originAt := func(at spirv.Index) spirv.Index {
			if in := origin(after.Module().Inst(at)); in.Exists() {
				return in.Index()
			}
			return 0
		}
		return placement.Trial{Facts: after.facts(), Origin: originAt}, err
	}
	found := placement.Find(a.facts(), plan.Profile(profile), attempt)
	left = map[[2]int]string{}
	for pair, reason := range found.Left {
		left[a.offsets(pair[0], pair[1])] = reason.Error()
	}
	return a.insertions(found.Barriers), left
}

func (a *Analysis) insertions(barriers []placement.Barrier) (all []Insertion) {
	for _, b := range barriers {
		insertion := Insertion{
			Sync: syncOf(b.Sync), Offset: a.Module().Inst(b.Before).Offset(),
			Splits: b.Splits, Variable: b.Orders[0].Variable, Capped: b.Capped,
		}
		for _, race := range b.Orders {
			insertion.Orders = append(insertion.Orders, a.offsets(race.First, race.Second))
		}
		all = append(all, insertion)
	}
	return all
}

func (a *Analysis) offsets(first, second spirv.Index) [2]int {
	return [2]int{a.Module().Inst(first).Offset(), a.Module().Inst(second).Offset()}
}
