package cfg_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// randomFlow returns a module whose one function has n blocks with random
// branches and merges, which mostly lead forwards.
func randomFlow(t *testing.T, r *rand.Rand, n int) (text string, data []byte, g *cfg.Graph) {
	var b strings.Builder
	b.WriteString(`OpCapability Shader
		OpCapability Linkage
		OpMemoryModel Logical GLSL450
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%bool = OpTypeBool
		%c = OpUndef %bool
		%uint = OpTypeInt 32 0
		%u = OpUndef %uint
		%f = OpFunction %void None %fn
	`)
	for i := range n {
		target := func() int {
			if i == n-1 || r.IntN(7) == 0 {
				return 1 + r.IntN(n-1)
			}
			return i + 1 + r.IntN(1+r.IntN(n-1-i))
		}
		fmt.Fprintf(&b, "%%b%d = OpLabel\n", i)
		kind := r.IntN(10)
		switch {
		case i == n-1 || kind == 0:
			b.WriteString("OpReturn\n")
			continue
		case kind < 3:
			fmt.Fprintf(&b, "OpSelectionMerge %%b%d None\n", target())
		case kind < 5 && i > 0:
			fmt.Fprintf(&b, "OpLoopMerge %%b%d %%b%d None\n", target(), target()-r.IntN(2))
		}
		switch {
		case kind == 1:
			fmt.Fprintf(&b, "OpSwitch %%u %%b%d 1 %%b%d\n", target(), target())
		case kind == 2 || kind == 3 || kind == 5:
			fmt.Fprintf(&b, "OpBranchConditional %%c %%b%d %%b%d\n", target(), target())
		case kind == 6 && i > 0:
			fmt.Fprintf(&b, "OpBranch %%b%d\n", 1+r.IntN(i))
		default:
			fmt.Fprintf(&b, "OpBranch %%b%d\n", target())
		}
	}
	text = "; Version: 1.3\n" + b.String() + "OpFunctionEnd"
	data, err := asm.Assemble([]byte(text), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return text, data, cfg.Build(program.New(m))
}

func TestDominanceIsWhatDeletingABlockCutsOff(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text, _, g := randomFlow(t, r, 2+r.IntN(14))
		f := g.Functions[0]
		reach := func(without cfg.BlockID) map[cfg.BlockID]bool {
			seen := map[cfg.BlockID]bool{}
			for work := []cfg.BlockID{f.Entry}; len(work) > 0; work = work[1:] {
				if b := work[0]; b != without && !seen[b] {
					seen[b], work = true, append(work, g.Succs(b)...)
				}
			}
			return seen
		}
		reachable := reach(cfg.NoBlock)
		for a := f.Entry; a < f.End; a++ {
			left := reach(a)
			for b := f.Entry; b < f.End; b++ {
				if want := reachable[b] && !left[b]; g.Dominates(a, b) != want {
					t.Fatalf("b%d dominates b%d should be %t in\n%s", a-1, b-1, want, text)
				}
			}
		}
	}
}

func TestStructureRulesAgreeWithSpirvVal(t *testing.T) {
	judge.NeedPinned(t)
	r := rand.New(rand.NewPCG(3, 4))
	var texts []string
	var modules [][]byte
	var problems [][]cfg.Problem
	// Few random graphs are valid, so those that we accept are all kept, and a share of the rest.
	for len(modules) < 12000 {
		text, data, g := randomFlow(t, r, 3+r.IntN(6))
		if len(g.Problems) > 0 || len(g.Constructs) > 1 {
			texts, modules, problems = append(texts, text), append(modules, data), append(problems, g.Problems)
		}
	}
	rejected, missed := 0, 0
	for i, verdict := range judge.ValidateAll(t, modules, "") {
		switch {
		case verdict == nil && len(problems[i]) > 0:
			t.Errorf("spirv-val accepts this, but we say %v:\n%s", problems[i], texts[i])
		case verdict != nil:
			if rejected++; len(problems[i]) == 0 {
				missed++
			}
		}
	}
	t.Logf("spirv-val rejects %d of %d, and we miss %d of those", rejected, len(modules), missed)
	if missed*10 > rejected {
		t.Errorf("missed %d of %d faults", missed, rejected)
	}
}
