package load

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// kind is a sort of token. A mark, such as a bracket, is its own kind.
type kind byte

const (
	endOfText kind = 0
	number    kind = '0'
	word      kind = 'a'
	other     kind = '"' // a string, or "::"
)

// position is a place in a text.
type position struct {
	offset       int64
	line, column int32
}

func (p position) fault(format string, args ...any) error {
	return faultf(p.offset, "line %d, column %d: "+format, append([]any{p.line, p.column}, args...)...)
}

// scanner splits C and its kin into tokens, without the comments. It holds one chunk of the text.
type scanner struct {
	r     io.Reader
	err   error
	chunk []byte
	at    int
	base  int64 // the chunk's offset

	line int32
	// lineStart moves on with each continuation byte, so that columns count characters.
	lineStart int64

	// The current token.
	kind       kind
	text       []byte // at most maxName bytes of it
	start      position
	startsLine bool
	before     [4]kind // the tokens that led to it, the nearest first
}

func newScanner(r io.Reader) *scanner {
	return &scanner{r: r, chunk: make([]byte, 0, chunkSize), line: 1}
}

func (s *scanner) positionOf(at int) position {
	offset := s.base + int64(at)
	return position{offset, s.line, int32(offset-s.lineStart) + 1}
}

// peek returns the next byte, or -1 at the end.
func (s *scanner) peek() int {
	if s.at < len(s.chunk) {
		return int(s.chunk[s.at])
	}
	return s.refill()
}

func (s *scanner) refill() int {
	for s.err == nil {
		s.base += int64(len(s.chunk))
		var n int
		n, s.err = s.r.Read(s.chunk[:cap(s.chunk)])
		s.chunk, s.at = s.chunk[:n], 0
		if n > 0 {
			return int(s.chunk[0])
		}
	}
	return -1
}

// skip moves past the byte that peek has returned.
func (s *scanner) skip() {
	c := s.chunk[s.at]
	s.at++
	if c == '\n' {
		s.line++
		s.lineStart = s.base + int64(s.at)
	} else if !utf8.RuneStart(c) {
		s.lineStart++
	}
}

// take adds the byte that peek has returned to the token.
func (s *scanner) take() {
	if len(s.text) < maxName {
		s.text = append(s.text, s.chunk[s.at])
	}
	s.skip()
}

func (s *scanner) next() {
	s.before = [4]kind{s.kind, s.before[0], s.before[1], s.before[2]}
	s.startsLine = false
	for {
		c := s.skipBlanks()
		s.text = s.text[:0]
		s.start = s.positionOf(s.at)
		if c < 0 {
			s.kind = endOfText
			return
		}
		s.take()
		if c != '/' || !s.skipComment() {
			s.kind = s.finishToken(c)
			return
		}
	}
}

func (s *scanner) skipBlanks() int {
	for {
		c := s.peek()
		if c < 0 || c > ' ' && c != '\\' { // A backslash continues a macro.
			return c
		}
		s.startsLine = s.startsLine || c == '\n' || c == '\r'
		s.skip()
	}
}

// skipComment moves past the comment that a slash has opened, if it has.
func (s *scanner) skipComment() bool {
	switch s.peek() {
	case '/':
		for c := s.peek(); c >= 0 && c != '\n' && c != '\r'; c = s.peek() {
			s.skip()
		}
		return true
	case '*':
		s.skip()
		last := 0
		for c := s.peek(); c >= 0; c = s.peek() {
			s.skip()
			if last == '*' && c == '/' {
				break
			}
			last = c
		}
		return true
	}
	return false
}

func (s *scanner) finishToken(first int) kind {
	switch {
	case isWordByte(first):
		for isWordByte(s.peek()) {
			s.take()
		}
		if first <= '9' {
			return number
		}
		return word
	case first == '"':
		s.finishString()
		return other
	case first == ':' && s.peek() == ':':
		s.take()
		return other
	}
	return kind(first)
}

// finishString ends a string with its line, so that a stray quote hides little.
func (s *scanner) finishString() {
	for c := s.peek(); c >= 0; c = s.peek() {
		s.take()
		if c == '"' || c == '\n' {
			return
		}
		if c == '\\' && s.peek() >= 0 {
			s.take()
		}
	}
}

// value reads the token as an integer literal, with any suffix.
func (s *scanner) value() (uint32, bool) {
	if s.kind != number || len(s.text) == maxName {
		return 0, false
	}
	digits := string(s.text)
	for _, suffix := range [...]string{"u32", "i32", "u8", "i8"} {
		digits = strings.TrimSuffix(digits, suffix)
	}
	value, err := strconv.ParseUint(strings.TrimRight(digits, "uUlL_"), 0, 32)
	return uint32(value), err == nil
}

func isWordByte(c int) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_'
}
