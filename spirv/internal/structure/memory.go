package structure

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

func (c *checker) memory(op grammar.Op) {
	switch op {
	case grammar.OpVariable, grammar.OpUntypedVariableKHR:
		c.variable(op)
	case grammar.OpLoad:
		if class, pointee, ok := c.pointer(2); ok {
			if pointee.Exists() {
				c.expectResult(pointee)
			}
			c.memoryAccess(3, class)
		}
	case grammar.OpStore:
		if class, pointee, ok := c.pointer(0); ok {
			if pointee.Exists() {
				c.expect(1, pointee, "an object")
			}
			if class == grammar.StorageClassUniformConstant || class == grammar.StorageClassInput || class == grammar.StorageClassPushConstant {
				c.forbid(Types, "", "writes to %v memory, which is read-only", class)
			}
			c.memoryAccess(2, class)
		}
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized:
		_, to, _ := c.pointer(0)
		_, from, _ := c.pointer(1)
		if op == grammar.OpCopyMemorySized {
			c.operandIs(2, ints|one, "its size")
		} else if to.Exists() && from.Exists() && to != from {
			c.mistyped("cannot copy %s to %s", c.describe(from), c.describe(to))
		}
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		c.accessChain(2, 3)
	case grammar.OpPtrAccessChain, grammar.OpInBoundsPtrAccessChain:
		c.accessChain(2, 4)
	case grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR:
		c.accessChain(3, 4)
	case grammar.OpUntypedPtrAccessChainKHR, grammar.OpUntypedInBoundsPtrAccessChainKHR:
		c.accessChain(3, 5)
	case grammar.OpArrayLength:
		c.signature(&signature{result: uints | one}, 2)
		_, block, ok := c.pointer(2)
		if last := len(block.Args()) - 1; ok && (block.Op() != grammar.OpTypeStruct || block.Def(last).Op() != grammar.OpTypeRuntimeArray || c.in.Arg(3) != uint32(last-1)) {
			c.mistyped("must name a runtime array that is the last member of a struct")
		}
	case grammar.OpImageTexelPointer:
		c.pointer(2)
		c.pointerResult()
	}
}

// pointer checks that an argument is a pointer. An untyped one has no pointee.
func (c *checker) pointer(arg int) (class grammar.StorageClass, pointee spirv.Inst, ok bool) {
	if c.blind {
		return 0, pointee, false
	}
	typ := c.typeOf(arg)
	if !isPointer(typ) {
		c.mistyped("needs a pointer, but %v is %s", c.in.ID(arg), c.describe(typ))
		return 0, pointee, false
	}
	return grammar.StorageClass(typ.Arg(1)), typ.Def(2), true
}

func (c *checker) pointerResult() (class grammar.StorageClass, pointee spirv.Inst, ok bool) {
	if class, pointee, ok = program.Pointee(c.in); !ok && !c.blind {
		c.mistyped("must yield a pointer, not %s", c.describe(c.typ))
	}
	return class, pointee, ok
}

func (c *checker) memoryAccess(arg int, class grammar.StorageClass) {
	if grammar.MemoryAccess(c.in.Arg(arg))&grammar.MemoryAccessAligned == 0 {
		if class == grammar.StorageClassPhysicalStorageBuffer {
			c.forbid(Types, "PhysicalStorageBuffer64-04708", "through a buffer reference must be Aligned")
		}
	} else if alignment := c.in.Arg(arg + 1); bits.OnesCount32(alignment) != 1 {
		c.forbid(Types, "", "has the alignment %d, which is not a power of two", alignment)
	}
}

