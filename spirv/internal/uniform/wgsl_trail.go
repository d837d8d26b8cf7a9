package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// mixesParts reports whether a node puts a part into a composite, all of which
// WGSL then takes as non-uniform. An author does not expect that.
func (b *builder) mixesParts(n *node) bool {
	switch n.kind {
	case valueNode:
		op := b.inst(*n).Op()
		return op == grammar.OpCompositeConstruct || op == grammar.OpCompositeInsert
	case writeNode:
		in := b.p.Inst(b.SSA().Version(ssa.VersionID(n.at)).At)
		return in.Op() == grammar.OpStore && b.Memory().Pointer(view.Store(in).Pointer()).Place != memory.Place{}
	}
	return false
}

// tellMixing notes only the place nearest to the condition.
func (t *teller) tellMixing(n node) {
	if !t.mixed {
		t.note(t.sourceInst(n).Index(), "WGSL judges this composite as a whole, not by its parts")
	}
	t.mixed = true
}

// describeInWGSL names a source that only WGSL's rules have, and says why it is one.
func (t *teller) describeInWGSL(in spirv.Inst, c cause) (name, why string) {
	named := func(otherwise string) string { return t.nameLoaded(in, memory.Whole, otherwise) }
	switch c {
	case wgslShared:
		return named("shared memory"), ", and WGSL takes no plain load of shared memory as uniform"
	case wgslWritable:
		return named("writable memory"), ", and WGSL takes no load from a writable buffer or image as uniform"
	case wgslPrivate:
		return named("a private variable"), ", and WGSL takes no load of a private global variable as uniform"
	case nagaBuiltIn:
		return named("a built-in"), ", which naga copies into a private variable"
	case nagaWritable:
		return named("a buffer"), ", which naga declares read_write, as only the buffer's members are NonWritable"
	}
	return named("an input"), ", and WGSL takes nothing that is computed from it as uniform"
}

// cureInWGSL allows for the fact that no translator makes workgroupUniformLoad of any SPIR-V.
func cureInWGSL(c cause) string {
	const (
		move  = "move the barrier out from under the condition"
		share = "let one invocation put the value in shared memory, and in the WGSL read that with workgroupUniformLoad"
	)
	switch {
	case c.verdict() != Divergent:
		return ""
	case c == wgslShared:
		return "in the WGSL, read it with workgroupUniformLoad, which translators do not write for you; or " + move
	case c == wgslWritable:
		return "declare all of the buffer or image read-only if nothing writes it; otherwise " + share
	case c == wgslPrivate:
		return "keep the value in a local variable, and pass it to functions as an argument"
	case c == nagaBuiltIn:
		return "in naga's output, pass the built-in down from the entry point as an argument; or " + move
	case c == nagaWritable:
		return "decorate the variable NonWritable too, or make it var<storage, read> in naga's output"
	case c == wgslInput:
		return "compute the condition from the workgroup id, constants and read-only data alone; or " + share
	}
	return move + "; or " + share
}
