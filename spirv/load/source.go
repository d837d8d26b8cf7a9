package load

import (
	"errors"
	"fmt"
	"io"
	"iter"
)

// source finds the lists of numbers in a text that start with the magic number.
// Any such list counts, whatever stands before it, so none is overlooked.
type source struct {
	*scanner
	declared declaration
	name     string // of the current list
	// unclosed is the closer of a list that a fault has ended early, and in
	// which more modules may follow.
	unclosed kind
}

func arrayCandidates(text io.Reader, limit int64) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		s := source{scanner: newScanner(text)}
		a := &array{s: s.scanner}
		j := joined{splitter: &splitter{limit: int(limit)}, form: CArray, locate: a.locate}
		s.next()
		for s.findArray(a) {
			j.name = s.name
			if j.name == "" || a.closer == endOfText {
				j.name = fmt.Sprintf("line%d", a.marks[0].line)
			}
			for c := range j.candidates(a) {
				if !yield(c) {
					return
				}
			}
			if a.failed() {
				return
			}
			if !errors.Is(a.err, io.EOF) {
				s.unclosed = a.closer
			}
		}
		if !errors.Is(s.err, io.EOF) {
			yield(candidate{Member: Member{Name: restName, Err: s.err}})
		}
	}
}

// findArray sets a up to read the next list that starts with the magic number.
func (s *source) findArray(a *array) bool {
	if a.sequel != nil {
		a.begin(a.closer, *a.sequel)
		return true
	}
	for s.kind != endOfText {
		if s.kind == s.unclosed || s.kind == '=' {
			s.unclosed = endOfText
		}
		closer, starts := s.startsList()
		if !starts {
			s.declared.see(s.scanner)
			s.next()
			continue
		}
		resumed := s.before[0] == ','
		if start, ok := readMagic(s.scanner); ok {
			if !resumed {
				s.name = string(s.declared.name)
			}
			a.begin(closer, start)
			return true
		}
	}
	return false
}

// startsList reports whether the token may be a list's first number, and what would end that list.
func (s *source) startsList() (closer kind, starts bool) {
	if s.kind != number {
		return endOfText, false
	}
	opener := s.before[0]
	if opener == ')' && s.before[1] == word && s.before[2] == '(' { // a cast
		opener = s.before[3]
	}
	switch opener {
	case ',': // inside some other list, such as a table of formats
		return s.unclosed, s.unclosed != endOfText
	case '{':
		return '}', true
	case '[':
		return ']', true
	case '(':
		return ')', true
	}
	return endOfText, true
}

// opening is the magic number at the start of a list.
type opening struct {
	at    position
	bytes string
	size  int // of an element
}

// readMagic moves past the magic number, as one word or four bytes, and its
// comma. It moves past the first token even if that starts no magic number.
func readMagic(s *scanner) (opening, bool) {
	start := opening{at: s.start, bytes: littleMagic, size: 1}
	first, ok := s.value()
	s.next()
	switch {
	case !ok:
		return start, false
	case first == magic:
		start.size = wordSize
	case first == swappedMagic:
		start.bytes, start.size = bigMagic, wordSize
	case first == uint32(bigMagic[0]):
		start.bytes = bigMagic
	case first != uint32(littleMagic[0]):
		return start, false
	}
	for i := start.size; ; i++ {
		if s.kind != ',' {
			return start, false
		}
		s.next()
		skipCast(s)
		value, ok := s.value()
		if i == wordSize { // A magic word with no list behind it is only a constant.
			return start, ok || start.size == 1
		}
		if !ok || value != uint32(start.bytes[i]) {
			return start, false
		}
		s.next()
	}
}

// skipCast moves past the likes of "(byte)", and reports false if a parenthesis opens anything else.
func skipCast(s *scanner) bool {
	if s.kind != '(' {
		return true
	}
	s.next()
	if s.kind != word {
		return false
	}
	for s.kind == word {
		s.next()
	}
	if s.kind != ')' {
		return false
	}
	s.next()
	return true
}
