package load

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

const (
	magic    = 0x07230203
	wordSize = 4

	twoModules = "a second module starts here; give each module a file of its own"
)

// cArray reads the one list of numbers in text that starts with the magic
// number. The list fills a pair of brackets, or the whole text.
func cArray(text []byte) (m *spirv.Module, found bool, err error) {
	s := scanner{text: text}
	list, found := s.findList()
	if !found {
		return nil, false, nil
	}
	data, err := list.read(&s)
	if err != nil {
		return nil, true, err
	}
	second, another := s.findList()
	if another {
		return nil, true, errorAt(text, second.offsetOf(0), twoModules)
	}
	if at := secondHeader(data); at > 0 {
		return nil, true, errorAt(text, list.offsetOf(at), twoModules)
	}
	m, fault := decode(data)
	if fault != nil {
		return nil, true, errorAt(text, list.offsetOf(fault.Offset), "%s", fault.Reason)
	}
	return m, true, nil
}

// secondHeader returns the offset of a magic number that stands where an
// instruction should, as when two lists were joined, or 0.
func secondHeader(data []byte) int {
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(data) != magic {
		order = binary.BigEndian
	}
	for at := 5 * wordSize; at+wordSize <= len(data); {
		head := order.Uint32(data[at:])
		if head == magic {
			return at
		}
		at += wordSize * max(1, int(head>>16))
	}
	return 0
}

// numberList is a module's place in a text.
type numberList struct {
	start scanner // just before the first number
	size  int     // of an element, in bytes
}

// findList moves to the next module's first number. Any list that starts with
// the magic number counts, whatever stands before it, so none is overlooked.
func (s *scanner) findList() (numberList, bool) {
	for s.at < len(s.text) {
		// A number after a comma is inside some other list, such as a table of formats.
		if string(s.last) != "," {
			if size := s.elementSize(); size != 0 {
				return numberList{*s, size}, true
			}
		}
		s.next()
	}
	return numberList{}, false
}

// elementSize tells whether a module in words or in bytes comes next, or
// returns 0. A magic number with no list behind it is only a constant.
func (s scanner) elementSize() int {
	var first []byte
	for len(first) < wordSize {
		value, ok := parseNumber(s.next())
		if !ok {
			return 0
		}
		separator := s.next()
		if string(separator) != "," {
			return 0
		}
		if len(first) == 0 && (value == magic || bits.ReverseBytes32(value) == magic) {
			second := s.next()
			if _, ok := parseNumber(second); ok {
				return wordSize
			}
		}
		if value > 0xFF {
			return 0
		}
		first = append(first, byte(value))
	}
	if !hasMagic(first) {
		return 0
	}
	return 1
}

// read returns the list's bytes and leaves s behind it.
func (l numberList) read(s *scanner) ([]byte, error) {
	closer := "" // the end of the text
	switch string(l.start.last) {
	case "{":
		closer = "}"
	case "[":
		closer = "]"
	}
	var data []byte
	for t := s.next(); string(t) != closer; {
		value, ok := parseNumber(t)
		switch {
		case !ok:
			return nil, s.unexpected("a 32-bit number")
		case l.size == wordSize:
			data = binary.LittleEndian.AppendUint32(data, value)
		case value > 0xFF:
			return nil, s.unexpected("a byte")
		default:
			data = append(data, byte(value))
		}
		if s.elementSize() != 0 {
			s.next()
			return nil, errorAt(s.text, s.offset(), twoModules)
		}
		t = s.next()
		if string(t) == "," {
			t = s.next()
		} else if string(t) != closer {
			return nil, s.unexpected("a comma")
		}
	}
	return data, nil
}

// offsetOf returns where in the text the element is that holds a byte of the module.
func (l numberList) offsetOf(moduleOffset int) int {
	s := l.start
	for range 2*(moduleOffset/l.size) + 1 {
		s.next()
	}
	return s.offset()
}

// parseNumber reads an integer literal of C or its kin, with any suffix.
func parseNumber(token []byte) (uint32, bool) {
	if len(token) == 0 || token[0] < '0' || token[0] > '9' {
		return 0, false
	}
	digits := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(string(token), "u32"), "u8"), "uUlL_")
	value, err := strconv.ParseUint(digits, 0, 32)
	return uint32(value), err == nil
}

// scanner splits C into words, strings and single marks, without its comments.
type scanner struct {
	text []byte
	at   int
	last []byte // the token that next returned; empty at the end of the text
}

func (s *scanner) offset() int { return s.at - len(s.last) }

func (s *scanner) unexpected(want string) error {
	if len(s.last) == 0 {
		return errorAt(s.text, s.offset(), "truncated: the file ends inside the array")
	}
	return errorAt(s.text, s.offset(), "expected %s in the array, not %.40q", want, s.last)
}

func (s *scanner) next() []byte {
	rest := skipBlanks(s.text[s.at:])
	n := 0
	for n < len(rest) && isWordByte(rest[n]) {
		n++
	}
	if n == 0 && len(rest) > 0 && rest[0] == '"' {
		for n = 1; n < len(rest) && rest[n] != '"' && rest[n] != '\n'; n++ {
			if rest[n] == '\\' {
				n++
			}
		}
		n++
	}
	n = min(max(n, 1), len(rest))
	s.at = len(s.text) - len(rest) + n
	s.last = rest[:n]
	return s.last
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 {
		switch c := text[0]; {
		case c <= ' ' || c == '\\': // a backslash continues a macro
			text = text[1:]
		case c == '/' && bytes.HasPrefix(text, []byte("//")):
			text = bytes.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != '\r' })
		case c == '/' && bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
		default:
			return text
		}
	}
	return text
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_'
}
