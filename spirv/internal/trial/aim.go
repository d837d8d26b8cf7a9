package trial

import (
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// Wish is a boolean that is to be true in one lane.
type Wish struct {
	Lane      int
	Condition symbolic.Value
}

// Goal is what the inputs of a run should bring about.
type Goal struct {
	Wishes []Wish
	// Equal, if its values are defined, holds two that should be, each in its lane.
	Equal [2]Wish
	// Negatives lets signed inputs go below zero.
	Negatives bool
	// Filled lets it choose the one number that fills all buffers.
	Filled bool
	// Start returns the value that an input should stay near. It may be nil.
	Start func(name string) int64
	// Workgroup, if set, is the one that has to meet it. Otherwise any may.
	Workgroup *[3]uint32
}

// Reach adds the wishes that take a lane past some guards.
func (g *Goal) Reach(guards *lanes.Guard, lane int) {
	for literal := range guards.Literals() {
		g.Wishes = append(g.Wishes, Wish{lane, literal})
	}
}

// aim is a search for the inputs that meet a goal.
type aim struct {
	walk *lanes.Result
	Goal
	// constants holds the specialization constants that it may change, with their values now.
	constants map[string]int64
	// loose holds the values that rest on something which no configuration sets, such as what is in a buffer.
	loose map[symbolic.Value]bool

	variables  []solve.Variable
	numbers    map[*symbolic.Symbol]int
	values     []int64
	evaluators map[int]*symbolic.Evaluator
}

// Outcome is how far a goal has been met.
type Outcome uint8

// The outcomes.
const (
	Missed Outcome = iota
	// Loosely: as far as inputs can, but it also rests on something else.
	Loosely
	Exactly
)

// fillNumber is the place of the fill among the variables.
const fillNumber = 0

// The most that a search makes of an input, and of the other leaves.
const (
	maxInput = 1 << 30
	maxGroup = 1<<16 - 1
	maxTrips = 256
)

// Solve returns a configuration that meets a goal, in the terms of a walk, or
// else the nearest that it found. It takes its work out of a budget.
func Solve(budget *Budget, walk *lanes.Result, goal Goal) (interp.Config, Outcome) {
	a := &aim{walk: walk, Goal: goal}
	solved := a.search(budget)
	config := interp.Config{Uniforms: Small, Inputs: map[string]int64{}, Workgroup: a.workgroup()}
	for name, input := range walk.Inputs {
		if input.Integer {
			config.Inputs[name] = a.valueOf(input)
		}
	}
	if goal.Filled {
		config.Fill = interp.Fill{Kind: interp.FillConstant, Value: a.values[fillNumber]}
	}
	switch {
	case !solved:
		return config, Missed
	case len(a.loose) > 0:
		return config, Loosely
	}
	return config, Exactly
}

// Specialize returns a shader's pipeline with its open constants moved towards
// a goal, in the terms of a walk for any specialization.
func Specialize(budget *Budget, source slice.Shader, walk *lanes.Result, goal Goal) *pipeline.Pipeline {
	pl := source.Pipeline
	a := &aim{walk: walk, Goal: goal, constants: map[string]int64{}}
	all := pipeline.SpecConstants(source.Program)
	for _, c := range all {
		if shape := pl.Constants.Types.OfValue(c.Def); !shape.IsFloat() {
			a.constants[pipeline.SpecName(c.ID)] = pipeline.Read(pl.Constants.Of(c.Def).Bits, shape)
		}
	}
	a.Wishes = slices.DeleteFunc(slices.Clone(goal.Wishes), func(wish Wish) bool { // The rest is for Solve.
		for s := range walk.Leaves(wish.Condition) {
			if _, isConstant := a.constants[s.Source.Name]; !isConstant {
				return true
			}
		}
		return false
	})
	a.search(budget)
	for _, c := range all {
		name := pipeline.SpecName(c.ID)
		now, isInteger := a.constants[name]
		if input, read := walk.Inputs[name]; read && isInteger && a.valueOf(input) != now {
			pl = pl.Guess(c.ID, uint64(a.valueOf(input)))
		}
	}
	return pl
}

func (a *aim) valueOf(input lanes.Input) int64 {
	return fold.SignExtend(a.evaluator(0).Bits(input.Value), max(input.Width, 2))
}

func (a *aim) search(budget *Budget) (solved bool) {
	const tries = 600
	walk := a.walk
	a.loose, a.numbers, a.evaluators = map[symbolic.Value]bool{}, map[*symbolic.Symbol]int{}, map[int]*symbolic.Evaluator{}
	a.Wishes = slices.Clip(a.Wishes)
	if a.Filled {
		a.variables = []solve.Variable{fillNumber: {High: maxGroup, Start: 1}}
	}
	for _, fact := range walk.Facts {
		a.Wishes = append(a.Wishes, Wish{0, fact})
	}
	before := walk.Work
	for _, wish := range slices.Concat(a.Wishes, a.Equal[:]) {
		a.addVariables(wish.Condition, maxDepth)
	}
	// One evaluation costs about what finding the variables did.
	each := max(1, (walk.Work-before)/workPerStep)
	allowed := int(min(tries, max(budget.Solving, 0)/3/each))
	// A size of 0 meets many conditions, and then divides something.
	values, solved := solve.Search(a.positive(), a.cost, allowed/3)
	if !solved {
		values, solved = solve.Search(a.variables, a.cost, allowed*2/3)
	}
	// The edge of an image along one axis may come close without parting anybody, and hide that along another.
	for axis := 1; axis < 3 && !solved; axis++ {
		if variables, fewer := a.alongAxis(axis); fewer {
			if others, ok := solve.Search(variables, a.cost, allowed/6); ok {
				values, solved = others, true
			}
		}
	}
	budget.Charge(walk.Work - before)
	budget.Solving -= (walk.Work - before) / workPerStep
	a.forget(values)
	return solved
}

// positive returns the variables with inputs and the fill kept above 0, where they can be.
func (a *aim) positive() []solve.Variable {
	variables := slices.Clone(a.variables)
	if a.Filled {
		variables[fillNumber].Low = 1
	}
	for s, number := range a.numbers {
		if v := &variables[number]; s.Source.Kind == symbolic.Input && v.High > 0 && a.constants == nil {
			v.Low = max(v.Low, 1)
		}
	}
	return variables
}

// alongAxis returns the variables with the workgroup free only along an axis, if it was along that and another.
func (a *aim) alongAxis(axis int) (variables []solve.Variable, fewer bool) {
	variables = slices.Clone(a.variables)
	var own, other bool
	for s, number := range a.numbers {
		switch {
		case s.Source.Kind != symbolic.Group:
		case s.Source.Axis == axis:
			own = true
		default:
			variables[number].High, other = variables[number].Low, true
		}
	}
	return variables, own && other
}

// addVariables finds those of a value, and the parts of it that are loose.
func (a *aim) addVariables(v symbolic.Value, depth int) {
	if v.Known() {
		return
	}
	if v.Width == 1 {
		symbol, _ := v.Literal()
		v = a.walk.Of(symbol)
	}
	if x, y, ok := v.Conjuncts(); ok && depth > 0 {
		a.addVariables(x, depth-1)
		a.addVariables(y, depth-1)
		return
	}
	for s := range a.walk.Leaves(v) {
		_, known := a.numbers[s]
		_, isConstant := a.constants[s.Source.Name]
		switch kind := s.Source.Kind; {
		case s.FromBuffer && a.Filled:
			a.numbers[s] = fillNumber
		case kind == symbolic.Opaque, kind == symbolic.Input && !a.walk.Inputs[s.Source.Name].Integer && !isConstant:
			a.loose[v] = true
		case kind == symbolic.Group && a.Workgroup != nil:
		case !known && kind != symbolic.Groups:
			a.numbers[s] = len(a.variables)
			a.variables = append(a.variables, a.variable(s))
		}
	}
}

func (a *aim) variable(s *symbolic.Symbol) solve.Variable {
	v := solve.Variable{Start: a.start(s)}
	within := symbolic.Interval{High: maxInput}
	switch s.Source.Kind {
	case symbolic.Group:
		within.High = maxGroup
	case symbolic.Trips:
		within.High = maxTrips
	default:
		if a.Negatives {
			within.Low = -maxInput
		}
	}
	if within = within.Meet(s.Range); within.Low > within.High {
		within = s.Range
	}
	v.Low, v.High = within.Low, within.High
	return v
}

func (a *aim) start(s *symbolic.Symbol) int64 {
	switch now, isConstant := a.constants[s.Source.Name]; {
	case s.Source.Kind != symbolic.Input:
		return 0
	case isConstant:
		return now
	case a.Start != nil:
		return a.Start(s.Source.Name)
	}
	return Small
}

func (a *aim) evaluator(lane int) *symbolic.Evaluator {
	if a.evaluators[lane] == nil {
		a.evaluators[lane] = &symbolic.Evaluator{
			Algebra: a.walk.Algebra, Lane: lane, Leaf: a.leaf,
		}
	}
	return a.evaluators[lane]
}

func (a *aim) leaf(s *symbolic.Symbol) int64 {
	if number, chosen := a.numbers[s]; chosen {
		return a.values[number]
	}
	if s.Source.Kind == symbolic.Groups { // A run is of the last workgroup.
		return int64(a.workgroup()[s.Source.Axis]) + 1
	}
	if s.Source.Kind == symbolic.Group && a.Workgroup != nil {
		return int64(a.Workgroup[s.Source.Axis])
	}
	v := a.variable(s)
	return max(v.Low, min(v.Start, v.High))
}

func (a *aim) workgroup() (id [3]uint32) {
	if a.Workgroup != nil {
		return *a.Workgroup
	}
	for key, number := range a.numbers {
		if key.Source.Kind == symbolic.Group {
			id[key.Source.Axis] = uint32(a.values[number])
		}
	}
	return id
}

func (a *aim) forget(values []int64) {
	a.values = values
	for _, e := range a.evaluators {
		e.Forget()
	}
}

func (a *aim) cost(values []int64) (cost float64) {
	a.forget(values)
	for _, wish := range a.Wishes {
		cost += a.distance(a.evaluator(wish.Lane), wish.Condition, true, maxDepth)
	}
	if x, y := a.Equal[0], a.Equal[1]; x.Condition.Defined() && !a.loose[x.Condition] && !a.loose[y.Condition] {
		apart := a.evaluator(x.Lane).Bits(x.Condition) - a.evaluator(y.Lane).Bits(y.Condition)
		cost += solve.Miss(math.Abs(float64(fold.SignExtend(apart, x.Condition.Width))))
	}
	for _, e := range a.evaluators {
		cost += float64(fold.Truth(e.Undefined)) / 2
	}
	return cost
}

// maxDepth is how far a boolean is taken apart.
const maxDepth = 6

// distance says how far a boolean is from being as it is wanted.
func (a *aim) distance(e *symbolic.Evaluator, condition symbolic.Value, want bool, depth int) float64 {
	if condition.Known() {
		return solve.Miss(float64(condition.Lane(e.Lane)^fold.Truth(want)) * math.MaxInt64)
	}
	if symbol, negated := condition.Literal(); negated {
		return a.distance(e, e.Algebra.Of(symbol), !want, depth)
	}
	if x, y, ok := condition.Conjuncts(); ok && depth > 0 {
		first, second := a.distance(e, x, want, depth-1), a.distance(e, y, want, depth-1)
		if want {
			return first + second
		}
		return min(first, second)
	}
	if a.loose[condition] || e.Bits(condition) == fold.Truth(want) {
		return 0
	}
	difference, _, ok := condition.Inequality()
	if !ok {
		difference, _, ok = condition.Equation()
	}
	if !ok {
		return solve.Miss(1)
	}
	return solve.Miss(1 + math.Abs(float64(fold.SignExtend(e.Bits(difference), difference.Width))))
}
