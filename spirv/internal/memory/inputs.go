package memory

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// UniformInput reports whether an Input variable is the same for the whole
// workgroup in some stages. For tessellation control, that is the patch.
func UniformInput(p *program.Program, variable spirv.Inst, stages []grammar.ExecutionModel) bool {
	patch := slices.Equal(stages, []grammar.ExecutionModel{grammar.ExecutionModelTessellationControl})
	d := p.Decorations(variable.Result())
	if _, typ, _ := program.Pointee(variable); d.Is(program.PerTask) || p.MemberDecorations(typ.Result(), 0).Is(program.PerTask) {
		return true
	}
	if !d.Is(program.HasBuiltIn) {
		// All of a patch's invocations see the same array of vertices.
		_, typ, _ := program.Pointee(variable)
		return patch && typ.Op() == grammar.OpTypeArray
	}
	switch d.BuiltIn {
	case grammar.BuiltInNumWorkgroups, grammar.BuiltInWorkgroupSize, grammar.BuiltInWorkgroupId, grammar.BuiltInNumSubgroups,
		grammar.BuiltInDrawIndex, grammar.BuiltInDeviceIndex, grammar.BuiltInViewIndex, grammar.BuiltInPatchVertices,
		grammar.BuiltInMeshViewCountNV, grammar.BuiltInMeshViewIndicesNV, grammar.BuiltInWarpsPerSMNV, grammar.BuiltInSMCountNV,
		grammar.BuiltInCoreCountARM, grammar.BuiltInCoreMaxIDARM, grammar.BuiltInWarpMaxIDARM,
		grammar.BuiltInWorkDim, grammar.BuiltInGlobalSize, grammar.BuiltInEnqueuedWorkgroupSize, grammar.BuiltInGlobalOffset,
		grammar.BuiltInSubgroupMaxSize, grammar.BuiltInNumEnqueuedSubgroups:
		return true
	case grammar.BuiltInPrimitiveId, grammar.BuiltInPosition, grammar.BuiltInPointSize, grammar.BuiltInClipDistance, grammar.BuiltInCullDistance:
		return patch
	case grammar.BuiltInSubgroupSize: // a kernel's last subgroup may be smaller
		return !slices.Contains(stages, grammar.ExecutionModelTessellationControl) && !p.Has(grammar.CapabilityKernel)
	}
	return false
}
