package memory

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Grouped reports whether what an instruction does depends on which other
// invocations run it at the same time.
func Grouped(in spirv.Inst) bool {
	op := in.Op()
	switch op.Class() {
	case grammar.ClassNonUniform, grammar.ClassGroup, grammar.ClassDerivative:
		return true
	case grammar.ClassImage:
		return op == grammar.OpImageQueryLod || strings.Contains(op.String(), "ImplicitLod")
	case grammar.ClassExtension:
		return in.ExtSet().String() == "SPV_AMD_shader_ballot"
	}
	name := op.String()
	return strings.HasPrefix(name, "OpCooperativeMatrix") || strings.HasPrefix(name, "OpSubgroup") ||
		strings.HasPrefix(name, "OpGroup")
}

// ReadsClock reports whether an instruction tells the time.
func ReadsClock(in spirv.Inst) bool {
	return in.Op() == grammar.OpReadClockKHR || in.Op() == grammar.OpExtInst && view.ExtendedName(in) == "TimeAMD"
}

// HasSubgroupOperations reports whether a module has any.
func HasSubgroupOperations(p *program.Program) bool {
	if !p.Has(grammar.CapabilityGroupNonUniform) && !HasMatrices(p) {
		return false
	}
	for in := range p.Range(p.Globals, spirv.Index(p.Len())) {
		if in.Op().Class() == grammar.ClassNonUniform || onMatrices(in.Op()) {
			return true
		}
	}
	return false
}
