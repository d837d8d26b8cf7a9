package access

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// origin is where a pointer or an image comes from.
type origin struct {
	root spirv.ID // the variable, or 0 if it could be any
	// flags holds the decorations met on the way from the variable.
	// NonWritable is there only if it is certain, the others if they are possible.
	flags  program.Flags
	traced bool
}

// BaseArg returns which argument an instruction derives its pointer from, or 0
// for an instruction that derives none.
func BaseArg(op grammar.Op) int {
	switch op {
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain, grammar.OpInBoundsPtrAccessChain,
		grammar.OpImageTexelPointer, grammar.OpRawAccessChainNV, grammar.OpCopyObject:
		return 2
	case grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR, grammar.OpUntypedPtrAccessChainKHR,
		grammar.OpUntypedInBoundsPtrAccessChainKHR, grammar.OpUntypedImageTexelPointerEXT:
		return 3
	}
	return 0
}

// Root returns the variable that a pointer or an image comes from, or 0 if it
// could be any.
func (t *Table) Root(pointer spirv.Inst) spirv.ID { return t.origin(pointer).root }

func (t *Table) origin(in spirv.Inst) origin {
	if in.Exists() && t.origins[in.Index()].traced {
		return t.origins[in.Index()]
	}
	return origin{flags: t.p.Decorated() &^ program.NonWritable, traced: true}
}

// traceOrigins goes through callers before their callees, so a parameter has
// an origin where all its arguments agree on one.
func (t *Table) traceOrigins() {
	for in := range t.p.Range(0, t.p.Globals) {
		t.noteCoherentType(in)
		t.trace(in)
	}
	for _, f := range t.p.CallersFirst() {
		function, param := &t.p.Functions[f], 0
		for in := range t.p.Range(function.First, function.End) {
			if in.Op() == grammar.OpFunctionParameter {
				t.traceParameter(in, param, function.Callers)
				param++
			} else {
				t.trace(in)
			}
		}
	}
}

func (t *Table) noteCoherentType(typ spirv.Inst) {
	if !t.p.Decorated().Is(program.Coherent) {
		return
	}
	coherent := false
	switch typ.Op() {
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		coherent = t.coherentTypes[typ.ID(1)]
	case grammar.OpTypeStruct:
		for member, id := range typ.Args()[1:] {
			coherent = coherent || t.coherentTypes[spirv.ID(id)] ||
				t.p.MemberDecorations(typ.Result(), uint32(member)).Is(program.Coherent)
		}
	}
	if coherent {
		if t.coherentTypes == nil {
			t.coherentTypes = map[spirv.ID]bool{}
		}
		t.coherentTypes[typ.Result()] = true
	}
}

func (t *Table) trace(in spirv.Inst) {
	switch op := in.Op(); {
	case op == grammar.OpVariable:
		t.origins[in.Index()] = t.variable(in)
	case op == grammar.OpAccessChain || op == grammar.OpInBoundsAccessChain:
		t.origins[in.Index()] = t.chain(in)
	case BaseArg(op) != 0:
		t.origins[in.Index()] = t.origin(in.Def(BaseArg(op)))
	case op == grammar.OpLoad && in.Type().Op() == grammar.OpTypeImage:
		// An image loaded from a local variable could be any.
		if class, _, _ := program.Pointee(in.Def(2)); class == grammar.StorageClassUniformConstant {
			t.origins[in.Index()] = t.origin(in.Def(2))
		}
	}
}

func (t *Table) variable(in spirv.Inst) origin {
	o := origin{root: in.Result(), traced: true}
	class, typ, _ := program.Pointee(in)
	if class == grammar.StorageClassFunction {
		return o
	}
	o.flags = t.p.Decorations(in.Result()).Flags
	if t.coherentTypes[typ.Result()] {
		o.flags |= program.Coherent
	}
	// Vulkan allows one level of descriptor array and OpenGL a few. Beyond
	// them, assume the worst.
	for depth := 0; typ.Op() == grammar.OpTypeArray || typ.Op() == grammar.OpTypeRuntimeArray; depth++ {
		if depth == 8 {
			o.flags |= program.BufferBlock
			break
		}
		typ = typ.Def(1)
	}
	o.flags |= t.p.Decorations(typ.Result()).Flags & (program.Block | program.BufferBlock)
	return o
}

// chain adds the NonWritable of the members that an access chain steps through.
func (t *Table) chain(in spirv.Inst) origin {
	o := t.origin(in.Def(2))
	class, typ, _ := program.Pointee(in.Def(2))
	if class == grammar.StorageClassFunction || class == grammar.StorageClassWorkgroup {
		return o
	}
	for i := 3; i < len(in.Args()); i++ {
		if typ.Op() != grammar.OpTypeStruct {
			typ = typ.Def(1)
			continue
		}
		member, _ := in.Def(i).Uint()
		o.flags |= t.p.MemberDecorations(typ.Result(), uint32(member)).Flags & program.NonWritable
		typ = typ.Def(1 + int(uint16(member)))
	}
	return o
}

func (t *Table) traceParameter(in spirv.Inst, param int, callers []program.Call) {
	if t.p.Has(grammar.CapabilityLinkage) {
		return // there may be other callers
	}
	var o origin
	for i, call := range callers {
		arg := t.p.Inst(call.At).Def(3 + param)
		if !arg.Exists() || !t.origins[arg.Index()].traced {
			return
		}
		next := t.origins[arg.Index()]
		if i > 0 {
			if next.root != o.root {
				next.root = 0
			}
			next.flags = (o.flags|next.flags)&^program.NonWritable | o.flags&next.flags
		}
		o = next
	}
	o.flags |= t.p.Decorations(in.Result()).Flags & (program.Coherent | program.Aliased)
	t.origins[in.Index()] = o
}
