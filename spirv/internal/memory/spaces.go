package memory

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Space says who can see the memory behind a pointer.
type Space uint8

// The spaces.
const (
	// NoSpace is that of a value which is no pointer.
	NoSpace Space = iota
	// Own is an invocation's Function and Private variables.
	Own
	// Input is each invocation's own too, but is given to it and never written.
	Input
	// Generic may be an invocation's own, or may be shared.
	Generic
	// Common is any memory that is the same for several invocations.
	Common
)

// SpaceOf returns the space that a value points into.
func SpaceOf(pointer spirv.Inst) Space {
	class, ok := program.ClassOf(pointer)
	switch {
	case !ok:
		return NoSpace
	case class == grammar.StorageClassFunction, class == grammar.StorageClassPrivate:
		return Own
	case class == grammar.StorageClassInput:
		return Input
	case class == grammar.StorageClassGeneric:
		return Generic
	}
	return Common
}

// MayBeOwn reports whether an invocation's own variables may be reached through the space.
func (s Space) MayBeOwn() bool { return s == Own || s == Generic }

// PerInvocation reports whether each invocation has a copy of its own of the space.
func (s Space) PerInvocation() bool { return s == Own || s == Input }

// IsDescriptor reports whether the variables of a storage class are bound by the application.
func IsDescriptor(class grammar.StorageClass) bool {
	return class == grammar.StorageClassStorageBuffer || class == grammar.StorageClassUniform ||
		class == grammar.StorageClassUniformConstant
}

// Classes returns the semantics bit for the memory behind a pointer, or 0 if
// that is private to an invocation or constant.
func (t *Table) Classes(pointer spirv.Inst) spirv.Semantics {
	if space := SpaceOf(pointer); space.PerInvocation() {
		return 0
	} else if space != Common {
		return AllMemory
	}
	switch class, _, _ := program.Pointee(pointer); class {
	case grammar.StorageClassUniformConstant, grammar.StorageClassPushConstant:
		return 0
	case grammar.StorageClassUniform:
		// A uniform block is constant, unless it may be written as a storage buffer.
		if !t.flags(pointer).Is(program.BufferBlock | program.Aliased) {
			return 0
		}
		return spirv.UniformMemory
	case grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassShaderRecordBufferKHR:
		return spirv.UniformMemory
	case grammar.StorageClassWorkgroup, grammar.StorageClassTaskPayloadWorkgroupEXT:
		return spirv.WorkgroupMemory
	case grammar.StorageClassImage:
		return spirv.ImageMemory
	case grammar.StorageClassOutput:
		return spirv.OutputMemory
	}
	return AllMemory
}

// Overlaid reports whether a variable is one of the Workgroup blocks that are
// laid out explicitly. Those all start at one address.
func (t *Table) Overlaid(variable spirv.ID) bool {
	if !t.p.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR) {
		return false
	}
	def := t.p.Def(variable)
	class, _, _ := program.Pointee(def)
	return class == grammar.StorageClassWorkgroup && t.flags(def).Is(program.Block)
}

// place is what the variables that name the same memory have in common.
type place struct {
	class        grammar.StorageClass
	set, binding uint32
}

// Object returns the first variable that is sure to name the same memory as
// one at module scope: by being bound to its descriptor, or overlaid with it.
// Entry points may use one binding for different kinds of thing.
func (t *Table) Object(variable spirv.ID) spirv.ID {
	if t.objects == nil {
		t.findObjects()
	}
	return cmp.Or(t.objects[variable], variable)
}

func (t *Table) findObjects() {
	t.objects = map[spirv.ID]spirv.ID{}
	first := map[place]spirv.ID{}
	for in := range t.p.Range(0, t.p.Globals) {
		if in.Op() != grammar.OpVariable {
			continue
		}
		d := t.p.Decorations(in.Result())
		if !d.Is(program.HasBinding) && !t.Overlaid(in.Result()) {
			continue
		}
		class, _, _ := program.Pointee(in)
		at := place{class, d.Set, d.Binding}
		first[at] = cmp.Or(first[at], in.Result())
		t.objects[in.Result()] = first[at]
	}
}
