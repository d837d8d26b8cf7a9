package safejson

import (
	"encoding/json"
	"testing"
	"unicode"
)

func TestInvisibleCharactersAreEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"é<漢>😀":              `"é<漢>😀"`,
		"\x1b\x7f\u009b":     `"\u001b\u007f\u009b"`,
		"a\u202eb\u2066c":    `"a\u202eb\u2066c"`,
		"\u00ad\u200b\ufeff": `"\u00ad\u200b\ufeff"`,
		"\u2028\u3164\ufe0f": `"\u2028\u3164\ufe0f"`,
		"\\\U000e0041":       `"\\\udb40\udc41"`,
		"\x9b":               `"\ufffd"`,
	} {
		got, err := Marshal(text)
		if err != nil || string(got) != want {
			t.Errorf("%+q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestEveryCharacterReadsBack(t *testing.T) {
	var all []rune
	for r := range unicode.MaxRune + 1 {
		all = append(all, r)
	}
	encoded, err := Marshal(string(all))
	if err != nil {
		t.Fatal(err)
	}
	var back string
	err = json.Unmarshal(encoded, &back)
	if err != nil || back != string(all) {
		t.Errorf("the text changed (%v)", err)
	}
}
