package structure

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// traits are the facts about a type that rules ask for.
type traits uint16

const (
	boolean traits = 1 << iota // this and the next two: the scalar, or a vector's component
	integer
	float
	scalar
	vector
	unsigned
	// exotic types, such as cooperative matrices, follow their extension's
	// rules for arithmetic and composition, which are not checked.
	exotic
	forwardDeclared

	// These pass from a type to the arrays and structs that hold it.
	holdsOpaque
	holdsRuntimeArray
	inherited = holdsOpaque | holdsRuntimeArray
)

// shape sums up a type, so that no rule has to walk one.
type shape struct {
	traits
	width, count uint8  // of a scalar or a vector's components
	depth        uint16 // of structs directly within structs
}

func (t traits) is(some traits) bool { return t&some != 0 }

func (c *checker) shapeOf(typ spirv.Inst) shape {
	if i := int(typ.Index()); i < len(c.globals) && typ.Exists() {
		if typ.Op().Class() != grammar.ClassTypeDeclaration {
			return shape{traits: exotic}
		}
		return c.globals[i].shape
	}
	return shape{}
}

// typeOf returns the type of the value in an argument.
func (c *checker) typeOf(arg int) spirv.Inst {
	if id := uint(c.in.Arg(arg)); id < uint(len(c.values)) && c.values[id].typ != 0 {
		return c.p.Inst(c.values[id].typ)
	}
	return c.in.Def(arg).Type()
}

func isPointer(typ spirv.Inst) bool {
	return typ.Op() == grammar.OpTypePointer || typ.Op() == grammar.OpTypeUntypedPointerKHR
}

// describe names a type for a message.
func (c *checker) describe(typ spirv.Inst) string {
	s := c.shapeOf(typ)
	var name string
	switch {
	case !typ.Exists():
		return "no type"
	case s.is(boolean):
		name = "bool"
	case s.is(float):
		name = fmt.Sprintf("float%d", s.width)
	case s.is(integer):
		name = fmt.Sprintf("%sint%d", choose(s.is(unsigned), "u", ""), s.width)
	default:
		return fmt.Sprintf("%%%d (%v)", typ.Result(), typ.Op())
	}
	if s.is(vector) {
		return fmt.Sprintf("%sx%d", name, s.count)
	}
	return name
}

// expect checks that the value in an argument is of a type.
func (c *checker) expect(arg int, want spirv.Inst, what string) {
	if got := c.typeOf(arg); got != want && !c.blind {
		c.mistyped("needs %s of type %s, but %v is %s", what, c.describe(want), c.in.ID(arg), c.describe(got))
	}
}

// expectResult checks the result type.
func (c *checker) expectResult(want spirv.Inst) {
	if got := c.typ; got != want && !c.blind {
		c.mistyped("yields %s, but its result type is %s", c.describe(want), c.describe(got))
	}
}

func (c *checker) typeDeclaration(op grammar.Op) {
	in := c.in
	var s shape
	switch op {
	case grammar.OpTypeVoid:
	case grammar.OpTypeBool:
		s = shape{traits: boolean | scalar, count: 1}
	case grammar.OpTypeInt:
		s = c.intType()
	case grammar.OpTypeFloat:
		s = c.floatType()
	case grammar.OpTypeVector:
		s = c.vectorType()
	case grammar.OpTypeMatrix:
		if column := c.shapeOf(in.Def(1)); !column.is(exotic) && (!column.is(float) || !column.is(vector)) || in.Arg(2) < 2 || in.Arg(2) > 4 {
			c.mistyped("must have 2, 3 or 4 columns that are vectors of floats")
		}
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		s = c.arrayType(op)
	case grammar.OpTypeStruct:
		s = c.structType()
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		c.storageClass(grammar.StorageClass(in.Arg(1)))
	case grammar.OpTypeForwardPointer:
		c.forwardPointer()
		return
	case grammar.OpTypeFunction:
		c.limit(len(in.Args())-2, maxParameters, "parameters")
		c.noVoid(2, "a parameter")
	case grammar.OpTypeImage:
		s.traits = holdsOpaque
		sampled := in.Def(1)
		if sampled.Op() != grammar.OpTypeVoid && sampled.Op() != grammar.OpTypeInt && sampled.Op() != grammar.OpTypeFloat {
			c.mistyped("needs a number or void as its sampled type")
		} else if in.Arg(3) > 2 || in.Arg(4) > 1 || in.Arg(5) > 1 || in.Arg(6) > 2 {
			c.mistyped("has a Depth, Arrayed, MS or Sampled operand that is out of range")
		}
	case grammar.OpTypeSampledImage:
		s.traits = holdsOpaque
		if in.Def(1).Op() != grammar.OpTypeImage {
			c.mistyped("needs an image type, not %s", c.describe(in.Def(1)))
		}
	case grammar.OpTypeSampler, grammar.OpTypeAccelerationStructureKHR:
		s.traits = holdsOpaque
	default:
		s.traits = exotic
	}
	g := &c.globals[in.Index()]
	s.traits |= g.traits
	g.shape = s
	if op <= grammar.OpTypeSampledImage || op == grammar.OpTypeFunction {
		c.unique()
	}
}

