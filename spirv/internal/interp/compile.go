package interp

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// The limits of a run, besides its steps.
const (
	maxInvocations = 4096
	maxObjects     = 1 << 19
	// maxBytes bounds what a run and its observer keep. With the collector's
	// slack that is under 256 MiB.
	maxBytes  = 104 << 20
	slotBytes = 16
	maxSlots  = 88 << 20 / slotBytes // in the registers of all invocations
	opSlots   = 16                   // about what an operation takes, with what a run keeps for it
	maxWork   = 1 << 20              // of compiling, beyond what is in proportion to the module
)

// register is a place in an invocation's registers. A value takes one for each scalar.
type register int32

// address is an operation's place in the code.
type address int32

// opcode is what an operation does. The frequent ones are the main loop's own;
// the rest are closures.
type opcode uint8

const (
	opMove   opcode = iota // n registers from a
	opAssign               // the same, to a private variable
	opForget               // n registers become unknown
	opAdd                  // of one component, as is the next
	opMultiply
	opBinary
	opCompare // a binary operation whose operands hint at inputs to try
	opClosure
	opAccess // a closure with a site
	opJump
	opBranch
	opSwitch
	opCall
	opReturn
	opWait // for the subgroup or the workgroup
)

type op struct {
	code       opcode
	width, out uint8
	isFloat    bool
	absorbs    absorber
	n          int32
	dst, a, b  register
	at         spirv.Index
	edge       int32 // the first of n; for a call, the callee and then its address
	fn         fold.Func
	closure    func(*Run, *invocation)
	wait       *wait
	site       *Site
}

// Shader is an entry point that is ready to run, with its specialization
// constants fixed. It is for one goroutine.
type Shader struct {
	pipeline.Workgroup
	// Subgroups is set if what it does may depend on the subgroup size.
	Subgroups bool
	// KnowsSubgroups is set if the module has subgroup operations or barriers, in the slice or not.
	KnowsSubgroups bool
	// Syncs lists its barriers and its fences.
	Syncs []*Sync
	// HandsOff is set if it has atomics or split barriers, by which invocations may order their accesses too.
	// Orders is set if it also has an atomic with an order, or a split barrier.
	HandsOff, Orders bool
	// Splits is set if it has a split barrier.
	Splits bool
	// Cost is the work of compiling it, in steps.
	Cost int64

	p               *program.Program
	g               *cfg.Graph
	pipeline        *pipeline.Pipeline
	watch           *Watch // nil unless its runs have a lookout
	code            []op
	edges           []edge
	starts          map[program.FuncID]address
	entry           program.FuncID
	template        []slot // the registers at the start
	builtIns        []builtIn
	objects         []*object
	objectOf        map[spirv.ID]*object
	commonVariables []commonVariable
	sites           []*Site
	loops           []loop
	// The classes with an access that no barrier orders, and with one that takes Make bits to.
	private, incoherent spirv.Semantics
	// cellShift is the logarithm of the size of the module's smallest scalar.
	cellShift uint8
	// anyWritten is set if it writes through a pointer that could be to any object.
	anyWritten bool
	// integerAddresses is set if it makes pointers from integers.
	integerAddresses bool
}

type compiler struct {
	*Shader
	table     *memory.Table
	constants *fold.Constants
	slice     *slice.Slice
	stage     grammar.ExecutionModel
	failure   *Obstacle
	visited   int64 // instructions of functions

	leafLists map[*types.Shape][]leaf
	registers map[spirv.Index]register
	// pointees holds the shape behind a pointer, where its type does not say all.
	pointees map[spirv.Index]*types.Shape
	// variables holds the registers of each private variable.
	variables map[spirv.Index]register
	pending   []program.FuncID
	flow
}

// Compile prepares an entry point of a sound module without recursion. What its
// slice lacks is not run. Its error is an [*Obstacle].
func Compile(source slice.Shader) (*Shader, error) { return CompileWatched(source, nil) }

// CompileWatched is [Compile] for runs that have a [Lookout].
func CompileWatched(source slice.Shader, watch *Watch) (*Shader, error) {
	p, entry := source.Program, source.Entry
	c := &compiler{
		Shader: &Shader{
			p: p, g: source.Graph, pipeline: source.Pipeline, entry: entry.Func, starts: map[program.FuncID]address{},
			template: make([]slot, 1), objects: make([]*object, 1), cellShift: 2, objectOf: map[spirv.ID]*object{},
			watch: watch,
		},
		table: source.Memory, constants: source.Pipeline.Constants, slice: source.Slice, stage: entry.Stage,
		leafLists: map[*types.Shape][]leaf{}, registers: map[spirv.Index]register{},
		pointees: map[spirv.Index]*types.Shape{}, variables: map[spirv.Index]register{},
	}
	c.findSize(entry)
	for in := range p.Range(0, p.Globals) {
		c.declare(in)
	}
	c.need(entry.Func)
	for i := 0; i < len(c.pending) && c.failure == nil; i++ {
		c.function(c.pending[i])
	}
	for i := range c.code {
		if o := &c.code[i]; o.code == opCall {
			o.edge = int32(c.starts[program.FuncID(o.edge)])
		}
	}
	c.sumUpSites()
	c.KnowsSubgroups = c.Subgroups || memory.HasSubgroupOperations(p)
	c.Cost += 4*int64(p.Globals) + 16*max(c.visited, int64(len(c.code)))
	if c.failure != nil {
		return c.Shader, c.failure
	}
	return c.Shader, nil
}

