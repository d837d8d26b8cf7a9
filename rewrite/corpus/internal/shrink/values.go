package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

type constantKey struct {
	typ   spirv.ID
	value uint32
}

// findPlainTypes finds the types that are made of numbers and booleans alone.
// Only their values are ever replaced: there are rules on where a pointer or
// an image may come from, and a narrow number may be for storage only.
func (d *draft) findPlainTypes() {
	declared := map[grammar.Capability]bool{}
	for _, in := range d.globals {
		switch width := in.arg(0); in.op {
		case grammar.OpCapability:
			declared[grammar.Capability(in.arg(0))] = true
		case grammar.OpTypeBool:
			d.plain[in.id] = true
		case grammar.OpTypeInt:
			d.plain[in.id] = width >= 32 || width == 16 && declared[grammar.CapabilityInt16] || width == 8 && declared[grammar.CapabilityInt8]
		case grammar.OpTypeFloat:
			d.plain[in.id] = len(in.args) == 1 && (width >= 32 || width == 16 && declared[grammar.CapabilityFloat16])
		case grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpTypeArray:
			d.plain[in.id] = d.plain[in.arg(0)]
		case grammar.OpTypeStruct:
			d.plain[in.id] = !slices.ContainsFunc(in.args, func(w word) bool { return !d.plain[spirv.ID(w.value)] })
		case grammar.OpConstantNull, grammar.OpConstantFalse:
			d.constants[constantKey{in.typ, 0}] = in.id
		case grammar.OpConstantTrue:
			d.constants[constantKey{in.typ, 1}] = in.id
		case grammar.OpConstant:
			if len(in.args) == 1 {
				d.constants[constantKey{in.typ, in.args[0].value}] = in.id
			}
		}
	}
}

// countable reports whether a type has a constant 1 that is one word or none.
func (d *draft) countable(typ spirv.ID) bool {
	t := d.defs[typ]
	return t.is(grammar.OpTypeBool) || t.is(grammar.OpTypeInt) && t.arg(0) == 32
}

// constant returns 0 of a plain type, or 1 of a countable one.
func (d *draft) constant(typ spirv.ID, value uint32) spirv.ID {
	key := constantKey{typ, value}
	if d.constants[key] == 0 {
		in := d.define(grammar.OpConstantNull, typ)
		switch {
		case d.defs[typ].is(grammar.OpTypeBool):
			in.op = [...]grammar.Op{grammar.OpConstantFalse, grammar.OpConstantTrue}[value]
		case d.countable(typ):
			in.op, in.args = grammar.OpConstant, []word{{value: value}}
		}
		d.globals, d.constants[key] = append(d.globals, in), in.id
	}
	return d.constants[key]
}

// dropStatements removes stores, barriers, calls and whatever else is there
// for its effect. A result that is used becomes 0.
func dropStatements(d *draft) (edits []edit) {
	for in := range d.all() {
		switch {
		case in.block == nil || !matters(in) || in.op.Class() == grammar.ClassControlFlow || in == in.block.exit():
		case in.id == 0 || d.uses[in.id] == 0:
			edits = append(edits, deletion(in))
		case d.plain[in.typ]:
			edits = append(edits, func() { d.replace(in, d.constant(in.typ, 0)) })
		}
	}
	return edits
}

func (d *draft) replaceable(in *inst) bool {
	return in.block != nil && d.plain[in.typ] && d.uses[in.id] > 0
}

// useConstant replaces values by 0 or 1.
func useConstant(value uint32) step {
	return func(d *draft) (edits []edit) {
		for in := range d.all() {
			if d.replaceable(in) && (value == 0 || d.countable(in.typ)) {
				edits = append(edits, func() { d.replace(in, d.constant(in.typ, value)) })
			}
		}
		return edits
	}
}

// useOperand replaces values by the nth nearest of those of the same type
// that they are computed from.
func useOperand(n int) step {
	return func(d *draft) (edits []edit) {
		for in := range d.all() {
			if !d.replaceable(in) {
				continue
			}
			if sources := d.sources(in); n < len(sources) {
				edits = append(edits, func() { d.replace(in, sources[n]) })
			}
		}
		return edits
	}
}

// sources lists nearby values that in depends on and that have its type.
// Constants are left out, since some operands allow only certain ones.
func (d *draft) sources(in *inst) (found []spirv.ID) {
	const reach = 16
	seen := append(make([]*inst, 0, reach), in)
	for i := 0; i < len(seen); i++ {
		if i > 0 && seen[i].op == grammar.OpPhi {
			continue // What lies behind it does not dominate in.
		}
		for _, w := range seen[i].args {
			def := d.defs[spirv.ID(w.value)]
			if !w.isID || def == nil || def.typ == 0 || def.block == nil && def.op != grammar.OpFunctionParameter || slices.Contains(seen, def) {
				continue
			}
			if def.typ == in.typ {
				found = append(found, def.id)
			}
			if seen = append(seen, def); len(seen) == reach {
				return found
			}
		}
	}
	return found
}

// forwardStores replaces loads by what an earlier store of the function put
// behind the same pointer: the latest, or else the first, which is more often
// on every path to the load.
func forwardStores(latest bool) step {
	return func(d *draft) (edits []edit) {
		for _, f := range d.functions {
			stored := map[spirv.ID]spirv.ID{}
			for in := range f.all() {
				switch value := stored[in.arg(0)]; {
				case in.op == grammar.OpStore && (latest || value == 0):
					stored[in.arg(0)] = in.arg(1)
				case in.op == grammar.OpLoad && value != 0 && d.replaceable(in):
					edits = append(edits, func() { d.replace(in, value) })
				}
			}
		}
		return edits
	}
}
