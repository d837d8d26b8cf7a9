package shrink

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A word is part of an operand.
type word struct {
	value uint32
	isID  bool
}

func ref(id spirv.ID) word { return word{uint32(id), true} }

// An inst is an instruction that can be changed.
type inst struct {
	op       grammar.Op
	typ, id  spirv.ID
	args     []word     // those after the result
	opaque   []spirv.ID // words that the grammar cannot read, and that may be ids
	block    *block     // nil outside blocks
	debug    bool       // it is non-semantic
	deleted  bool
	retained bool // it was dead already, and goes only when a step asks for that
	live     bool
}

// arg returns an argument as an id, or 0 if there is none.
func (in *inst) arg(i int) spirv.ID {
	if i >= len(in.args) {
		return 0
	}
	return spirv.ID(in.args[i].value)
}

func (in *inst) is(ops ...grammar.Op) bool { return in != nil && slices.Contains(ops, in.op) }

// A block runs from a label up to the next, or to the end of its function.
type block struct {
	insts    []*inst
	function *function
}

type function struct {
	head     []*inst // OpFunction and the parameters
	blocks   []*block
	tail     []*inst // OpFunctionEnd and whatever stands before the next function
	reshaped bool    // its edges have changed
}

// A draft is a module that is being edited. It holds any module that decodes,
// however broken, without loss.
type draft struct {
	source    *spirv.Module
	globals   []*inst
	functions []*function
	defs      map[spirv.ID]*inst
	uses      map[spirv.ID]int // in the source, not counting names and decorations
	bound     spirv.ID

	plain     map[spirv.ID]bool // the types that can have constants
	constants map[constantKey]spirv.ID
	replaced  map[spirv.ID]spirv.ID
	opaque    []spirv.ID // the defined ids that opaque words may refer to
	hasOpaque bool
}

func newDraft(m *spirv.Module) *draft {
	d := &draft{
		source: m, bound: m.Bound(),
		defs: make(map[spirv.ID]*inst, m.Len()), uses: make(map[spirv.ID]int, m.Len()),
		plain: map[spirv.ID]bool{}, constants: map[constantKey]spirv.ID{}, replaced: map[spirv.ID]spirv.ID{},
	}
	var f *function
	for source := range m.All() {
		in := d.read(source)
		switch {
		case in.op == grammar.OpFunction:
			f = &function{head: []*inst{in}}
			d.functions = append(d.functions, f)
		case f == nil:
			d.globals = append(d.globals, in)
		case in.op == grammar.OpFunctionEnd || f.tail != nil:
			f.tail = append(f.tail, in)
		case in.op == grammar.OpLabel:
			f.blocks = append(f.blocks, &block{function: f})
			fallthrough
		case f.blocks != nil:
			f.blocks[len(f.blocks)-1].add(in)
		default:
			f.head = append(f.head, in)
		}
	}
	d.findPlainTypes()
	d.mark()
	for in := range d.all() {
		in.retained = !in.live
	}
	return d
}

func (d *draft) read(source spirv.Inst) *inst {
	in := &inst{op: source.Op(), debug: source.NonSemantic(), args: make([]word, 0, len(source.Args()))}
	for operand := range source.Operands() {
		switch operand.Kind {
		case grammar.KindIdResultType:
			in.typ = spirv.ID(operand.Word)
		case grammar.KindIdResult:
			in.id = spirv.ID(operand.Word)
			d.defs[in.id] = in
		default:
			// A non-semantic instruction has only ids for operands, whatever its set.
			isOpaque := operand.Kind == spirv.Opaque
			isID := isOpaque && in.debug || !isOpaque && operand.Kind.Category() == grammar.CategoryID
			for _, value := range source.Args()[operand.Arg:][:operand.Len] {
				in.args = append(in.args, word{value, isID})
				if isID && !describes(in) {
					d.uses[spirv.ID(value)]++
				}
				if isOpaque && !isID {
					d.hasOpaque = true
					if id := spirv.ID(value); d.source.Def(id).Exists() {
						in.opaque, d.opaque = append(in.opaque, id), append(d.opaque, id)
					}
				}
			}
		}
	}
	return in
}

func (b *block) add(insts ...*inst) {
	for _, in := range insts {
		in.block = b
	}
	b.insts = append(b.insts, insts...)
}

// all iterates over the instructions that are not deleted, in order.
func (d *draft) all() iter.Seq[*inst] {
	return func(yield func(*inst) bool) {
		if !each(d.globals, yield) {
			return
		}
		for _, f := range d.functions {
			if !f.each(yield) {
				return
			}
		}
	}
}

func (f *function) all() iter.Seq[*inst] {
	return func(yield func(*inst) bool) { f.each(yield) }
}

func (f *function) each(yield func(*inst) bool) bool {
	if !each(f.head, yield) {
		return false
	}
	for _, b := range f.blocks {
		if !each(b.insts, yield) {
			return false
		}
	}
	return each(f.tail, yield)
}

func each(insts []*inst, yield func(*inst) bool) bool {
	for _, in := range insts {
		if !in.deleted && !yield(in) {
			return false
		}
	}
	return true
}

// define makes an instruction with a new id.
func (d *draft) define(op grammar.Op, typ spirv.ID, args ...word) *inst {
	in := &inst{op: op, typ: typ, id: d.bound, args: args}
	d.defs[in.id] = in
	d.bound++
	return in
}

// replace deletes an instruction and gives its users another value.
func (d *draft) replace(in *inst, value spirv.ID) {
	if value = d.resolve(value); value != in.id && !in.deleted {
		d.replaced[in.id], in.deleted = value, true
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

// finish clears up after the edits, and returns the module's bytes. It fails
// if an id has gone that an unreadable instruction may refer to.
func (d *draft) finish() (data []byte, ok bool) {
	for _, f := range d.functions {
		if f.reshaped {
			d.mend(f)
		}
	}
	for in := range d.all() {
		for i, w := range in.args {
			if w.isID && !describes(in) {
				in.args[i] = ref(d.resolve(in.arg(i)))
			}
		}
	}
	d.sweep()
	if slices.ContainsFunc(d.opaque, func(id spirv.ID) bool { return !d.isLive(id) }) {
		return nil, false
	}
	return d.encode(), true
}

// compact numbers the ids from 1, in the order in which they first appear.
func (d *draft) compact() {
	numbers := make(map[spirv.ID]spirv.ID, len(d.defs))
	number := func(id spirv.ID) spirv.ID {
		if id != 0 && numbers[id] == 0 {
			numbers[id] = spirv.ID(len(numbers) + 1)
		}
		return numbers[id]
	}
	for in := range d.all() {
		in.typ, in.id = number(in.typ), number(in.id)
		for i, w := range in.args {
			if w.isID {
				in.args[i] = ref(number(in.arg(i)))
			}
		}
	}
	d.bound = spirv.ID(len(numbers) + 1)
}

func (d *draft) encode() []byte {
	const magic = 0x07230203
	words := []uint32{magic, uint32(d.source.Version()), d.source.Generator(), uint32(d.bound), d.source.Schema()}
	for in := range d.all() {
		start := len(words)
		words = append(words, uint32(in.op))
		if in.op.HasType() {
			words = append(words, uint32(in.typ))
		}
		if in.op.HasResult() {
			words = append(words, uint32(in.id))
		}
		for _, w := range in.args {
			words = append(words, w.value)
		}
		words[start] |= uint32(len(words)-start) << 16
	}
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}
