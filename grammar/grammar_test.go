package grammar

import "testing"

func TestOpcodesByNumberNameAndAlias(t *testing.T) {
	for name, want := range map[string]Op{"OpControlBarrier": 224, "OpNop": 0, "OpDecorateStringGOOGLE": 5632} {
		if got, ok := LookupOp(name); !ok || got != want || !got.Known() {
			t.Errorf("LookupOp(%q) = %d, %t; want %d", name, got, ok, want)
		}
	}
	for _, unknown := range []Op{9, 0xFFFF} {
		if unknown.Known() || unknown.HasResult() || unknown.Operands() != nil {
			t.Errorf("%v should be unknown", unknown)
		}
	}
	if !OpLoad.HasType() || !OpLabel.HasResult() || OpLabel.HasType() || OpAtomicIAdd.Class() != ClassAtomic {
		t.Error("result flags or classes are wrong")
	}
}

func TestEveryNameLeadsBackToItsValue(t *testing.T) {
	for _, n := range opNames {
		if got, _ := LookupOp(Op(n.value).String()); got != Op(n.value) {
			t.Errorf("%s comes back as %v", n.name, got)
		}
	}
	for k := range Kind(len(kinds)) {
		for _, e := range kinds[k].enumerants {
			if got, ok := k.Lookup(k.Format(e.Value)); !ok || got != e.Value {
				t.Errorf("%v %s comes back as %d", k, e.Name, got)
			}
		}
	}
}

func TestFormatKeepsUnknownBits(t *testing.T) {
	if got := KindMemorySemantics.Format(264 | 1); got != "1|AcquireRelease|WorkgroupMemory" {
		t.Errorf("got %q", got)
	}
}

func TestExtendedSets(t *testing.T) {
	for name, want := range map[string]string{"GLSL.std.450": "UMin", "NonSemantic.Shader.DebugInfo.100": ""} {
		set, ok := LookupExtSet(name)
		if in, _ := set.Instruction(38); !ok || in.Name != want {
			t.Errorf("%s: instruction 38 is %q, want %q", name, in.Name, want)
		}
	}
	if _, ok := LookupExtSet("GLSL.std.4500"); ok {
		t.Error("a set with one version matched by its prefix")
	}
}
