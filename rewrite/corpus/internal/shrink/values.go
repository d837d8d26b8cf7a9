package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// findPlainTypes finds the types that are made of numbers and booleans alone.
// Only their values are ever replaced: there are rules on where a pointer or
// an image may come from, and a narrow number may be for storage only.
func (d *draft) findPlainTypes() {
	declared := map[grammar.Capability]bool{}
	for in := range d.Globals() {
		id, width, element := in.Result(), in.Arg(1), in.ID(1)
		switch in.Op() {
		case grammar.OpCapability:
			declared[grammar.Capability(in.Arg(0))] = true
		case grammar.OpTypeBool:
			d.plain[id] = true
		case grammar.OpTypeInt:
			d.plain[id] = width >= 32 ||
				width == 16 && declared[grammar.CapabilityInt16] || width == 8 && declared[grammar.CapabilityInt8]
		case grammar.OpTypeFloat:
			ieee := len(in.Args()) == 2
			d.plain[id] = ieee && (width >= 32 || width == 16 && declared[grammar.CapabilityFloat16])
		case grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpTypeArray:
			d.plain[id] = d.plain[element]
		case grammar.OpTypeStruct:
			members := in.Args()[1:]
			d.plain[id] = !slices.ContainsFunc(members, func(typ uint32) bool { return !d.plain[spirv.ID(typ)] })
		}
	}
}

// countable reports whether a type has a constant 1 that is one word or none.
func (d *draft) countable(typ spirv.ID) bool {
	t := d.def(typ)
	return t.Is(grammar.OpTypeBool) || t.Is(grammar.OpTypeInt) && t.Arg(1) == 32
}

// dropStatements removes stores, barriers, calls and whatever else is there
// for its effect. A result that is used becomes 0.
func dropStatements(d *draft) (changes []change) {
	for in := range d.All() {
		switch {
		case !d.state(in).inBlock || !matters(in) || in.Op().Class() == grammar.ClassControlFlow || endsBlock(in):
		case in.Result() == 0 || d.uses[in.Result()] == 0:
			changes = append(changes, deletion(in))
		case d.plain[in.Type()]:
			changes = append(changes, func() { d.replace(in, d.ConstantOf(in.Type(), 0)) })
		}
	}
	return changes
}

func (d *draft) replaceable(in edit.Inst) bool {
	return d.state(in).inBlock && d.plain[in.Type()] && d.uses[in.Result()] > 0
}

// useConstant replaces values by 0 or 1.
func useConstant(value uint32) step {
	return func(d *draft) (changes []change) {
		for in := range d.All() {
			if d.replaceable(in) && (value == 0 || d.countable(in.Type())) {
				changes = append(changes, func() { d.replace(in, d.ConstantOf(in.Type(), value)) })
			}
		}
		return changes
	}
}

// useOperand replaces values by the nth nearest of those of the same type
// that they are computed from.
func useOperand(n int) step {
	return func(d *draft) (changes []change) {
		for in := range d.All() {
			if !d.replaceable(in) {
				continue
			}
			if sources := d.sources(in); n < len(sources) {
				changes = append(changes, func() { d.replace(in, sources[n]) })
			}
		}
		return changes
	}
}

// sources lists nearby values that in depends on and that have its type.
// Constants are left out, since some operands allow only certain ones.
func (d *draft) sources(in edit.Inst) (found []spirv.ID) {
	const reach = 16
	seen := append(make([]edit.Inst, 0, reach), in)
	for i := 0; i < len(seen); i++ {
		if i > 0 && seen[i].Is(grammar.OpPhi) {
			continue // What lies behind it does not dominate in.
		}
		for _, id := range refs(seen[i]) {
			def := d.def(id)
			local := d.state(def).inBlock || def.Is(grammar.OpFunctionParameter)
			if def.Type() == 0 || !local || slices.Contains(seen, def) {
				continue
			}
			if def.Type() == in.Type() {
				found = append(found, id)
			}
			seen = append(seen, def)
			if len(seen) == reach {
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
	return func(d *draft) (changes []change) {
		for _, f := range d.functions {
			stored := map[spirv.ID]spirv.ID{}
			for in := range f.All() {
				switch in.Op() {
				case grammar.OpStore:
					if pointer, value := in.ID(0), in.ID(1); latest || stored[pointer] == 0 {
						stored[pointer] = value
					}
				case grammar.OpLoad:
					pointer := in.ID(2)
					if value := stored[pointer]; value != 0 && d.replaceable(in) {
						changes = append(changes, func() { d.replace(in, value) })
					}
				}
			}
		}
		return changes
	}
}
