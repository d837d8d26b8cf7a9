package attend

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
)

// relation is what must hold of a counter and a bound for a loop to go on.
type relation struct {
	below, orEqual, unsigned bool
	unequal                  bool // instead of the others
}

var relations = map[grammar.Op]relation{
	grammar.OpULessThan:         {below: true, unsigned: true},
	grammar.OpULessThanEqual:    {below: true, unsigned: true, orEqual: true},
	grammar.OpUGreaterThan:      {unsigned: true},
	grammar.OpUGreaterThanEqual: {unsigned: true, orEqual: true},
	grammar.OpSLessThan:         {below: true},
	grammar.OpSLessThanEqual:    {below: true, orEqual: true},
	grammar.OpSGreaterThan:      {},
	grammar.OpSGreaterThanEqual: {orEqual: true},
}

// fewTrips is how many cost little even if all invocations are idle in them.
// From manyTrips on, a constant bound is taken for a limit that is not meant to be reached.
const fewTrips, manyTrips = 1 << 10, 1 << 16

// count is what a test says of when its loop ends.
type count uint8

const (
	uncounted count = iota
	remote          // after manyTrips or more
	counted         // at a bound that inputs may decide
	soon            // within fewTrips
)

// counts says whether a loop that goes on while a common condition has some
// truth is sure to end, whatever the inputs are. That takes a counter which moves
// towards a fixed bound on every trip. As everywhere, a counter is taken not to
// overflow on its way up.
func (p *planner) counts(loop cfg.ConstructID, condition *value, truth bool) count {
	v := condition.resolved()
	if v.kind != copied {
		return uncounted
	}
	op := v.def.Op()
	rel, ordered := relations[op]
	switch {
	case op == grammar.OpLogicalNot:
		return p.counts(loop, v.operands[0], !truth)
	case op == grammar.OpLogicalAnd && truth, op == grammar.OpLogicalOr && !truth:
		return max(p.counts(loop, v.operands[0], truth), p.counts(loop, v.operands[1], truth))
	case op == grammar.OpINotEqual && truth, op == grammar.OpIEqual && !truth:
		rel = relation{unequal: true}
	case !ordered:
		return uncounted
	case !truth:
		rel.below, rel.orEqual = !rel.below, !rel.orEqual
	}
	mirrored := rel
	mirrored.below = !rel.below
	return max(p.compares(loop, v, 0, rel), p.compares(loop, v, 1, mirrored))
}

func (v *value) resolved() *value {
	for v.kind == alias || v.kind == copied && (v.def.Op() == grammar.OpCopyObject || v.def.Op() == grammar.OpBitcast) {
		v = v.operands[0]
	}
	return v
}

// changesIn reports whether a value depends on a counter of a loop.
func (v *value) changesIn(loop cfg.ConstructID) bool {
	if v.kind == counter || v.kind == parameter {
		return v.kind == counter && v.loop == loop
	}
	return slices.ContainsFunc(v.operands, func(operand *value) bool { return operand.changesIn(loop) })
}

// operandDef returns the instruction behind one of the two operands of a copied value.
func (v *value) operandDef(side int) spirv.Inst { return v.def.Def(2 + side) }

// compares takes one side of a comparison for the counter, and the other for the bound.
func (p *planner) compares(loop cfg.ConstructID, test *value, side int, rel relation) count {
	tested := test.operands[side].resolved()
	c := counterIn(loop, tested, rel.below && !rel.unequal)
	if c == nil || c.typ.Op() != grammar.OpTypeInt || test.operands[1-side].changesIn(loop) {
		return uncounted
	}
	update := c.next().resolved()
	if update.kind != copied || len(update.operands) != 2 {
		return uncounted
	}
	commutes := update.def.Op() == grammar.OpIAdd || update.def.Op() == grammar.OpIMul
	stepSide := 1
	if commutes && update.operands[1].resolved() == c {
		stepSide = 0
	}
	if update.operands[1-stepSide].resolved() != c || update.operands[stepSide].changesIn(loop) {
		return uncounted
	}
	m := motion{
		planner: p, relation: rel, op: update.def.Op(), testsNext: tested != c,
		start: c.first().origin(), step: update.operandDef(stepSide), bound: test.operandDef(1 - side),
	}
	return m.count()
}

