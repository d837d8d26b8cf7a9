package shrink

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func deletion(insts ...*inst) edit {
	return func() {
		for _, in := range insts {
			in.deleted = true
		}
	}
}

// stripDebug removes names, source text, line numbers, and the decorations
// that no rule asks for.
func stripDebug(d *draft) (edits []edit) {
	var sources []*inst // They go together, as one may continue another.
	for in := range d.all() {
		switch {
		case in.is(grammar.OpSource, grammar.OpSourceContinued):
			sources = append(sources, in)
		case in.debug:
			edits = append(edits, func() { in.retained = false })
		case in.op.Class() == grammar.ClassDebug && in.id == 0,
			in.op == grammar.OpDecorate && optional(in.args[1]),
			in.op == grammar.OpMemberDecorate && optional(in.args[2]):
			edits = append(edits, deletion(in))
		}
	}
	if sources != nil {
		edits = append(edits, deletion(sources...))
	}
	return edits
}

func optional(decoration word) bool {
	return slices.Contains([]grammar.Decoration{
		grammar.DecorationRelaxedPrecision, grammar.DecorationNoContraction, grammar.DecorationCoherent,
	}, grammar.Decoration(decoration.value))
}

// dropDead removes the functions, values, types and variables that nothing
// needed in the first place. It is a step of its own because they may be what
// makes the module interesting.
func dropDead(d *draft) (edits []edit) {
	for in := range d.all() {
		if in.retained && in.id != 0 && !matters(in) {
			edits = append(edits, func() { in.retained = false })
		}
	}
	return edits
}

// dropEntryPoints removes entry points with their modes, but never the last.
func dropEntryPoints(d *draft) (edits []edit) {
	count, entries, modes := 0, map[spirv.ID]int{}, map[spirv.ID][]*inst{}
	for _, in := range d.globals {
		switch in.op {
		case grammar.OpExecutionMode, grammar.OpExecutionModeId:
			modes[in.arg(0)] = append(modes[in.arg(0)], in)
		case grammar.OpEntryPoint:
			count++
			entries[in.arg(1)]++
			edits = append(edits, func() {
				if count == 1 {
					return
				}
				count, in.deleted = count-1, true
				if entries[in.arg(1)]--; entries[in.arg(1)] == 0 {
					deletion(modes[in.arg(1)]...)()
				}
			})
		}
	}
	return edits
}

// dropWorkgroupSize removes the WorkgroupSize built-in from a constant, if
// every entry point states a size of its own.
func dropWorkgroupSize(d *draft) (edits []edit) {
	sized := map[spirv.ID]bool{}
	for _, in := range d.globals {
		mode := grammar.ExecutionMode(in.arg(1))
		if in.is(grammar.OpExecutionMode, grammar.OpExecutionModeId) && (mode == grammar.ExecutionModeLocalSize || mode == grammar.ExecutionModeLocalSizeId) {
			sized[in.arg(0)] = true
		}
		if setsWorkgroupSize(in) {
			edits = append(edits, deletion(in))
		}
	}
	if slices.ContainsFunc(d.globals, func(in *inst) bool { return in.op == grammar.OpEntryPoint && !sized[in.arg(1)] }) {
		return nil
	}
	return edits
}

// features says what is left of the things whose need for a capability or an
// extension the grammar does not state.
type features struct {
	ints, floats                     map[uint32]bool // by width
	images, subgroups, nonSemanticOp bool
}

// dropCapabilities removes the capabilities and extensions of which it can be
// told that nothing needs them. All others stay.
func dropCapabilities(d *draft) (edits []edit) {
	has := features{ints: map[uint32]bool{}, floats: map[uint32]bool{}}
	for in := range d.all() {
		switch {
		case in.op == grammar.OpTypeInt:
			has.ints[in.args[0].value] = true
		case in.op == grammar.OpTypeFloat:
			has.floats[in.args[0].value] = true
		case in.op == grammar.OpTypeImage:
			has.images = true
		case in.op == grammar.OpExtInstImport && strings.HasPrefix(text(in), "NonSemantic."):
			has.nonSemanticOp = true
		case in.op.Class() == grammar.ClassNonUniform:
			has.subgroups = true
		}
	}
	for _, in := range d.globals {
		if in.op == grammar.OpCapability && !has.mayNeed(grammar.Capability(in.arg(0)).String()) ||
			in.op == grammar.OpExtension && !has.mayNeed(text(in)) {
			edits = append(edits, deletion(in))
		}
	}
	return edits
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

// text returns the string that is an instruction's only argument.
func text(in *inst) string {
	var data []byte
	for _, w := range in.args {
		data = binary.LittleEndian.AppendUint32(data, w.value)
	}
	return strings.TrimRight(string(data), "\x00")
}