func (c *compiler) findSize(entry program.Entry) {
	c.Workgroup, _ = c.pipeline.Workgroup(entry)
	switch n := c.Invocations(); {
	case n == 0:
		c.fail(entry.At, "its workgroup size is not known")
	case n > maxInvocations:
		c.fail(entry.At, "its workgroup has more than %d invocations", maxInvocations)
	}
}

func (c *compiler) fail(at spirv.Index, format string, args ...any) {
	if c.failure == nil {
		c.failure = &Obstacle{At: at, Reason: fmt.Sprintf(format, args...)}
	}
}

// opWork is what it costs to emit an operation, beside allocating a register.
const opWork = 16

// spend accounts for work that the module's size does not bound.
func (c *compiler) spend(work int64) bool {
	c.Cost += work
	if c.Cost > maxWork+2*int64(c.p.Len()) {
		c.fail(c.p.Functions[c.entry].First, "it has values or private variables that are too large to run")
	}
	return c.failure == nil
}

// allocate returns new registers, which hold a value that nothing has set.
// Once compiling has failed they are not really there, and no code is run.
func (c *compiler) allocate(slots int64, origin spirv.Index) register {
	if n := int64(c.Invocations()); (int64(len(c.template))+slots)*n+int64(len(c.code))*opSlots > maxSlots {
		c.fail(c.p.Functions[c.entry].First, "the values and private variables of its %d invocations are too large to run", n)
	}
	if !c.spend(slots) {
		return 0
	}
	first := register(len(c.template))
	for range max(slots, 1) {
		c.template = append(c.template, unknown(origin))
	}
	return first
}

// register returns where a value is kept.
func (c *compiler) register(def spirv.Inst) register {
	r, ok := c.registers[def.Index()]
	if !ok {
		r = c.allocate(c.slots(def), def.Index())
		c.registers[def.Index()] = r
		if fold.IsConstant(def) && c.failure == nil {
			c.setConstant(def, r)
		}
	}
	return r
}

func (c *compiler) slots(def spirv.Inst) int64 { return c.shape(def).Slots }

func (c *compiler) emit(o op) {
	if len(c.code) == maxSlots/opSlots {
		c.fail(c.p.Functions[c.entry].First, "it has too much code to run")
	}
	c.code = append(c.code, o)
}

func (c *compiler) closure(in spirv.Inst, cost int64, f func(*Run, *invocation)) {
	c.emit(op{code: opClosure, at: in.Index(), n: int32(min(cost, maxWork)), closure: f})
}

func (c *compiler) move(dst, src register, n int64) {
	c.emit(op{code: opMove, dst: dst, a: src, n: int32(min(n, maxWork))})
}

// instruction compiles anything but a phi or a terminator.
func (c *compiler) instruction(in spirv.Inst) {
	switch op := in.Op(); {
	case op == grammar.OpSelectionMerge, op == grammar.OpLoopMerge, op == grammar.OpNop, op == grammar.OpUndef,
		op.Class() == grammar.ClassDebug, in.NonSemantic():
	case op == grammar.OpFunctionCall:
		c.call(in)
	case op == grammar.OpControlBarrier || op == grammar.OpMemoryBarrier:
		c.barrier(in)
	case op == grammar.OpControlBarrierArriveINTEL && c.splitBarrier(in, Arrival):
	case op == grammar.OpControlBarrierWaitINTEL && c.splitBarrier(in, Wait):
	case c.cooperative(in), c.pointer(in), c.image(in), c.subgroup(in):
	case op.HasType() && c.value(in):
	default:
		c.unmodelled(in)
	}
}

// unmodelled leaves an instruction's result unknown, as registers start out,
// and makes unknown whatever it may write.
func (c *compiler) unmodelled(in spirv.Inst) {
	if memory.Pure(in) {
		c.passTaints(in)
		return
	}
	if in.Op().Class() == grammar.ClassBarrier || len(c.table.AppendOwn(nil, in)) > 0 {
		obstacle := Obstacle{At: in.Index(), Reason: in.Op().String() + " is not modelled"}
		c.closure(in, 1, func(r *Run, inv *invocation) { r.halt(inv, obstacle) })
		return
	}
	for o := range in.Operands() {
		if def := in.Def(o.Arg); o.Kind == grammar.KindIdRef && memory.SpaceOf(def).PerInvocation() {
			spoil := c.spoiler(def, in)
			c.closure(in, 1, func(r *Run, inv *invocation) { spoil(r, inv, unknown(in.Index())) })
		}
	}
}

// passTaints makes a result that is not modelled come from all that its operands do.
func (c *compiler) passTaints(in spirv.Inst) {
	const most = 16
	if !in.Op().HasType() || c.slots(in) > most {
		return
	}
	var from []register
	for o := range in.Operands() {
		if def := in.Def(o.Arg); o.Kind == grammar.KindIdRef && def.Op().HasType() && len(from) < most {
			for k := range register(min(c.slots(def), most)) {
				from = append(from, c.register(def)+k)
			}
		}
	}
	dst, n := c.register(in), register(c.slots(in))
	c.closure(in, int64(len(from)), func(_ *Run, inv *invocation) {
		result := unknown(in.Index())
		for _, operand := range from {
			result.taint |= inv.regs[operand].taint &^ misses
			if inv.regs[operand].marked() {
				result.origin = max(result.origin, inv.regs[operand].origin)
			}
		}
		for k := range n {
			inv.regs[dst+k] = result
		}
	})
}
