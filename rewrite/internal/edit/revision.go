package edit

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Revision is a module after any number of rounds of editing. With only its Module set, it is after none.
type Revision struct {
	Module *spirv.Module

	original *spirv.Module
	origins  []spirv.Index // by index in Module
}

const noOrigin spirv.Index = -1

// Origin returns the instruction of the first module that one of r.Module was
// kept, moved or changed from. For one that was added it returns the zero Inst.
func (r Revision) Origin(in spirv.Inst) spirv.Inst {
	if r.original == nil || !in.Exists() {
		return in
	}
	return r.original.Inst(r.origins[in.Index()])
}

// Header is what a module says of itself, but for the id bound.
type Header struct {
	Version           grammar.Version
	Generator, Schema uint32
}

// New starts a module from nothing. It panics on a version that [spirv.Decode] would refuse.
func New(h Header) *Editor {
	empty, err := spirv.Decode(h.encode(nil, 1))
	if err != nil {
		panic(err)
	}
	const nodes, words = 350, 1000 // A small module is built without growing.
	e := Open(empty)
	e.nodes, e.words = slices.Grow(e.nodes, nodes), slices.Grow(e.words, words)
	e.newDefs = make([]ref, 0, nodes)
	return e
}

func (h Header) encode(data []byte, bound spirv.ID) []byte {
	const magic = 0x07230203
	return appendWords(data, magic, uint32(h.Version), h.Generator, uint32(bound), h.Schema)
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// settle does the work that the edits have put off.
func (e *Editor) settle() error {
	e.extendInterfaces()
	if len(e.splits) > 0 {
		e.followSplits(e.All())
		if !e.ForgetLocations {
			e.carryLocations()
		}
	}
	return e.err
}

// Encode returns the module's bytes, little-endian. It fails only if an instruction is too long.
func (e *Editor) Encode() ([]byte, error) {
	if err := e.settle(); err != nil {
		return nil, err
	}
	m := e.from.Module
	sourceSize := m.Inst(spirv.Index(m.Len() - 1)).Offset()
	data := make([]byte, 0, sourceSize+4*(len(e.words)+len(e.nodes)))
	data = Header{m.Version(), m.Generator(), m.Schema()}.encode(data, e.bound)
	for in := range e.All() {
		args := in.Args()
		data = appendWords(data, uint32(len(args)+1)<<16|uint32(in.Op()))
		data = appendWords(data, args...)
	}
	return data, nil
}

// Finish returns the edited module in its source's byte order, or the source itself if there
// were no edits. It fails if an instruction does not fit the grammar, or ids have run out.
func (e *Editor) Finish() (Revision, error) {
	m, err := e.write()
	if err != nil {
		return Revision{}, err
	}
	if m == e.from.Module {
		return e.from, nil
	}
	origins := make([]spirv.Index, 0, m.Len())
	for in := range e.All() {
		index := noOrigin
		if origin := e.from.Origin(in.Source()); origin.Exists() {
			index = origin.Index()
		}
		origins = append(origins, index)
	}
	return Revision{m, cmp.Or(e.from.original, e.from.Module), origins}, nil
}

// write tells a spirv.Editor how the list differs from the source, so that the rest is copied in runs.
func (e *Editor) write() (*spirv.Module, error) {
	source := e.from.Module
	if source.Len() == 0 { // There is nothing to insert beside.
		data, err := e.Encode()
		if err != nil {
			return nil, err
		}
		return spirv.Decode(data)
	}
	if err := e.settle(); err != nil {
		return nil, err
	}
	end := spirv.Index(source.Len())
	var next spirv.Index // the first of the source that is neither kept nor deleted yet
	deleteUpTo := func(kept spirv.Index) {
		for ; next < kept; next++ {
			e.out.Delete(source.Inst(next))
		}
	}
	for in := range e.All() {
		switch {
		case !in.touched():
			deleteUpTo(spirv.Index(in.n - firstSource))
			next++
		case next < end:
			e.out.InsertBefore(source.Inst(next), in.Op(), in.Args()...)
		default:
			e.out.InsertAfter(source.Inst(end-1), in.Op(), in.Args()...)
		}
	}
	deleteUpTo(end)
	return e.out.Module()
}
