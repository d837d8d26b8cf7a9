package structure

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// role is what an instruction expects of an id.
type role uint8

const (
	aValue role = iota
	aType
	anything // defined earlier
	aTarget  // defined anywhere
)

// operands checks that every id and enumerant of the instruction may be used here.
func (c *checker) operands(op grammar.Op) {
	args := c.in.Args()
	first := 0
	if op.HasType() {
		c.resultType()
		first++
	}
	if op.HasResult() {
		c.result(spirv.ID(args[first]))
		first++
	}
	if op == grammar.OpExtInst {
		c.extendedRole = extendedRole(c.in)
	}
	if class := op.Class(); op.OnlyIDs(len(args)) && class != grammar.ClassNonUniform && class != grammar.ClassGroup {
		// No core instruction in a block takes a type.
		inBlock := c.fn.blocks > 0 && op < firstExtensionOp && op != grammar.OpPhi
		for arg := first; arg < len(args); arg++ {
			if !inBlock || !c.atHand(args[arg]) {
				c.use(op, arg)
			}
		}
		return
	}
	// The commonest of the rest need no reader either.
	switch kinds := op.Operands(); {
	case op.OnlyWords(len(args)):
		for arg := first; arg < len(args); arg++ {
			c.operand(op, spirv.Operand{Kind: kinds[min(arg, len(kinds)-1)].Kind, Arg: arg, Len: 1, Word: args[arg]})
		}
	case op == grammar.OpPhi:
		for arg := first; arg < len(args); arg++ {
			c.use(op, arg)
		}
	case op == grammar.OpName || op == grammar.OpMemberName:
		c.use(op, 0)
	case op != grammar.OpConstant && op != grammar.OpString && op != grammar.OpSourceContinued: // which have only a literal
		for o := range c.in.Operands() {
			if o.Arg >= first {
				c.operand(op, o)
			}
		}
	}
}

func (c *checker) operand(op grammar.Op, o spirv.Operand) {
	switch o.Kind.Category() {
	case grammar.CategoryID:
		c.use(op, o.Arg)
		if class := op.Class(); o.Kind == grammar.KindIdScope && (class == grammar.ClassNonUniform || class == grammar.ClassGroup) {
			c.groupScope(o.Arg)
		}
	case grammar.CategoryValue:
		c.enumerant(o.Kind, o.Word)
	case grammar.CategoryMask:
		for rest := o.Word; rest != 0; rest &= rest - 1 {
			c.enumerant(o.Kind, rest&-rest)
		}
	}
}

// excuse stops further reports on an id, and says whether it was new.
func (c *checker) excuse(id spirv.ID) bool {
	if c.excused[id] {
		return false
	}
	if c.excused == nil {
		c.excused = map[spirv.ID]bool{}
	}
	c.excused[id] = true
	return true
}

func (c *checker) result(id spirv.ID) {
	switch def := c.p.Def(id); {
	case id == 0:
		c.fail(IDs, "defines %%0, which is not a valid id")
	case def.Index() != c.in.Index():
		c.fail(IDs, "defines %v, which an %v has already defined", id, def.Op())
		c.suspect[def.Index()] = true
		c.excuse(id)
		if int(id) < len(c.values) {
			c.values[id] = value{}
		}
	case id >= c.p.Bound() && !c.pastBound:
		c.pastBound = true
		c.add(Problem{Kind: IDs, Offset: boundOffset}, "%v is not below the header's id bound", id)
	}
}

func (c *checker) resultType() {
	// Neighbours often have the same type.
	if id := c.in.ID(0); id != c.typID || !c.typ.Exists() {
		c.typ, c.typID = c.p.Def(id), id
	}
	def := c.typ
	if i := def.Index(); def.Op().Class() == grammar.ClassTypeDeclaration && i < c.in.Index() && !c.suspect[i] {
		return
	}
	c.check(0, def, aType)
	c.suspect[c.in.Index()] = c.suspect[c.in.Index()] || c.blind
}

// value is a sound definition that the pass has gone by. Most operands name
// one, and then need no further look-up.
type value struct {
	typ   spirv.Index // 0 if there is no such definition
	block spirv.Index // its label, or 0 for a constant
}

