package corpus

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A program folds values into an accumulator, and stores that at its end.
// Every statement is complete in itself: it leaves no access that a later one
// could race with, and all invocations leave it together. So any nesting of
// statements under uniform conditions is safe, and a fault is the only fault.

const maxNesting = 3

// walk is where the generator is in the program.
type walk struct {
	accumulator id // a pointer
	place       string
	nesting     int
	left        int // how many more statements there may be
	untilFault  int

	callees []id // those that are complete and faultless, and so may be called again
	// outsideForms is set once a legal barrier is none of the three forms.
	outsideForms bool
}

func (g *generator) program() {
	g.left = 3 + g.below(10)
	g.untilFault, g.place = g.below(g.left), "top"
	main := g.openFunction("main", g.typ(grammar.OpTypeFunction, g.void))
	g.emit(grammar.OpLabel, g.newID())
	g.accumulator = g.local()
	// The seed is in the arithmetic, so that no two modules are the same.
	salt := g.arithmetic(grammar.OpIAdd, g.varying(), g.constant(uint32(g.label.Seed>>32)))
	g.emit(grammar.OpStore, g.accumulator, g.arithmetic(grammar.OpBitwiseXor, salt, g.constant(uint32(g.label.Seed))))
	for g.left > 0 || g.fault != nil {
		g.statement()
	}
	if len(g.label.Places) == 0 && g.label.Kind != Invalid {
		g.spareBarrier()
	}
	if g.hasWorkgroup() {
		index := g.arithmetic(grammar.OpIAdd, g.varying(), g.constant(uint32(g.label.Invocations)))
		g.emit(grammar.OpStore, g.slot(g.memories[0], index), g.load(g.accumulator))
	}
	if one := g.constant(1); g.stage == grammar.ExecutionModelTaskEXT {
		g.emit(grammar.OpEmitMeshTasksEXT, one, one, one)
	} else {
		g.emit(grammar.OpReturn)
	}
	g.declareEntry(main.id)
}

// varying returns the invocation's index, or in a stage that has none a uniform.
func (g *generator) varying() id {
	if !g.hasWorkgroup() {
		return g.uniform()
	}
	return g.load(g.lane)
}

// uniform returns the next push constant, so that no two conditions contradict each other.
func (g *generator) uniform() id {
	g.nextField++
	return g.load(g.element(grammar.StorageClassPushConstant, g.push, g.constant(g.nextField%pushWords)))
}

func (g *generator) uniformCondition() id {
	op := pick(g.random, grammar.OpULessThan, grammar.OpUGreaterThanEqual, grammar.OpINotEqual, grammar.OpIEqual)
	return g.test(op, g.uniform(), g.constant(uint32(1+g.below(3))))
}

// varyingCondition holds for some invocations, and not for all.
func (g *generator) varyingCondition() id {
	op := pick(g.random, grammar.OpULessThan, grammar.OpUGreaterThanEqual, grammar.OpINotEqual, grammar.OpIEqual)
	return g.test(op, g.varying(), g.constant(uint32(1+g.below(7))))
}

func (g *generator) statement() {
	if g.left--; g.fault != nil {
		if g.untilFault--; g.untilFault < 0 {
			f := g.fault
			g.fault = nil
			f.place(g)
			return
		}
	}
	nests := g.nesting < maxNesting && g.left > 0
	switch n := g.below(16); {
	case n < 2 && nests:
		g.branch(g.uniformCondition(), g.block, pick(g.random, g.block, nil))
	case n < 4 && nests:
		g.loop(g.tripCount(), g.block)
	case n < 5 && nests:
		g.choose(g.uniform(), g.block)
	case n < 7 && nests:
		g.call(g.block)
	case n < 11 && g.hasWorkgroup():
		m := pick(g.random, g.memories...)
		g.exchange(m, func() { g.sufficient(m.class) })
	case n < 13:
		g.spareBarrier()
	case n < 14:
		g.value(grammar.OpAtomicIAdd, g.word, g.counter(), g.constant(uint32(g.device)), g.constant(0), g.load(g.accumulator))
	case n < 15:
		g.branch(g.varyingCondition(), g.compute, pick(g.random, g.compute, g.spareFence, nil))
	default:
		g.compute()
	}
}

func (g *generator) block() {
	for n := 1 + g.below(2); n > 0; n-- {
		g.statement()
	}
}

// within generates a part of the program in another kind of place.
func (g *generator) within(place string, generate func()) {
	outer := g.place
	g.place, g.nesting = place, g.nesting+1
	generate()
	g.place, g.nesting = outer, g.nesting-1
}

func (g *generator) compute() { g.fold(g.constant(uint32(1 + g.below(400)))) }

// fold mixes a value into the accumulator, in a way that keeps its history.
func (g *generator) fold(value id) {
	scaled := g.arithmetic(grammar.OpIMul, g.load(g.accumulator), g.constant(3))
	g.emit(grammar.OpStore, g.accumulator, g.arithmetic(pick(g.random, grammar.OpIAdd, grammar.OpISub, grammar.OpBitwiseXor), scaled, value))
}

func (g *generator) counter() id {
	return g.element(g.bufferClass, g.total, g.constant(0), g.constant(0))
}

