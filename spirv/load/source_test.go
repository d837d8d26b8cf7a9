package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func arrayOf(name, module string) string {
	return "const uint32_t " + name + "[] = {" + list([]byte(module), "0x%08x", wordSize) + "};\n"
}

// declarations each declare "it", with W for a module's words, B for its bytes and J for those as Java has them.
var declarations = []string{
	"#pragma once\nconst uint32_t it[] = {\nW\n};",
	"const uint64_t it_len = 9;\nconst unsigned char it[9] = {\nB,\n};",
	"alignas(4) static const uint8_t it[SIZE] PROGMEM __attribute__((aligned(4))) =\n{B};",
	"struct S { public: static constexpr std::array<uint32_t, N> it{{W}}; };",
	"auto it = std::to_array<uint32_t>({W});",
	"int n = 1, it[] = {W};",
	"#define it { \\\nW }",
	"#[rustfmt::skip]\npub static it: &'static [u32; 9] = &[W];",
	"var (\n\tn = 1\n\tit = [...]byte{B}\n)",
	"pub const it: [9]u32 align(4) = .{ W };",
	"static readonly uint[] it =\n new uint[] { W };",
	"static ReadOnlySpan<byte> it => new byte[] { B };",
	"static final byte[] it = { J };",
	"const it = new Uint32Array([W]);",
	"val it = intArrayOf(W)",
}

func declare(declaration, module string) string {
	var java []string
	for i, b := range []byte(module) {
		java = append(java, [...]string{fmt.Sprintf("(byte) %#x", b), fmt.Sprint(int8(b))}[i/wordSize%2])
	}
	return strings.NewReplacer(
		"\nW", "\n"+list([]byte(module), "0x%08x", wordSize),
		"W}", list([]byte(module), "%du", wordSize)+"}",
		"W ", list([]byte(module), "%#x", wordSize)+" ",
		"W]", list([]byte(module), "%#X", wordSize)+"]",
		"W)", list([]byte(module), "%d", wordSize)+")",
		"B,", list([]byte(module), "%#x", 1)+",",
		"B}", list([]byte(module), "%d", 1)+"}",
		"B ", list([]byte(module), "%#o", 1)+" ",
		"J", strings.Join(java, ","),
	).Replace(declaration) + "\n"
}

func TestArraysAreNamedByTheirVariable(t *testing.T) {
	m := shader(t)
	for _, declaration := range declarations {
		t.Run(declaration, func(t *testing.T) {
			text := declare(declaration, m)
			wantMembers(t, text, Options{}, "", m)
			wantMembers(t, text+text, Options{}, "it it#2", m)
		})
	}
}

func TestManyArrays(t *testing.T) {
	m := shader(t)
	a, words := arrayOf("a", m), list([]byte(m), "0x%08x", wordSize)
	const others = "int t[] = {1, 2}, magics[] = {0x07230203, 0x03022307}, header[] = {0x07230203, 0x10000, 0, bound, 0};\n"
	second := fmt.Sprintf("%#x", len(m))
	for name, c := range map[string]struct{ file, want string }{
		"among others":   {others + a + others + arrayOf("b", m), "a b"},
		"one and others": {others + a + others, ""},
		"only others":    {others, "?"},
		"in one array":   {arrayOf("a", m+m+"\x00\x00\x00\x00"), "a a+" + second},
		"bare lists":     {words + "\n" + words, "line1 line2"},
		"damaged":        {a + arrayOf("b", m[:len(m)-20]) + arrayOf("c", m), "a b! c"},
		"macro":          {"a[] = {" + words + ", MORE, " + words + "};" + arrayOf("c", m), "a! a#2 c"},
		"unclosed":       {"b[] = {" + words + ",\n" + a, "b! a"},
		"cut":            {a + "b[] = {" + words, "a b!"},
		"prose":          {"% A paper\nabout OpCapability", "?"},
		"enumeration":    {"enum Op {\n  OpCapability = 17,\n};", "?"},
		"shader source":  {"#version 450\n", "?"},
		"bad assembly":   {"; mine\nOpCapability Shoder", "!"},
	} {
		t.Run(name, func(t *testing.T) { wantMembers(t, c.file, Options{}, c.want, m) })
	}
}

func TestModulesBehindAnEnginesHeader(t *testing.T) {
	m := shader(t)
	bytesOf := func(name, content string) string {
		return "static const uint8_t " + name + "[] = {" + list([]byte("CSH\x0b\x03\x02\x01"+content+"\x00\x01\x10"), "%#x", 1) + "};\n"
	}
	for name, c := range map[string]struct{ file, want string }{
		"alone":        {bytesOf("a", m), ""},
		"among others": {bytesOf("a", m) + bytesOf("dxbc", "DXBC") + arrayOf("b", m) + bytesOf("c", m), "a b c"},
		"twice in one": {bytesOf("a", m+"CSH"+m), fmt.Sprintf("a a+%#x", len(m)+3)},
		"after casts":  {declare("byte[] a = { 67, (byte) 0xc1, SIZE(4), J, 0 };", m) + arrayOf("b", m), "a b"},
		"in words":     {arrayOf("a", "SIZE"+m+"MORE") + arrayOf("b", m), "a b"},
		"damaged":      {bytesOf("a", m[:len(m)-20]) + bytesOf("b", m), "a! b"},
		"only a magic": {bytesOf("a", m[:8]) + "int magics[] = {1, 0x07230203, 2, OTHER};", "?"},
	} {
		t.Run(name, func(t *testing.T) { wantMembers(t, c.file, Options{}, c.want, m) })
	}
	large := largeShader(t, headSize/2)
	members := slices.Collect(Members(strings.NewReader(bytesOf("a", large)), Options{MaxSize: int64(len(large) / 2)}))
	if len(members) != 1 || !errors.Is(members[0].Err, ErrTooLarge) {
		t.Errorf("beyond the limit: got %v", members)
	}
}

func TestVariantsInOneFile(t *testing.T) {
	for _, name := range []string{"good", "bad"} {
		wantMembers(t, container(t, "variants-embedded-in-one-file."+name+".cppm"), Options{}, "blur_16 blur_32 blur_64")
	}
}

func TestArrayAcrossChunks(t *testing.T) {
	m := largeShader(t, headSize/2)
	text := "/* é */ " + arrayOf("a", m) + "/* é */ " + arrayOf("b", m+"\x11\x00\x09\x00")
	members := wantMembers(t, text, Options{}, "a b!", m)
	column := len([]rune(strings.Split(text, "\n")[1])) - len("0x00090011};") + 1
	if want := fmt.Sprintf("line 2, column %d: truncated", column); !strings.Contains(members[1].Err.Error(), want) {
		t.Errorf("got %v, want %s", members[1].Err, want)
	}
}

func TestSuffixesDoNotCollide(t *testing.T) {
	taken := names{}
	var got []string
	for _, name := range []string{"a#2", "a", "a", "a#3"} {
		got = append(got, taken.unique(name))
	}
	if want := []string{"a#2", "a", "a#3", "a#3#2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSource(f *testing.F) {
	for _, declaration := range declarations {
		f.Add([]byte(declare(declaration, tinyBytes) + arrayOf("b", tinyBytes+tinyBytes)))
	}
	f.Fuzz(checkContract)
}