// remember records the current instruction, if it defines a value that needs
// no more than dominance to be used.
func (c *checker) remember(op grammar.Op) {
	id := int(c.in.ID(1))
	switch {
	case !op.HasType() || id >= len(c.values) || c.suspect[c.in.Index()]:
	case op.Class() == grammar.ClassConstantCreation:
		c.values[id] = value{typ: c.typ.Index()}
	case c.fn.blocks > 0 && (op.Class() != grammar.ClassExtension || !c.in.NonSemantic()):
		c.values[id] = value{c.typ.Index(), c.fn.block}
	}
}

// atHand reports whether an id is a constant, or a value from earlier in this
// block or from the function's first, which dominates all others.
func (c *checker) atHand(id uint32) bool {
	if uint(id) >= uint(len(c.values)) {
		return false
	}
	v := c.values[id]
	return v.typ != 0 && (v.block == c.fn.block || v.block == 0 || v.block == c.fn.entry)
}

// use checks the id in one argument.
func (c *checker) use(op grammar.Op, arg int) {
	if r := c.roleOf(op, arg); r == aType || op == grammar.OpPhi || !c.atHand(c.in.Arg(arg)) {
		c.check(arg, c.in.Def(arg), r)
	}
}

func (c *checker) roleOf(op grammar.Op, arg int) role {
	switch op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassRelationalAndLogical, grammar.ClassComposite, grammar.ClassConversion,
		grammar.ClassAtomic, grammar.ClassBarrier, grammar.ClassDerivative, grammar.ClassPrimitive, grammar.ClassNonUniform:
		if op < firstExtensionOp {
			return aValue
		}
	case grammar.ClassAnnotation, grammar.ClassModeSetting:
		return aTarget
	}
	switch op {
	case grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer, grammar.OpExtInstWithForwardRefsKHR,
		grammar.OpBranch, grammar.OpSelectionMerge, grammar.OpLoopMerge, grammar.OpConditionalExtensionINTEL:
		return aTarget
	case grammar.OpGraphEntryPointARM:
		return choose(arg == 0, aTarget, anything)
	case grammar.OpBranchConditional, grammar.OpSwitch:
		return choose(arg == 0, aValue, aTarget)
	case grammar.OpPhi:
		return choose(arg%2 == 0, aValue, aTarget)
	case grammar.OpFunctionCall:
		return choose(arg == 2, aTarget, aValue)
	case grammar.OpTypeArray:
		return choose(arg == 1, aType, aValue)
	case grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpTypeImage, grammar.OpTypeSampledImage, grammar.OpTypeRuntimeArray,
		grammar.OpTypeStruct, grammar.OpTypePointer, grammar.OpTypeFunction, grammar.OpFunction:
		return aType
	case grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR, grammar.OpUntypedPtrAccessChainKHR, grammar.OpUntypedInBoundsPtrAccessChainKHR:
		return choose(arg == 2, aType, aValue)
	case grammar.OpInBoundsPtrAccessChain:
		return choose(arg == 3, anything, aValue) // accessChain looks at the element
	case grammar.OpUntypedVariableKHR:
		return choose(arg == 3, aType, aValue)
	case grammar.OpExtInst:
		return choose(arg == 2, anything, c.extendedRole)
	case grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixMulAddKHR,
		grammar.OpTraceRayKHR, grammar.OpRayQueryInitializeKHR, grammar.OpEmitMeshTasksEXT, grammar.OpSetMeshOutputsEXT,
		grammar.OpAtomicFAddEXT, grammar.OpAtomicFMinEXT, grammar.OpAtomicFMaxEXT:
		return aValue
	case grammar.OpLine, grammar.OpSource, grammar.OpSizeOf, grammar.OpSpecConstantOp:
		return anything
	}
	return choose(op < firstExtensionOp && op.Class() != grammar.ClassDeviceSideEnqueue, aValue, anything)
}

// extendedRole returns what an extended instruction expects of its operands.
func extendedRole(in spirv.Inst) role {
	if in.ExtSet() == 0 || in.NonSemantic() {
		return anything
	}
	return choose(isDebugInfo(in), aTarget, aValue)
}

