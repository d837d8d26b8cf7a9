package spirv

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// FormatError says where and why a module is broken.
type FormatError struct {
	Offset int // in bytes
	Reason string
}

func (e *FormatError) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Reason) }

func errorAt(word int, format string, args ...any) error {
	return &FormatError{word * wordSize, fmt.Sprintf(format, args...)}
}

// Decode reads a binary module of SPIR-V 1.0 to 1.6, in either byte order. It
// keeps no reference to data. Its errors are of type [*FormatError].
//
// Opcodes and enumerants that are newer than the grammar are no error; see
// [Inst.Operands].
func Decode(data []byte) (*Module, error) {
	bigEndian, err := byteOrder(data)
	if err != nil {
		return nil, err
	}
	words := make([]uint32, len(data)/wordSize)
	copy(bytesOf(words), data)
	if words[magicWord] != magic { // The byte order is not this machine's.
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
	}
	return newModule(words, bigEndian)
}

// bytesOf returns the memory of some words.
func bytesOf(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordSize)
}

// byteOrder checks that data is a header and whole words, and reads the magic number.
func byteOrder(data []byte) (bigEndian bool, err error) {
	if len(data) == 0 {
		return false, errorAt(0, "the file is empty")
	}
	var first [wordSize]byte
	n := copy(first[:], data)
	bigEndian = binary.BigEndian.Uint32(first[:]) == magic
	switch words := len(data) / wordSize; {
	case !bigEndian && binary.LittleEndian.Uint32(first[:]) != magic:
		return false, errorAt(0, "not SPIR-V: it starts with the bytes % x, not the magic number 0x%08x", data[:n], magic)
	case words < headerWords:
		return false, errorAt(words, "truncated: the file ends after %d bytes, inside the %d-byte header", len(data), headerWords*wordSize)
	case len(data)%wordSize != 0:
		return false, errorAt(words, "truncated or padded: %d bytes is not a whole number of 32-bit words", len(data))
	case words > math.MaxInt32:
		return false, errorAt(0, "a module of %d bytes is too large to index", len(data))
	}
	return bigEndian, nil
}

func newModule(words []uint32, bigEndian bool) (*Module, error) {
	m := &Module{words: words, bigEndian: bigEndian}
	if v := m.Version(); v < grammar.V1_0 || v > grammar.V1_6 || v&0xFF != 0 {
		return nil, errorAt(versionWord, "the version word 0x%08x is none of SPIR-V 1.0 to 1.6", uint32(v))
	}
	if m.Bound() > maxBound {
		return nil, errorAt(boundWord, "the id bound %d is above SPIR-V's limit of %d", m.Bound(), maxBound)
	}
	if err := m.findInstructions(); err != nil {
		return nil, err
	}
	m.findDefinitions()
	// Operands come last, as the width of a literal depends on a definition.
	for i, start := range m.starts {
		if head := words[start]; grammar.Op(head).OnlyWords(int(head>>16) - 1) {
			continue
		}
		if err := m.Inst(Index(i)).checkOperands(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Module) findInstructions() error {
	count := 0
	for at := headerWords; at < len(m.words); count++ {
		length, op := int(m.words[at]>>16), grammar.Op(m.words[at])
		if length == 0 {
			return errorAt(at, "%v has a word count of zero", op)
		}
		if left := len(m.words) - at; length > left {
			return errorAt(at, "truncated: %v claims %d words, but the module ends after %d", op, length, left)
		}
		at += length
	}
	m.starts = make([]uint32, count)
	at := uint32(headerWords)
	for i := range m.starts {
		m.starts[i] = at
		at += m.words[at] >> 16
	}
	return nil
}

func (m *Module) findDefinitions() {
	m.defs = make([]Index, min(int(m.Bound()), len(m.words)))
	// Backwards, so that the first of two definitions is the one that stays.
	for i := Index(len(m.starts)) - 1; i >= 0; i-- {
		start := m.starts[i]
		op, length := grammar.Op(m.words[start]), m.words[start]>>16
		at := uint32(1)
		if op.HasType() {
			at++
		}
		if !op.HasResult() || at >= length {
			continue
		}
		id := ID(m.words[start+at])
		switch {
		case id == 0:
			continue
		case uint(id) < uint(len(m.defs)):
			m.defs[id] = i + 1
		case m.sparseDefs == nil:
			m.sparseDefs = map[ID]Index{id: i + 1}
		default:
			m.sparseDefs[id] = i + 1
		}
		m.maxID = max(m.maxID, id)
		if op == grammar.OpExtInstImport {
			m.addImport(m.Inst(i))
		}
	}
}
