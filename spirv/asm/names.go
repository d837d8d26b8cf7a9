package asm

import "github.com/spirv-barrier/spirv-barrier/grammar"

// renamed lists the spellings that tools newer than the grammar print for what
// it already has. No rule on vendor suffixes would do: the number of
// CooperativeMatrixConversionsEXT is not that of CooperativeMatrixConversionsNV.
var renamed = [...]struct{ newer, known string }{
	{"CooperativeMatrixPerElementOperationsEXT", "CooperativeMatrixPerElementOperationsNV"},
	{"CooperativeMatrixReductionsEXT", "CooperativeMatrixReductionsNV"},
	{"OpControlBarrierArriveEXT", "OpControlBarrierArriveINTEL"},
	{"OpControlBarrierWaitEXT", "OpControlBarrierWaitINTEL"},
	{"OpCooperativeMatrixConvertUseEXT", "OpCooperativeMatrixConvertNV"},
	{"OpCooperativeMatrixPerElementOpEXT", "OpCooperativeMatrixPerElementOpNV"},
	{"OpCooperativeMatrixReduceEXT", "OpCooperativeMatrixReduceNV"},
	{"RayTracingOpacityMicromapKHR", "RayTracingOpacityMicromapEXT"},
	{"SplitBarrierEXT", "SplitBarrierINTEL"},
}

func lookupOp(name string) (grammar.Op, bool) { return lookup(name, grammar.LookupOp) }

// lookup finds a name, or else its earlier spelling.
func lookup[T any](name string, find func(string) (T, bool)) (T, bool) {
	value, found := find(name)
	for i := 0; !found && i < len(renamed); i++ {
		if renamed[i].newer == name {
			return find(renamed[i].known)
		}
	}
	return value, found
}
