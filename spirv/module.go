// Package spirv decodes, edits and encodes SPIR-V modules.
//
// A [Module] is immutable and safe for concurrent use. It keeps the words as
// they came, and an [Inst] is a view of some of them, so an unedited module
// encodes to exactly the bytes that were decoded. An [Editor] queues changes
// and writes a new module.
package spirv

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// The header's words.
const (
	magicWord = iota
	versionWord
	generatorWord
	boundWord
	schemaWord
	headerWords
)

const (
	magic    = 0x07230203
	wordSize = 4
	// maxBound is SPIR-V's universal limit on the id bound.
	maxBound = 0x3FFFFF
)

// ID names a result. No result has the id 0.
type ID uint32

// Index is an instruction's place in its module, counted from 0. Ids may be
// sparse and indexes never are, so tables are best kept by Index.
type Index int32

// Module is a decoded SPIR-V module. Every instruction in it has the words
// that the grammar asks for; nothing more is promised of it.
type Module struct {
	words     []uint32
	starts    []uint32 // by Index: the instruction's first word
	bigEndian bool

	// defs holds one more than the Index of each id's first definition. It
	// is never longer than words; ids beyond it are in sparseDefs.
	defs       []Index
	sparseDefs map[ID]Index
	maxID      ID
	imports    map[ID]extImport
}

// Version returns the SPIR-V version in the header.
func (m *Module) Version() grammar.Version { return grammar.Version(m.words[versionWord]) }

// Generator returns the header word that identifies the producing tool.
func (m *Module) Generator() uint32 { return m.words[generatorWord] }

// Bound returns the header's id bound, which every id should be below.
func (m *Module) Bound() ID { return ID(m.words[boundWord]) }

// Schema returns the header's reserved word.
func (m *Module) Schema() uint32 { return m.words[schemaWord] }

// Len returns the number of instructions.
func (m *Module) Len() int { return len(m.starts) }

// Inst returns the instruction at an index, or the zero Inst if there is none.
func (m *Module) Inst(i Index) Inst {
	if uint(i) >= uint(len(m.starts)) {
		return Inst{}
	}
	start := m.starts[i]
	return Inst{m, start, m.words[start], i}
}

// All iterates over the instructions in order.
func (m *Module) All() iter.Seq[Inst] { return m.Range(0, Index(len(m.starts))) }

// Range iterates over the instructions from first up to, but not including, end.
func (m *Module) Range(first, end Index) iter.Seq[Inst] {
	return func(yield func(Inst) bool) {
		for i := first; i < end; i++ {
			if !yield(m.Inst(i)) {
				return
			}
		}
	}
}

// At returns the instruction that starts at a byte offset, or the zero Inst.
func (m *Module) At(offset int) Inst {
	i, _ := slices.BinarySearch(m.starts, uint32(offset/wordSize))
	if in := m.Inst(Index(i)); in.Offset() == offset {
		return in
	}
	return Inst{}
}

// Def returns the first instruction that defines an id, or the zero Inst.
func (m *Module) Def(id ID) Inst {
	var next Index // One call of Inst keeps this small enough to be inlined.
	if uint(id) < uint(len(m.defs)) {
		next = m.defs[id]
	} else {
		next = m.sparseDefs[id]
	}
	return m.Inst(next - 1)
}

// Encode returns the module's bytes, in the byte order that it came in.
func (m *Module) Encode() []byte {
	data := make([]byte, len(m.words)*wordSize)
	if m.bigEndian {
		for i, word := range m.words {
			binary.BigEndian.PutUint32(data[i*wordSize:], word)
		}
		return data
	}
	for i, word := range m.words {
		binary.LittleEndian.PutUint32(data[i*wordSize:], word)
	}
	return data
}
