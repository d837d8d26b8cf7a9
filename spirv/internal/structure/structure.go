// Package structure checks that a module's ids, types and layout are sound,
// and that it declares the capabilities that it uses.
//
// No module that spirv-val accepts gets an error here: where that tool is more
// lenient than the specification, so are these rules.
package structure

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Check returns the module's problems in the order of their offsets.
func Check(p *program.Program, env spirv.Env, graph *cfg.Graph) []Problem {
	env = env.For(p.Module)
	c := &checker{
		p: p, env: env, graph: graph, vulkan: env.Vulkan(), fn: function{id: program.NoFunc},
		suspect: make([]bool, p.Len()), globals: make([]global, p.Globals),
		values: make([]value, min(int(p.Bound()), 2*p.Len())),
	}
	if p.Version() > env.Version() {
		c.add(Problem{Kind: Header, Offset: versionOffset}, "the module is SPIR-V %v, but %v takes at most %v", p.Version(), env, env.Version())
	}
	c.noteUnknown()
	for i := range spirv.Index(p.Len()) {
		c.instruction(p.Inst(i))
	}
	c.endOfModule()
	c.entryPoints()
	c.recursion()
	for _, problem := range graph.Problems {
		c.add(Problem{Kind: ControlFlow, Offset: p.Inst(problem.At).Offset()}, "%s", problem.Message)
	}
	slices.SortStableFunc(c.found, func(a, b Problem) int { return cmp.Compare(a.Offset, b.Offset) })
	return c.found
}

// Offsets in the header.
const (
	versionOffset = 4
	boundOffset   = 12
	headerSize    = 20
)

// checker is the state of the one pass over a module.
type checker struct {
	problems
	p      *program.Program
	env    spirv.Env
	graph  *cfg.Graph
	vulkan bool

	in    spirv.Inst // the instruction being checked
	typ   spirv.Inst // its result type, if it has one
	typID spirv.ID
	// blind is set when an operand of in is broken or unknown. The rules on
	// types are then skipped, as they would only repeat the cause.
	blind        bool
	extendedRole role     // of the operands, if in is an OpExtInst
	suspect      []bool   // by index: the instructions that blind their users
	values       []value  // by id, for as many as the module's length justifies
	globals      []global // by index, up to the first function

	needs
	layout
	fn            function
	excused       map[spirv.ID]bool // bad ids already reported, and those an unknown instruction may define
	pastBound     bool
	workgroupSize bool // something is decorated as that built-in
	uniqueTypes   map[uint64]spirv.ID
	decorated     map[decorationKey]struct{}
	modes         []spirv.Index
	uses          []use
	globalsSoFar  int
}

// global is what is known of an instruction at module scope.
type global struct {
	shape // of a type
	// lastUser is one more than the last function that used a variable.
	lastUser program.FuncID
}

func (c *checker) instruction(in spirv.Inst) {
	c.in, c.blind = in, false
	op := in.Op()
	if c.isNew(op) {
		c.newOpcode(op)
	}
	if !op.Known() {
		return
	}
	c.place(op)
	c.operands(op)
	switch {
	case c.blind:
		c.suspect[in.Index()] = c.suspect[in.Index()] || !op.HasType()
	case int(op) < len(signatures) && signatures[op].result != 0:
		c.signature(&signatures[op], 2)
	default:
		c.family(op)
	}
	c.remember(op)
}

// family applies the rules that are particular to an opcode. Each may trust
// that the operands are defined, and are types or values as the opcode expects.
func (c *checker) family(op grammar.Op) {
	switch op.Class() {
	case grammar.ClassMemory:
		c.memory(op)
	case grammar.ClassControlFlow, grammar.ClassFunction:
		c.flow(op)
	case grammar.ClassComposite:
		c.composite(op)
	case grammar.ClassArithmetic, grammar.ClassConversion, grammar.ClassRelationalAndLogical:
		c.arithmetic(op)
	case grammar.ClassAtomic:
		c.atomic(op)
	case grammar.ClassTypeDeclaration:
		c.typeDeclaration(op)
	case grammar.ClassConstantCreation:
		c.constant(op)
	case grammar.ClassAnnotation, grammar.ClassDebug:
		c.annotation(op)
	case grammar.ClassExtension:
		c.extension(op)
	case grammar.ClassModeSetting:
		c.modeSetting(op)
	case grammar.ClassPrimitive:
		c.onlyIn(grammar.ExecutionModelGeometry)
	case grammar.ClassMiscellaneous:
		if op == grammar.OpUndef && c.typ.Op() == grammar.OpTypeVoid {
			c.mistyped("cannot be of type void")
		}
	}
}

// fail reports a problem with the current instruction, whose name starts the message.
func (c *checker) fail(kind Kind, format string, args ...any) {
	c.suspect[c.in.Index()], c.blind = true, true
	c.add(Problem{Kind: kind, Offset: c.in.Offset()}, c.in.Op().String()+" "+format, args...)
}

func (c *checker) mistyped(format string, args ...any) { c.fail(Types, format, args...) }

// doubt is mistyped for what the specification forbids and spirv-val lets pass.
func (c *checker) doubt(format string, args ...any) {
	c.add(Problem{Kind: Types, Offset: c.in.Offset(), Warning: true}, c.in.Op().String()+" "+format, args...)
}

// forbid is fail for what is not allowed, yet has a clear meaning. vuid is the
// part that follows "VUID-StandaloneSpirv-".
func (c *checker) forbid(kind Kind, vuid, format string, args ...any) {
	p := Problem{Kind: kind, Offset: c.in.Offset(), sound: true}
	if c.vulkan && vuid != "" {
		p.VUID = "VUID-StandaloneSpirv-" + vuid
	}
	c.add(p, c.in.Op().String()+" "+format, args...)
}

// SPIR-V's universal limits. The decoder enforces the id bound, and package
// cfg the depth of control flow.
const (
	maxGlobalVariables = 65535
	maxLocalVariables  = 524287
	maxIndexes         = 255
	maxParameters      = 255
	maxCases           = 16383
	maxMembers         = 16383
	maxStructDepth     = 255
)

func (c *checker) limit(n, most int, what string) {
	if n > most {
		c.forbid(Limit, "", "makes %d %s; SPIR-V's limit is %d", n, what, most)
	}
}
