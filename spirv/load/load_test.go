package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

const (
	tinyWords = "0x07230203,0x00010000,0,1,0,\n0x00020011,1"
	tinyBytes = "\x03\x02\x23\x07\x00\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x11\x00\x02\x00\x01\x00\x00\x00"
)

// onlyMember returns the one member of a file, which has a module or else an error.
func onlyMember(t *testing.T, file io.Reader, opts Options) Member {
	t.Helper()
	members := slices.Collect(Members(file, opts))
	if len(members) != 1 || members[0].Name != "" || (members[0].Module == nil) == (members[0].Err == nil) {
		t.Fatalf("got the members %+v", members)
	}
	return members[0]
}

func mustLoad(t *testing.T, data string, env spirv.Env, want Form) *spirv.Module {
	t.Helper()
	member := onlyMember(t, strings.NewReader(data), Options{Env: env})
	if member.Err != nil || member.Form != want {
		t.Fatalf("got %v and error %v, want %v", member.Form, member.Err, want)
	}
	return member.Module
}

func fileWith(t *testing.T, data string) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module")
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestSizeLimit(t *testing.T) {
	const size = int64(len(tinyBytes))
	for limit, want := range map[int64]error{
		size - 1: ErrTooLarge, size: nil, math.MaxInt64: nil, 0: nil, -1: nil,
	} {
		for _, file := range []io.Reader{strings.NewReader(tinyBytes), fileWith(t, tinyBytes)} {
			member := onlyMember(t, file, Options{MaxSize: limit})
			if !errors.Is(member.Err, want) || (member.Form == "") != (want != nil) {
				t.Errorf("%T within %d bytes: got %+v, want the error %v", file, limit, member, want)
			}
		}
	}
}

func TestAFailedReadGivesNoModule(t *testing.T) {
	failure := errors.New("the disk is gone")
	member := onlyMember(t, io.MultiReader(strings.NewReader(tinyBytes), iotest.ErrReader(failure)), Options{})
	if !errors.Is(member.Err, failure) || member.Form != "" {
		t.Errorf("got %+v", member)
	}
}

func list(data []byte, format string, size int) string {
	var items []string
	for element := range slices.Chunk(data, size) {
		items = append(items, fmt.Sprintf(format, binary.LittleEndian.Uint32(append(slices.Clone(element), 0, 0, 0))))
	}
	return strings.Join(items, ", ")
}

func TestArrays(t *testing.T) {
	little := judge.Fixture(t, "blur.comp")
	big := slices.Clone(little)
	for word := range slices.Chunk(big, 4) {
		slices.Reverse(word)
	}
	for order, module := range map[string][]byte{"little": little, "big": big} {
		for name, text := range map[string]string{
			"bare CR":   "// c\r" + list(module, "0x%08x", 4) + "\r",
			"glslc c":   "{" + list(module, "0x%08x", 4) + "}\n",
			"glslc num": list(module, "0x%08x", 4) + "\n",
			"xxd file":  "unsigned char a_spv[] = {\n  " + list(module, "0x%02x", 1) + "\n};\nunsigned int a_spv_len = 9;\n",
			"xxd pipe":  "  " + list(module, "0X%02X", 1) + "\n",
			"decimal":   "const A: [u8; 99] = [" + list(module, "%d", 1) + ",];",
			"dressed": "#if 0\n; it's a listing\n#endif\n#define MAGIC 0x07230203\n// {" + tinyWords + "}\nint sizes[] = {3, 2, 1};\r\n" +
				"const char *s = \"/*\";\nstd::array<uint32_t, 9> a{{" + list(module, "%#xUL /* , 5 */", 4) + ", // end\r\n}};",
		} {
			t.Run(order+"/"+name, func(t *testing.T) {
				if !bytes.Equal(mustLoad(t, text, spirv.Env{}, CArray).Encode(), module) {
					t.Error("got other words than the binary's")
				}
			})
		}
	}
}

