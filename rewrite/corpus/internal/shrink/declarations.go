package shrink

import (
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func deletion(insts ...edit.Inst) change {
	return func() {
		for _, in := range insts {
			in.Delete()
		}
	}
}

// stripDebug removes names, source text, line numbers, and the decorations
// that no rule asks for.
func stripDebug(d *draft) (changes []change) {
	var sources []edit.Inst // They go together, as one may continue another.
	for in := range d.All() {
		switch {
		case in.Is(grammar.OpSource, grammar.OpSourceContinued):
			sources = append(sources, in)
		case isDebug(in):
			changes = append(changes, func() { d.state(in).retained = false })
		case in.Op().Class() == grammar.ClassDebug && in.Result() == 0,
			in.Is(grammar.OpDecorate) && optional(in.Arg(1)),
			in.Is(grammar.OpMemberDecorate) && optional(in.Arg(2)):
			changes = append(changes, deletion(in))
		}
	}
	if sources != nil {
		changes = append(changes, deletion(sources...))
	}
	return changes
}

func optional(decoration uint32) bool {
	return slices.Contains([]grammar.Decoration{
		grammar.DecorationRelaxedPrecision, grammar.DecorationNoContraction, grammar.DecorationCoherent,
	}, grammar.Decoration(decoration))
}

// dropDead removes the functions, values, types and variables that nothing
// needed in the first place. It is a step of its own because they may be what
// makes the module interesting.
func dropDead(d *draft) (changes []change) {
	for in := range d.All() {
		if d.state(in).retained && in.Result() != 0 && !matters(in) {
			changes = append(changes, func() { d.state(in).retained = false })
		}
	}
	return changes
}

// dropEntryPoints removes entry points with their modes, but never the last.
func dropEntryPoints(d *draft) (changes []change) {
	count, entries, modes := 0, map[spirv.ID]int{}, map[spirv.ID][]edit.Inst{}
	for in := range d.Globals() {
		switch in.Op() {
		case grammar.OpExecutionMode, grammar.OpExecutionModeId:
			modes[in.ID(0)] = append(modes[in.ID(0)], in)
		case grammar.OpEntryPoint:
			count++
			function := in.ID(1)
			entries[function]++
			changes = append(changes, func() {
				if count == 1 {
					return
				}
				in.Delete()
				count--
				entries[function]--
				if entries[function] == 0 {
					deletion(modes[function]...)()
				}
			})
		}
	}
	return changes
}

// dropWorkgroupSize removes the WorkgroupSize built-in from a constant, if
// every entry point states a size of its own.
func dropWorkgroupSize(d *draft) (changes []change) {
	sized := map[spirv.ID]bool{}
	for in := range d.Globals() {
		mode := grammar.ExecutionMode(in.Arg(1))
		isSize := mode == grammar.ExecutionModeLocalSize || mode == grammar.ExecutionModeLocalSizeId
		if in.Is(grammar.OpExecutionMode, grammar.OpExecutionModeId) && isSize {
			sized[in.ID(0)] = true
		}
		if setsWorkgroupSize(in) {
			changes = append(changes, deletion(in))
		}
	}
	for in := range d.Globals() {
		if function := in.ID(1); in.Is(grammar.OpEntryPoint) && !sized[function] {
			return nil
		}
	}
	return changes
}

// features says what is left of the things whose need for a capability or an
// extension the grammar does not state.
type features struct {
	ints, floats                     map[uint32]bool // by width
	images, subgroups, nonSemanticOp bool
}

// dropCapabilities removes the capabilities and extensions of which it can be
// told that nothing needs them. All others stay.
func dropCapabilities(d *draft) (changes []change) {
	has := features{ints: map[uint32]bool{}, floats: map[uint32]bool{}}
	for in := range d.All() {
		switch {
		case in.Is(grammar.OpTypeInt):
			has.ints[in.Arg(1)] = true
		case in.Is(grammar.OpTypeFloat):
			has.floats[in.Arg(1)] = true
		case in.Is(grammar.OpTypeImage):
			has.images = true
		case in.Is(grammar.OpExtInstImport) && strings.HasPrefix(in.Source().Text(1), "NonSemantic."):
			has.nonSemanticOp = true
		case in.Op().Class() == grammar.ClassNonUniform:
			has.subgroups = true
		}
	}
	for in := range d.Globals() {
		if in.Is(grammar.OpCapability) && !has.mayNeed(grammar.Capability(in.Arg(0)).String()) ||
			in.Is(grammar.OpExtension) && !has.mayNeed(in.Source().Text(0)) {
			changes = append(changes, deletion(in))
		}
	}
	return changes
}

func (has features) mayNeed(name string) bool {
	switch name {
	case "Int8", "StorageBuffer8BitAccess", "UniformAndStorageBuffer8BitAccess", "StoragePushConstant8", "SPV_KHR_8bit_storage":
		return has.ints[8] || has.floats[8]
	case "Int16", "Float16", "StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess",
		"StoragePushConstant16", "StorageInputOutput16", "SPV_KHR_16bit_storage":
		return has.ints[16] || has.floats[16]
	case "Int64", "Int64Atomics":
		return has.ints[64]
	case "Float64":
		return has.floats[64]
	case "SPV_KHR_non_semantic_info":
		return has.nonSemanticOp
	case "SPV_KHR_storage_buffer_storage_class": // The grammar states this need, so the check sees it.
		return false
	}
	switch {
	case strings.HasPrefix(name, "GroupNonUniform"):
		return has.subgroups
	case strings.HasPrefix(name, "Image"), strings.HasPrefix(name, "Sampled"), strings.HasPrefix(name, "StorageImage"):
		return has.images
	}
	return true
}