// firstExtensionOp is where the opcodes of extensions start. Their operands
// may be types or functions, which the grammar does not say.
const firstExtensionOp grammar.Op = 4096

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func isType(op grammar.Op) bool {
	return op.HasResult() && !op.HasType() && (op.Class() == grammar.ClassTypeDeclaration || strings.HasPrefix(op.String(), "OpType"))
}

func isVariable(op grammar.Op) bool {
	return op == grammar.OpVariable || op == grammar.OpUntypedVariableKHR
}

func (c *checker) isValue(def spirv.Inst) bool {
	switch op := def.Op(); op {
	case grammar.OpFunction:
		return c.p.Has(grammar.CapabilityFunctionPointersINTEL)
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return !def.NonSemantic()
	case grammar.OpAliasScopeListDeclINTEL: // an operand of loads and stores
		return true
	default:
		return op.HasType()
	}
}

// check is the whole of the rules on using an id.
func (c *checker) check(arg int, def spirv.Inst, r role) {
	id, op := c.in.ID(arg), def.Op()
	if !def.Exists() {
		if c.blind = true; c.excuse(id) {
			c.fail(IDs, "uses %v, which is never defined", id)
		}
		return
	}
	if c.suspect[def.Index()] {
		c.blind = true
		if c.excused[id] {
			return
		}
	}
	switch {
	case r == aTarget:
	case r == aType && !isType(op):
		c.fail(IDs, "needs a type, but %v is an %v", id, op)
	case r == aValue && !c.isValue(def):
		c.fail(IDs, "needs a value, but %v is an %v", id, op)
	case op == grammar.OpFunction || op == grammar.OpLabel:
	case def.Index() >= c.in.Index() && c.in.Op() != grammar.OpPhi:
		c.earlyUse(arg, def)
	case def.Index() < c.p.Globals:
		if isVariable(op) && c.fn.id != program.NoFunc && !c.in.NonSemantic() {
			c.noteUse(def)
		}
	case c.fn.id == program.NoFunc:
	case c.in.Op() == grammar.OpPhi:
		if parent := c.in.Def(arg + 1); parent.Op() == grammar.OpLabel && !c.graph.AvailableAtEnd(def, parent) {
			c.fail(IDs, "takes %v from block %v, but not every path to that block defines it", id, parent.Result())
		}
	case !c.graph.Available(def, c.in):
		c.fail(IDs, "uses %v, but not every path to here defines it", id)
	}
}

// earlyUse judges an argument whose definition comes later.
func (c *checker) earlyUse(arg int, def spirv.Inst) {
	const tensorAddressing = 7 // the first argument at which such an operand can stand
	switch op := c.in.Op(); {
	case (op.Class() == grammar.ClassTypeDeclaration || isType(op)) && c.shapeOf(def).is(forwardDeclared):
	case op == grammar.OpCooperativeMatrixLoadTensorNV && arg >= tensorAddressing:
		// spirv-val means to allow a later decoding function, and lets any id pass.
		warning := Problem{Kind: IDs, Offset: c.in.Offset(), Warning: true}
		c.add(warning, "%v uses %v before it is defined", op, c.in.ID(arg))
	default:
		c.fail(IDs, "uses %v before it is defined", c.in.ID(arg))
	}
}

// groupScope checks the execution scope of a group operation.
func (c *checker) groupScope(arg int) {
	if c.blind {
		return
	}
	def := c.in.Def(arg)
	value, known := def.Uint()
	scope := spirv.Scope(value)
	switch s := c.shapeOf(def.Type()); {
	case !s.is(integer) || !s.is(scalar) || s.width != 32:
		c.mistyped("needs a 32-bit integer as its scope")
	case c.in.Op().Class() != grammar.ClassNonUniform || c.in.Op() >= firstExtensionOp:
	case !known:
		if c.p.Has(grammar.CapabilityShader) && !c.hasAny(grammar.CapabilityCooperativeMatrixNV, grammar.CapabilityCooperativeMatrixKHR) {
			c.forbid(Types, "", "needs an OpConstant as its scope")
		}
	case scope != spirv.Subgroup && scope != spirv.Workgroup:
		c.forbid(Types, "", "must have Subgroup or Workgroup scope, not %v", scope)
	case scope != spirv.Subgroup && c.vulkan && c.env.Version() > grammar.V1_0:
		c.forbid(Types, "None-04642", "must have Subgroup scope in %v", c.env)
	}
}