func (c *checker) variable(op grammar.Op) {
	in, class := c.in, grammar.StorageClass(c.in.Arg(2))
	inFunction := c.fn.id != program.NoFunc
	if !inFunction {
		if c.globalsSoFar++; c.globalsSoFar == maxGlobalVariables+1 {
			c.limit(c.globalsSoFar, maxGlobalVariables, "global variables")
		}
	}
	typeClass, typ, ok := c.pointerResult()
	initializer := 3
	if op == grammar.OpUntypedVariableKHR {
		typ, initializer = in.Def(3), 4
	}
	switch init := in.Def(initializer); {
	case !ok:
	case (op == grammar.OpVariable) != (c.typ.Op() == grammar.OpTypePointer):
		c.mistyped("cannot be of type %s", c.describe(c.typ))
	case class != typeClass:
		c.mistyped("is in the storage class %v, but its type points to %v", class, typeClass)
	case inFunction != (class == grammar.StorageClassFunction):
		c.fail(Layout, "of the storage class %v cannot be %s a function", class, choose(inFunction, "inside", "outside"))
	case class == grammar.StorageClassGeneric || class == grammar.StorageClassPhysicalStorageBuffer:
		c.mistyped("cannot be in the storage class %v", class)
	case !init.Exists():
		c.resource(class, typ)
	case isVariable(init.Op()) && init.Index() < c.p.Globals || isConstant(init.Op()):
		c.expect(initializer, typ, "an initializer")
	default:
		c.mistyped("must be initialized with a constant or a global variable, but %v is an %v", init.Result(), init.Op())
	}
}

// accessChain checks one whose base pointer and first index are at the given
// arguments. An element index may lie between them.
func (c *checker) accessChain(base, firstIndex int) {
	class, typ, _ := c.pointer(base)
	resultClass, resultType, _ := c.pointerResult()
	untyped := base == 3
	switch {
	case c.blind:
		return
	case class != resultClass:
		c.mistyped("starts in %v memory, but its result points to %v", class, resultClass)
	case untyped:
		typ = c.in.Def(2)
	case !typ.Exists() || !resultType.Exists():
		c.mistyped("needs typed pointers")
	}
	if element := c.typeOf(base + 1); firstIndex > base+1 && element.Op() != grammar.OpTypeInt && !c.shapeOf(element).is(exotic) {
		report := choose(c.in.Op() == grammar.OpPtrAccessChain, c.mistyped, c.doubt)
		report("needs an integer scalar as its element, but %v is %s", c.in.ID(base+1), c.describe(element))
	}
	args := len(c.in.Args())
	c.limit(args-firstIndex, maxIndexes, "indexes")
	for arg := firstIndex; arg < args; arg++ {
		c.operandIs(arg, ints|one, "an index")
		var index uint64
		ok, member := false, typ.Op() == grammar.OpTypeStruct
		if member {
			if index, ok = c.in.Def(arg).Uint(); !ok && !c.blind {
				c.mistyped("must select a struct's member with an OpConstant, but %v is an %v", c.in.ID(arg), c.in.Def(arg).Op())
			}
		}
		if typ, ok = c.step(typ, index, member); !ok {
			return
		}
	}
	if !untyped && typ != resultType && !c.blind {
		c.mistyped("reaches %s, but its result points to %s", c.describe(typ), c.describe(resultType))
	}
}

func (c *checker) atomic(op grammar.Op) {
	if op == grammar.OpAtomicFlagClear || op == grammar.OpAtomicFlagTestAndSet {
		c.pointer(choose(op.HasType(), 2, 0))
		return
	}
	pointer, typ, firstValue := 2, c.typ, 5
	switch op {
	case grammar.OpAtomicStore:
		pointer, typ, firstValue = 0, c.typeOf(3), 3
	case grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak:
		firstValue = 6
	}
	w := ints | one
	if op == grammar.OpAtomicLoad || op == grammar.OpAtomicStore || op == grammar.OpAtomicExchange || op >= firstExtensionOp {
		w = numbers
	}
	_, pointee, ok := c.pointer(pointer)
	switch s := c.shapeOf(typ); {
	case !ok:
	case !w.fits(s) && !s.is(exotic):
		c.mistyped("works on %v, not %s", w, c.describe(typ))
	case pointee.Exists() && pointee != typ:
		c.mistyped("works on %s, but %v points to %s", c.describe(typ), c.in.ID(pointer), c.describe(pointee))
	}
	for arg := firstValue; arg < len(c.in.Args()); arg++ {
		c.expect(arg, typ, "a value")
	}
}
