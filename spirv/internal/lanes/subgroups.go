package lanes

import (
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// subgroupOperation returns the result of one.
func (w *walker) subgroupOperation(s *state, in spirv.Inst) []symbolic.Value {
	shape := w.shapes.OfValue(in)
	if scope, _ := syncrules.Value(in.Def(2)); spirv.Scope(scope) != spirv.Subgroup || shape.Component().Bits == 0 {
		return w.unknown(shape, symbolic.Varying)
	}
	w.UsesSubgroups = true
	g := group{walker: w, state: s, in: in, exact: w.sized && w.SubgroupSize != 0 && s.apart()&inexact == 0 && !s.blurred}
	var result []symbolic.Value
	if w.Counting != nil {
		result = g.counted()
	}
	if result == nil {
		result = g.result()
	}
	if len(result) == w.count(shape) && result[0].Width == width(shape.Component()) {
		return result
	}
	return w.unknown(shape, symbolic.Varying)
}

// group is a subgroup operation with those who take part.
type group struct {
	*walker
	state *state
	in    spirv.Inst
	// exact is set if, in each subgroup that is here, those are the lanes of the mask.
	exact bool
}

func (g group) operand(arg int) []symbolic.Value { return g.used(g.state, g.in.Def(arg)) }

// each applies a function to each component of an operand.
func (g group) each(arg int, f func(symbolic.Value) symbolic.Value) (result []symbolic.Value) {
	for _, v := range g.operand(arg) {
		result = append(result, f(v))
	}
	return result
}

// shared returns the spread of a result that is the same in each subgroup, whatever went into it.
func (g group) shared() symbolic.Spread {
	switch {
	case g.inVaryingSwitch(): // Those with each selector may get a result of their own.
		return symbolic.Varying
	case !g.sized || int(g.SubgroupSize) < g.Lanes:
		return symbolic.InWorkgroup
	}
	return 0
}

func (w *walker) inVaryingSwitch() bool {
	splitsSubgroups := func(s *state) bool { return s.apart()&(symbolic.InSubgroup|symbolic.Unsteady) != 0 }
	for _, states := range w.held {
		w.Work++
		if slices.ContainsFunc(states, splitsSubgroups) {
			return true
		}
	}
	return false
}

// members iterates over the lanes of the mask that are in a lane's subgroup.
func (g group) members(lane int) iter.Seq[int] {
	return func(yield func(int) bool) {
		first := lane - lane%g.Subgroup
		for other := first; other < min(first+g.Subgroup, g.Lanes); other++ {
			if g.state.mask.Has(other) && !yield(other) {
				return
			}
		}
	}
}

// perLane is [symbolic.Algebra.PerLane] for the lanes that take part. The others get the first one's value.
func (g group) perLane(width uint8, of func(lane int) uint64) symbolic.Value {
	g.Work += int64(g.Lanes * g.Subgroup / 2)
	first := of(g.state.mask.First())
	return g.PerLane(width, func(lane int) uint64 {
		if !g.state.mask.Has(lane) {
			return first
		}
		return of(lane)
	})
}

func (g group) leader(lane int) int {
	for member := range g.members(lane) {
		return member
	}
	return lane
}

func (g group) result() []symbolic.Value {
	switch op := g.in.Op(); op {
	case grammar.OpGroupNonUniformElect:
		if g.exact {
			return []symbolic.Value{g.perLane(1, func(lane int) uint64 { return fold.Truth(g.leader(lane) == lane) })}
		}
	case grammar.OpGroupNonUniformAll, grammar.OpGroupNonUniformAny:
		return g.each(3, func(v symbolic.Value) symbolic.Value { return g.reduce(grammar.GroupOperationReduce, v) })
	case grammar.OpGroupNonUniformAllEqual:
		values := g.operand(3)
		if spreadOf(values)&(symbolic.InSubgroup|symbolic.Unsteady) == 0 { // Only a NaN is not equal to itself.
			return []symbolic.Value{g.Any(1, spreadOf(values))}
		}
		return []symbolic.Value{g.Any(1, g.shared())}
	case grammar.OpGroupNonUniformBallot:
		return g.ballot(g.scalar(g.state, g.in.Def(3)))
	case grammar.OpGroupNonUniformBallotBitCount, grammar.OpGroupNonUniformBallotFindLSB,
		grammar.OpGroupNonUniformBallotFindMSB, grammar.OpGroupNonUniformBallotBitExtract:
		return g.readBallot()
	default:
		if fold.Combiner(op) != nil {
			kind := grammar.GroupOperation(g.in.Arg(3))
			return g.each(4, func(v symbolic.Value) symbolic.Value { return g.reduce(kind, v) })
		}
		if fold.SourceLane(op) != nil {
			return g.each(3, g.move)
		}
	}
	return nil
}

// move returns the result of an operation that takes a value from another lane.
func (g group) move(v symbolic.Value) symbolic.Value {
	op, index := g.in.Op(), symbolic.Constant(0, 32)
	if len(g.in.Args()) > 4 {
		index = g.scalar(g.state, g.in.Def(4))
	}
	sameInSubgroup := v.UnknownPart().Spread()&(symbolic.InSubgroup|symbolic.Unsteady) == 0
	if from, ok := g.sources(index); ok && sameInSubgroup {
		known := g.perLane(v.Width, func(lane int) uint64 { return v.Lane(from[lane]) })
		if v.Width > 1 {
			return g.Add(known, v.UnknownPart())
		} else if v.Known() {
			return known
		}
	}
	// From a lane that is not there comes an undefined value.
	present := op == grammar.OpGroupNonUniformBroadcastFirst ||
		g.state.apart()&(symbolic.InSubgroup|symbolic.Unsteady) == 0 && !fold.Shifts(op) && (!g.exact || !index.Known())
	switch broadcasts := op == grammar.OpGroupNonUniformBroadcastFirst || op == grammar.OpGroupNonUniformBroadcast; {
	case v.Spread()&(symbolic.InSubgroup|symbolic.Unsteady) == 0 && (present || g.reaches(index)):
		return v
	case broadcasts || op == grammar.OpGroupNonUniformShuffle && index.Spread()&symbolic.InSubgroup == 0:
		if present || g.reaches(index) {
			return g.Any(v.Width, g.shared()|index.Spread()&symbolic.Unsteady)
		}
		return g.Any(v.Width, g.shared()|symbolic.Unsteady)
	}
	return g.Any(v.Width, symbolic.Varying|spreadOf([]symbolic.Value{v, index}))
}

func (g group) reaches(index symbolic.Value) bool {
	_, ok := g.sources(index)
	return ok
}

// sources returns the lane that each takes its value from, if all of those are known to take part.
func (g group) sources(index symbolic.Value) (from []int, ok bool) {
	if !g.exact || !index.Known() {
		return nil, false
	}
	source := fold.SourceLane(g.in.Op())
	from = make([]int, g.Lanes)
	g.Work += int64(4 * g.Lanes)
	for lane := range g.state.mask.All() {
		first := lane - lane%g.Subgroup
		picked := source(uint64(lane-first), uint64(g.leader(lane)-first), index.Lane(lane))
		beyondQuad := g.in.Op() == grammar.OpGroupNonUniformQuadBroadcast && index.Lane(lane) >= 4
		if beyondQuad || picked >= uint64(min(g.Subgroup, g.Lanes-first)) || !g.state.mask.Has(first+int(picked)) {
			return nil, false
		}
		from[lane] = first + int(picked)
	}
	return from, true
}

// reduce returns the result of a reduction or a scan.
func (g group) reduce(kind grammar.GroupOperation, v symbolic.Value) symbolic.Value {
	op := g.in.Op()
	isFloat := g.shapes.OfValue(g.in).Component().IsFloat()
	alike := v.Spread()&(symbolic.InSubgroup|symbolic.Unsteady) == 0
	whole := kind == grammar.GroupOperationReduce
	switch {
	case alike && fold.Idempotent(op) && kind != grammar.GroupOperationExclusiveScan && kind <= grammar.GroupOperationClusteredReduce:
		if isFloat { // It may flush a denormal.
			return g.Any(v.Width, v.Spread())
		}
		return v
	case !g.exact || isFloat || kind > grammar.GroupOperationExclusiveScan:
	case op == grammar.OpGroupNonUniformIAdd && v.UnknownPart().Spread()&(symbolic.InSubgroup|symbolic.Unsteady) == 0:
		count := g.combine(kind, symbolic.Constant(1, v.Width))
		return g.Add(g.combine(kind, v.KnownPart()), g.Mul(count, v.UnknownPart()))
	case v.Known() && kind != grammar.GroupOperationExclusiveScan:
		return g.combine(kind, v)
	}
	if whole {
		return g.Any(v.Width, g.shared())
	}
	return g.Any(v.Width, symbolic.Varying|v.Spread())
}

// combine is reduce for a known value, where a scan of no lanes gives 0.
func (g group) combine(kind grammar.GroupOperation, v symbolic.Value) symbolic.Value {
	join := fold.Combiner(g.in.Op())
	var operands fold.Operands
	return g.perLane(v.Width, func(lane int) (total uint64) {
		started := false
		for member := range g.members(lane) {
			if !fold.Contributes(kind, member, lane, 1) {
				break
			}
			operands = fold.Operands{X: total, Y: v.Lane(member), Width: v.Width, Out: v.Width}
			if total = operands.Y; started {
				total = join(&operands) & fold.Mask(v.Width)
			}
			started = true
		}
		return total
	})
}

func (g group) ballot(vote symbolic.Value) []symbolic.Value {
	alike := vote.Spread()&(symbolic.InSubgroup|symbolic.Unsteady) == 0
	words := make([]symbolic.Value, 4)
	for i := range words {
		bits := func(of symbolic.Value) symbolic.Value {
			return g.perLane(32, func(lane int) (word uint64) {
				for member := range g.members(lane) {
					if bit := member % g.Subgroup; bit/32 == i {
						word |= of.Lane(member) << (bit % 32)
					}
				}
				return word
			})
		}
		switch {
		case g.SubgroupSize != 0 && 32*i >= int(g.SubgroupSize):
			words[i] = symbolic.Constant(0, 32)
		case g.exact && vote.Width == 1 && vote.Known():
			words[i] = bits(vote)
		case g.exact && vote.Width == 1 && alike:
			words[i] = g.Select(vote, bits(symbolic.True), symbolic.Constant(0, 32))
		default:
			words[i] = g.Any(32, g.shared())
		}
	}
	return words
}

// readBallot returns the result of an operation that looks at one invocation's copy of a ballot.
func (g group) readBallot() []symbolic.Value {
	spread := g.operandSpread(g.state, g.in)
	within := symbolic.Interval{High: g.subgroupSize().Range(false).High}
	switch g.in.Op() {
	case grammar.OpGroupNonUniformBallotBitExtract:
		return []symbolic.Value{g.Any(1, spread)}
	case grammar.OpGroupNonUniformBallotBitCount:
		if grammar.GroupOperation(g.in.Arg(3)) != grammar.GroupOperationReduce {
			spread |= symbolic.Varying
		}
	default: // Of no bits at all, it is undefined.
		within = symbolic.Limits(32, false)
	}
	return []symbolic.Value{g.Fresh(32, within, spread, symbolic.Source{})}
}
