package corpus

import (
	"encoding/binary"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// id is an id, or any other word of an instruction under construction.
type id = uint32

// section is a run of instructions.
type section []uint32

func (s *section) add(op grammar.Op, args ...uint32) {
	*s = append(append(*s, uint32(len(args)+1)<<16|uint32(op)), args...)
}

// text packs a string into words.
func text(s string) []uint32 {
	words := make([]uint32, len(s)/4+1)
	for i := range len(s) {
		words[i/4] |= uint32(s[i]) << (i % 4 * 8)
	}
	return words
}

// builder writes a module from nothing.
type builder struct {
	version grammar.Version
	bound   id

	capabilities, extensions, preamble, names, decorations, globals section
	functions                                                       []*function
	current                                                         *function

	word, boolean, void id // types
	constants           map[uint32]id
	pointers            map[[2]uint32]id
	variables           []id // those at module scope
}

// function is one under construction.
type function struct {
	id id
	// head runs to the end of its variables, so that more can be added at any time.
	head, body section
	barriers   []barrier.Sync
}

func (b *builder) start() {
	b.bound, b.constants, b.pointers = 1, map[uint32]id{}, map[[2]uint32]id{}
	b.void, b.boolean, b.word = b.typ(grammar.OpTypeVoid), b.typ(grammar.OpTypeBool), b.typ(grammar.OpTypeInt, 32, 0)
}

func (b *builder) newID() id {
	b.bound++
	return b.bound - 1
}

func (b *builder) require(c grammar.Capability, extension string) {
	b.capabilities.add(grammar.OpCapability, uint32(c))
	if extension != "" {
		b.extensions.add(grammar.OpExtension, text(extension)...)
	}
}

func (b *builder) typ(op grammar.Op, args ...uint32) id {
	result := b.newID()
	b.globals.add(op, append([]uint32{result}, args...)...)
	return result
}

func (b *builder) pointer(class grammar.StorageClass, to id) id {
	key := [2]uint32{uint32(class), to}
	if b.pointers[key] == 0 {
		b.pointers[key] = b.typ(grammar.OpTypePointer, uint32(class), to)
	}
	return b.pointers[key]
}

// global declares a constant or a variable.
func (b *builder) global(op grammar.Op, typ id, args ...uint32) id {
	result := b.newID()
	b.globals.add(op, append([]uint32{typ, result}, args...)...)
	return result
}

// constant shares one id between all uses of a value, as compilers do.
func (b *builder) constant(value uint32) id {
	if b.constants[value] == 0 {
		b.constants[value] = b.global(grammar.OpConstant, b.word, value)
	}
	return b.constants[value]
}

func (b *builder) variable(name string, class grammar.StorageClass, typ id) id {
	v := b.global(grammar.OpVariable, b.pointer(class, typ), uint32(class))
	b.name(v, name)
	// Before SPIR-V 1.4 an entry point lists only inputs and outputs.
	if class == grammar.StorageClassInput || b.version >= grammar.V1_4 {
		b.variables = append(b.variables, v)
	}
	return v
}

func (b *builder) name(target id, name string) {
	b.names.add(grammar.OpName, append([]uint32{target}, text(name)...)...)
}

func (b *builder) decorate(target id, d grammar.Decoration, args ...uint32) {
	b.decorations.add(grammar.OpDecorate, append([]uint32{target, uint32(d)}, args...)...)
}

func (b *builder) emit(op grammar.Op, args ...uint32) { b.current.body.add(op, args...) }

func (b *builder) value(op grammar.Op, typ id, args ...uint32) id {
	result, body := b.newID(), &b.current.body
	*body = append(append(*body, uint32(len(args)+3)<<16|uint32(op), typ, result), args...)
	return result
}

// arithmetic emits an operation on unsigned integers, and test one that compares them.
func (b *builder) arithmetic(op grammar.Op, x, y id) id { return b.value(op, b.word, x, y) }
func (b *builder) test(op grammar.Op, x, y id) id       { return b.value(op, b.boolean, x, y) }

func (b *builder) load(pointer id) id { return b.value(grammar.OpLoad, b.word, pointer) }

// element points to an unsigned integer within a variable.
func (b *builder) element(class grammar.StorageClass, variable id, indexes ...id) id {
	return b.value(grammar.OpAccessChain, b.pointer(class, b.word), append([]id{variable}, indexes...)...)
}

func (b *builder) local() id {
	v := b.newID()
	b.current.head.add(grammar.OpVariable, b.pointer(grammar.StorageClassFunction, b.word), v, uint32(grammar.StorageClassFunction))
	return v
}

// jump ends the current block with a branch, and starts another.
func (b *builder) jump(to, next id) {
	b.emit(grammar.OpBranch, to)
	b.emit(grammar.OpLabel, next)
}

func (b *builder) encode() []byte {
	words := slices.Concat(section{0x07230203, uint32(b.version), 0, b.bound, 0},
		b.capabilities, b.extensions, b.preamble, b.names, b.decorations, b.globals)
	for _, f := range b.functions {
		words = append(append(words, f.head...), f.body...)
	}
	data := make([]byte, 0, 4*len(words))
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
