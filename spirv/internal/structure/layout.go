package structure

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// section is one part of a module's logical layout.
type section uint8

const (
	capabilities section = iota
	extensions
	imports
	memoryModel
	imageAddressing
	entryPoints
	executionModes
	sources
	names
	processes
	annotations
	declarations
	functions

	either   // among the declarations or in a function
	floating // anywhere from the declarations on
	anywhere // a vendor's instruction, whose place the grammar does not give
)

var sectionNames = [...]string{
	"capabilities", "extensions", "imports", "memory model", "image addressing mode", "entry points", "execution modes",
	"strings and sources", "names", "notes on processing", "decorations", "types, constants and global variables", "functions",
}

// layout is how far through the sections the pass has come.
type layout struct {
	section      section
	memoryModels int
	defined      bool // a function with a body has been seen
	stray        bool // the last instruction was outside a function, and should not have been
}

// function is the function that the pass is in.
type function struct {
	id         program.FuncID // NoFunc between functions
	first      spirv.Index
	typ        spirv.Inst // its OpTypeFunction, if that is sound
	parameters int
	blocks     int
	block      spirv.Index // the last label
	entry      spirv.Index // the first label
	variables  int
	working    bool // past the place for variables
}

func (c *checker) sectionOf(op grammar.Op) section {
	switch op.Class() {
	case grammar.ClassAnnotation:
		return annotations
	case grammar.ClassTypeDeclaration, grammar.ClassConstantCreation:
		return declarations
	case grammar.ClassVendor, grammar.ClassReserved, grammar.ClassGraph, grammar.ClassPipe:
		if op != grammar.OpSamplerImageAddressingModeNV {
			return anywhere
		}
		return imageAddressing
	}
	switch op {
	case grammar.OpCapability, grammar.OpConditionalCapabilityINTEL:
		return capabilities
	case grammar.OpExtension, grammar.OpConditionalExtensionINTEL:
		return extensions
	case grammar.OpExtInstImport:
		return imports
	case grammar.OpMemoryModel:
		return memoryModel
	case grammar.OpEntryPoint, grammar.OpConditionalEntryPointINTEL:
		return entryPoints
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		return executionModes
	case grammar.OpString, grammar.OpSource, grammar.OpSourceContinued, grammar.OpSourceExtension:
		return sources
	case grammar.OpName, grammar.OpMemberName:
		return names
	case grammar.OpModuleProcessed:
		return processes
	case grammar.OpVariable, grammar.OpUntypedVariableKHR, grammar.OpUndef, grammar.OpPoisonKHR:
		return either
	case grammar.OpLine, grammar.OpNoLine:
		return floating
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		if isDebugInfo(c.in) {
			return floating
		}
	}
	return functions
}

// isDebugInfo reports whether an extended instruction only describes the module.
func isDebugInfo(in spirv.Inst) bool {
	return in.NonSemantic() || strings.Contains(in.ExtSet().String(), "DebugInfo")
}

// place checks that the instruction may stand where it does.
func (c *checker) place(op grammar.Op) {
	if class := op.Class(); c.fn.id != program.NoFunc && (class == grammar.ClassArithmetic || class == grammar.ClassBit ||
		class == grammar.ClassComposite || op == grammar.OpLoad || op == grammar.OpStore) {
		c.fn.working = true // most instructions, by a short cut
		return
	}
	s := c.sectionOf(op)
	if op == grammar.OpFunction {
		c.beginFunction()
		return
	}
	if c.fn.id != program.NoFunc {
		c.placeInFunction(op, s)
		return
	}
	switch s {
	case anywhere:
		return
	case floating:
		s = max(c.section, declarations)
	case either:
		s = declarations
	case functions:
		// The body of a graph, or of something unknown, is no function. But
		// the analyses take it for granted that every barrier is in one.
		barrier := op.Class() == grammar.ClassBarrier || op == grammar.OpEmitMeshTasksEXT
		if barrier || !c.stray && len(c.p.Unknown) == 0 && !c.p.Has(grammar.CapabilityGraphARM) {
			c.fail(Layout, "must be inside a function")
		}
		c.stray, c.blind, c.suspect[c.in.Index()] = true, true, true
		return
	case memoryModel:
		if c.memoryModels++; c.memoryModels > 1 {
			c.fail(Layout, "may appear only once")
			return
		}
	}
	if s < c.section {
		c.fail(Layout, "belongs with the %s, which come before the %s", sectionNames[s], sectionNames[c.section])
	}
	// Going back too keeps one early instruction from putting all others out of order.
	c.section, c.stray = s, false
	if c.in.Index() >= c.p.Globals && s != functions {
		c.blind, c.suspect[c.in.Index()] = true, true
	}
}

func (c *checker) beginFunction() {
	c.section, c.stray = functions, false
	c.fn = function{id: c.p.FuncAt(c.in.Index()), first: c.in.Index(), block: c.in.Index()}
}

func (c *checker) placeInFunction(op grammar.Op, s section) {
	switch {
	case s < functions:
		c.fail(Layout, "belongs with the %s, not in a function", sectionNames[s])
	case s == floating || s == anywhere:
	case op == grammar.OpFunctionParameter:
		if c.fn.parameters++; c.fn.blocks > 0 {
			c.fail(Layout, "must come before the function's first block")
		}
	case op == grammar.OpLabel:
		if c.fn.blocks++; c.fn.blocks == 1 {
			c.fn.entry = c.in.Index()
		}
		c.fn.block = c.in.Index()
	case op == grammar.OpVariable || op == grammar.OpUntypedVariableKHR:
		if c.fn.variables++; c.fn.variables == maxLocalVariables+1 {
			c.limit(c.fn.variables, maxLocalVariables, "variables in one function")
		}
		if c.fn.working || c.fn.blocks > 1 {
			c.fail(Layout, "must be at the start of its function's first block")
			c.fn.working = false
		}
	case op == grammar.OpFunctionEnd:
		c.endFunction()
	default:
		c.fn.working = true
	}
}

func (c *checker) endFunction() {
	f, first := c.fn, c.p.Inst(c.fn.first)
	c.fn = function{id: program.NoFunc}
	at := Problem{Kind: Layout, Offset: first.Offset()}
	switch {
	case f.blocks > 0:
		c.defined = true
	case !c.isDecorated(first.Result(), grammar.DecorationLinkageAttributes):
		c.add(at, "function %v has no body and is not imported", first.Result())
	case c.defined:
		at.sound = true
		c.add(at, "the imported function %v must come before those that have a body", first.Result())
	}
	if want := len(f.typ.Args()) - 2; f.typ.Exists() && f.parameters != want {
		c.add(Problem{Kind: Types, Offset: first.Offset()}, "function %v has %d parameters, but its type has %d", first.Result(), f.parameters, want)
	}
}

func (c *checker) endOfModule() {
	if c.memoryModels == 0 {
		c.add(Problem{Kind: Layout, Offset: min(headerSize, c.p.Inst(0).Offset())}, "the module has no OpMemoryModel")
	}
}
