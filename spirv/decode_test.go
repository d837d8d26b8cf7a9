package spirv_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func decode(t testing.TB, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// module encodes a SPIR-V 1.3 header with a bound, and then words.
func module(bound uint32, words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{0x07230203, 0x10300, 0, bound, 0}, words...))
	return data
}

func head(op grammar.Op, words uint32) uint32 { return words<<16 | uint32(op) }

func swapped(data []byte) []byte {
	data = slices.Clone(data)
	for word := range slices.Chunk(data, 4) {
		slices.Reverse(word)
	}
	return data
}

func TestCorpusRoundTripsInBothByteOrders(t *testing.T) {
	for _, file := range judge.Corpus(t) {
		for _, data := range [][]byte{file.Binary, swapped(file.Binary)} {
			m, err := spirv.Decode(data)
			if err != nil {
				if file.Valid {
					t.Errorf("%s: %v", file.Name, err)
				}
				continue
			}
			if !bytes.Equal(m.Encode(), data) {
				t.Errorf("%s encodes differently", file.Name)
			}
		}
	}
}

func TestBadInputNamesItsOffsetAndCause(t *testing.T) {
	newer := module(1)
	newer[5] = 7
	for _, c := range []struct {
		data   []byte
		offset int
		cause  string
	}{
		{nil, 0, "empty"},
		{[]byte("\x7fELF\x02\x01\x01\x00"), 0, "not SPIR-V"},
		{module(1)[:12], 12, "header"},
		{append(module(1), 0), 20, "whole number"},
		{newer, 4, "version"},
		{module(0xFFFFFFFF), 12, "id bound"},
		{module(1, head(grammar.OpNop, 1), head(grammar.OpNop, 0)), 24, "word count of zero"},
		{module(1, head(grammar.OpCapability, 2)), 20, "truncated"},
		{module(1, head(grammar.OpControlBarrier, 3), 1, 1), 20, "Semantics"},
		{module(1, head(grammar.OpReturn, 2), 1), 20, "operands end after 1"},
		{module(1, head(grammar.OpExtension, 2), 0x61616161), 20, "terminating zero"},
		{module(2, head(grammar.OpDecorate, 3), 1, uint32(grammar.DecorationBinding)), 20, "Binding Point"},
		{module(3, head(grammar.OpTypeInt, 4), 1, 64, 0, head(grammar.OpConstant, 4), 1, 2, 7), 36, "Value"},
	} {
		_, err := spirv.Decode(c.data)
		if e, ok := errors.AsType[*spirv.FormatError](err); !ok || e.Offset != c.offset || !strings.Contains(e.Reason, c.cause) {
			t.Errorf("got %v; want %q at byte %d", err, c.cause, c.offset)
		}
	}
}

func TestSparseIDsCostNoMemory(t *testing.T) {
	data := module(0x3FFFFF, head(grammar.OpTypeVoid, 2), 0x3FFFFE)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := decode(t, data)
	runtime.ReadMemStats(&after)
	if m.Def(0x3FFFFE).Op() != grammar.OpTypeVoid || m.Def(5).Exists() {
		t.Error("definitions are wrong")
	}
	if n := after.TotalAlloc - before.TotalAlloc; n > 1<<16 {
		t.Errorf("allocated %d bytes", n)
	}
}

func TestOperandsFollowTheGrammar(t *testing.T) {
	m := decode(t, judge.Assemble(t, `
		%1 = OpExtInstImport "OpenCL.std"
		OpEntryPoint GLCompute %2 "main" %3 %4
		%5 = OpTypeInt 64 0
		%6 = OpConstant %5 1
		%7 = OpSpecConstantOp %5 CompositeExtract %6 1 2
		%8 = OpLoad %5 %3 Aligned|MakePointerVisible 8 %6
		%9 = OpExtInst %5 %1 vloadn %6 %3 4
		%10 = OpPhi %5 %6 %11
		OpSwitch %6 %11 1 %12`, "spv1.6"))
	want := []string{
		"IdResult LiteralString*3",
		"ExecutionModel IdRef LiteralString*2 IdRef IdRef",
		"IdResult LiteralInteger LiteralInteger",
		"IdResultType IdResult LiteralContextDependentNumber*2",
		"IdResultType IdResult LiteralSpecConstantOpInteger IdRef LiteralInteger LiteralInteger",
		"IdResultType IdResult IdRef MemoryAccess LiteralInteger IdScope",
		"IdResultType IdResult IdRef LiteralExtInstInteger IdRef IdRef LiteralInteger",
		"IdResultType IdResult IdRef IdRef",
		"IdRef IdRef LiteralContextDependentNumber*2 IdRef",
	}
	for in := range m.All() {
		var kinds []string
		for o := range in.Operands() {
			kinds = append(kinds, strings.TrimSuffix(fmt.Sprintf("%v*%d", o.Kind, o.Len), "*1"))
		}
		if got := strings.Join(kinds, " "); got != want[in.Index()] {
			t.Errorf("%v: got %s, want %s", in.Op(), got, want[in.Index()])
		}
	}
	if got := m.Inst(1).Text(2); got != "main" {
		t.Errorf("the entry point is called %q", got)
	}
}

func TestWhatIsNewerThanTheGrammarIsOpaque(t *testing.T) {
	m := decode(t, module(9, head(60000, 3), 7, 8, head(grammar.OpDecorate, 5), 1, 60000, 7, 8))
	for in := range m.All() {
		all := slices.Collect(in.Operands())
		if last := all[len(all)-1]; last.Kind != spirv.Opaque || last.Len != 2 || last.Word != 7 {
			t.Errorf("%v ends in %+v", in.Op(), last)
		}
	}
}

func TestNoAllocationPerInstruction(t *testing.T) {
	data := shapes.Build("loops", 1000)
	words := 0
	allocations := testing.AllocsPerRun(3, func() {
		for in := range decode(t, data).All() {
			for o := range in.Operands() {
				words += o.Len
			}
		}
	})
	if allocations > 8 || words == 0 {
		t.Errorf("%v allocations for %d words", allocations, words)
	}
}

func TestDefaultEnv(t *testing.T) {
	for minor, want := range []string{"vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.2", "vulkan1.2", "vulkan1.3"} {
		data := module(1)
		data[5] = byte(minor)
		if got := (spirv.Env{}).For(decode(t, data)); got.String() != want {
			t.Errorf("SPIR-V 1.%d: got %v, want %s", minor, got, want)
		}
	}
	kernel := decode(t, module(1, head(grammar.OpCapability, 2), uint32(grammar.CapabilityKernel)))
	if got := (spirv.Env{}).For(kernel); got.String() != "spv1.6" {
		t.Errorf("a kernel gets %v", got)
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, shape := range []string{"straight", "loops"} {
		data := shapes.OfSize(shape, 2<<20)
		b.Run(shape, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				decode(b, data)
			}
		})
	}
}