func (g *generator) branch(condition id, then, otherwise func()) {
	first, merge := g.newID(), g.newID()
	second := merge
	if otherwise != nil {
		second = g.newID()
	}
	g.emit(grammar.OpSelectionMerge, merge, 0)
	g.emit(grammar.OpBranchConditional, condition, first, second)
	g.emit(grammar.OpLabel, first)
	g.within("branch", then)
	if g.jump(merge, second); otherwise != nil {
		g.within("branch", otherwise)
		g.jump(merge, merge)
	}
}

// tripCount is from 1 to 4, whatever the push constants hold.
func (g *generator) tripCount() id {
	if g.oneIn(2) {
		return g.constant(uint32(1 + g.below(3)))
	}
	return g.arithmetic(grammar.OpIAdd, g.arithmetic(grammar.OpBitwiseAnd, g.uniform(), g.constant(3)), g.constant(1))
}

// loop runs body count times, which is at least once, with its test at the top or at the bottom.
func (g *generator) loop(count id, body func()) {
	counter, header, first, step, merge := g.local(), g.newID(), g.newID(), g.newID(), g.newID()
	g.emit(grammar.OpStore, counter, g.constant(0))
	g.jump(header, header)
	atTop := g.oneIn(2)
	if atTop {
		more := g.test(grammar.OpULessThan, g.load(counter), count)
		g.emit(grammar.OpLoopMerge, merge, step, 0)
		g.emit(grammar.OpBranchConditional, more, first, merge)
		g.emit(grammar.OpLabel, first)
	} else {
		g.emit(grammar.OpLoopMerge, merge, step, 0)
		g.jump(first, first)
	}
	g.within("loop", body)
	g.jump(step, step)
	next := g.arithmetic(grammar.OpIAdd, g.load(counter), g.constant(1))
	if g.emit(grammar.OpStore, counter, next); atTop {
		g.jump(header, merge)
		return
	}
	g.emit(grammar.OpBranchConditional, g.test(grammar.OpULessThan, next, count), header, merge)
	g.emit(grammar.OpLabel, merge)
}

// choose is a switch with the cases 1 and 2, of which the first may fall through.
func (g *generator) choose(selector id, body func()) {
	first, second, merge := g.newID(), g.newID(), g.newID()
	g.emit(grammar.OpSelectionMerge, merge, 0)
	g.emit(grammar.OpSwitch, selector, merge, 1, first, 2, second)
	g.emit(grammar.OpLabel, first)
	g.within("switch", body)
	g.jump(pick(g.random, merge, second), second)
	g.within("switch", body)
	g.jump(merge, merge)
}

// call calls a new function with a body, or now and then an earlier one as well.
func (g *generator) call(body func()) {
	pointer := g.pointer(grammar.StorageClassFunction)
	signature := g.typ(grammar.OpTypeFunction, g.void, pointer)
	caller, accumulator, pending := g.current, g.accumulator, g.fault
	f := g.openFunction(fmt.Sprintf("step%d", len(g.functions)), signature)
	g.accumulator = g.value(grammar.OpFunctionParameter, pointer)
	g.emit(grammar.OpLabel, g.newID())
	g.within("callee", body)
	g.emit(grammar.OpReturn)

	g.current, g.accumulator = caller, accumulator
	g.value(grammar.OpFunctionCall, g.void, f.id, accumulator)
	if len(g.callees) > 0 && g.oneIn(2) {
		g.value(grammar.OpFunctionCall, g.void, pick(g.random, g.callees...), accumulator)
	}
	if pending != nil && g.fault != nil || g.label.Fault == "" {
		g.callees = append(g.callees, f.id)
	}
}

// slot points to an element of a memory. Each workgroup has its own part of the buffer.
func (g *generator) slot(m memory, index id) id {
	if m.class == spirv.WorkgroupMemory {
		return g.element(grammar.StorageClassWorkgroup, m.variable, index)
	}
	group := g.load(g.element(grammar.StorageClassInput, g.group, g.constant(0)))
	base := g.arithmetic(grammar.OpIMul, group, g.constant(uint32(2*g.label.Invocations)))
	return g.element(g.bufferClass, m.variable, g.constant(0), g.arithmetic(grammar.OpIAdd, base, index))
}

// exchange has each invocation write its own element and, after between, read
// one that is at least four away, and so in another subgroup of the smallest size.
func (g *generator) exchange(m memory, between func()) {
	operands := func(making grammar.MemoryAccess) []uint32 {
		switch {
		case !g.vulkanModel:
			return nil
		case g.makeOnAccess:
			return []uint32{uint32(grammar.MemoryAccessNonPrivatePointer | making), g.constant(uint32(spirv.Workgroup))}
		}
		return []uint32{uint32(grammar.MemoryAccessNonPrivatePointer)}
	}
	lane, n := g.varying(), g.label.Invocations
	g.emit(grammar.OpStore, append([]id{g.slot(m, lane), g.load(g.accumulator)}, operands(grammar.MemoryAccessMakePointerAvailable)...)...)
	between()
	other := g.arithmetic(grammar.OpBitwiseXor, lane, g.constant(uint32(4+g.below(n-4))))
	g.fold(g.value(grammar.OpLoad, g.word, append([]id{g.slot(m, other)}, operands(grammar.MemoryAccessMakePointerVisible)...)...))
	g.sufficient(m.class)
}
