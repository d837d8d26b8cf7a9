package memory

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Pointer is where a pointer or an image points.
type Pointer struct {
	// Place is the part of Root.
	Place
	// Root is the variable or the pointer parameter that it comes from within
	// its function, or 0 if that is not known. No module starts with either.
	Root spirv.Index
	// variable is Root, or what every caller passes for that, or 0 if it could be any.
	variable spirv.ID
	// flags holds the decorations met on the way from the variable, if traced.
	// NonWritable is there only if it is certain, the others if they are possible.
	flags  program.Flags
	traced bool
}

// BaseArg returns which argument an instruction derives its pointer from, or 0
// for an instruction that derives none.
func BaseArg(op grammar.Op) int {
	switch op {
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain,
		grammar.OpInBoundsPtrAccessChain, grammar.OpImageTexelPointer, grammar.OpRawAccessChainNV, grammar.OpCopyObject:
		return 2
	case grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR, grammar.OpUntypedPtrAccessChainKHR,
		grammar.OpUntypedInBoundsPtrAccessChainKHR, grammar.OpUntypedImageTexelPointerEXT:
		return 3
	}
	return 0
}

// Narrows reports whether an instruction's pointer is a part of its base that
// its indexes name. It can be read as a [view.Chain].
func Narrows(op grammar.Op) bool {
	return op == grammar.OpAccessChain || op == grammar.OpInBoundsAccessChain || op == grammar.OpCopyObject
}

// Pointer returns where a value points.
func (t *Table) Pointer(def spirv.Inst) Pointer {
	if !def.Exists() {
		return Pointer{}
	}
	return t.pointers[t.places[def.Index()]]
}

// Variable returns the one that a pointer or an image comes from, through all
// calls, or 0 if it could be any.
func (t *Table) Variable(def spirv.Inst) spirv.ID { return t.Pointer(def).variable }

// GlobalPlace returns where in its variable at module scope a pointer points.
func (t *Table) GlobalPlace(def spirv.Inst) Place {
	if at := t.Pointer(def); at.Root != 0 && at.Root < t.p.Globals {
		return at.Place
	}
	return Place{Vague: true}
}

func (t *Table) flags(def spirv.Inst) program.Flags {
	if at := t.Pointer(def); at.traced {
		return at.flags
	}
	return t.p.Decorated() &^ program.NonWritable
}

func (t *Table) set(at spirv.Index, to Pointer) {
	t.places[at] = int32(len(t.pointers))
	t.pointers = append(t.pointers, to)
}

// traceAll goes through callers before their callees, so a parameter has a
// variable where all its arguments agree on one.
func (t *Table) traceAll() {
	anyCoherent := t.p.Decorated().Is(program.Coherent)
	for in := range t.p.Range(0, t.p.Globals) {
		if anyCoherent {
			t.noteCoherentType(in)
		}
		t.trace(in)
	}
	for _, f := range t.p.CallersFirst() {
		function := &t.p.Functions[f]
		for number, at := range t.p.Parameters(f) {
			t.set(at, t.parameter(t.p.Inst(at), number, function.Callers))
		}
		for in := range t.p.Range(function.First, function.End) {
			t.trace(in)
		}
	}
}

func (t *Table) noteCoherentType(typ spirv.Inst) {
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
		t.coherentTypes[typ.Result()] = true
	}
}

func (t *Table) trace(in spirv.Inst) {
	switch op := in.Op(); {
	case op == grammar.OpVariable:
		t.set(in.Index(), t.variable(in))
	case Narrows(op):
		t.set(in.Index(), t.chain(view.Chain(in)))
	case BaseArg(op) != 0:
		t.set(in.Index(), t.somewhereIn(in.Def(BaseArg(op))))
	case op == grammar.OpLoad && t.p.Count(grammar.OpTypeImage) > 0 && in.Type().Op() == grammar.OpTypeImage:
		// An image loaded from a local variable could be any.
		from := view.Load(in).Pointer()
		if class, _, _ := program.Pointee(from); class == grammar.StorageClassUniformConstant {
			t.set(in.Index(), t.somewhereIn(from))
		}
	}
}

// somewhereIn returns a pointer into the same variable as base, though not
// always into the part that base points to.
func (t *Table) somewhereIn(base spirv.Inst) Pointer {
	return Pointer{variable: t.Variable(base), flags: t.flags(base), traced: true}
}

func (t *Table) variable(in spirv.Inst) Pointer {
	at := Pointer{Root: in.Index(), variable: in.Result(), traced: true}
	class, typ, _ := program.Pointee(in)
	if class == grammar.StorageClassFunction {
		return at
	}
	at.flags = t.p.Decorations(in.Result()).Flags
	if t.coherentTypes[typ.Result()] {
		at.flags |= program.Coherent
	}
	// Vulkan allows one level of descriptor array and OpenGL a few. Beyond
	// them, assume the worst.
	for depth := 0; typ.Op() == grammar.OpTypeArray || typ.Op() == grammar.OpTypeRuntimeArray; depth++ {
		if depth == 8 {
			at.flags |= program.BufferBlock | program.Block
			break
		}
		typ = typ.Def(1)
	}
	at.flags |= t.p.Decorations(typ.Result()).Flags & (program.Block | program.BufferBlock)
	return at
}

// chain narrows its base's place, and adds the NonWritable of the members that it steps through.
func (t *Table) chain(chain view.Chain) Pointer {
	base := chain.Base()
	at := t.Pointer(base)
	at.flags, at.traced = t.flags(base), true
	class, typ, _ := program.Pointee(base)
	decorated := class != grammar.StorageClassFunction && class != grammar.StorageClassWorkgroup &&
		t.p.Decorated().Is(program.NonWritable)
	for i := range chain.Len() {
		number, constant := chain.Index(i).Uint()
		if constant {
			at.Place = at.Step(IndexOf(number))
		} else {
			at.Place = at.Step(AnyIndex)
		}
		switch {
		case !decorated:
		case typ.Op() == grammar.OpTypeStruct:
			at.flags |= t.p.MemberDecorations(typ.Result(), uint32(number)).Flags & program.NonWritable
			typ = typ.Def(1 + int(uint16(number)))
		default:
			typ = typ.Def(1)
		}
	}
	return at
}

func (t *Table) parameter(in spirv.Inst, number int, callers []program.Call) Pointer {
	unknown := Pointer{Root: in.Index()}
	if t.p.Has(grammar.CapabilityLinkage) { // there may be other callers
		return unknown
	}
	at := unknown
	for i, call := range callers {
		argument := t.Pointer(view.Call(t.p.Inst(call.At)).Argument(number))
		switch {
		case !argument.traced:
			return unknown
		case i == 0:
			at.variable, at.flags, at.traced = argument.variable, argument.flags, true
		case argument.variable != at.variable:
			at.variable = 0
		}
		at.flags = (at.flags|argument.flags)&^program.NonWritable | at.flags&argument.flags
	}
	at.flags |= t.p.Decorations(in.Result()).Flags & (program.Coherent | program.Aliased)
	return at
}
