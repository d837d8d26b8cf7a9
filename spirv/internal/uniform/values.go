package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// value returns the node of a part of what an instruction yields. For a
// pointer that is its address, never what it points to. Constants get nodes
// too, since a phi has to tell one from another.
func (b *builder) value(def spirv.Inst, part memory.Path) nodeID {
	if b.WGSL {
		part = memory.Whole
	}
	n := node{kind: valueNode, at: int32(def.Index()), path: part}
	switch op := def.Op(); {
	case !def.Exists():
		return b.unknown()
	case op == grammar.OpUndef || op == grammar.OpPoisonKHR:
		return undefined
	case def.Index() < b.p.Globals || op == grammar.OpVariable:
		n.kind = leafNode
	}
	if part != memory.Whole {
		return b.keyed(n)
	}
	if b.values == nil {
		b.values = make([]nodeID, b.p.Len())
	}
	return b.once(&b.values[def.Index()], n)
}

// unknown returns the node of whatever an instruction newer than the grammar decides.
func (b *builder) unknown() nodeID { return b.keyed(node{kind: valueNode, at: -1}) }

// operand is value where a constant needs no node.
func (b *builder) operand(def spirv.Inst, part memory.Path) nodeID {
	if op := def.Op(); op == grammar.OpVariable || op.Class() == grammar.ClassConstantCreation {
		return same
	}
	return b.value(def, part)
}

// components returns the length of a vector type, and 0 for any other.
func components(typ spirv.Inst) int {
	if typ.Op() != grammar.OpTypeVector {
		return 0
	}
	return int(typ.Arg(2))
}

func (b *builder) expandValue(in spirv.Inst, part memory.Path) {
	if !in.Exists() {
		b.source(unknownInstruction)
		return
	}
	if b.WGSL {
		b.expandWGSLValue(in)
		return
	}
	// A vector is judged component by component, so that one that has been
	// overwritten, or left behind by a swizzle, does not count.
	if n := components(in.Type()); n > 0 && n <= 16 && (part == memory.Whole || part.First() == memory.AnyIndex) {
		for c := range uint64(n) {
			b.dependOn(b.value(in, memory.Part(c)))
		}
		return
	}
	if b.hasMatrices && memory.PicksElement(in) {
		b.source(matrixElement)
	}
	switch op := in.Op(); op {
	case grammar.OpFunctionParameter:
		b.dependOn(b.formalIn(b.p.FuncAt(in.Index()), valueRole, in.Index(), part))
	case grammar.OpFunctionCall:
		b.dependOn(b.actualOut(in, valueRole, 0, part))
	case grammar.OpPhi:
		b.buffer = b.buffer[:0]
		for i := 2; i < len(in.Args()); i += 2 {
			if b.g.Blocks[b.g.BlockOf(in.Def(i+1))].Reachable() {
				b.buffer = append(b.buffer, b.value(b.holder(in.Def(i), part, in), part))
			}
		}
		b.choose(b.buffer, b.g.BlockOf(in))
	case grammar.OpLoad:
		b.load(in, in.Def(2), part)
	case grammar.OpSelect:
		if b.holder(in.Def(3), part, in) != b.holder(in.Def(4), part, in) {
			b.use(b.componentOperand(in.Def(2), in, part))
		}
		b.dependOn(b.operand(in.Def(3), part))
		b.dependOn(b.operand(in.Def(4), part))
	case grammar.OpCopyObject, grammar.OpCopyLogical, grammar.OpExpectKHR:
		b.dependOn(b.operand(in.Def(2), part))
	case grammar.OpCompositeExtract:
		b.dependOn(b.operand(in.Def(2), memory.PlaceOf(in.Args()[3:]).Part(part)))
	case grammar.OpCompositeInsert:
		o, rest := memory.PlaceOf(in.Args()[4:]).Overlap(part)
		if o != memory.Disjoint {
			b.dependOn(b.operand(in.Def(2), rest))
		}
		if o != memory.Total {
			b.dependOn(b.operand(in.Def(3), part))
		}
	case grammar.OpCompositeConstruct:
		b.construct(in, part)
	case grammar.OpVectorShuffle:
		b.shuffle(in, part)
	default:
		b.compute(in, part)
	}
}

// choose makes the current node a phi of operands. One that can only pick a
// single value is a copy of it, whichever way invocations come.
func (b *builder) choose(operands []nodeID, block cfg.BlockID) {
	b.fuel -= len(operands)
	if b.dependOnEach(operands) && !b.WGSL { // There each assignment has its own control flow.
		b.dependOn(b.arrival(block))
	}
}

