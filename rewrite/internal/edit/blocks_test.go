package edit_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func functionsOf(e *edit.Editor) (found []edit.Function) {
	for in := range e.All() {
		if in.Is(grammar.OpFunction) {
			found = append(found, edit.Function{Def: in})
		}
	}
	return found
}

// cutsOf returns the instructions of a block ahead of which it may be split.
func cutsOf(b edit.Block) (cuts []edit.Inst) {
	for in := range b.All() {
		extended, _ := in.Source().ExtSet().Instruction(in.Arg(3))
		cuts = append(cuts, in)
		if in.Is(grammar.OpLabel, grammar.OpPhi, grammar.OpVariable) || extended.Name == "DebugFunctionDefinition" {
			cuts = nil
		}
		if in == b.Exit() {
			break
		}
	}
	return cuts
}

// splitEverywhere cuts each block at each place, from its start or from its end.
func splitEverywhere(e *edit.Editor, backwards bool) (splits int) {
	for _, f := range functionsOf(e) {
		for _, b := range slices.Collect(f.Blocks()) {
			cuts := cutsOf(b)
			if merge := b.Merge(); merge.Is(grammar.OpLoopMerge) { // The first split takes it away.
				cuts = slices.DeleteFunc(cuts, func(in edit.Inst) bool { return in == merge })
			}
			if backwards {
				slices.Reverse(cuts)
			}
			for _, at := range cuts {
				if backwards && at.Is(grammar.OpSelectionMerge) { // It has gone with its branch.
					continue
				}
				tail, ok := b.Split(at, 0)
				if !ok {
					break
				}
				splits++
				if !backwards {
					b = tail
				}
			}
		}
	}
	return splits
}

func TestSplitAnywhereStaysValidAndKeepsLines(t *testing.T) {
	judge.NeedPinned(t)
	var names []string
	var modules [][]byte
	located := 0
	for i, c := range judge.Cases(t) {
		binary := judge.Fixture(t, c.Good, [][]string{{"-g"}, {"-gVS"}}[i%2]...)
		for _, m := range []*spirv.Module{decode(t, binary), decode(t, judge.Optimize(t, binary))} {
			for _, backwards := range []bool{false, true} {
				e := edit.Open(m)
				splits := splitEverywhere(e, backwards)
				r, err := e.Finish()
				if err != nil || splits == 0 {
					t.Fatalf("%s: %d splits (error: %v)", c.Name, splits, err)
				}
				names, modules = append(names, c.Name), append(modules, r.Module.Encode())
				before, after := barrier.Analyze(m, spirv.Env{}), barrier.Analyze(r.Module, spirv.Env{})
				for in := range r.Module.All() {
					if class := in.Op().Class(); class != grammar.ClassBarrier && class != grammar.ClassArithmetic {
						continue
					}
					got := after.Locate(in.Offset()).Source.Line
					want := before.Locate(r.Origin(in).Offset()).Source.Line
					if got != want {
						t.Errorf("%s: %v is on line %d, want %d", c.Name, in.Op(), got, want)
					}
					if want > 0 {
						located++
					}
				}
			}
		}
	}
	for i, err := range judge.ValidateAll(t, modules, "vulkan1.2") {
		if err != nil {
			t.Errorf("%s: %v", names[i], err)
		}
	}
	if located < 100 {
		t.Errorf("only %d instructions had a line", located)
	}
}

func TestSplitCarriesTheDebugScope(t *testing.T) {
	judge.NeedPinned(t)
	scopes := func(m *spirv.Module) (ofBarriers []spirv.ID) {
		var scope spirv.ID
		for in := range m.All() {
			extended, _ := in.ExtSet().Instruction(in.Arg(3))
			switch {
			case extended.Name == "DebugScope":
				scope = in.ID(4)
			case extended.Name == "DebugNoScope", in.Op() == grammar.OpLabel:
				scope = 0
			case in.Op().Class() == grammar.ClassBarrier:
				ofBarriers = append(ofBarriers, scope)
			}
		}
		return ofBarriers
	}
	m := decode(t, judge.Fixture(t, "races/reduction.comp", "-gVS"))
	want := scopes(m)
	if len(want) == 0 || slices.Contains(want, 0) {
		t.Fatalf("the fixture's barriers have the scopes %v", want)
	}
	for _, forget := range []bool{false, true} {
		e := edit.Open(m)
		e.ForgetLocations = forget
		splitEverywhere(e, false)
		if got := scopes(finishValid(t, e)); slices.Equal(got, want) == forget {
			t.Errorf("with ForgetLocations %v, the scopes %v became %v", forget, want, got)
		}
	}
}

func TestSplitCarriesOnlyALineThatIsInForce(t *testing.T) {
	e := edit.Open(shader(t, `OpLine %2 10 0
		%10 = OpIAdd %6 %7 %7
		OpBranch %11
		%11 = OpLabel
		%12 = OpIAdd %6 %7 %7
		OpBranch %13
		OpLine %2 20 0
		%13 = OpLabel
		%14 = OpIAdd %6 %7 %7
		OpNoLine
		%15 = OpIAdd %6 %7 %7
		OpReturn`))
	for _, id := range []spirv.ID{10, 12, 14, 15} {
		e.Def(id).Block().Split(e.Def(id), 0)
	}
	m := finishValid(t, e)
	wantRun(t, m, "%16 = OpLabel", "OpLine %2 10 0", "%10 = OpIAdd %6 %7 %7")
	wantRun(t, m, "%17 = OpLabel", "%12 = OpIAdd %6 %7 %7")
	wantRun(t, m, "%18 = OpLabel", "OpLine %2 20 0", "%14 = OpIAdd %6 %7 %7")
	wantRun(t, m, "%19 = OpLabel", "%15 = OpIAdd %6 %7 %7")
}

