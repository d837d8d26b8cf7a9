package shrink

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// describes reports whether an instruction only says something of its first
// operand, and so lives exactly as long as that does.
func describes(in *inst) bool {
	return in.is(grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer,
		grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString,
		grammar.OpMemberDecorate, grammar.OpMemberDecorateString)
}

// matters reports whether an instruction is needed even if nothing uses it.
func matters(in *inst) bool {
	switch {
	case describes(in) || in.debug:
		return false
	case in.id == 0 || in.is(grammar.OpLabel, grammar.OpFunctionParameter, grammar.OpFunctionCall):
		return true
	}
	return slices.Contains([]grammar.Class{grammar.ClassAtomic, grammar.ClassVendor, grammar.ClassReserved}, in.op.Class())
}

func setsWorkgroupSize(in *inst) bool {
	return in.op == grammar.OpDecorate && grammar.Decoration(in.arg(1)) == grammar.DecorationBuiltIn &&
		grammar.BuiltIn(in.arg(2)) == grammar.BuiltInWorkgroupSize
}

// strongArgs returns the arguments that keep their definitions alive. The
// others are lists, from which the dead are struck out.
func strongArgs(in *inst) []word {
	switch in.op {
	case grammar.OpEntryPoint:
		return in.args[:2]
	case grammar.OpGroupDecorate:
		return in.args[:1]
	}
	return in.args
}

// mark sets live on the instructions that the module needs.
func (d *draft) mark() {
	var work []*inst
	reach := func(in *inst) {
		if in != nil && !in.live && !in.deleted {
			in.live, work = true, append(work, in)
		}
	}
	// An instruction here is live as soon as the id is.
	followers := map[spirv.ID][]*inst{}
	for in := range d.all() {
		in.live = false
	}
	for _, in := range d.globals {
		if describes(in) && !setsWorkgroupSize(in) && d.defs[in.arg(0)] != nil {
			followers[in.arg(0)] = append(followers[in.arg(0)], in)
		} else if describes(in) || matters(in) || in.retained {
			reach(in)
		}
	}
	for _, f := range d.functions {
		def := f.head[0]
		if def.retained {
			reach(def)
		}
		for in := range f.all() {
			if matters(in) || in.retained {
				followers[def.id] = append(followers[def.id], in)
			}
		}
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		reach(d.defs[in.typ])
		for _, w := range strongArgs(in) {
			if w.isID {
				reach(d.defs[spirv.ID(w.value)])
			}
		}
		for _, id := range in.opaque {
			reach(d.defs[id])
		}
		for _, follower := range followers[in.id] {
			reach(follower)
		}
	}
}

func (d *draft) isLive(id spirv.ID) bool {
	in := d.defs[id]
	return in != nil && in.live && !in.deleted
}

// sweep deletes what the edits have left unused, with its names, decorations
// and interface entries. What remains keeps all of its own.
func (d *draft) sweep() {
	d.mark()
	for in := range d.all() {
		in.deleted = !in.live
		if strong := len(strongArgs(in)); strong < len(in.args) {
			kept := slices.DeleteFunc(in.args[strong:], func(w word) bool {
				return w.isID && d.defs[spirv.ID(w.value)] != nil && !d.isLive(spirv.ID(w.value))
			})
			in.args = in.args[:strong+len(kept)]
		}
	}
}
