package asm

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

func lookupOp(name string) (grammar.Op, bool) { return lookup(name, grammar.LookupOp) }

// lookup finds a name, or else its earlier spelling. When Khronos promotes an
// extension, its names keep their numbers and change their suffix, and newer
// tools print the new one: SplitBarrierINTEL became SplitBarrierEXT. A name
// that could stand for two numbers stays unknown.
func lookup[T comparable](name string, find func(string) (T, bool)) (value T, found bool) {
	if value, found = find(name); found {
		return value, true
	}
	stem, promoted := strings.CutSuffix(name, "KHR")
	if !promoted {
		stem, promoted = strings.CutSuffix(name, "EXT")
	}
	if !promoted {
		return value, false
	}
	for _, suffix := range [...]string{"EXT", "AMD", "ARM", "GOOGLE", "INTEL", "NV", "QCOM"} {
		if earlier, ok := find(stem + suffix); ok && found && earlier != value {
			return value, false
		} else if ok {
			value, found = earlier, true
		}
	}
	return value, found
}
