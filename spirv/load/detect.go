package load

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// detect reads one module in the form that its content shows. Its errors are of type [*spirv.FormatError].
func detect(data []byte, env spirv.Env) (*spirv.Module, Form, error) {
	m, binaryErr := spirv.Decode(data)
	if binaryErr == nil || hasMagic(data) {
		return m, Binary, binaryErr
	}
	if reason := foreignBinary(data); reason != "" {
		return nil, Binary, &spirv.FormatError{Reason: reason}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !isText(text) {
		return nil, Binary, binaryErr
	}
	if startsAsAssembly(text) {
		m, err = assembly(text, env)
		return m, Assembly, err
	}
	if m, found, err := cArray(text); found {
		return m, CArray, err
	}
	if reason := foreignText(text); reason != "" {
		return nil, Binary, &spirv.FormatError{Reason: reason}
	}
	if containsAny(text, "OpCapability", "OpMemoryModel") { // with a slip above its first instruction
		m, err = assembly(text, env)
		return m, Assembly, err
	}
	return nil, Binary, &spirv.FormatError{
		Reason: "not SPIR-V: this is text, but neither assembly " +
			"nor a C array that starts with the magic number 0x07230203",
	}
}

func hasMagic(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x03\x02\x23\x07")) || bytes.HasPrefix(data, []byte("\x07\x23\x02\x03"))
}

// isText tells text from a binary with a damaged magic number, whose header is
// sure to hold control bytes.
func isText(data []byte) bool {
	const headerBytes = 20
	header := data[:min(len(data), headerBytes)]
	return len(data) > 0 && !bytes.ContainsFunc(header, func(r rune) bool { return r < '\t' })
}

func containsAny(text []byte, marks ...string) bool {
	for _, mark := range marks {
		if bytes.Contains(text, []byte(mark)) {
			return true
		}
	}
	return false
}

// errorAt reports a fault at an offset in text.
func errorAt(text []byte, offset int, format string, args ...any) error {
	before := text[:offset]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &spirv.FormatError{
		Offset: offset,
		Reason: fmt.Sprintf("line %d, column %d: %s", line, column, fmt.Sprintf(format, args...)),
	}
}

// decode is [spirv.Decode] with its error's type made plain.
func decode(data []byte) (*spirv.Module, *spirv.FormatError) {
	m, err := spirv.Decode(data)
	fault, _ := errors.AsType[*spirv.FormatError](err)
	return m, fault
}
