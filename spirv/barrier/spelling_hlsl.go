package barrier

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// hlslFlags is either argument of Shader Model 6.8's Barrier, with HLSL's numbers.
type hlslFlags uint32

// The first argument's flags.
const (
	hlslUAV hlslFlags = 1 << iota
	hlslGroupShared
	hlslNodeInput
	hlslNodeOutput

	hlslAllMemory = hlslUAV | hlslGroupShared | hlslNodeInput | hlslNodeOutput
)

// The second argument's flags.
const (
	hlslGroupSync hlslFlags = 1 << iota
	hlslGroupScope
	hlslDeviceScope
)

var hlslMemoryTypes = [...]named[hlslFlags]{
	{"UAV_MEMORY", hlslUAV}, {"GROUP_SHARED_MEMORY", hlslGroupShared},
	{"NODE_INPUT_MEMORY", hlslNodeInput}, {"NODE_OUTPUT_MEMORY", hlslNodeOutput}, {"ALL_MEMORY", hlslAllMemory},
}

var hlslSemantics = [...]named[hlslFlags]{
	{"GROUP_SYNC", hlslGroupSync}, {"GROUP_SCOPE", hlslGroupScope}, {"DEVICE_SCOPE", hlslDeviceScope},
}

// hlslBarrier returns what Barrier stands for in a compute shader, which has no
// node memory. It follows HLSL's definition of the older calls in terms of it.
func hlslBarrier(memory, semantics hlslFlags) Sync {
	s := Sync{Fence: true, Memory: spirv.Invocation}
	if semantics&hlslGroupSync != 0 {
		s.Fence, s.Execution = false, spirv.Workgroup
	}
	if memory&hlslUAV != 0 {
		s.Semantics |= ordersBuffers | ordersImages
	}
	if memory&hlslGroupShared != 0 {
		s.Semantics |= ordersShared
	}
	switch {
	case semantics&hlslDeviceScope != 0:
		s.Memory = spirv.Device
	case semantics&hlslGroupScope != 0 || s.Semantics == 0:
		s.Memory = spirv.Workgroup
	}
	return s
}

func (c call) readHLSL() (s Sync, remark string, err error) {
	if len(c.args) != 2 {
		return Sync{}, "", errors.New("HLSL's Barrier takes memory types or a resource, then semantics, " +
			"as in Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC)")
	}
	semantics, err := readHLSLFlags("semantic flag", c.args[1], hlslSemantics[:])
	if err != nil {
		return Sync{}, "", err
	}
	if namesResource(c.args[0]) {
		remark = "HLSL orders only that resource, which is read as every buffer and texture."
		return hlslBarrier(hlslUAV, semantics), remark, nil
	}
	memory, err := readHLSLFlags("memory type", c.args[0], hlslMemoryTypes[:])
	if err != nil {
		return Sync{}, "", err
	}
	var remarks []string
	if memory&hlslUAV != 0 {
		remarks = append(remarks, "UAVs include textures, but DXC leaves ImageMemory out of its SPIR-V for this call.")
	}
	if memory&(hlslNodeInput|hlslNodeOutput) != 0 {
		remarks = append(remarks, "Only work graphs have node memory, which is left out.")
	}
	if memory != 0 && semantics&(hlslGroupScope|hlslDeviceScope) == 0 {
		remarks = append(remarks, "Without GROUP_SCOPE or DEVICE_SCOPE, DXC gives it Invocation scope.")
	}
	return hlslBarrier(memory, semantics), strings.Join(remarks, " "), nil
}

// namesResource tells a variable from flags, even misspelled ones.
func namesResource(words []string) bool {
	word := strings.ToUpper(words[0])
	looksLikeConstant := word == words[0] && strings.Contains(word, "_")
	return len(words) == 1 && !isNumeral(word) && !looksLikeConstant && !strings.HasSuffix(word, "_MEMORY")
}

func readHLSLFlags(what string, words []string, table []named[hlslFlags]) (hlslFlags, error) {
	var flags, known hlslFlags
	for _, entry := range table {
		known |= entry.value
	}
	for _, word := range words {
		flag, err := numberOr(what, table)(word)
		if err != nil {
			return 0, err
		}
		if flag&^known != 0 {
			return 0, fmt.Errorf("%s is not a %s: they run from 0 to %d", word, what, known)
		}
		flags |= flag
	}
	return flags, nil
}

// exactInHLSL68 returns a note on the call of Barrier that is exactly s, or ""
// if there is none. It stays a note because the older calls work everywhere.
func exactInHLSL68(s Sync) string {
	const start = "from Shader Model 6.8, "
	if s.ordersNothing() {
		return start + "Barrier(0, GROUP_SYNC) is exact"
	}
	var sync named[hlslFlags]
	if !s.Fence {
		sync = named[hlslFlags]{" | GROUP_SYNC", hlslGroupSync}
	}
	// The older calls have every other pairing of memory and scope.
	for _, memory := range []named[hlslFlags]{{"UAV_MEMORY", hlslUAV}, {"ALL_MEMORY", hlslAllMemory}} {
		means := hlslBarrier(memory.value, hlslGroupScope|sync.value)
		if means.Covers(s) && s.Covers(means) {
			return start + "Barrier(" + memory.name + ", GROUP_SCOPE" + sync.name + ") is exact"
		}
	}
	return ""
}