// origin returns an instruction that yields a value, if there is one.
func (v *value) origin() spirv.Inst {
	for !v.def.Exists() && v.kind == alias {
		v = v.operands[0]
	}
	return v.def
}

// counterIn returns the counter that a value is, now or on the next trip, or that plus a fixed offset.
func counterIn(loop cfg.ConstructID, v *value, offset bool) *value {
	isCounter := func(v *value) bool { return v.kind == counter && v.loop == loop }
	if isCounter(v) {
		return v
	}
	if v.kind != copied || len(v.operands) != 2 {
		return nil
	}
	for side, operand := range v.operands {
		c := operand.resolved()
		shifted := offset && v.def.Op() == grammar.OpIAdd && !v.operands[1-side].changesIn(loop)
		if isCounter(c) && (shifted || c.next().resolved() == v) {
			return c
		}
	}
	return nil
}

// motion is how a counter moves: on each trip, it becomes "counter op step".
type motion struct {
	*planner
	relation
	op                 grammar.Op
	start, step, bound spirv.Inst
	// testsNext is set if the first test comes after a step.
	testsNext bool
}

func (m motion) count() count {
	step, constantStep := m.constant(m.step)
	switch m.op {
	case grammar.OpIAdd:
		if constantStep && step < 0 {
			return m.falling(-step)
		}
		return m.rising()
	case grammar.OpISub:
		return m.falling(step)
	case grammar.OpShiftLeftLogical:
		return m.doubling(step > 0)
	case grammar.OpIMul:
		return m.doubling(step > 1)
	case grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic:
		return m.halving(step > 0, m.op == grammar.OpShiftRightLogical)
	case grammar.OpUDiv, grammar.OpSDiv:
		return m.halving(step > 1, true)
	}
	return uncounted
}

func (m motion) rising() count {
	step := m.least(m.step)
	if step == 0 || m.wraps(m.bound) || m.unequal && !m.hitsBound(step) || !m.unequal && !m.below {
		return uncounted
	}
	return m.between(m.start, m.bound, step)
}

// hitsBound reports whether a rising counter is sure to equal its bound on some trip.
func (m motion) hitsBound(step int64) bool {
	start, knownStart := m.constant(m.start)
	bound, knownBound := m.constant(m.bound)
	_, knownStep := m.constant(m.step)
	return knownStart && knownBound && knownStep && start < bound && (bound-start)%step == 0
}

// falling takes a step that is a constant. Without a sign, the counter must not pass 0.
func (m motion) falling(step int64) count {
	lowest := m.least(m.bound)
	if !m.orEqual {
		lowest++
	}
	if m.testsNext {
		lowest = min(lowest, m.least(m.start))
	}
	if m.unequal || m.below || step <= 0 || m.unsigned && step > lowest || m.wraps(m.start) {
		return uncounted
	}
	return m.between(m.bound, m.start, step)
}

func (m motion) doubling(grows bool) count {
	if !grows || m.unequal || !m.below || m.least(m.start) == 0 || m.wraps(m.bound) {
		return uncounted
	}
	bound, known := m.constant(m.bound)
	switch {
	case !known:
		return counted
	case bound >= 1<<30: // It may overflow before it gets there.
		return uncounted
	}
	return soon
}

// halving is for a counter that comes to rest at 0 or, unless reachesZero, at -1.
func (m motion) halving(shrinks, reachesZero bool) count {
	bound, constantBound := m.constant(m.bound)
	positive := m.least(m.bound) > 0
	stopsAtZero := m.unequal && constantBound && bound == 0 ||
		!m.unequal && !m.below && (positive || !m.orEqual && (m.unsigned || constantBound && bound == 0))
	if shrinks && stopsAtZero && (reachesZero || !m.unsigned && !m.unequal || m.least(m.start) > 0) {
		return soon
	}
	return uncounted
}

func (m motion) wraps(def spirv.Inst) bool {
	return m.unsigned && m.search().mayUnderflow(def)
}

func (m motion) between(low, high spirv.Inst, step int64) count {
	from, knownLow := m.constant(low)
	to, knownHigh := m.constant(high)
	switch trips := to/step - from/step; {
	case trips >= manyTrips || trips < 0 && to > from:
		return remote
	case knownLow && knownHigh && trips <= fewTrips:
		return soon
	}
	return counted
}
