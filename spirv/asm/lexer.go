package asm

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// SyntaxError says where and why text is not SPIR-V assembly.
type SyntaxError struct {
	Line, Column int // from 1; the column counts characters
	Offset       int // in bytes
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

const byteOrderMark = "\uFEFF"

// token is a word, a string with its quotes, or a punctuation mark. At the end
// of the text it is empty.
type token struct {
	text     string
	offset   int
	unclosed bool // a string that runs to the end of the text
}

func (t token) startsWith(c byte) bool { return t.text != "" && t.text[0] == c }

// isOpcode tells "OpLoad" from enumerants such as "OpenCL".
func (t token) isOpcode() bool {
	return len(t.text) > 2 && t.text[:2] == "Op" && 'A' <= t.text[2] && t.text[2] <= 'Z'
}

// String quotes the token for a message, short and free of control characters.
func (t token) String() string {
	const longest = 60
	switch {
	case t.text == "":
		return "the end of the text"
	case len(t.text) > longest:
		return fmt.Sprintf("%q...", t.text[:longest])
	}
	return fmt.Sprintf("%q", t.text)
}

// lexer splits text into tokens and looks two ahead, which it takes to tell
// an operand from the next instruction's result.
type lexer struct {
	text        string
	at          int
	next, after token
}

func newLexer(text string) lexer {
	l := lexer{text: text}
	if strings.HasPrefix(text, byteOrderMark) {
		l.at = len(byteOrderMark)
	}
	l.take()
	l.take()
	return l
}

func (l *lexer) take() token {
	t := l.next
	l.next, l.after = l.after, l.scan()
	return t
}

// atBoundary reports whether the current instruction has no more operands.
func (l *lexer) atBoundary() bool {
	return l.next.text == "" || l.next.isOpcode() || l.after.text == "="
}

func isSpace(c byte) bool       { return c == ' ' || '\t' <= c && c <= '\r' }
func isPunctuation(c byte) bool { return c == '=' || c == '(' || c == ')' || c == ',' }

func (l *lexer) scan() token {
	text, start := l.text, l.at
	for comment := false; start < len(text); start++ {
		if c := text[start]; c == ';' || c == '\n' || c == '\r' {
			comment = c == ';'
		} else if !comment && !isSpace(c) {
			break
		}
	}
	end, unclosed := min(start+1, len(text)), false
	switch {
	case start == len(text) || isPunctuation(text[start]):
	case text[start] == '"':
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end, unclosed = min(end+1, len(text)), end >= len(text)
	default:
		for end < len(text) && !isSpace(text[end]) && !isPunctuation(text[end]) && text[end] != ';' {
			end++
		}
	}
	l.at = end
	return token{text[start:end], start, unclosed}
}

func (l *lexer) errorAt(t token, format string, args ...any) error {
	before := strings.TrimPrefix(l.text[:t.offset], byteOrderMark)
	return &SyntaxError{
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Offset: t.offset,
		Reason: fmt.Sprintf(format, args...),
	}
}