func TestSplitLoopOfOneBlock(t *testing.T) {
	e := edit.Open(shader(t, `OpBranch %10
		%10 = OpLabel
		%11 = OpPhi %6 %7 %9 %12 %10
		%12 = OpIAdd %6 %11 %7
		OpLoopMerge %13 %10 None
		OpBranchConditional %8 %10 %13
		%13 = OpLabel
		%14 = OpPhi %6 %12 %10
		OpReturn`))
	e.Def(12).Block().Split(e.Def(12), 0)
	wantRun(t, finishValid(t, e),
		"%10 = OpLabel", "%11 = OpPhi %6 %7 %9 %12 %15", "OpLoopMerge %13 %15 None", "OpBranch %16",
		"%16 = OpLabel", "%12 = OpIAdd %6 %11 %7", "OpBranch %15",
		"%15 = OpLabel", "OpBranchConditional %8 %10 %13",
		"%13 = OpLabel", "%14 = OpPhi %6 %12 %15")
}

func TestSplitRefusesAHeaderThatBranchesWithinItsLoop(t *testing.T) {
	const loop = `OpBranch %10
		%10 = OpLabel
		%11 = OpIAdd %6 %7 %7
		OpLoopMerge %15 %14 None
		OpBranchConditional %8 %12 OTHER
		%12 = OpLabel
		OpBranch %14
		%13 = OpLabel
		OpBranch %14
		%14 = OpLabel
		OpBranchConditional %8 %10 %15
		%15 = OpLabel
		OpReturn`
	for other, want := range map[string]bool{"%13": false, "%14": true, "%15": true} {
		m := shader(t, strings.Replace(loop, "OTHER", other, 1))
		e := edit.Open(m)
		_, ok := e.Def(11).Block().Split(e.Def(11), 0)
		if ok != want {
			t.Errorf("to %s: Split gives %v", other, ok)
		} else if ok {
			finishValid(t, e)
		} else if r, err := e.Finish(); err != nil || r.Module != m {
			t.Errorf("to %s: the refusal changed the module (error: %v)", other, err)
		}
	}
}

func TestPhiAddedBetweenSplitsFollowsOnlyTheLaterOnes(t *testing.T) {
	e := edit.Open(shader(t, "%10 = OpIAdd %6 %7 %7\n%11 = OpIMul %6 %7 %7\nOpReturn"))
	head := e.Def(10).Block()
	then, _ := head.Split(e.Def(11), 0)
	after, _ := then.Split(then.Exit(), 0)
	head.Exit().Before().Add(grammar.OpSelectionMerge, uint32(after.ID()), 0)
	head.Exit().Set(grammar.OpBranchConditional, 8, uint32(then.ID()), uint32(after.ID()))
	after.Label.After().Define(grammar.OpPhi, 6, 10, uint32(head.ID()), 11, uint32(then.ID()))
	head.Split(head.Exit(), 0)
	head.Split(e.Def(10), 0)
	wantRun(t, finishValid(t, e), "%13 = OpLabel", "%14 = OpPhi %6 %10 %15 %11 %12")
}

func TestMendPhisAfterBranchesChange(t *testing.T) {
	e := edit.Open(shader(t, `OpSelectionMerge %13 None
		OpSwitch %7 %13 1 %10 2 %11 3 %13
		%10 = OpLabel
		OpReturn
		%11 = OpLabel
		OpBranch %13
		%13 = OpLabel
		%14 = OpPhi %6 %7 %11 %7 %9
		OpReturn`))
	f := functionsOf(e)[0]
	f.Entry().Split(f.Entry().Exit(), 0)
	e.Def(10).Block().Exit().Set(grammar.OpBranch, 13)
	e.Def(11).Block().Exit().Set(grammar.OpReturn)
	f.MendPhis(func(phi edit.Inst, _, had spirv.ID) spirv.ID {
		if had == 0 {
			return e.ConstantOf(phi.Type(), 0)
		}
		return had
	})
	wantRun(t, finishValid(t, e), "%14 = OpPhi %6 %7 %15 %16 %10")
}

func TestTargetsOfAWideSwitch(t *testing.T) {
	e := edit.Open(decode(t, judge.Assemble(t,
		"%1 = OpTypeInt 64 0\n%2 = OpConstant %1 0\n%3 = OpLabel\nOpSwitch %2 %4 7 %5 8 %6", "spv1.3")))
	if got := e.Def(3).Block().Targets(); !slices.Equal(got, []spirv.ID{4, 5, 6}) {
		t.Errorf("got %v, want 4, 5 and 6", got)
	}
}

func TestMemoryIsLinearInTheSplits(t *testing.T) {
	allocated := func(shape string, n int) uint64 {
		m := decode(t, shapes.Build(shape, n))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		e := edit.Open(m)
		splitEverywhere(e, true)
		if _, err := e.Finish(); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, shape := range []string{"barriers", "loops", "switch"} {
		if small, large := allocated(shape, 400), allocated(shape, 4000); large > 20*small {
			t.Errorf("%s: ten times the module takes %d bytes, against %d", shape, large, small)
		}
	}
}
