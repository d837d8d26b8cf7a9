package occupancy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// worstPermutation lays some places out in every order, from an offset on.
func worstPermutation(offset int64, places []types.Footprint) int64 {
	worst := offset
	for i, first := range places {
		rest := slices.Concat(places[:i], places[i+1:])
		worst = max(worst, worstPermutation(first.After(offset), rest))
	}
	return worst
}

func TestWorstOrderAgreesWithEveryPermutation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		places := make([]types.Footprint, random.IntN(7))
		for i := range places {
			scalar, components := int64(1)<<random.IntN(4), 1+random.Int64N(4)
			places[i] = types.Footprint{Bytes: scalar * components, Align: scalar << min(components-1, 2)}
		}
		want := worstPermutation(0, places)
		if got, bound := worstOrder(places), paddedBound(places); got != want || bound < want {
			t.Fatalf("%v: got %d with the bound %d, want %d", places, got, bound, want)
		}
	}
}

// usages returns those of some entry points that share a function, which uses an untyped block of 20 bytes.
func usages(t *testing.T, entries, calls int) []Usage {
	t.Helper()
	var text strings.Builder
	text.WriteString("OpCapability Shader\nOpMemoryModel Logical GLSL450\n")
	for i := range entries {
		fmt.Fprintf(&text, "OpEntryPoint GLCompute %%main \"e%d\" %%v\n", i)
	}
	text.WriteString(`
		OpDecorate %block Block
		OpMemberDecorate %block 0 Offset 16
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%block = OpTypeStruct %uint
		%pointer = OpTypeUntypedPointerKHR Workgroup
		%v = OpUntypedVariableKHR %pointer Workgroup %block
		%callee = OpFunction %void None %function
		%1 = OpLabel
		%2 = OpLoad %uint %v
		OpReturn
		OpFunctionEnd
		%main = OpFunction %void None %function
		%3 = OpLabel
	`)
	for i := range calls {
		fmt.Fprintf(&text, "%%call%d = OpFunctionCall %%void %%callee\n", i)
	}
	text.WriteString("OpReturn\nOpFunctionEnd\n")
	m, err := spirv.Decode(judge.Assemble(t, text.String(), "vulkan1.3"))
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(m)
	return New(p, fold.New(p, nil).Types, Vulkan).Usages()
}

func TestUntypedVariable(t *testing.T) {
	if got := usages(t, 1, 1); len(got) != 1 || got[0].Bytes != 20 || !got[0].Known() {
		t.Errorf("got %+v, want 20 bytes", got)
	}
	if got := usages(t, 1, 0); got != nil {
		t.Errorf("got %+v for a variable in a function that is never called", got)
	}
}

func TestEntryPointsBeyondTheBudgetAreNotKnown(t *testing.T) {
	const many = 1100
	got := usages(t, many, many)
	if len(got) != many || !got[0].Known() || got[many-1].Known() {
		t.Errorf("got %d usages, from %+v to %+v", len(got), got[0], got[len(got)-1])
	}
}
