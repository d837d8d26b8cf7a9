package asm_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

func assemble(t testing.TB, text string, version grammar.Version) []byte {
	t.Helper()
	module, err := asm.Assemble([]byte(text), asm.Options{Version: version})
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func decode(t testing.TB, module []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(module)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wantSameWords compares all but the generator word.
func wantSameWords(t testing.TB, what string, got, want []byte) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: got %d bytes, want %d", what, len(got), len(want))
	}
	for at := 0; at < min(len(got), len(want)); at += 4 {
		if g, w := binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:]); g != w && at != 8 {
			t.Errorf("%s: at byte %d got %#x, want %#x", what, at, g, w)
			return
		}
	}
}

// wantRoundTrip has both assemblers read our disassembly.
func wantRoundTrip(t *testing.T, module []byte) {
	t.Helper()
	text := string(asm.Disassemble(decode(t, module)))
	want := judge.Assemble(t, text, "")
	wantSameWords(t, "our disassembly through Assemble", assemble(t, text, 0), want)
	copy(want[12:16], module[12:16]) // a compiler's bound may leave room
	wantSameWords(t, "our disassembly through spirv-as", want, module)
}

func TestCorpus(t *testing.T) {
	judge.NeedPinned(t)
	for _, file := range judge.Corpus(t) {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			env, err := spirv.ParseEnv(file.Env)
			if err != nil {
				t.Fatal(err)
			}
			want := judge.Assemble(t, string(file.Text), file.Env)
			wantSameWords(t, "its text", assemble(t, string(file.Text), env.Version()), want)
			wantRoundTrip(t, file.Binary)
		})
	}
}

func TestEveryStyleOfSpirvDis(t *testing.T) {
	judge.NeedPinned(t)
	for _, debug := range []string{"-g", "-gVS"} {
		module := judge.Fixture(t, "blur.comp", debug)
		for _, flags := range []string{"", "--raw-id", "--offsets", "--comment", "--nested-indent --reorder-blocks", "--no-indent"} {
			text := judge.Disassemble(t, module, strings.Fields(flags)...)
			got := assemble(t, text, 0)
			wantSameWords(t, flags, got, judge.Assemble(t, text, ""))
			if !bytes.Equal(got[8:12], module[8:12]) {
				t.Errorf("%s: got generator % x, want % x", flags, got[8:12], module[8:12])
			}
		}
	}
}

var samples = []string{
	"OpCapability SplitBarrierEXT\nOpControlBarrierArriveEXT %1 %1 %2\nOpControlBarrierWaitEXT %1 %1 %2",
	"OpCapability RayTracingOpacityMicromapKHR OpCapability CooperativeMatrixReductionsEXT",
	"OpCapability CooperativeMatrixPerElementOperationsEXT",
	"%1 = OpCooperativeMatrixConvertUseEXT %2 %3",
	"%1 = OpCooperativeMatrixReduceEXT %2 %3 Row %4 %5 = OpCooperativeMatrixPerElementOpEXT %2 %3 %4 %6",
	"OpCapability VulkanMemoryModelKHR OpMemoryModel Logical OpenCL OpDecorateStringGOOGLE %a UserSemantic \"x\"",
	"%a = OpString \"one\r\ntwo ; \\\" \\\\ \\n é\"\r\n%1 = OpString \"\";c\r\n%b = OpString \"four\"",
	"OpStore %p %v MakePointerAvailable|Aligned|Volatile 16 %s\nOpCopyMemory %p %q None Aligned 4",
	"%l = OpTypeInt 64 1 %x = OpUndef %l OpSwitch %x %d -1 %a 0x100000000 %b",
	"%g = OpExtInstImport \"GLSL.std.450\" %r = OpExtInst %t %g FMax %a %b",
	"%g = OpExtInstImport \"OpenCL.std\" %r = OpExtInst %t %g vstore_half_r %a %b %c RTZ",
	"%g = OpExtInstImport \"NonSemantic.New\" %r = OpExtInst %t %g 77 %a %b",
	"%r = OpSpecConstantOp %t CompositeExtract %a 1 2 %s = OpSpecConstantOp %t IAdd %a %b",
	"OpDecorate %a FPMaxErrorDecorationINTEL 2.5 OpGroupMemberDecorate %g %a 1 %b 2",
	"OpCapability !9999 %r = OpLoad !7 %p OpExecutionMode %r !17 1 0x2 -3 OpName !1 \"x\" OpDecorate %r !6170 1.5",
	"!0x00020011 1 OpUnknown(9999, 3) %a 5 OpStore %a %a !0x80000000 4",
	"%c = OpTypeInt 8 0 %k = OpConstant %c !0x1FF OpName %k !0x41004141",
	"; Version: 1.2\n; Bound: 99\nOpNop",
}