// unique checks that no earlier type has the same opcode and operands.
func (c *checker) unique() {
	operands := c.in.Args()[1:]
	hash := uint64(c.in.Op())
	for _, word := range operands {
		hash = (bits.RotateLeft64(hash, 29) ^ uint64(word)) * 0x9E3779B97F4A7C15
	}
	if c.uniqueTypes == nil {
		c.uniqueTypes = make(map[uint64]spirv.ID, 16)
	}
	twin := c.p.Def(c.uniqueTypes[hash])
	if twin.Op() != c.in.Op() || !slices.Equal(twin.Args()[1:], operands) {
		c.uniqueTypes[hash] = c.in.Result()
	} else if !c.p.HasExtension("SPV_VALIDATOR_ignore_type_decl_unique") {
		c.mistyped("declares the same type as %v", twin.Result())
	}
}

// storage16 lists the capabilities that let a module declare 16-bit types.
var storage16 = [...]grammar.Capability{
	grammar.CapabilityStorageBuffer16BitAccess, grammar.CapabilityStoragePushConstant16, grammar.CapabilityStorageInputOutput16,
	grammar.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
}

func (c *checker) intType() shape {
	width, signedness := c.in.Arg(1), c.in.Arg(2)
	switch {
	case width == 32:
	case width == 64:
		c.require("64 bits", grammar.CapabilityInt64)
	case width == 16:
		if !c.hasAny(storage16[:]...) && !c.p.HasExtension("SPV_AMD_gpu_shader_int16") {
			c.require("16 bits", grammar.CapabilityInt16)
		}
	case width == 8:
		c.require("8 bits", grammar.CapabilityInt8, grammar.CapabilityStorageBuffer8BitAccess, grammar.CapabilityStoragePushConstant8,
			grammar.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)
	case width > 0 && (c.openCapability || c.hasAny(grammar.CapabilityArbitraryPrecisionIntegersINTEL, grammar.CapabilityInt4TypeINTEL)):
		return shape{traits: exotic}
	default:
		c.mistyped("cannot be %d bits wide", width)
	}
	switch {
	case signedness > 1:
		choose(width == 32, c.mistyped, c.doubt)("has signedness %d, which must be 0 or 1", signedness)
	case signedness == 1 && width == 32 && c.p.Has(grammar.CapabilityKernel):
		c.forbid(Types, "", "cannot be signed in a kernel")
	}
	return shape{traits: integer | scalar | choose(signedness == 0, unsigned, 0), width: uint8(width), count: 1}
}

func (c *checker) floatType() shape {
	width := c.in.Arg(1)
	switch {
	case len(c.in.Args()) > 2 && width > 0 && width <= 64: // another encoding than IEEE 754
		return shape{traits: exotic}
	case width == 32:
	case width == 64:
		c.require("64 bits", grammar.CapabilityFloat64)
	case width == 16:
		if !c.hasAny(storage16[:]...) && !c.p.HasExtension("SPV_AMD_gpu_shader_half_float") && !c.p.HasExtension("SPV_AMD_gpu_shader_half_float_fetch") {
			c.require("16 bits", grammar.CapabilityFloat16, grammar.CapabilityFloat16Buffer)
		}
	default:
		c.mistyped("cannot be %d bits wide", width)
	}
	return shape{traits: float | scalar, width: uint8(width), count: 1}
}

