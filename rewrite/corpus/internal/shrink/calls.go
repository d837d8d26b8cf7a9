package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// The arguments of an OpFunctionCall, and of an OpFunction.
const (
	calleeArg        = 2
	firstArgumentArg = 3
	signatureArg     = 3
)

type call struct {
	edit.Inst
	caller *function
}

// calls returns the calls of each function.
func (d *draft) calls() map[spirv.ID][]call {
	calls := map[spirv.ID][]call{}
	for _, f := range d.functions {
		for in := range f.All() {
			if in.Is(grammar.OpFunctionCall) && d.state(in).inBlock {
				calls[in.ID(calleeArg)] = append(calls[in.ID(calleeArg)], call{in, f})
			}
		}
	}
	return calls
}

// parameters returns what stands ahead of the first block of a function that has one.
func (f *function) parameters() (found []edit.Inst) {
	for in := f.Def.Next(); !in.Is(grammar.OpLabel); in = in.Next() {
		found = append(found, in)
	}
	return found
}

// onlyCalled reports whether nothing uses a function but calls that fit it.
func (d *draft) onlyCalled(f *function, calls []call) bool {
	if len(calls) == 0 || len(calls) != d.uses[f.Def.Result()] || !d.sound(f) {
		return false
	}
	parameters := f.parameters()
	return !slices.ContainsFunc(parameters, func(in edit.Inst) bool { return !in.Is(grammar.OpFunctionParameter) }) &&
		!slices.ContainsFunc(calls, func(c call) bool { return len(c.Args()) != firstArgumentArg+len(parameters) })
}

// inlineCalls moves each function that is called once into its caller.
func inlineCalls(d *draft) (changes []change) {
	calls := d.calls()
	sound := map[*function]bool{}
	for _, f := range d.functions {
		sound[f] = d.sound(f)
	}
	for _, f := range d.functions {
		if calls := calls[f.Def.Result()]; len(calls) == 1 && d.onlyCalled(f, calls) && sound[calls[0].caller] {
			changes = append(changes, func() { d.inline(f, calls[0]) })
		}
	}
	return changes
}

func (d *draft) inline(callee *function, c call) {
	before, caller := c.Block(), c.caller
	for caller.host != nil {
		caller = caller.host
	}
	// A sampled image cannot be parted from its users. A loop's header is left to the steps on loops.
	samples := func(in edit.Inst) bool { return in.Is(grammar.OpSampledImage) }
	if caller == callee || before.Merge().Is(grammar.OpLoopMerge) ||
		slices.ContainsFunc(slices.Collect(before.All()), samples) {
		return
	}
	for i, parameter := range callee.parameters() {
		d.replace(parameter, c.ID(firstArgumentArg+i))
	}

	after, _ := before.Split(c.Next(), 0)
	caller.jump(before, callee.Entry().ID())
	result := []uint32{uint32(c.Type()), uint32(d.NewID())}
	var body []edit.Inst
	for b := range callee.Blocks() {
		if exit := b.Exit(); exit.Is(grammar.OpReturn, grammar.OpReturnValue) {
			result = append(result, exit.Arg(0), uint32(b.ID()))
			caller.jump(b, after.ID())
		}
		body = slices.AppendSeq(body, b.All())
	}
	locals := caller.Entry().Label.After()
	for _, in := range body {
		if in.Is(grammar.OpVariable) {
			locals.Move(in)
		} else {
			after.Label.Before().Move(in)
		}
	}
	if d.def(c.Type()).Is(grammar.OpTypeVoid) {
		c.Delete()
	} else {
		phi := after.Label.After().Add(grammar.OpPhi, result...)
		d.replace(c.Inst, phi.Result())
	}
	callee.host, callee.reshaped = caller, false
	d.state(callee.Def).retained = false // The sweep takes what is left of it.
}

// dropParameters removes parameters. One that is used becomes 0.
func dropParameters(d *draft) (changes []change) {
	calls := d.calls()
	for _, f := range d.functions {
		if !d.onlyCalled(f, calls[f.Def.Result()]) {
			continue
		}
		for i, parameter := range f.parameters() {
			used := d.uses[parameter.Result()] > 0
			if used && !d.plain[parameter.Type()] {
				continue
			}
			// Changes are made last to first, so earlier arguments keep their places.
			changes = append(changes, func() {
				if used {
					d.replace(parameter, d.ConstantOf(parameter.Type(), 0))
				}
				parameter.Delete()
				for _, c := range calls[f.Def.Result()] {
					dropArgs(c.Inst, firstArgumentArg+i, firstArgumentArg+i+1)
				}
				f.Def.SetID(signatureArg, d.signature(f))
			})
		}
	}
	return changes
}

// signature returns the type of a function as it now stands.
func (d *draft) signature(f *function) spirv.ID {
	types := []uint32{uint32(f.Def.Type())}
	for _, parameter := range f.parameters() {
		types = append(types, uint32(parameter.Type()))
	}
	return d.Type(grammar.OpTypeFunction, types...)
}
