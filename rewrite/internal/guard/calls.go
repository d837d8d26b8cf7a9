package guard

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

const (
	signatureArg     = 3 // of OpFunction
	calleeArg        = 2
	firstArgumentArg = 3
)

// AddFlag gives a function a parameter for its caller's state. No label of the
// caller is one of the function's, so who comes in idle stays so.
func (b *Builder) AddFlag(function spirv.Inst) {
	b.flags[function] = b.addParameter(function, b.wordType)
	b.name(b.flags[function], "caller_idle_until")
}

// AddParameter gives it another.
func (b *Builder) AddParameter(function, typ spirv.Inst) spirv.ID {
	return b.addParameter(function, typ.Result())
}

func (b *Builder) addParameter(function spirv.Inst, typ spirv.ID) spirv.ID {
	def := b.e.Inst(function)
	signature := append(slices.Clone(b.e.Def(def.ID(signatureArg)).Args()[1:]), uint32(typ))
	def.SetID(signatureArg, b.e.Type(grammar.OpTypeFunction, signature...))
	last := def
	for in := def; !in.Is(grammar.OpLabel); in = in.Next() {
		if in.Is(grammar.OpFunctionParameter) {
			last = in
		}
	}
	return last.After().Define(grammar.OpFunctionParameter, typ)
}

// Call passes the flag and some more arguments.
func (b *Builder) Call(source spirv.Inst, arguments func() []spirv.ID) {
	call := b.e.Inst(source)
	if call.Deleted() {
		return
	}
	inRegion, here := b.exit.Exists(), b.here
	b.here, b.open = call.Before(), true
	state := b.word(0)
	if inRegion {
		state = b.state()
	}
	args := slices.Clone(call.Args())
	b.startScope(unguarded)
	b.idleReads = true
	for i := firstArgumentArg; i < len(args); i++ {
		args[i] = uint32(b.usable(b.here, spirv.ID(args[i])))
	}
	b.idleReads = false
	args = append(args, uint32(state))
	if arguments != nil {
		args = append(args, words(arguments()...)...)
	}
	parameterTypes := b.e.Def(b.e.Def(call.ID(calleeArg)).ID(signatureArg)).Args()[2:]
	for _, typ := range parameterTypes[len(args)-firstArgumentArg:] {
		args = append(args, uint32(b.e.ConstantOf(spirv.ID(typ), 0)))
	}
	call.Set(grammar.OpFunctionCall, args...)
	b.here = here
	if inRegion && !b.isVoid(call.Type()) {
		b.keepResult(call.Result(), call.Type())
	}
}

// keepResult stores a result only for those at work. An idle invocation may yet use one from an earlier trip.
func (b *Builder) keepResult(result, typ spirv.ID) {
	kept := b.newSlot(typ)
	b.scopes[result], b.spills[result] = b.newScope(), kept
	b.If(b.atWork(), func() { b.store(b.end(), kept, result) }, nothing)
}
