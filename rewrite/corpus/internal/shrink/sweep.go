package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// describes reports whether an instruction only says something of its first
// operand, and so lives exactly as long as that does.
func describes(in edit.Inst) bool {
	return in.Is(grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer,
		grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString,
		grammar.OpMemberDecorate, grammar.OpMemberDecorateString)
}

// matters reports whether an instruction is needed even if nothing uses it.
func matters(in edit.Inst) bool {
	switch {
	case describes(in) || isDebug(in):
		return false
	case in.Result() == 0 || in.Is(grammar.OpLabel, grammar.OpFunctionParameter, grammar.OpFunctionCall):
		return true
	}
	class := in.Op().Class()
	return class == grammar.ClassAtomic || class == grammar.ClassVendor || class == grammar.ClassReserved
}

func setsWorkgroupSize(in edit.Inst) bool {
	decoration, builtIn := grammar.Decoration(in.Arg(1)), grammar.BuiltIn(in.Arg(2))
	return in.Is(grammar.OpDecorate) &&
		decoration == grammar.DecorationBuiltIn && builtIn == grammar.BuiltInWorkgroupSize
}

// onlyLists reports whether an argument is in a list from which the dead are
// struck out. All others keep their definitions alive.
func onlyLists(in edit.Inst, arg int) bool {
	return in.Is(grammar.OpEntryPoint) && arg >= 2 || in.Is(grammar.OpGroupDecorate) && arg >= 1
}

// mark sets live on the instructions that the module needs.
func (d *draft) mark() {
	var work []edit.Inst
	reach := func(in edit.Inst) {
		if in.Exists() && !d.state(in).live && !in.Deleted() {
			d.state(in).live, work = true, append(work, in)
		}
	}
	// An instruction here is live as soon as the id is.
	followers := map[spirv.ID][]edit.Inst{}
	for i := range d.states {
		d.states[i].live = false
	}
	for in := range d.Globals() {
		if target := in.ID(0); describes(in) && !setsWorkgroupSize(in) && d.def(target).Exists() {
			followers[target] = append(followers[target], in)
		} else if describes(in) || matters(in) || d.state(in).retained {
			reach(in)
		}
	}
	for _, f := range d.functions {
		if d.state(f.Def).retained {
			reach(f.Def)
		}
		id := f.Def.Result()
		for in := range f.All() {
			if matters(in) || d.state(in).retained {
				followers[id] = append(followers[id], in)
			}
		}
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		reach(d.def(in.Type()))
		for i, id := range refs(in) {
			if !onlyLists(in, i) {
				reach(d.def(id))
			}
		}
		if in.Op() == in.Source().Op() { // A branch in its stead has no such words.
			for _, id := range d.opaque[in] {
				reach(d.def(id))
			}
		}
		for _, follower := range followers[in.Result()] {
			reach(follower)
		}
	}
}

func (d *draft) isLive(id spirv.ID) bool { return d.state(d.def(id)).live }

// sweep deletes what the changes have left unused, with its names, decorations
// and interface entries. What remains keeps all of its own.
func (d *draft) sweep() {
	d.mark()
	for in := range d.All() {
		if !d.state(in).live {
			in.Delete()
		} else if onlyLists(in, len(in.Args())) {
			kept := slices.Clone(in.Args())
			for i, id := range refs(in) {
				if onlyLists(in, i) && d.def(id).Exists() && !d.isLive(id) {
					struck := len(in.Args()) - len(kept)
					kept = slices.Delete(kept, i-struck, i-struck+1)
				}
			}
			in.Set(in.Op(), kept...)
		}
	}
}