func TestGlslangArrays(t *testing.T) {
	want := judge.Fixture(t, "blur.comp")
	for _, flags := range [][]string{{"-x"}, {"--vn", "blur"}} {
		if got := mustLoad(t, string(judge.Fixture(t, "blur.comp", flags...)), spirv.Env{}, CArray); !bytes.Equal(got.Encode(), want) {
			t.Errorf("%v: got other words than the binary's", flags)
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "; Version: 1.0\r\nOpSourceExtension \"é\"\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for data, want := range map[string]string{
		text: "é", "\uFEFF" + text: "é", little: "é", big: "é",
		"; SPIR-V\r" + strings.ReplaceAll(text, "\n", ""): "é",
		strings.Replace(text, "é", "\xE9", 1):             "\xE9",
	} {
		if m := mustLoad(t, data, spirv.Env{}, Assembly); m.Inst(0).Text(0) != want || m.Version() != grammar.V1_0 {
			t.Errorf("%q: got %q in version %v", data, m.Inst(0).Text(0), m.Version())
		}
	}
}

func TestVersion(t *testing.T) {
	const entry = "OpEntryPoint GLCompute %main \"main\" %v\n%v = OpVariable %p "
	for _, c := range []struct {
		text, env string
		want      grammar.Version
	}{
		{"OpCapability Shader", "", grammar.V1_3},
		{"OpCapability Shader", "vulkan1.0", grammar.V1_0},
		{"; Version: 1.1\nOpCapability Shader", "vulkan1.3", grammar.V1_1},
		{entry + "Input", "", grammar.V1_3},
		{entry + "Workgroup", "", grammar.V1_4},
		{"%a = OpCopyLogical %t %b", "", grammar.V1_4},
		{"OpLoopMerge %a %b Unroll|PeelCount 2", "", grammar.V1_4},
		{"OpCapability VulkanMemoryModel", "", grammar.V1_5},
		{"OpCapability VulkanMemoryModel\nOpExtension \"SPV_KHR_vulkan_memory_model\"", "", grammar.V1_3},
		{"%a = OpExtInstImport \"NonSemantic.X\"", "", grammar.V1_6},
		{"OpTerminateInvocation", "", grammar.V1_6},
	} {
		env, _ := spirv.ParseEnv(c.env)
		if got := mustLoad(t, c.text, env, Assembly).Version(); got != c.want {
			t.Errorf("%q for %q: got %v, want %v", c.text, c.env, got, c.want)
		}
	}
}

// A valid module must stay valid when its header comment is lost.
func TestImpliedVersionKeepsCorpusValid(t *testing.T) {
	var names []string
	var modules [][]byte
	for _, file := range judge.Corpus(t) {
		if file.Valid {
			text := strings.ReplaceAll(string(file.Text), "; Version:", ";")
			names, modules = append(names, file.Name), append(modules, mustLoad(t, text, spirv.Env{}, Assembly).Encode())
		}
	}
	for i, verdict := range judge.ValidateAll(t, modules, "") {
		if verdict != nil {
			t.Errorf("%s: %v", names[i], verdict)
		}
	}
	t.Logf("%d valid modules", len(modules))
}

var refusals = map[string]string{
	"{" + tinyWords:                               "line 2, column 13: truncated",
	"{" + tinyWords + ", MORE}":                   `line 2, column 15: expected a 32-bit number in the array, not "MORE"`,
	"{" + tinyWords + " + 1}":                     "line 2, column 14: expected a comma",
	"{" + tinyWords + ",0x00030011,1}":            "line 2, column 14: truncated: OpCapability",
	"{3, 2, 35, 7, 256}":                          "line 1, column 15: expected a byte",
	"OpCapability Shader\n OpFrob":                "line 2, column 2: unknown instruction",
	"// mine\nOpCapability Shader":                "line 1, column 1: expected an instruction",
	"!0x00050011 1":                               "assembles to a broken module",
	"// blur\n#version 450\nvoid main() {}":       "GLSL source",
	"[numthreads(8,1,1)] void main() {}":          "HLSL source",
	"@compute @workgroup_size(8) fn main() {}":    "WGSL source",
	"#include <metal_stdlib>\nkernel void f() {}": "Metal source",
	"DXBC\x00\x01DXIL":                            "this is DXIL",
	"DXBC\x00\x01SHEX":                            "this is DXBC",
	";\ntarget triple = \"dxil-ms-dx\"":           "listing of DXIL",
	"hello":                                       "neither assembly nor a C array",
}

func TestRefusals(t *testing.T) {
	for data, want := range refusals {
		err := onlyMember(t, strings.NewReader(data), Options{}).Err
		if fault, ok := errors.AsType[*spirv.FormatError](err); !ok || !strings.Contains(fault.Reason, want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func TestDamagedBinaryKeepsItsMessage(t *testing.T) {
	for _, data := range []string{"", tinyBytes[:2], tinyBytes[:4], tinyBytes[:24], tinyBytes[1:], ";" + tinyBytes[1:], "\xFF\xFE" + tinyBytes[2:]} {
		_, want := spirv.Decode([]byte(data))
		got := onlyMember(t, strings.NewReader(data), Options{})
		if got.Form != Binary || got.Err == nil || got.Err.Error() != want.Error() {
			t.Errorf("%q: got %v as %v, want %v", data, got.Err, got.Form, want)
		}
	}
}

func FuzzMembers(f *testing.F) {
	for data := range refusals {
		f.Add([]byte(data))
	}
	for _, data := range []string{tinyBytes, tinyWords, list([]byte(tinyBytes), "%d", 1), "\xFF\xFEO\x00p\x00N\x00o\x00p\x00"} {
		f.Add([]byte(data))
	}
	f.Fuzz(checkContract)
}
