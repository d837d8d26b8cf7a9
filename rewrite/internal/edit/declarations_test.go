package edit_test

import (
	"bytes"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func TestModuleFromNothing(t *testing.T) {
	for version, entryPoint := range map[grammar.Version]string{
		grammar.V1_3: `OpEntryPoint GLCompute %1 "main" %8`,
		grammar.V1_4: `OpEntryPoint GLCompute %1 "main" %8 %10`,
	} {
		// The parts come in nearly the opposite of their order.
		e := edit.New(edit.Header{Version: version})
		main, void := uint32(e.NewID()), e.Type(grammar.OpTypeVoid)
		signature := e.Type(grammar.OpTypeFunction, uint32(void))
		f := edit.Function{Def: e.End().Add(grammar.OpFunction, uint32(void), main, 0, uint32(signature))}
		body := e.End().Add(grammar.OpFunctionEnd).Before()
		body.Define(grammar.OpLabel, 0)
		word := e.Type(grammar.OpTypeInt, 32, 0)
		one := e.ConstantOf(word, 1)
		lane := e.AddGlobal(grammar.StorageClassInput, word)
		shared := e.AddGlobal(grammar.StorageClassWorkgroup, word)
		body.Add(grammar.OpStore, uint32(shared), uint32(body.Define(grammar.OpLoad, word, uint32(lane))))
		body.Add(grammar.OpStore, uint32(f.AddLocal(word)), uint32(one))
		body.Add(grammar.OpStore, uint32(f.AddLocal(word)), uint32(one))
		body.Add(grammar.OpReturn)
		const builtIn = grammar.BuiltInLocalInvocationIndex
		e.Add(grammar.OpDecorate, uint32(lane), uint32(grammar.DecorationBuiltIn), uint32(builtIn))
		const mainText = 'm' | 'a'<<8 | 'i'<<16 | 'n'<<24
		e.Add(grammar.OpName, main, mainText, 0)
		e.Add(grammar.OpMemoryModel, uint32(grammar.AddressingModelLogical), uint32(grammar.MemoryModelGLSL450))
		entry := e.Add(grammar.OpEntryPoint, uint32(grammar.ExecutionModelGLCompute), main, mainText, 0)
		e.Add(grammar.OpExecutionMode, main, uint32(grammar.ExecutionModeLocalSize), 1, 1, 1)
		e.Add(grammar.OpCapability, uint32(grammar.CapabilityShader))
		for _, variable := range []spirv.ID{lane, shared, lane} {
			e.UseGlobal(entry, variable)
		}
		m := finishValid(t, e)
		wantRun(t, m, entryPoint)
		wantRun(t, m, "%4 = OpLabel", "%12 = OpVariable %13 Function", "%14 = OpVariable %13 Function")

		again := edit.Open(m)
		again.UseGlobal(again.Inst(m.Inst(2)), lane)
		wantRun(t, finishValid(t, again), entryPoint)
	}
}

func TestTypesAndConstantsAreFoundOrAdded(t *testing.T) {
	e := edit.Open(shader(t, "OpReturn"))
	boolean, word := e.Type(grammar.OpTypeBool), e.Type(grammar.OpTypeInt, 32, 0)
	if two := e.ConstantOf(word, 2); boolean != 5 || word != 6 || two != 7 {
		t.Errorf("found %d, %d and %d, want 5, 6 and 7", boolean, word, two)
	}
	for range 2 {
		e.ConstantOf(boolean, 1) // The specialization constant does not count.
		e.ConstantOf(boolean, 0)
		e.ConstantOf(e.Type(grammar.OpTypeVector, uint32(word), 3), 0)
	}
	e.Def(7).Delete()
	e.ConstantOf(word, 2)
	wantRun(t, finishValid(t, e), "%8 = OpSpecConstantTrue %5", "%10 = OpConstantTrue %5", "%11 = OpConstantFalse %5",
		"%12 = OpTypeVector %6 3", "%13 = OpConstantNull %12", "%14 = OpConstant %6 2", "%1 = OpFunction %3 None %4")
}

func TestConstantIsTheOneOfThePublicEditor(t *testing.T) {
	files := judge.Corpus(t)
	for _, declarations := range []string{
		"%1 = OpTypeFloat 32",
		"%1 = OpTypeInt 32 1\n%2 = OpConstant %1 2\n%3 = OpConstantNull %1",
		"%1 = OpTypeInt 32 1\n%2 = OpTypeInt 32 0\n%3 = OpConstant %1 2\n%4 = OpConstant %2 2\n%5 = OpConstant %1 72",
		"%1 = OpTypeInt 32 0\n%2 = OpTypeInt 32 0\n%3 = OpTypeInt 32 1",
	} {
		files = append(files[:len(files):len(files)],
			judge.CorpusFile{Name: declarations, Binary: judge.Assemble(t, declarations, "spv1.3")})
	}
	for _, file := range files {
		m, err := spirv.Decode(file.Binary)
		if err != nil {
			continue
		}
		e, public := edit.Open(m), m.Edit()
		for _, value := range []uint32{2, 72, 0, 264, 72, 12345} {
			if got, want := e.Constant(value), public.Constant(value); got != want {
				t.Errorf("%s: %d has the id %d, want %d", file.Name, value, got, want)
			}
		}
		got, err := e.Finish()
		want, wantErr := public.Module()
		if err != nil || wantErr != nil || !bytes.Equal(got.Module.Encode(), want.Encode()) {
			t.Errorf("%s: the modules differ (errors: %v, %v)", file.Name, err, wantErr)
		}
	}
}