// dependOnEach reports whether the operands differ from one another.
func (b *builder) dependOnEach(operands []nodeID) (differ bool) {
	first := b.current
	for _, operand := range operands {
		switch {
		case operand == b.current || operand == first:
		case first == b.current:
			first = operand
			b.dependOn(operand)
		default:
			differ = true
			b.dependOn(operand)
		}
	}
	return differ
}

func (b *builder) construct(in spirv.Inst, part memory.Path) {
	constituents := len(in.Args()) - 2
	switch i, kind := part.First(), in.Type().Op(); {
	case part == memory.Whole || i == memory.AnyIndex:
	case kind == grammar.OpTypeVector: // its constituents may be vectors themselves
		component := i.Number()
		for arg := 2; arg < 2+constituents; arg++ {
			n := components(in.Def(arg).Type())
			if component < max(n, 1) {
				if part = memory.Whole; n > 0 {
					part = memory.Part(uint64(component))
				}
				b.dependOn(b.operand(in.Def(arg), part))
				return
			}
			component -= max(n, 1)
		}
	case (kind == grammar.OpTypeStruct || kind == grammar.OpTypeArray || kind == grammar.OpTypeMatrix) && i.Number() < constituents:
		b.dependOn(b.operand(in.Def(2+i.Number()), part.Rest()))
		return
	}
	b.fuel -= constituents
	for arg := 2; arg < 2+constituents; arg++ {
		if in.Type().Op() == grammar.OpTypeVector {
			b.dependOn(b.operand(in.Def(arg), memory.Whole))
		} else {
			b.dependOn(b.operand(in.Def(arg), part.Rest()))
		}
	}
}

func (b *builder) shuffle(in spirv.Inst, part memory.Path) {
	const undefinedComponent = 0xFFFFFFFF
	if part == memory.Whole || part.First() == memory.AnyIndex {
		b.dependOn(b.operand(in.Def(2), memory.Whole))
		b.dependOn(b.operand(in.Def(3), memory.Whole))
		return
	}
	picked, first := uint64(in.Arg(4+part.First().Number())), uint64(components(in.Def(2).Type()))
	switch {
	case picked == undefinedComponent:
	case first == 0: // a vector whose length is a constant's value
		b.dependOn(b.operand(in.Def(2), memory.Whole))
		b.dependOn(b.operand(in.Def(3), memory.Whole))
	case picked < first:
		b.dependOn(b.operand(in.Def(2), memory.Part(picked)))
	default:
		b.dependOn(b.operand(in.Def(3), memory.Part(picked-first)))
	}
}

// compute handles any other instruction: it depends on all its operands, and
// unless it is pure it is a source.
func (b *builder) compute(in spirv.Inst, part memory.Path) {
	if wholeWorkgroup(in) {
		return
	}
	// GLSL's Modf and Frexp write through a pointer, but compute like any other.
	pure := memory.Pure(in) || isGLSL(in)
	if !pure || crossLane(in) {
		b.impure(in)
	}
	if !componentwise(in) {
		part = memory.Whole
	}
	b.fuel -= len(in.Args())
	for o := range in.Operands() {
		if o.Kind != grammar.KindIdRef {
			continue
		}
		def := in.Def(o.Arg)
		if _, _, pointer := program.Pointee(def); pointer && !pure {
			b.load(in, def, memory.Whole)
		} else if def.Op().HasType() || !def.Exists() {
			b.use(b.componentOperand(def, in, part))
		}
	}
}

// componentOperand returns the matching component of an operand as long as
// the result, and all of any other.
func (b *builder) componentOperand(def, in spirv.Inst, part memory.Path) nodeID {
	if n := components(in.Type()); n == 0 || n != components(def.Type()) {
		part = memory.Whole
	}
	return b.operand(def, part)
}

// componentwise reports whether each component of a vector result comes from
// that component alone of the operands that are as long.
func componentwise(in spirv.Inst) bool {
	switch op := in.Op(); op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassRelationalAndLogical, grammar.ClassConversion:
		return op != grammar.OpVectorTimesMatrix && op != grammar.OpMatrixTimesVector
	case grammar.ClassExtension:
		switch ext, _ := in.ExtSet().Instruction(in.Arg(3)); ext.Name {
		case "Cross", "Normalize", "FaceForward", "Reflect", "Refract":
			return false
		}
		return isGLSL(in)
	}
	return false
}

func isGLSL(in spirv.Inst) bool {
	return in.Op() == grammar.OpExtInst && in.ExtSet().String() == "GLSL.std.450" && program.Understood(in)
}
