package memory

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Effects is what a whole shader may do that bears on every barrier in it.
type Effects uint8

// The effects.
const (
	// DeviceAtomics: an atomic on a buffer or an image.
	DeviceAtomics Effects = 1 << iota
	// CoherentFlags: before the Vulkan memory model, a Coherent or Volatile
	// access to a buffer or an image, which can serve in place of an atomic.
	CoherentFlags
	// ImageWrites: a write to a texel, or a pointer to one.
	ImageWrites
	// AliasedTexels: a read of a texel and a write to a buffer, in a module
	// that declares aliases. The image may be a view of the buffer.
	AliasedTexels
	// Unseen: an instruction that is not understood, or code in another module.
	Unseen
	texelReads
	bufferWrites

	// HandOff is any means by which one workgroup could tell another that
	// data is ready. A shader without any is called closed.
	HandOff = DeviceAtomics | CoherentFlags | Unseen
)

// Is reports whether any of the effects is present.
func (e Effects) Is(effects Effects) bool { return e&effects != 0 }

// Around returns the effects of the whole call tree of every entry point that
// reaches a function.
func (t *Table) Around(f program.FuncID) Effects {
	if f == program.NoFunc || t.p.Has(grammar.CapabilityLinkage) {
		return Unseen
	}
	if t.effects == nil {
		t.findEffects()
	}
	return t.effects[f]
}

func (t *Table) findEffects() {
	t.effects = make([]Effects, len(t.p.Functions))
	var list []Access
	for f, function := range t.p.Functions {
		for in := range t.p.Range(function.First, function.End) {
			if op := in.Op(); op == grammar.OpImageTexelPointer || op == grammar.OpUntypedImageTexelPointerEXT {
				t.effects[f] |= ImageWrites
			}
			if readsTexels(in.Op()) {
				t.effects[f] |= texelReads
			}
			list = t.Append(list[:0], in)
			for _, a := range list {
				t.effects[f] |= t.effect(a)
			}
		}
	}
	// Up to the roots of the call graph, then down to all that they reach.
	program.SpreadUp(t.p, t.effects)
	const both = texelReads | bufferWrites
	for f, effects := range t.effects {
		if effects&both == both && t.p.Decorated().Is(program.Aliased) {
			t.effects[f] |= AliasedTexels
		}
	}
	program.SpreadDown(t.p, t.effects)
}

// readsTexels counts sampling too, since a sampled image can be an alias like any other.
func readsTexels(op grammar.Op) bool {
	name := op.String()
	return op.Class() == grammar.ClassImage && op != grammar.OpImageWrite && op != grammar.OpImage &&
		op != grammar.OpSampledImage && !strings.HasPrefix(name, "OpImageQuery")
}

func (t *Table) effect(a Access) (e Effects) {
	switch {
	case a.Classes == AllMemory:
		return Unseen
	case a.Classes&DeviceMemory == 0:
		return 0
	case a.Mode.Is(Atomic):
		e = DeviceAtomics
	case t.Signals(a):
		e = CoherentFlags
	}
	if a.Classes == spirv.ImageMemory && a.Mode.Is(Write) {
		e |= ImageWrites
	}
	if a.Classes == spirv.UniformMemory && a.Mode.Is(Write) {
		e |= bufferWrites
	}
	return e
}
