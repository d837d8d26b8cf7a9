package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// wgslCause returns why WGSL takes what a pointer leads to as non-uniform,
// whatever has been stored there, or noCause.
func (b *builder) wgslCause(pointer spirv.Inst) cause {
	class, _, _ := program.Pointee(pointer)
	switch class {
	case grammar.StorageClassFunction, grammar.StorageClassPushConstant, grammar.StorageClassUniformConstant:
		return noCause
	case grammar.StorageClassPrivate:
		return wgslPrivate
	case grammar.StorageClassWorkgroup:
		return wgslShared
	case grammar.StorageClassInput:
		return b.wgslInputCause(pointer)
	}
	if class == grammar.StorageClassUniform && b.Memory().Classes(pointer) == 0 {
		return noCause // a uniform block
	}
	return b.wgslResourceCause(pointer)
}

func (b *builder) wgslInputCause(pointer spirv.Inst) cause {
	d := b.p.Decorations(b.Memory().Variable(pointer))
	switch {
	case !d.Is(program.HasBuiltIn) || !uniformInWGSL(d.BuiltIn):
		return wgslInput
	case b.Naga:
		return nagaBuiltIn
	}
	return noCause
}

func uniformInWGSL(builtIn grammar.BuiltIn) bool {
	switch builtIn {
	case grammar.BuiltInWorkgroupId, grammar.BuiltInNumWorkgroups, grammar.BuiltInWorkgroupSize,
		grammar.BuiltInSubgroupSize, grammar.BuiltInNumSubgroups:
		return true
	}
	return false
}

// wgslResourceCause judges a storage image, or a pointer into a storage buffer.
// WGSL has one access mode for all of a variable, so some read-only members are not enough.
func (b *builder) wgslResourceCause(def spirv.Inst) cause {
	variable := b.Memory().Variable(def)
	if variable == 0 {
		return wgslWritable
	}
	if b.p.Decorations(variable).Is(program.NonWritable) {
		return noCause
	}
	_, typ, _ := program.Pointee(b.p.Def(variable))
	if op := typ.Op(); op == grammar.OpTypeArray || op == grammar.OpTypeRuntimeArray {
		typ = typ.Def(1)
	}
	if typ.Op() != grammar.OpTypeStruct {
		return wgslWritable
	}
	members := len(typ.Args()) - 1
	b.fuel -= members
	for member := range uint32(members) {
		if !b.p.MemberDecorations(typ.Result(), member).Is(program.NonWritable) {
			return wgslWritable
		}
	}
	if b.Naga && !b.p.Decorations(typ.Result()).Is(program.BufferBlock) {
		return nagaWritable
	}
	return noCause
}

// loadInWGSL makes the current node depend on what in reads through a pointer.
func (b *builder) loadInWGSL(in, pointer spirv.Inst) {
	switch space := memory.SpaceOf(pointer); {
	case space == memory.NoSpace:
		b.source(unknownInstruction)
	case b.sourceIfAny(b.wgslCause(pointer)):
	case space == memory.Own:
		b.dependOn(b.contents(pointer, memory.Whole, in))
	}
}

// sourceIfAny is source for what may be noCause, and reports whether it was a cause.
func (b *builder) sourceIfAny(c cause) bool {
	if c != noCause {
		b.source(c)
	}
	return c != noCause
}

// privateContents returns the node of what any Private variable holds.
func (b *builder) privateContents() nodeID {
	id := b.keyed(node{kind: leafNode, role: cellRole})
	b.markSource(id, wgslPrivate)
	return id
}
