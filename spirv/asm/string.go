package asm

import "strings"

// appendString packs text and its terminating zero into words.
func appendString(words []uint32, text string) []uint32 {
	for i := 0; i <= len(text); i += 4 {
		var word uint32
		for j := min(i+4, len(text)) - 1; j >= i; j-- {
			word = word<<8 | uint32(text[j])
		}
		words = append(words, word)
	}
	return words
}

func quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

// unquote reads a string token. A backslash stands for the byte after it, so
// "\n" is the letter n.
func unquote(token string) string {
	var text strings.Builder
	for i := 1; i < len(token)-1; i++ {
		if token[i] == '\\' {
			i++
		}
		text.WriteByte(token[i])
	}
	return text.String()
}
