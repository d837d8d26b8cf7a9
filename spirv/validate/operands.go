package validate

import (
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

func barrierOperands(c *checker) { c.reportSyncFaults(false) }

// reportSyncFaults reports the environment's objections: those that depend on
// the stage, or the others.
func (c *checker) reportSyncFaults(stage bool) {
	var help map[int]string
	if !stage && len(c.facts.SyncFaults()) > 0 {
		help = c.repairs()
	}
	for _, fault := range c.facts.SyncFaults() {
		in := c.facts.Module().Inst(fault.At)
		if fault.Stage == stage &&
			!c.report(in.Offset(), Finding{Message: describeSync(in) + ": " + fault.Message, VUID: fault.VUID, Help: help[in.Offset()]}) {
			return
		}
	}
}

// describeSync names an instruction with its scopes and semantics, in numbers and in words.
func describeSync(in spirv.Inst) string {
	var numbers, names []string
	for o := range in.Operands() {
		if o.Kind != grammar.KindIdScope && o.Kind != grammar.KindIdMemorySemantics {
			continue
		}
		number, name := "?", "?"
		if value, known := syncrules.Value(in.Def(o.Arg)); known {
			number, name = strconv.FormatUint(uint64(value), 10), spirv.Semantics(value).String()
			if o.Kind == grammar.KindIdScope {
				name = spirv.Scope(value).String()
			}
		}
		numbers, names = append(numbers, number), append(names, name)
	}
	if numbers == nil {
		return in.Op().String()
	}
	return noun(in.Op()) + " " + strings.Join(numbers, "/") + " (" + strings.Join(names, ", ") + ")"
}

func noun(op grammar.Op) string {
	switch op {
	case grammar.OpControlBarrier:
		return "barrier"
	case grammar.OpMemoryBarrier:
		return "fence"
	}
	return op.String()
}
