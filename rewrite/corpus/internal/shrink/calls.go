package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// calls returns the calls of each function.
func (d *draft) calls() map[spirv.ID][]*inst {
	calls := map[spirv.ID][]*inst{}
	for in := range d.all() {
		if in.op == grammar.OpFunctionCall && in.block != nil {
			calls[in.arg(0)] = append(calls[in.arg(0)], in)
		}
	}
	return calls
}

// onlyCalled reports whether nothing uses a function but calls that fit it.
func (d *draft) onlyCalled(f *function, calls []*inst) bool {
	return len(calls) > 0 && len(calls) == d.uses[f.head[0].id] && d.sound(f) &&
		!slices.ContainsFunc(f.head[1:], func(in *inst) bool { return in.op != grammar.OpFunctionParameter }) &&
		!slices.ContainsFunc(calls, func(call *inst) bool { return len(call.args) != len(f.head) })
}

// inlineCalls moves each function that is called once into its caller.
func inlineCalls(d *draft) (edits []edit) {
	calls := d.calls()
	sound := map[*function]bool{}
	for _, f := range d.functions {
		sound[f] = d.sound(f)
	}
	for _, f := range d.functions {
		if calls := calls[f.head[0].id]; len(calls) == 1 && d.onlyCalled(f, calls) && sound[calls[0].block.function] {
			edits = append(edits, func() { d.inline(f, calls[0]) })
		}
	}
	return edits
}

func (d *draft) inline(callee *function, call *inst) {
	before := call.block
	caller := before.function
	// A loop's header cannot be split, nor a sampled image parted from its users.
	if caller == callee || before.merge().is(grammar.OpLoopMerge) ||
		slices.ContainsFunc(before.insts, func(in *inst) bool { return in.op == grammar.OpSampledImage }) {
		return
	}
	for i, parameter := range callee.head[1:] {
		d.replace(parameter, call.arg(1+i))
	}

	after := &block{function: caller}
	after.add(d.define(grammar.OpLabel, 0))
	result := d.define(grammar.OpPhi, call.typ)
	var variables []*inst
	for _, b := range callee.blocks {
		b.function = caller
		if exit := b.exit(); exit.is(grammar.OpReturn, grammar.OpReturnValue) {
			result.args = append(result.args, ref(exit.arg(0)), ref(b.label()))
			b.jump(after.label())
		}
		b.insts = slices.DeleteFunc(b.insts, func(in *inst) bool {
			if in.op == grammar.OpVariable {
				variables = append(variables, in)
			}
			return in.op == grammar.OpVariable
		})
	}
	if call.deleted = d.defs[call.typ].is(grammar.OpTypeVoid); !call.deleted {
		after.add(result)
		d.replace(call, result.id)
	}

	at := slices.Index(before.insts, call)
	after.add(before.insts[at+1:]...)
	before.insts = before.insts[:at]
	before.add(branch(callee.blocks[0].label()))
	for _, target := range after.targets() {
		for _, in := range d.block(target).insts {
			for i := 1; in.op == grammar.OpPhi && i < len(in.args); i += 2 {
				if in.arg(i) == before.label() {
					in.args[i] = ref(after.label())
				}
			}
		}
	}

	entry := caller.blocks[0]
	rest := slices.Clone(entry.insts[1:])
	entry.insts = entry.insts[:1]
	entry.add(append(variables, rest...)...)
	caller.blocks = slices.Insert(caller.blocks, slices.Index(caller.blocks, before)+1, append(callee.blocks, after)...)
	caller.reshaped = true
	callee.blocks, callee.reshaped, callee.head[0].deleted = nil, false, true
}

// dropParameters removes parameters. One that is used becomes 0.
func dropParameters(d *draft) (edits []edit) {
	calls := d.calls()
	for _, f := range d.functions {
		def := f.head[0]
		if !d.onlyCalled(f, calls[def.id]) {
			continue
		}
		for i, parameter := range f.head[1:] {
			if d.uses[parameter.id] > 0 && !d.plain[parameter.typ] {
				continue
			}
			// Edits are made last to first, so earlier arguments keep their places.
			edits = append(edits, func() {
				if d.uses[parameter.id] > 0 {
					d.replace(parameter, d.constant(parameter.typ, 0))
				}
				parameter.deleted = true
				for _, call := range calls[def.id] {
					call.args = slices.Delete(call.args, 1+i, 2+i)
				}
				def.args[1] = ref(d.signature(f))
			})
		}
	}
	return edits
}

// signature returns the type of a function as it now stands.
func (d *draft) signature(f *function) spirv.ID {
	var types []word
	for _, in := range f.head {
		if !in.deleted {
			types = append(types, ref(in.typ))
		}
	}
	for _, in := range d.globals {
		if in.op == grammar.OpTypeFunction && slices.Equal(in.args, types) {
			return in.id
		}
	}
	in := d.define(grammar.OpTypeFunction, 0, types...)
	d.globals = append(d.globals, in)
	return in.id
}
