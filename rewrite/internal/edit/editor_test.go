package edit_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func TestNoEditsGiveTheSource(t *testing.T) {
	for _, file := range judge.Corpus(t) {
		m, err := spirv.Decode(file.Binary)
		if err != nil {
			continue
		}
		if r, err := edit.Open(m).Finish(); err != nil || r.Module != m {
			t.Errorf("%s: Finish gives another module (error: %v)", file.Name, err)
		}
		if data, err := edit.Open(m).Encode(); err != nil || !bytes.Equal(data, file.Binary) {
			t.Errorf("%s: Encode gives other bytes (error: %v)", file.Name, err)
		}
	}
}

// Each instruction is an OpLine, told apart by its line number, and a list is the model.
func TestEditsAndOriginsOverSeveralRounds(t *testing.T) {
	type entry struct {
		in           edit.Inst
		line, origin uint32 // an origin of 0 is none
	}
	judge.Property(t, func(rt *rapid.T) {
		var model []entry
		var lines uint32
		e := edit.New(edit.Header{Version: grammar.V1_3})
		for range rapid.IntRange(1, 6).Draw(rt, "instructions") {
			lines++
			e.End().Add(grammar.OpLine, 1, lines, 0)
			model = append(model, entry{line: lines, origin: lines})
		}
		first, err := e.Finish()
		if err != nil {
			rt.Fatal(err)
		}
		r := edit.Revision{Module: first.Module}
		for range rapid.IntRange(0, 3).Draw(rt, "rounds") {
			e = r.Edit()
			for in := range r.Module.All() {
				model[in.Index()].in = e.Inst(in)
			}
			for n := rapid.IntRange(0, 8).Draw(rt, "edits"); n > 0 && len(model) > 0; n-- {
				lines++
				i := rapid.IntRange(0, len(model)-1).Draw(rt, "at")
				switch at := model[i]; rapid.IntRange(0, 4).Draw(rt, "edit") {
				case 0:
					model = slices.Insert(model, i, entry{at.in.Before().Add(grammar.OpLine, 1, lines, 0), lines, 0})
				case 1:
					model = slices.Insert(model, i+1, entry{at.in.After().Add(grammar.OpLine, 1, lines, 0), lines, 0})
				case 2:
					at.in.Set(grammar.OpLine, 1, lines, 0)
					model[i].line = lines
				case 3:
					at.in.Delete()
					model = slices.Delete(model, i, i+1)
				case 4:
					to := rapid.IntRange(0, len(model)-1).Draw(rt, "to")
					model[to].in.Before().Move(at.in)
					if to > i {
						to--
					}
					model = slices.Insert(slices.Delete(model, i, i+1), to, at)
				}
			}
			r, err = e.Finish()
			if err != nil || r.Module.Len() != len(model) {
				rt.Fatalf("want %d instructions (error: %v)", len(model), err)
			}
		}
		for in := range r.Module.All() {
			line, origin := in.Arg(1), r.Origin(in).Arg(1)
			if want := model[in.Index()]; line != want.line || origin != want.origin {
				rt.Errorf("at %d: %d from %d, want %d from %d", in.Index(), line, origin, want.line, want.origin)
			}
		}
	})
}

func TestFinishKeepsTheByteOrder(t *testing.T) {
	data := shader(t, "OpReturn").Encode()
	for word := range slices.Chunk(data, 4) {
		slices.Reverse(word)
	}
	e := edit.Open(decode(t, data))
	e.Constant(264)
	r, err := e.Finish()
	if err != nil || !bytes.HasPrefix(r.Module.Encode(), data[:8]) {
		t.Errorf("the header has changed its order (error: %v)", err)
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	m := shader(t, "OpReturn")
	for name, change := range map[string]func(*edit.Editor){
		"too long":        func(e *edit.Editor) { e.Declare(grammar.OpTypeStruct, 0, make([]uint32, 1<<16)...) },
		"missing operand": func(e *edit.Editor) { e.Def(6).Set(grammar.OpTypeInt, 6) },
		"no id left": func(e *edit.Editor) {
			for range 1 << 22 {
				e.NewID()
			}
		},
	} {
		e := edit.Open(m)
		change(e)
		if _, err := e.Finish(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