func TestSamples(t *testing.T) {
	judge.NeedPinned(t)
	for _, text := range samples {
		t.Run(text, func(t *testing.T) {
			module := assemble(t, text, 0)
			wantSameWords(t, "the text", module, judge.Assemble(t, text, ""))
			wantRoundTrip(t, module)
		})
	}
}

func TestLiterals(t *testing.T) {
	judge.NeedPinned(t)
	integers := "0 -0 +5 -1 017 08 127 128 -128 -129 255 256 0x80 0XfF -0x80 0x8000 65536 -2147483648 0xFFFFFFFF " +
		"4294967296 -9223372036854775808 0xFFFFFFFFFFFFFFFF 18446744073709551616 1.0 1_0 0b1 0x x"
	floats := "0 -0 -0.0 1 +1.5 .5 5. 0.1 -0.3 1.999 1e-3 1E2 448 480 57344 65504 65535 65536 1e39 1e400 6e-8 1e-320 1e-400 " +
		"0x1p0 -0x1.8p+1 0x0.01p4 0x1.fffffffffffffffffp0 0x1p-9 0x1.8p-24 0x1p-149 0x1p-1074 0x1.ep+8 0x1p+16 0x1.8p+16 " +
		"-0x1p+128 0x1.0002p+128 0x1p+1024 -0x1.8p+1024 0x0p0 inf nan 0x10 1f --1"
	for typ, literals := range map[string]string{
		"Int 8 0": integers, "Int 8 1": integers, "Int 16 1": integers, "Int 32 0": integers, "Int 32 1": integers,
		"Int 48 1": integers, "Int 64 0": integers, "Int 64 1": integers,
		"Float 16": floats, "Float 32": floats + " 1e-40", "Float 64": floats,
		"Float 16 BFloat16KHR": floats, "Float 8 Float8E4M3EXT": floats, "Float 8 Float8E5M2EXT": floats,
	} {
		t.Run(typ, func(t *testing.T) {
			t.Parallel()
			for literal := range strings.FieldsSeq(literals) {
				text := fmt.Sprintf("%%1 = OpType%s\n%%2 = OpConstant %%1 %s\n", typ, literal)
				cmd := exec.Command(judge.Tool(t, "spirv-as"), "-o", "-", "-")
				cmd.Stdin = strings.NewReader(text)
				want, refusal := cmd.Output()
				if got, err := asm.Assemble([]byte(text), asm.Options{}); (err == nil) != (refusal == nil) {
					t.Errorf("%s: got error %v, and spirv-as %v", literal, err, refusal)
				} else if err == nil {
					wantSameWords(t, literal, got, want)
				}
			}
		})
	}
}

func TestEveryNarrowFloat(t *testing.T) {
	judge.NeedPinned(t)
	for typ, count := range map[string]int{"16": 1 << 16, "16 BFloat16KHR": 1 << 16, "8 Float8E4M3EXT": 1 << 8, "8 Float8E5M2EXT": 1 << 8} {
		t.Run(typ, func(t *testing.T) {
			text := []byte("%1 = OpTypeFloat " + typ)
			for value := range count {
				text = fmt.Appendf(text, "\n%%%d = OpConstant %%1 !%d", value+2, value)
			}
			module := assemble(t, string(text), 0)
			wantRoundTrip(t, module)
			printed := judge.Disassemble(t, module, "--raw-id")
			wantSameWords(t, "what spirv-dis prints", assemble(t, printed, 0), judge.Assemble(t, printed, ""))
		})
	}
}

func TestFormat(t *testing.T) {
	m := decode(t, assemble(t, "\uFEFF%0=OpTypeFloat 32 %1 = OpConstant %0 0.1 OpStore %1 %01 Aligned|Volatile 4 OpCapability !9999", 0))
	for i, want := range []string{"%2 = OpTypeFloat 32", "%1 = OpConstant %2 0.1", "OpStore %1 %3 Volatile|Aligned 4", "OpCapability !9999"} {
		if got := asm.Format(m.Inst(spirv.Index(i))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"OpNop\r\n  OpFrob":    `line 2, column 3: unknown instruction "OpFrob"`,
		"\uFEFFOpName %é x":    "line 1, column 11: OpName needs a string",
		"OpName %a \"x\\\"":    "line 1, column 11: the string has no closing quote",
		"OpStore %a\nOpReturn": "line 1, column 1: OpStore lacks its operand Object",
		"OpReturn %a":          `line 1, column 10: "%a" is neither an operand`,
		"OpTypeVoid":           "line 1, column 1: OpTypeVoid needs a result",
		"%a = OpReturn":        "line 1, column 1: OpReturn has no result",
		"%a =":                 "line 1, column 5: expected an instruction",
		"%a = OpConstant %t 1": "line 1, column 20: the type of",
		"OpCapability \x1b[2J": `line 1, column 14: unknown Capability "\x1b[2J"`,
		"OpCapability CooperativeMatrixConversionsEXT":            "line 1, column 14: unknown Capability",
		"%4194303 = OpLabel":                                      "line 1, column 1: the id",
		"; Version: 1.7\nOpNop":                                   "line 1, column 12: the version",
		"OpUnknown(1, 3) 1":                                       "line 1, column 14: OpUnknown claims 3 words",
		"OpNop\n%a = OpTypeStruct" + strings.Repeat(" %b", 65534): "line 2, column 6: OpTypeStruct takes 65536 words",
	} {
		_, err := asm.Assemble([]byte(text), asm.Options{})
		if syntax, ok := errors.AsType[*asm.SyntaxError](err); !ok || !strings.HasPrefix(syntax.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzAssemble(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text))
	}
	f.Add([]byte("%h = OpTypeFloat 16 %a = OpConstant %h -0x1.8p-20 %d = OpTypeFloat 64 %b = OpSpecConstant %d 1e-3"))
	f.Fuzz(func(t *testing.T, text []byte) {
		module, err := asm.Assemble(text, asm.Options{})
		if err != nil {
			if syntax, ok := errors.AsType[*asm.SyntaxError](err); !ok || syntax.Offset > len(text) {
				t.Fatalf("got %#v", err)
			}
			return
		}
		m, err := spirv.Decode(module)
		if err != nil {
			return // immediates can spell any words
		}
		printed := asm.Disassemble(m)
		again := assemble(t, string(printed), 0)
		copy(again[12:16], module[12:16]) // immediates do not count towards the bound
		if !bytes.Equal(again, module) {
			t.Fatalf("got % x\nwant % x\nthrough\n%s", again, module, printed)
		}
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, shape := range []struct{ name, head, unit string }{
		{"names", "", "%v# = OpIAdd %int %a# %7 ; sum\n"},
		{"digits", "%f = OpTypeFloat 32 %c = OpConstant %f 0.", "#"},
		{"mask", "OpStore %a %b None", "|Volatile"},
	} {
		for _, n := range []int{10_000, 100_000} {
			text := []byte(shape.head)
			for i := range n {
				text = append(text, strings.ReplaceAll(shape.unit, "#", fmt.Sprint(i))...)
			}
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					assemble(b, string(text), 0)
				}
			})
		}
	}
}
