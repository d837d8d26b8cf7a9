package load

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
)

const chunkSize = 64 << 10

// piece is the bytes from one module's start to the next one's.
type piece struct {
	offset int64
	size   int64
	data   []byte // its first bytes; valid until the next piece is asked for
	lost   bool   // the bytes beyond data are not all zero
	err    error  // why the reader stopped within it
}

// splitter cuts a stream at each header. It does not follow word counts for
// that, since those of a damaged module would lead it past the next header.
type splitter struct {
	limit int // how much of a module to keep
	store []byte
	held  []byte // read and not yet given out; a part of store
}

func (s *splitter) pieces(r io.Reader) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		s.held = s.store[:0]
		var p piece
		var err error
		searched := 1 // A piece does not end at its own header.
		for {
			end, found := len(s.held), false
			if searched < len(s.held) {
				if at := findHeader(s.held[searched:]); at >= 0 {
					end, found = searched+at, true
				}
			}
			if !found && err == nil {
				searched = s.shed(&p, max(searched, len(s.held)-signatureSize))
				err = s.fill(r)
				continue
			}
			kept := min(end, s.room())
			p.data = s.held[:kept]
			p.size += int64(end)
			p.lost = p.lost || !allZero(s.held[kept:end])
			if !found && !errors.Is(err, io.EOF) {
				p.err = err
			}
			if !yield(p) || !found {
				return
			}
			s.held = s.held[end:]
			p = piece{offset: p.offset + p.size}
			searched = 1
		}
	}
}

// room returns how much of the current piece is worth keeping.
func (s *splitter) room() int {
	if !hasMagic(s.held) {
		return signatureSize
	}
	return s.limit + signatureSize
}

// shed drops what has been searched and is not worth keeping, and returns where to search on.
func (s *splitter) shed(p *piece, searched int) int {
	room := s.room()
	if searched <= room {
		return searched
	}
	p.size += int64(searched - room)
	p.lost = p.lost || !allZero(s.held[room:searched])
	s.held = append(s.held[:room], s.held[searched:]...)
	return room
}

func (s *splitter) fill(r io.Reader) error {
	if cap(s.held)-len(s.held) < chunkSize/4 {
		s.store = slices.Grow(s.store[:0], len(s.held)+max(len(s.held)/2, chunkSize))
		s.held = append(s.store, s.held...)
	}
	n, err := r.Read(s.held[len(s.held):cap(s.held)])
	s.held = s.held[:len(s.held)+n]
	return err
}

func allZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }
