package shrink

import (
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A draft is an editor, and what the steps know of its module.
type draft struct {
	*edit.Editor
	functions []*function
	states    []state // by an instruction's number

	uses      map[spirv.ID]int       // in the source, not counting names and decorations
	redefined map[spirv.ID]edit.Inst // the last definition, where there are several
	plain     map[spirv.ID]bool      // the types that can have constants
	replaced  map[spirv.ID]spirv.ID
	opaque    map[edit.Inst][]spirv.ID // words that the grammar cannot read, and that may be ids
}

type state struct {
	inBlock  bool
	retained bool // it was dead already, and goes only when a step asks for that
	live     bool
}

type function struct {
	edit.Function
	reshaped bool      // its edges have changed
	host     *function // the one that it has been inlined into
}

func newDraft(m *spirv.Module) *draft {
	d := &draft{
		Editor: edit.Open(m), uses: make(map[spirv.ID]int, m.Len()), redefined: map[spirv.ID]edit.Inst{},
		plain: map[spirv.ID]bool{}, replaced: map[spirv.ID]spirv.ID{}, opaque: map[edit.Inst][]spirv.ID{},
	}
	d.ForgetLocations = true // They would only add to the size.
	for in := range d.All() {
		d.read(m, in)
	}
	for _, f := range d.functions {
		for b := range f.Blocks() {
			for in := range b.All() {
				d.state(in).inBlock = true
			}
		}
	}
	d.findPlainTypes()
	d.mark()
	for in := range d.All() {
		d.state(in).retained = !d.state(in).live
	}
	return d
}

func (d *draft) read(m *spirv.Module, in edit.Inst) {
	if in.Is(grammar.OpFunction) {
		d.functions = append(d.functions, &function{Function: edit.Function{Def: in}})
	}
	if in.Op().HasResult() && d.Def(in.Result()) != in {
		d.redefined[in.Result()] = in
	}
	if !describes(in) {
		for _, id := range refs(in) {
			d.uses[id]++
		}
	}
	if in.Op().OnlyIDs(len(in.Args())) {
		return
	}
	for operand := range in.Source().Operands() {
		if operand.Kind == spirv.Opaque {
			for _, word := range in.Args()[operand.Arg:] {
				if m.Def(spirv.ID(word)).Exists() {
					d.opaque[in] = append(d.opaque[in], spirv.ID(word))
				}
			}
		}
	}
}

func (d *draft) state(in edit.Inst) *state {
	for len(d.states) <= in.Number() {
		d.states = append(d.states, state{})
	}
	return &d.states[in.Number()]
}

func (d *draft) def(id spirv.ID) edit.Inst {
	if in, ok := d.redefined[id]; ok {
		return in
	}
	return d.Def(id)
}

func isDebug(in edit.Inst) bool { return in.Source().NonSemantic() }

// refs iterates over the arguments behind an instruction's result that are ids, with their places.
// A step that keeps an opcode keeps the pattern of its operands, so the source tells their kinds.
func refs(in edit.Inst) iter.Seq2[int, spirv.ID] {
	return func(yield func(int, spirv.ID) bool) {
		span := func(first, end int) bool {
			for i := first; i < min(end, len(in.Args())); i++ {
				if !yield(i, in.ID(i)) {
					return false
				}
			}
			return true
		}
		switch op, count := in.Op(), len(in.Args()); {
		case op == grammar.OpSelectionMerge:
			span(0, 1)
		case op == grammar.OpPhi, op.HasType() && op.OnlyIDs(count):
			span(2, count)
		case op.HasResult() && op.OnlyIDs(count):
			span(1, count)
		case op.OnlyIDs(count):
			span(0, count)
		case op == in.Source().Op():
			for o := range in.Source().Operands() {
				isResult := o.Kind == grammar.KindIdResult || o.Kind == grammar.KindIdResultType
				if o.Kind.Category() == grammar.CategoryID && !isResult && !span(o.Arg, o.Arg+1) {
					return
				}
			}
		}
	}
}

// dropArgs removes the arguments from first up to end.
func dropArgs(in edit.Inst, first, end int) {
	in.Set(in.Op(), slices.Concat(in.Args()[:first], in.Args()[end:])...)
}

// replace deletes an instruction and gives its users another value.
func (d *draft) replace(in edit.Inst, value spirv.ID) {
	value = d.resolve(value)
	if value != in.Result() && !in.Deleted() {
		d.replaced[in.Result()] = value
		in.Delete()
	}
}

// resolve follows replacements to their end, and shortens the way there.
func (d *draft) resolve(id spirv.ID) spirv.ID {
	end := id
	for next, ok := d.replaced[end]; ok; next, ok = d.replaced[end] {
		end = next
	}
	for id != end {
		next := d.replaced[id]
		d.replaced[id], id = end, next
	}
	return end
}

// finish clears up after the changes, and returns the module's bytes. It fails
// if an id has gone that an unreadable instruction may refer to.
func (d *draft) finish() (data []byte, ok bool) {
	for _, f := range d.functions {
		if f.reshaped {
			d.mend(f)
		}
	}
	for in := range d.All() {
		if len(d.replaced) == 0 || describes(in) {
			continue
		}
		for i, id := range refs(in) {
			if now := d.resolve(id); now != id {
				in.SetID(i, now)
			}
		}
	}
	d.sweep()
	for _, ids := range d.opaque {
		if slices.ContainsFunc(ids, func(id spirv.ID) bool { return !d.isLive(id) }) {
			return nil, false
		}
	}
	data, err := d.Encode()
	return data, err == nil
}

// compact numbers the ids from 1, in the order in which they first appear. It
// fails if there are words that cannot be told from ids.
func compact(m *spirv.Module) (data []byte, ok bool) {
	out := edit.New(edit.Header{Version: m.Version(), Generator: m.Generator(), Schema: m.Schema()})
	numbers := map[uint32]spirv.ID{}
	for in := range m.All() {
		args := slices.Clone(in.Args())
		for operand := range in.Operands() {
			if operand.Kind == spirv.Opaque {
				return nil, false
			}
			if operand.Kind.Category() != grammar.CategoryID || operand.Word == 0 {
				continue
			}
			if numbers[operand.Word] == 0 {
				numbers[operand.Word] = out.NewID()
			}
			args[operand.Arg] = uint32(numbers[operand.Word])
		}
		out.End().Add(in.Op(), args...)
	}
	data, err := out.Encode()
	return data, err == nil
}
