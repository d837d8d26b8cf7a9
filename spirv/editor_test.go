package spirv_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Each instruction is an OpTypeVoid, told apart by its id, and a list of ids is the model.
func TestEditsLandWhereTheyWereQueued(t *testing.T) {
	judge.Property(t, func(rt *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(rt, "instructions")
		var words []uint32
		model := make([][3][]uint32, n)
		for i := range model {
			words = append(words, head(grammar.OpTypeVoid, 2), uint32(i+1))
			model[i][1] = []uint32{uint32(i + 1)}
		}
		m := decode(t, swapped(module(uint32(n+1), words...)))
		e := m.Edit()
		for range rapid.IntRange(0, 12).Draw(rt, "edits") {
			i, id := rapid.IntRange(0, n-1).Draw(rt, "at"), uint32(e.NewID())
			switch in := m.Inst(spirv.Index(i)); rapid.IntRange(0, 3).Draw(rt, "edit") {
			case 0:
				e.InsertBefore(in, grammar.OpTypeVoid, id)
				model[i][0] = append(model[i][0], id)
			case 1:
				e.InsertAfter(in, grammar.OpTypeVoid, id)
				model[i][2] = append(model[i][2], id)
			case 2:
				e.Replace(in, grammar.OpTypeVoid, id)
				model[i][1] = []uint32{id}
			case 3:
				e.Delete(in)
				model[i][1] = nil
			}
		}
		edited, err := e.Module()
		if err != nil {
			rt.Fatal(err)
		}
		var got, want []uint32
		for in := range edited.All() {
			if got = append(got, in.Arg(0)); in.Result() >= edited.Bound() {
				rt.Errorf("id %d is beyond the bound", in.Result())
			}
		}
		for _, slots := range model {
			want = append(want, slices.Concat(slots[:]...)...)
		}
		if !slices.Equal(got, want) || edited.Encode()[0] != 0x07 {
			rt.Errorf("got %v, want %v, big-endian", got, want)
		}
	})
}

func TestConstantsAreFoundOrAdded(t *testing.T) {
	const preamble = "OpCapability Shader\nOpCapability Linkage\nOpCapability Int64\nOpMemoryModel Logical GLSL450\n"
	for name, declarations := range map[string]string{
		"only look-alikes": "%1 = OpTypeInt 32 0\n%2 = OpSpecConstant %1 72\n%3 = OpTypeInt 64 0\n%4 = OpConstant %3 72",
		"no integer type":  "%1 = OpTypeFloat 32\n%2 = OpConstant %1 0x1.2p-143",
	} {
		m := decode(t, judge.Assemble(t, preamble+declarations, "spv1.3"))
		e := m.Edit()
		id := e.Constant(72)
		if id < m.Bound() || e.Constant(72) != id {
			t.Errorf("%s: got id %d, want one new id", name, id)
		}
		edited, err := e.Module()
		if err != nil {
			t.Fatal(err)
		}
		if err := judge.Validate(t, edited.Encode(), ""); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		again := edited.Edit()
		if value, _ := edited.Def(id).Uint(); value != 72 || again.Constant(72) != id {
			t.Errorf("%s: the new constant is not found again", name)
		}
	}
}

func TestEditorRefusesWhatDoesNotFit(t *testing.T) {
	full := decode(t, module(0x3FFFFF, head(grammar.OpTypeInt, 4), 1, 32, 0))
	for name, edit := range map[string]func(*spirv.Editor){
		"no id left":      func(e *spirv.Editor) { e.Constant(1) },
		"missing operand": func(e *spirv.Editor) { e.Replace(full.Inst(0), grammar.OpTypeInt, 1) },
		"no instruction":  func(e *spirv.Editor) { e.Delete(spirv.Inst{}) },
	} {
		e := full.Edit()
		edit(e)
		if _, err := e.Module(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
