package pipeline_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

const source = `#version 450
layout(constant_id = 0) const uint TILE = 4;
layout(constant_id = 1) const int SHIFT = 1;
layout(constant_id = 2) const bool FAST = false;
layout(constant_id = 10) const float SCALE = 1.0;
struct Extent { uint width, height; };
layout(push_constant) uniform Push { uint count; Extent source; uvec2 origin; uint table[2]; } pc;
layout(binding = 0) uniform Params { uint count; float gain; } params;
layout(binding = 1) buffer Data { uint used; float values[]; } data;
layout(binding = 2) uniform Layer { uint depth; } layers[3];
layout(binding = 3) uniform Loose { uint bare; };
layout(binding = 4, r32f) uniform image2D image;
shared float tile[TILE * 2];
void main() { tile[pc.count + SHIFT] = FAST ? SCALE : params.gain; }`

func compile(t *testing.T, passes ...string) *program.Program {
	t.Helper()
	judge.NeedPinned(t)
	data := judge.Compile(t, "comp", source)
	if len(passes) > 0 {
		data = judge.Optimize(t, data, passes...)
	}
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return program.New(m)
}

// apply takes flags such as "spec TILE=8".
func apply(t *testing.T, p *program.Program, flags ...string) *pipeline.Pipeline {
	t.Helper()
	var opts settings.Options
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, " ")
		if err := opts.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return pipeline.New(p, opts)
}

func specialized(p *program.Program, pl *pipeline.Pipeline) map[uint32]fold.Constant {
	values := map[uint32]fold.Constant{}
	for _, c := range pipeline.SpecConstants(p) {
		values[c.ID] = pl.Constants.Of(c.Def)
	}
	return values
}

func TestSettingsSpecializeAsSpirvOptDoes(t *testing.T) {
	p := compile(t)
	theirs := compile(t, "--set-spec-const-default-value", "0:16 1:-3 2:true 10:2")
	want := specialized(theirs, apply(t, theirs))
	if len(want) != 4 || want[10].Bits != uint64(math.Float32bits(2)) {
		t.Fatalf("spirv-opt gives the defaults %+v", want)
	}
	for _, flags := range [][]string{
		{"spec 0=16", "spec 1=-3", "spec 2=true", "spec 10=2.0"},
		{"spec TILE=0x10", "spec SHIFT=-3", "spec FAST=1", "spec SCALE=2"},
		{"spec 0=8", "spec 00=16.0", "spec 1=4294967293", "spec 2=7", "spec SCALE=2"},
	} {
		pl := apply(t, p, flags...)
		got := specialized(p, pl)
		for id, value := range want {
			if got[id].Bits != value.Bits || got[id].Open || !value.Open {
				t.Errorf("%v: constant %d is %+v, want %#x for good", flags, id, got[id], value.Bits)
			}
		}
		for in := range p.All() {
			if in.Op() == grammar.OpVariable && p.Name(in.Result()) == "tile" {
				if length := pl.Constants.Types.Pointee(in).Length; length != 32 {
					t.Errorf("%v: tile has %d elements, want 32", flags, length)
				}
			}
		}
	}
}

func offsets(pl *pipeline.Pipeline) map[string]int64 {
	byName := map[string]int64{}
	for _, input := range pl.Inputs() {
		byName[input.Name] = input.Offset
	}
	return byName
}

func TestInputs(t *testing.T) {
	want := map[string]int64{
		"pc.count": 0, "pc.source.width": 4, "pc.source.height": 8, "pc.origin.x": 16, "pc.origin.y": 20,
		"params.count": 0, "params.gain": 4, "data.used": 0, "layers[0].depth": 0, "bare": 0,
		"pc.table[0]": 24, "pc.table[1]": 28, "data.length": -1, "image.size": -1,
	}
	if got := offsets(apply(t, compile(t))); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	stripped := apply(t, compile(t, "--strip-debug"))
	got := offsets(stripped)
	if !slices.Equal(slices.Sorted(maps.Values(got)), slices.Sorted(maps.Values(want))) {
		t.Errorf("without names: got %v, want the offsets of %v", got, want)
	}
	for name := range got {
		if input, _ := stripped.Find(name); input.Name != name {
			t.Errorf("without names: %s finds %q", name, input.Name)
		}
	}
}

func TestFind(t *testing.T) {
	pl := apply(t, compile(t))
	for name, want := range map[string]string{
		"pc.count": "pc.count", "gain": "params.gain", "bare": "bare", "data.length": "data.length",
		"width": "pc.source.width", "source.width": "pc.source.width", "layers[2].depth": "layers[2].depth",
		"count": "", "idth": "", "length": "", "pc": "", "push[28]": "pc.table[1]", "layers[2]": "", "": "",
	} {
		if input, found := pl.Find(name); input.Name != want || found != (want != "") {
			t.Errorf("%q finds %q (%t), want %q", name, input.Name, found, want)
		}
	}
}

func TestInputsWithoutNamesGoByTheirBinding(t *testing.T) {
	const text = `#version 450
		layout(binding = 0) uniform Params { uint count, stride; } params;
		layout(set = 1, binding = 0) buffer Items { uint items[]; };
		layout(binding = 2) buffer Words { uint words[]; };
		layout(binding = 2) buffer Quads { uvec4 quads[]; };
		layout(binding = 3, r32f) uniform image2D image;
		void main() {}`
	for _, c := range []struct {
		flags []string
		finds map[string]string
	}{
		{nil, map[string]string{
			"binding0[4]": "params.stride", "items.length": "items.length", "set1_binding0.length": "items.length",
			"binding3.size": "image.size", "quads.length": "quads.length", "binding2.length": "",
		}},
		{[]string{"-g0"}, map[string]string{
			"binding0[4]": "binding0[4]", "set1_binding0.length": "set1_binding0.length",
			"binding3.size": "binding3.size", "binding2.length": "",
		}},
	} {
		m, err := spirv.Decode(judge.Compile(t, "comp", text, c.flags...))
		if err != nil {
			t.Fatal(err)
		}
		pl := apply(t, program.New(m))
		for name, want := range c.finds {
			if input, _ := pl.Find(name); input.Name != want {
				t.Errorf("%v: %q finds %q, want %q", c.flags, name, input.Name, want)
			}
		}
	}
}

func TestSettingsThatNameNothingArePassedOver(t *testing.T) {
	pl := apply(t, compile(t), "spec TILE=8", "spec 3=1", "spec OTHER=1.5", "spec SCALE=0.5",
		"input height=9", "input count=1", "subgroup-size 32", "steps 5")
	want := []string{"--spec=TILE=8", "--spec=SCALE=0.5", "--subgroup-size=32", "--input=height=9"}
	if got := pl.Applied.Flags(); !slices.Equal(got, want) {
		t.Errorf("applied %v, want %v", got, want)
	}
	if want := map[string]int64{"pc.source.height": 9}; !maps.Equal(pl.Pinned, want) {
		t.Errorf("pinned %v, want %v", pl.Pinned, want)
	}
}
