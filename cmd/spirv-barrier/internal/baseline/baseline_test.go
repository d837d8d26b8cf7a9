package baseline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func TestKeysHoldNoIDs(t *testing.T) {
	finding := validate.Finding{Rule: "r", Location: validate.Location{Function: "%12"}, Message: "%7 is not %301, in 2/2/72"}
	want := Key{Rule: "r", Message: "% is not %, in 2/2/72"}
	if got := Keys([]validate.Finding{finding}, nil, nil)[0]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAccepts(t *testing.T) {
	store := func(message string) Key { return Key{Rule: "r", Instruction: "OpStore", Message: message} }
	header := func(message string) Key { return Key{Rule: "r", Message: message} }
	b := New("baseline.json")
	b.Record(Module{Path: "a.spv"}, []Key{store("old"), header("old")})
	for name, c := range map[string]struct {
		keys []Key
		want []bool
	}{
		"one more":            {[]Key{store("old"), store("old")}, []bool{true, false}},
		"a new one in front":  {[]Key{store("new"), store("old")}, []bool{false, true}},
		"reworded":            {[]Key{store("new"), store("new")}, []bool{true, false}},
		"only prose to go by": {[]Key{header("new"), header("old")}, []bool{false, true}},
	} {
		if got := b.Accepts(Module{Path: "a.spv"}, c.keys); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestFindingsBeyondTheCapAreNeverAccepted(t *testing.T) {
	module, err := spirv.Decode(judge.Compile(t, "comp",
		fmt.Sprintf("#version 450\nvoid main() { %s }", strings.Repeat("memoryBarrierImage();", 1100))))
	if err != nil {
		t.Fatal(err)
	}
	findings := validate.Check(barrier.Analyze(module, spirv.Env{}), validate.Options{})
	keys, b := Keys(findings, module, nil), New("baseline.json")
	b.Record(Module{Path: "a.spv"}, keys)
	if got := slices.Index(b.Accepts(Module{Path: "a.spv"}, keys), false); got != 1000 {
		t.Errorf("the first finding left is number %d of %d, want 1000", got, len(keys))
	}
	fingerprints := Fingerprints(Module{Path: "a.spv"}, keys)
	if got := fingerprints[len(keys)-1]; !strings.HasSuffix(got, ":1001") {
		t.Errorf("the last fingerprint is %s, want the rank 1001", got)
	}
}

func TestOverflowIsNotKnownByItsWording(t *testing.T) {
	keys := Keys([]validate.Finding{
		{Rule: "r", Message: "more findings of this rule start here"},
		{Rule: "r", Message: "reworded", Overflow: true},
	}, nil, nil)
	b := New("baseline.json")
	b.Record(Module{Path: "a.spv"}, keys)
	if got, want := b.Accepts(Module{Path: "a.spv"}, keys), []bool{true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