func (c *checker) vectorType() shape {
	s, count := c.shapeOf(c.in.Def(1)), c.in.Arg(2)
	switch {
	case s.is(exotic), isPointer(c.in.Def(1)) && c.p.Has(grammar.CapabilityMaskedGatherScatterINTEL):
		return shape{traits: exotic}
	case !s.is(scalar):
		c.mistyped("needs a scalar as its component, not %s", c.describe(c.in.Def(1)))
	case count >= 2 && count <= 4:
	case count > 0 && c.hasAny(grammar.CapabilityLongVectorEXT, grammar.CapabilityVectorAnyINTEL):
		return shape{traits: exotic}
	case count == 8 || count == 16:
		c.require("more than 4 components", grammar.CapabilityVector16)
	default:
		c.mistyped("cannot have %d components", count)
	}
	return shape{traits: s.traits&^scalar | vector, width: s.width, count: uint8(count)}
}

func (c *checker) noVoid(from int, what string) {
	for arg := from; arg < len(c.in.Args()) && !c.blind; arg++ {
		if c.in.Def(arg).Op() == grammar.OpTypeVoid {
			c.mistyped("cannot have void as %s", what)
		}
	}
}

func (c *checker) arrayType(op grammar.Op) shape {
	element := c.in.Def(1)
	s := shape{traits: c.shapeOf(element).traits & inherited}
	if element.Op() == grammar.OpTypeVoid {
		c.mistyped("cannot have void as its element")
	} else if element.Op() == grammar.OpTypeRuntimeArray && c.vulkan {
		c.forbid(Types, "OpTypeRuntimeArray-04680", "cannot have a runtime array as its element in %v", c.env)
	}
	if op == grammar.OpTypeRuntimeArray {
		s.traits |= holdsRuntimeArray
		return s
	}
	length := c.in.Def(2)
	typ := length.Type()
	if value, known := length.Uint(); typ.Op() != grammar.OpTypeInt || !isConstant(length.Op()) {
		c.mistyped("needs an integer constant as its length, but %v is an %v of type %s", length.Result(), length.Op(), c.describe(typ))
	} else if known && (value == 0 || typ.Arg(2) == 1 && value>>(typ.Arg(1)-1) != 0) {
		c.mistyped("must have a length of at least 1")
	}
	return s
}

func (c *checker) structType() shape {
	var s shape
	members := len(c.in.Args()) - 1
	c.limit(members, maxMembers, "members")
	c.noVoid(1, "a member")
	for arg := 1; arg <= members; arg++ {
		member := c.in.Def(arg)
		m := c.shapeOf(member)
		s.traits |= m.traits & inherited
		s.depth = max(s.depth, m.depth)
		if member.Op() == grammar.OpTypeRuntimeArray && c.vulkan && arg < members {
			c.forbid(Types, "OpTypeRuntimeArray-04680", "may have a runtime array only as its last member in %v", c.env)
		}
	}
	if s.depth == maxStructDepth {
		c.limit(maxStructDepth+1, maxStructDepth, "levels of nested structs")
	}
	s.depth = min(s.depth, maxStructDepth+1) + 1
	return s
}

func (c *checker) forwardPointer() {
	pointer := c.in.Def(0)
	if !isPointer(pointer) {
		c.mistyped("must name a pointer type, but %v is an %v", c.in.ID(0), pointer.Op())
		return
	}
	if pointer.Index() < c.p.Globals {
		c.globals[pointer.Index()].traits |= forwardDeclared
	}
	if pointer.Arg(1) != c.in.Arg(1) {
		c.mistyped("has another storage class than %v", c.in.ID(0))
	}
}

func (c *checker) storageClass(class grammar.StorageClass) {
	if c.vulkan && (class == grammar.StorageClassCrossWorkgroup || class == grammar.StorageClassGeneric || class == grammar.StorageClassAtomicCounter) {
		c.forbid(Capability, "None-04643", "cannot have the storage class %v in %v", class, c.env)
	}
}
