// Package safejson encodes all the JSON that the command writes. Names from
// modules reach terminals, logs and diffs through it, so nothing that could
// act as a control code, reorder text or hide in it is written raw.
package safejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Marshal returns value on one line, with no newline after it.
func Marshal(value any) ([]byte, error) { return MarshalIndent(value, "") }

// MarshalIndent is Marshal with a line for each element, unless indent is empty.
func MarshalIndent(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return escapeInvisible(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), nil
}

// escapeInvisible need not parse: the encoder has escaped all below a space,
// and what lies above '~' can only be inside a string.
func escapeInvisible(text []byte) []byte {
	var escaped []byte
	copied := 0
	for i := 0; i < len(text); {
		if text[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if unicode.In(r, invisible...) {
			escaped = append(escaped, text[copied:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return append(escaped, text[copied:]...)
}

// invisible holds the controls, the format characters (the bidirectional ones
// among them), the line breaks, and all else that Unicode says not to draw.
var invisible = []*unicode.RangeTable{
	unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
	unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point,
}
