// Package terminal holds what the command does for people watching: colour, a
// progress bar, and keeping foreign text from acting as control codes.
package terminal

import (
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Is reports whether f is a terminal.
func Is(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// HasColour reports whether text written to f should be coloured.
func HasColour(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && Is(f) && enableColour(f)
}

// Escape spells out, as Go would, whatever in s could move the cursor, start a
// line or reorder text: control characters, bidirectional controls and bytes
// that are not UTF-8.
func Escape(s string) string {
	var escaped strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if ' ' <= s[i] && s[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if acts(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			escaped.WriteString(s[copied:i])
			escaped.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return escaped.String() + s[copied:]
}

func acts(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
