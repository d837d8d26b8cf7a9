package load

import (
	"errors"
	"fmt"
	"io"
	"iter"
)

// source finds the lists of numbers in a text that have the magic number.
// Any such list counts, whatever stands before it, so none is overlooked.
type source struct {
	*scanner
	declared declaration
	name     string // of the current list
	// unclosed is the closer of a list that a fault has ended early, and in
	// which more modules may follow.
	unclosed kind
	// open holds the closers of the innermost brackets.
	open []kind
	// listName is what was being declared at the last brace or square bracket.
	listName []byte
	// wrapped is set if the current module has other numbers ahead of it in its list.
	wrapped bool
}

var closers = [256]kind{'{': '}', '[': ']', '(': ')'}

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
			read := j.candidates
			if s.wrapped {
				read = j.wrappedCandidates
			}
			for c := range read(a) {
				if !yield(c) {
					return
				}
			}
			if a.failed() {
				return
			}
			if !errors.Is(a.err, io.EOF) && !s.wrapped {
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
			s.see()
			continue
		}
		resumed := s.opener() == ',' && s.unclosed != endOfText
		s.wrapped = s.opener() == ',' && !resumed
		if start, ok := readMagic(s.scanner); ok {
			if s.wrapped {
				s.name = string(s.listName)
			} else if !resumed {
				s.name = string(s.declared.name)
			}
			a.begin(closer, start)
			return true
		}
	}
	return false
}

// see moves past a token that starts no list.
func (s *source) see() {
	const deepest = 64
	switch s.kind {
	case '{', '[', '(':
		s.open = append(s.open[max(0, len(s.open)-deepest):], closers[s.kind])
	case '}', ']', ')':
		s.open = s.open[:max(0, len(s.open)-1)]
	}
	if s.kind == '{' || s.kind == '[' {
		s.listName = append(s.listName[:0], s.declared.name...)
	}
	s.declared.see(s.scanner)
	s.next()
}

// startsList reports whether the token may be a list's first number, and what would end that list.
func (s *source) startsList() (closer kind, starts bool) {
	if s.kind != number {
		return endOfText, false
	}
	switch opener := s.opener(); {
	case opener != ',':
		return closers[opener], true
	case s.unclosed != endOfText || len(s.open) == 0:
		return s.unclosed, s.unclosed != endOfText
	}
	return s.open[len(s.open)-1], true // behind an engine's own header
}

// opener returns what stands before the token, and before its cast if it has one.
func (s *source) opener() kind {
	if s.before[0] == ')' && s.before[1] == word && s.before[2] == '(' {
		return s.before[3]
	}
	return s.before[0]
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
