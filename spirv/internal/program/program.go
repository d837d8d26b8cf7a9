// Package program indexes what a module declares: its capabilities, entry
// points, functions and calls, names and decorations.
//
// It takes any module that decodes. What does not resolve, such as a call to
// something that is no function, is left out.
package program

import (
	"cmp"
	"slices"
	"sort"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// FuncID is a function's place in [Program.Functions].
type FuncID int32

// NoFunc stands for module scope, and for a function that does not exist.
const NoFunc FuncID = -1

// Function is the extent of one function and its edges in the call graph.
type Function struct {
	First, End spirv.Index // from its OpFunction to just past its OpFunctionEnd
	Calls      []Call      // the calls that it makes, in order
	Callers    []Call      // the calls made to it

	parameters []spirv.Index
	hasBody    bool
}

// Call is an OpFunctionCall.
type Call struct {
	At             spirv.Index
	Caller, Callee FuncID
}

// Entry is an OpEntryPoint.
type Entry struct {
	At    spirv.Index
	Stage grammar.ExecutionModel
	Func  FuncID
}

// Site is an instruction and the function that holds it.
type Site struct {
	At   spirv.Index
	Func FuncID
}

// Program is the index of one module. It fills some tables on first use, so
// it is for one goroutine.
type Program struct {
	*spirv.Module
	MemoryModel grammar.MemoryModel
	Addressing  grammar.AddressingModel
	Entries     []Entry
	Functions   []Function
	// Globals is the index of the first function, or the module's length.
	Globals spirv.Index
	// Barriers lists each OpControlBarrier and OpMemoryBarrier, in order.
	Barriers []Site
	// Rendezvous lists the instructions at which invocations wait for each other.
	Rendezvous []Site
	// Unknown lists the instructions whose opcodes the grammar lacks.
	Unknown []Site

	counts           [countedOps + 1]int32
	capabilities     map[grammar.Capability]bool
	extensions       map[string]bool
	stages           *stageTable
	callersFirst     []FuncID
	names, funcNames map[target]string
	decorations      map[target]Decorations
	decorated        Flags
	modes            map[FuncID]modes
	sizeConstants    []spirv.Inst
}

// New indexes a module.
func New(m *spirv.Module) *Program {
	p := &Program{Module: m, Globals: spirv.Index(m.Len()), capabilities: map[grammar.Capability]bool{}}
	calls := p.reserve()
	current := NoFunc
	closeFunction := func(end spirv.Index) {
		if current != NoFunc {
			p.Functions[current].End = end
		}
		current = NoFunc
	}
	for in := range m.All() {
		switch in.Op() {
		case grammar.OpCapability:
			p.declare(grammar.Capability(in.Arg(0)))
		case grammar.OpExtension:
			if p.extensions == nil {
				p.extensions = map[string]bool{}
			}
			p.extensions[in.Text(0)] = true
		case grammar.OpMemoryModel:
			p.Addressing, p.MemoryModel = grammar.AddressingModel(in.Arg(0)), grammar.MemoryModel(in.Arg(1))
		case grammar.OpEntryPoint:
			p.Entries = append(p.Entries, Entry{At: in.Index(), Stage: grammar.ExecutionModel(in.Arg(0))})
		case grammar.OpFunction:
			closeFunction(in.Index())
			current = FuncID(len(p.Functions))
			p.Functions = append(p.Functions, Function{First: in.Index()})
			p.Globals = min(p.Globals, in.Index())
		case grammar.OpFunctionParameter:
			if current != NoFunc {
				p.Functions[current].parameters = append(p.Functions[current].parameters, in.Index())
			}
		case grammar.OpLabel:
			if current != NoFunc {
				p.Functions[current].hasBody = true
			}
		case grammar.OpFunctionEnd:
			closeFunction(in.Index() + 1)
		case grammar.OpFunctionCall:
			calls = append(calls, Call{At: in.Index(), Caller: current})
		case grammar.OpMemoryBarrier:
			p.Barriers = append(p.Barriers, Site{in.Index(), current})
		case grammar.OpControlBarrier:
			p.Barriers = append(p.Barriers, Site{in.Index(), current})
			fallthrough
		case grammar.OpControlBarrierArriveINTEL, grammar.OpControlBarrierWaitINTEL,
			grammar.OpEmitMeshTasksEXT, grammar.OpSetMeshOutputsEXT:
			p.Rendezvous = append(p.Rendezvous, Site{in.Index(), current})
		default:
			if !in.Op().Known() {
				p.Unknown = append(p.Unknown, Site{in.Index(), current})
			}
		}
	}
	closeFunction(spirv.Index(m.Len()))

	for i := range p.Entries {
		p.Entries[i].Func = p.Func(m.Inst(p.Entries[i].At).ID(1))
	}
	p.linkCalls(calls)
	return p
}

// countedOps bounds the opcodes that are counted apart.
const countedOps = grammar.OpLabel + 1

// reserve sizes the lists, and returns room for the calls. Counting first is
// cheaper than copying them again and again as they grow.
func (p *Program) reserve() []Call {
	for in := range p.All() {
		p.counts[min(in.Op(), countedOps)]++
	}
	p.Functions = slices.Grow(p.Functions, p.Count(grammar.OpFunction))
	p.Barriers = slices.Grow(p.Barriers, p.Count(grammar.OpControlBarrier, grammar.OpMemoryBarrier))
	p.Rendezvous = slices.Grow(p.Rendezvous, p.Count(grammar.OpControlBarrier))
	return slices.Grow([]Call(nil), p.Count(grammar.OpFunctionCall))
}

// Count returns how many instructions have any of some opcodes, which are no
// later than OpLabel. It lets an analysis size a table, or skip a search.
func (p *Program) Count(ops ...grammar.Op) (n int) {
	for _, op := range ops {
		n += int(p.counts[:countedOps][op])
	}
	return n
}

// declare records a capability and, as deep as the grammar goes, those it implies.
func (p *Program) declare(c grammar.Capability) {
	if p.capabilities[c] {
		return
	}
	p.capabilities[c] = true
	e, _ := grammar.KindCapability.Enumerant(uint32(c))
	for _, implied := range e.Needs.Capabilities {
		p.declare(implied)
	}
}

// Has reports whether the module declares a capability, or one that implies it.
func (p *Program) Has(c grammar.Capability) bool { return p.capabilities[c] }

// HasExtension reports whether the module declares an extension.
func (p *Program) HasExtension(name string) bool { return p.extensions[name] }

// VulkanModel reports whether the module uses the Vulkan memory model.
func (p *Program) VulkanModel() bool { return p.MemoryModel == grammar.MemoryModelVulkan }

// Func returns the function that an id names.
func (p *Program) Func(id spirv.ID) FuncID {
	def := p.Def(id)
	if def.Op() != grammar.OpFunction {
		return NoFunc
	}
	return p.FuncAt(def.Index())
}

// Parameters returns a function's OpFunctionParameter instructions.
func (p *Program) Parameters(f FuncID) []spirv.Index { return p.Functions[f].parameters }

// Imported reports whether a function's body is in another module.
func (p *Program) Imported(f FuncID) bool { return !p.Functions[f].hasBody }

// FuncAt returns the function that holds an instruction.
func (p *Program) FuncAt(i spirv.Index) FuncID {
	f := sort.Search(len(p.Functions), func(f int) bool { return i < p.Functions[f].End })
	if f == len(p.Functions) || i < p.Functions[f].First {
		return NoFunc
	}
	return FuncID(f)
}

// BarrierNumber returns an instruction's place in [Program.Barriers].
func (p *Program) BarrierNumber(at spirv.Index) (number int, found bool) {
	return slices.BinarySearchFunc(p.Barriers, at, func(s Site, at spirv.Index) int { return cmp.Compare(s.At, at) })
}

// Pointee returns the storage class and the pointed-to type of a pointer
// value. An untyped pointer has no such type.
func Pointee(pointer spirv.Inst) (class grammar.StorageClass, typ spirv.Inst, ok bool) {
	t := pointer.Type()
	if !isPointer(t) {
		return 0, spirv.Inst{}, false
	}
	return grammar.StorageClass(t.Arg(1)), t.Def(2), true
}

// ClassOf is [Pointee] without the type.
func ClassOf(pointer spirv.Inst) (class grammar.StorageClass, ok bool) {
	if t := pointer.Type(); isPointer(t) {
		return grammar.StorageClass(t.Arg(1)), true
	}
	return 0, false
}

func isPointer(typ spirv.Inst) bool {
	return typ.Op() == grammar.OpTypePointer || typ.Op() == grammar.OpTypeUntypedPointerKHR
}

// Understood reports whether the grammar has an instruction, and so says what
// its operands are. One that is non-semantic needs no understanding.
func Understood(in spirv.Inst) bool {
	if op := in.Op(); op != grammar.OpExtInst && op != grammar.OpExtInstWithForwardRefsKHR {
		return op.Known()
	}
	_, known := in.ExtSet().Instruction(in.Arg(3))
	return known || in.NonSemantic()
}
