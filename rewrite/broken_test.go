package rewrite_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func TestOnlyWhatNoEnvironmentTakesIsRefused(t *testing.T) {
	judge.NeedPinned(t)
	text := judge.Disassemble(t, compile(t, legacy, "controlBarrier(2, 2, 64, 8);"))
	for name, c := range map[string]struct {
		old, edited string
		refused     bool
	}{
		"undefined id":       {"OpReturn", "%x = OpIAdd %uint %nowhere %uint_2\nOpReturn", true},
		"missing capability": {"%void = ", "%long = OpTypeInt 64 0\n%void = ", true},
		"in no function":     {"%main = OpFunction", "!0x0001EA60\nOpControlBarrier %uint_2 %uint_2 %uint_72\n%main = OpFunction", true},
		"not for Vulkan":     {"OpCapability Shader", "OpCapability Shader\nOpCapability SampledRect", false},
		"newer opcode":       {"OpReturn", "OpNop\n!0x0001EA60\nOpReturn", false},
	} {
		result, err := rewrite.Apply(analyze(t, judge.Assemble(t, strings.Replace(text, c.old, c.edited, 1), "spv1.5")), rewrite.Options{})
		if _, refused := errors.AsType[*spirv.FormatError](err); refused != c.refused || !refused && result.Changed != 1 {
			t.Errorf("%s: got %v and %d changes", name, err, result.Changed)
		}
	}
}
