package load

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// maxMarks bounds the memory that an array of any size spends on positions.
const maxMarks = 1 << 20

// array reads a list of numbers in a text as the bytes that it stands for.
type array struct {
	s      *scanner
	closer kind
	size   int // of an element

	count   int64  // bytes so far
	parsed  []byte // of which those from given on await Read
	given   int
	err     error      // io.EOF after the closer
	marks   []position // of each word, and then of the end
	sequel  *opening   // of a list that follows with no comma, as when files are joined
	atComma bool       // the scanner's token is a comma, rather than what follows one
}

func (a *array) begin(closer kind, start opening) {
	*a = array{
		s:      a.s,
		closer: closer,
		size:   start.size,
		count:  wordSize,
		parsed: append(a.parsed[:0], start.bytes...),
		marks:  append(a.marks[:0], start.at),
	}
}

func (a *array) Read(p []byte) (int, error) {
	for a.err == nil && len(a.parsed) < chunkSize {
		if a.atComma {
			a.plainElements()
			a.s.next()
		}
		a.err = a.element()
	}
	if a.failed() {
		a.err = a.s.err
	}
	n := copy(p, a.parsed[a.given:])
	a.given += n
	if a.given < len(a.parsed) {
		return n, nil
	}
	a.parsed, a.given = a.parsed[:0], 0
	return n, a.err
}

// failed reports whether the text's reader broke off inside the list.
func (a *array) failed() bool { return a.s.kind == endOfText && !errors.Is(a.s.err, io.EOF) }

// element reads one number, however it is dressed, and stops at its comma.
func (a *array) element() error {
	s := a.s
	at := s.start
	if s.kind == a.closer {
		a.mark(at)
		return io.EOF
	}
	value, err := a.signedValue()
	if err != nil {
		return err
	}
	a.add(value, at)
	s.next()
	a.atComma = s.kind == ','
	if a.atComma || s.kind == a.closer {
		return nil
	}
	fault := a.unexpected("a comma")
	if s.kind == number {
		if start, ok := readMagic(s); ok {
			a.sequel = &start
			return io.EOF
		}
	}
	return fault
}

func (a *array) signedValue() (uint32, error) {
	s := a.s
	const want = "a 32-bit number"
	if at := s.start; !skipCast(s) {
		return 0, at.fault(`expected %s in the array, not "("`, want)
	}
	negative := s.kind == '-'
	if negative {
		s.next()
	}
	value, ok := s.value()
	switch {
	case !ok || negative && value > 1<<31:
		return 0, a.unexpected(want)
	case a.size == 1 && (value > 0xFF || negative && value > 0x80):
		return 0, a.unexpected("a byte")
	case negative:
		return -value, nil
	}
	return value, nil
}

// plainElements reads on for as long as bare hexadecimal or decimal numbers and
// their commas follow in the chunk. That is nearly all that generators write,
// and many times as fast as making tokens of it.
func (a *array) plainElements() {
	s := a.s
	text := s.chunk
	largest := uint64(1)<<(8*a.size) - 1
	for {
		for s.at < len(text) && text[s.at] <= ' ' {
			s.skip()
		}
		value, length := plainNumber(text[s.at:])
		if length == 0 || value > largest {
			return
		}
		a.add(uint32(value), s.positionOf(s.at))
		s.at += length
	}
}

// plainNumber reads a number and its comma, or returns a length of 0.
func plainNumber(text []byte) (value uint64, length int) {
	const longest = len("0x00000000,")
	if len(text) < longest {
		return 0, 0
	}
	text = text[:longest]
	first, base := 0, uint64(10)
	if text[0] == '0' && text[1]|0x20 == 'x' {
		first, base = 2, 16
	} else if text[0] == '0' && text[1] != ',' { // octal
		return 0, 0
	}
	for i := first; i < len(text); i++ {
		digit := uint64(digitValues[text[i]])
		if digit >= base {
			if text[i] != ',' || i == first {
				break
			}
			return value, i + 1
		}
		value = value*base + digit
	}
	return 0, 0
}

// digitValues holds each hexadecimal digit's value, and 16 for any other byte.
var digitValues = func() (values [256]byte) {
	for c := range values {
		values[c] = 16
	}
	for value, c := range []byte("0123456789abcdef") {
		values[c] = byte(value)
	}
	for value, c := range []byte("ABCDEF") {
		values[c] = byte(10 + value)
	}
	return values
}()

func (a *array) add(value uint32, at position) {
	if a.count%wordSize == 0 {
		a.mark(at)
	}
	a.count += int64(a.size)
	if a.size == 1 {
		a.parsed = append(a.parsed, byte(value))
	} else {
		a.parsed = binary.LittleEndian.AppendUint32(a.parsed, value)
	}
}

func (a *array) mark(at position) {
	if len(a.marks) < maxMarks {
		a.marks = append(a.marks, at)
	}
}

// locate moves a fault of the module at an offset in the array to its place in the text.
func (a *array) locate(offset int64, fault *spirv.FormatError) error {
	offset += int64(fault.Offset)
	if i := offset / wordSize; i < int64(len(a.marks)) {
		return a.marks[i].fault("%s", fault.Reason)
	}
	return a.marks[0].fault("at byte %d of this array: %s", offset, fault.Reason)
}

func (a *array) unexpected(want string) error {
	if a.s.kind == endOfText {
		return a.s.start.fault("truncated: the file ends inside the array")
	}
	return a.s.start.fault("expected %s in the array, not %.40q", want, a.s.text)
}
