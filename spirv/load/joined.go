package load

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// binaryMembers reads a file of one module, or of many end to end.
func binaryMembers(in *input) iter.Seq[Member] {
	j := joined{
		splitter: &splitter{limit: int(in.limit)},
		form:     Binary,
		locate:   func(_ int64, fault *spirv.FormatError) error { return fault },
	}
	return oneOrMany(j.candidates(in.fromStart()), nil) // Even an empty file is a candidate.
}

// joined reads modules that lie end to end, with or without zeros between them.
type joined struct {
	*splitter
	name string
	form Form
	// locate words a fault of the module that starts at an offset.
	locate func(offset int64, fault *spirv.FormatError) error
}

func (j joined) candidates(r io.Reader) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for p := range j.pieces(r) {
			// The splitter passes over a header that is damaged or cut short.
			end, next := moduleEnd(p.data)
			for next < len(p.data) {
				if !yield(j.read(piece{offset: p.offset, size: int64(next), data: p.data[:next]}, end)) {
					return
				}
				p.offset += int64(next)
				p.size -= int64(next)
				p.data = p.data[next:]
				end, next = moduleEnd(p.data)
			}
			if !yield(j.read(p, end)) {
				return
			}
		}
	}
}

// wrappedCandidates is for modules with other data around them. It passes over a magic number that starts none.
func (j joined) wrappedCandidates(r io.Reader) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for p := range j.pieces(r) {
			if !isHeader(p.data) {
				continue
			}
			m, err := embeddedModule(newRegion(bytes.NewReader(p.data), 0, p.size), false, int64(j.limit))
			if fault, damaged := errors.AsType[*spirv.FormatError](err); damaged {
				err = cmp.Or(p.err, j.locate(p.offset, fault))
			}
			if !yield(candidate{Member: newMember(nameAt(j.name, p.offset), j.form, m, err)}) {
				return
			}
		}
	}
}

// read decodes a piece whose module ends at end.
func (j joined) read(p piece, end int) candidate {
	var c candidate
	var m *spirv.Module
	err := p.err
	switch {
	case err != nil:
	case !hasMagic(p.data):
		_, err = j.decode(p.offset, p.data)
		if !hasCapability(p.data) { // or else only the magic number is damaged
			c.alone = absence{err}
		}
	case p.lost || end > j.limit:
		err = ErrTooLarge
	default:
		m, err = j.decode(p.offset, p.data[:end])
		if p.size > int64(j.limit) {
			c.alone = ErrTooLarge
		} else if p.offset == 0 && end < len(p.data) {
			_, c.alone = j.decode(p.offset, p.data)
		}
	}
	c.Member = newMember(nameAt(j.name, p.offset), j.form, m, err)
	c.stray = p.offset == 0 && c.Form == CArray && isStray(p.data)
	return c
}

// isStray knows the arrays in source code that only start like a module:
// tables of magic numbers, and headers for a compiler to fill in.
func isStray(data []byte) bool {
	return !hasCapability(data) && (!hasVersion(data) || len(data) <= headerSize)
}

func (j joined) decode(offset int64, data []byte) (*spirv.Module, error) {
	m, fault := decode(data)
	if fault != nil {
		return nil, j.locate(offset, fault)
	}
	return m, nil
}

// moduleEnd follows the instructions in data up to padding or a magic number.
// It returns where the module ends and where the next one starts; both are
// len(data) if nothing tells.
func moduleEnd(data []byte) (end, next int) {
	if !hasMagic(data) {
		return len(data), len(data)
	}
	for at := headerSize; at < len(data); {
		length := 0
		if at+wordSize <= len(data) {
			length = int(wordAt(data, at) >> 16)
		}
		if length == 0 || length > 0xFF { // Nothing shorter can be padding or a magic number.
			rest := bytes.TrimLeft(data[at:], "\x00")
			if len(rest) == 0 || hasMagic(rest) {
				return at, len(data) - len(rest)
			}
		}
		if length == 0 {
			break
		}
		at += length * wordSize
	}
	return len(data), len(data)
}
