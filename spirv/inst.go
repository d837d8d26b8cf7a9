package spirv

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Inst is a view of one instruction. Its arguments are the words after the
// opcode, the result type and result included.
//
// The zero Inst stands for "no instruction". It reads as an OpNop without
// arguments, and an argument that is not there reads as 0, so a chain of
// look-ups through a broken module needs only one check, at its end.
type Inst struct {
	m     *Module
	start uint32
	head  uint32 // word count and opcode
	index Index
}

// Exists reports whether in is an instruction and not the zero Inst.
func (in Inst) Exists() bool { return in.m != nil }

// Op returns the opcode.
func (in Inst) Op() grammar.Op { return grammar.Op(in.head) }

// Index returns the instruction's place in its module.
func (in Inst) Index() Index { return in.index }

// Offset returns the instruction's place in the encoded module, in bytes.
func (in Inst) Offset() int { return int(in.start) * wordSize }

// Args returns the arguments. The slice is the module's own: do not modify it.
func (in Inst) Args() []uint32 {
	if in.m == nil {
		return nil
	}
	end := in.start + in.head>>16
	return in.m.words[in.start+1 : end : end]
}

// Arg returns one argument, or 0 if there is none at i.
func (in Inst) Arg(i int) uint32 {
	if i < 0 || i+1 >= int(in.head>>16) {
		return 0
	}
	return in.m.words[int(in.start)+1+i]
}

// ID returns an argument as an id.
func (in Inst) ID(i int) ID { return ID(in.Arg(i)) }

// Def returns the instruction that defines the id in argument i.
func (in Inst) Def(i int) Inst {
	if id := in.ID(i); id != 0 {
		return in.m.Def(id)
	}
	return Inst{}
}

// Result returns the id that the instruction defines, or 0.
func (in Inst) Result() ID {
	switch op := in.Op(); {
	case op.HasType():
		return in.ID(1)
	case op.HasResult():
		return in.ID(0)
	}
	return 0
}

// Type returns the declaration of the result's type, or the zero Inst.
func (in Inst) Type() Inst {
	if !in.Op().HasType() {
		return Inst{}
	}
	return in.m.Def(in.ID(0))
}

// Text returns the string that starts at argument i.
func (in Inst) Text(i int) string {
	args := in.Args()
	if i < 0 || i >= len(args) {
		return ""
	}
	length, _ := stringWords(args[i:])
	text := slices.Grow(make([]byte, 0, 64), length*wordSize)
	for _, word := range args[i : i+length] {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// stringWords counts the words up to and including the first with a zero byte.
func stringWords(words []uint32) (n int, terminated bool) {
	if i := bytes.IndexByte(bytesOf(words), 0); i >= 0 {
		return i/wordSize + 1, true
	}
	return len(words), false
}

// Uint returns the bits of an integer OpConstant or OpConstantNull, of either
// signedness. A specialization constant has no value here: its default is not
// what the shader will run with.
func (in Inst) Uint() (value uint64, ok bool) {
	op := in.Op()
	if op != grammar.OpConstant && op != grammar.OpConstantNull {
		return 0, false
	}
	typ := in.Def(0)
	width := typ.Arg(1)
	if typ.Op() != grammar.OpTypeInt || width > 64 {
		return 0, false
	}
	return (uint64(in.Arg(2)) | uint64(in.Arg(3))<<32) & (1<<width - 1), true
}
