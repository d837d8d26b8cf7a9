package guard

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// shape says how variables can hold a value of some type.
type shape struct {
	// opaque is set for a logical pointer or a descriptor, and unfit says why no variable can hold the type.
	opaque bool
	unfit  string
	// parts holds the types of a composite that has a buffer's layout, which no local variable may have.
	parts     []spirv.ID
	variables int
	// address is set if it is or holds a physical pointer, which has no null.
	address bool
}

// maxVariables bounds those for one value.
const maxVariables = 256

func (b *Builder) shapeOf(typ spirv.ID) *shape {
	if known := b.shapes[typ]; known != nil {
		return known
	}
	s := &shape{variables: 1}
	b.shapes[typ] = s
	const widthArg, classArg = 1, 1
	switch def := b.e.Def(typ); def.Op() {
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		s.address = grammar.StorageClass(def.Arg(classArg)) == grammar.StorageClassPhysicalStorageBuffer
		s.opaque = !s.address
	case grammar.OpTypeImage, grammar.OpTypeSampler, grammar.OpTypeSampledImage, grammar.OpTypeAccelerationStructureKHR:
		s.opaque = true
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		if !b.computesWith(def.Op(), def.Arg(widthArg)) {
			s.unfit = "a number that the module may only load and store"
		}
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		s.unfit = b.shapeOf(def.ID(1)).unfit
	case grammar.OpTypeArray, grammar.OpTypeStruct:
		b.findParts(s, def)
	}
	if s.opaque {
		s.unfit = "a pointer or an image"
	}
	return s
}

func (b *Builder) computesWith(kind grammar.Op, width uint32) bool {
	switch {
	case kind == grammar.OpTypeFloat:
		return width != 16 || b.capabilities[grammar.CapabilityFloat16] || b.capabilities[grammar.CapabilityBFloat16TypeKHR]
	case width == 8:
		return b.capabilities[grammar.CapabilityInt8]
	}
	return width != 16 || b.capabilities[grammar.CapabilityInt16]
}

func (b *Builder) findParts(s *shape, def edit.Inst) {
	if b.depth == maxDepth {
		s.unfit = "a composite that is nested too deeply"
		return
	}
	b.depth++
	defer func() { b.depth-- }()
	types := def.Args()[1:]
	if def.Is(grammar.OpTypeArray) {
		types = types[:1]
	}
	apart, variables := b.laidOut[def.Result()], 0
	var parts []spirv.ID
	for _, typ := range types {
		part := b.shapeOf(spirv.ID(typ))
		parts, variables = append(parts, spirv.ID(typ)), variables+part.variables
		apart = apart || part.parts != nil || part.address
		if part.unfit != "" {
			s.unfit = part.unfit
		}
	}
	if !apart {
		return
	}
	length, known := uint64(1), true
	if def.Is(grammar.OpTypeArray) {
		length, known = b.module.Def(def.ID(2)).Uint()
	}
	if !known || length > maxVariables || int(length)*variables > maxVariables {
		s.unfit = "a large composite with a buffer's layout"
		return
	}
	s.parts, s.variables = slices.Repeat(parts, int(length)), int(length)*variables
}

// slot is the variable that holds a value, or the slots of its parts.
type slot struct {
	typ, variable spirv.ID
	parts         []*slot
}

func (b *Builder) newSlot(typ spirv.ID) *slot {
	shape, s := b.shapeOf(typ), &slot{typ: typ}
	if shape.unfit != "" {
		b.fail(shape.unfit + " is needed beyond a guard, and no variable can hold it")
	}
	if shape.parts == nil {
		s.variable = b.AddLocal(typ)
	}
	if shape.address {
		b.e.Add(grammar.OpDecorate, uint32(s.variable), uint32(grammar.DecorationAliasedPointer))
	}
	for _, part := range shape.parts {
		s.parts = append(s.parts, b.newSlot(part))
	}
	return s
}

// initialise is for a slot that an idle invocation loads, only to pass the value to code that it skips.
func (b *Builder) initialise(s *slot) {
	for _, part := range s.parts {
		b.initialise(part)
	}
	const initializerArg = 3
	if variable := b.e.Def(s.variable); len(variable.Args()) == initializerArg && !b.shapeOf(s.typ).address {
		null := b.e.ConstantOf(s.typ, 0)
		variable.Set(grammar.OpVariable, append(slices.Clone(variable.Args()), uint32(null))...)
	}
}

func (b *Builder) store(p edit.Place, s *slot, value spirv.ID) {
	if s.parts == nil {
		p.Add(grammar.OpStore, uint32(s.variable), uint32(value))
	}
	for i, part := range s.parts {
		b.store(p, part, p.Define(grammar.OpCompositeExtract, part.typ, uint32(value), uint32(i)))
	}
}

func (b *Builder) load(p edit.Place, s *slot) spirv.ID {
	if s.parts == nil {
		return p.Define(grammar.OpLoad, s.typ, uint32(s.variable))
	}
	parts := make([]uint32, len(s.parts))
	for i, part := range s.parts {
		parts[i] = uint32(b.load(p, part))
	}
	return p.Define(grammar.OpCompositeConstruct, s.typ, parts...)
}
