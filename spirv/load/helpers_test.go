package load

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

// shader is a small whole module, whose second function only a call leads to.
func shader(t testing.TB) string {
	t.Helper()
	data, err := asm.Assemble([]byte(`; Version: 1.3
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		%void = OpTypeVoid
		%type = OpTypeFunction %void
		%main = OpFunction %void None %type
		%a = OpLabel
		%b = OpFunctionCall %void %helper
		OpReturn
		OpFunctionEnd
		%helper = OpFunction %void None %type
		%c = OpLabel
		OpReturn
		OpFunctionEnd`), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// helperSize is that of the last function of shader.
const helperSize = 9 * wordSize

// largeShader is shader with about size more bytes.
func largeShader(t testing.TB, size int) string {
	t.Helper()
	module := shader(t)
	const noLine = "\x3D\x01\x01\x00"
	return module[:len(module)-8] + strings.Repeat(noLine, size/wordSize) + module[len(module)-8:]
}

func swapped(module string) string {
	data := []byte(module)
	for w := range slices.Chunk(data, wordSize) {
		slices.Reverse(w)
	}
	return string(data)
}

func container(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../fixtures/containers/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// outline gives each member's name, and marks those that are damaged (!), too large (>), absent (?) or unread (*).
func outline(members []Member) string {
	var parts []string
	for _, m := range members {
		_, damaged := errors.AsType[*spirv.FormatError](m.Err)
		mark := ""
		switch {
		case damaged && errors.Is(m.Err, ErrNoModules):
			mark = "?"
		case damaged:
			mark = "!"
		case errors.Is(m.Err, ErrTooLarge):
			mark = ">"
		case m.Err != nil:
			mark = "*"
		}
		parts = append(parts, m.Name+mark)
	}
	return strings.Join(parts, " ")
}

// wantMembers compares a file's outline, and each sound member with one of modules, if any are given.
func wantMembers(t *testing.T, file string, opts Options, want string, modules ...string) []Member {
	t.Helper()
	members := slices.Collect(Members(strings.NewReader(file), opts))
	if got := outline(members); got != want {
		t.Fatalf("got %q, want %q: %+v", got, want, members)
	}
	for _, m := range members {
		if m.Err == nil && len(modules) > 0 && !slices.Contains(modules, string(m.Module.Encode())) {
			t.Errorf("%s has other words than were put in", m.Name)
		}
	}
	for stop := range members { // The runtime panics if an iterator goes on after a break.
		for range Members(strings.NewReader(file), opts) {
			if stop == 0 {
				break
			}
			stop--
		}
	}
	return members
}

// checkContract holds any input to what Members promises.
func checkContract(t *testing.T, data []byte) {
	opts := Options{MaxSize: int64(max(len(data), 1<<16))}
	members := slices.Collect(Members(bytes.NewReader(data), opts))
	if len(members) == 0 {
		t.Fatal("no member")
	}
	seen := map[[2]string]bool{}
	for _, m := range members {
		key := [2]string{m.Name}
		if m.Pipeline != nil {
			key[1] = m.Pipeline.Hash
		}
		absent := errors.Is(m.Err, ErrNoModules)
		_, damaged := errors.AsType[*spirv.FormatError](m.Err)
		switch {
		case seen[key]:
			t.Fatalf("%q comes twice", key)
		case m.Name == "" && (len(members) > 1 || !absent && (m.Form == Object || m.Form == Fossilize)):
			t.Fatalf("no name: %+v", m)
		case absent && m.Name != "", (m.Module == nil) == (m.Err == nil):
			t.Fatalf("got %+v", m)
		case m.Err != nil && !damaged && !errors.Is(m.Err, ErrTooLarge):
			t.Fatalf("got the error %#v", m.Err)
		}
		seen[key] = true
	}
	streamed := slices.Collect(Members(iotest.HalfReader(bytes.NewReader(data)), opts))
	if outline(streamed) != outline(members) {
		t.Fatalf("a stream gives %q, and a file %q", outline(streamed), outline(members))
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func repeating(text string) io.Reader { return &endless{text: strings.Repeat(text, 1024)} }

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}
