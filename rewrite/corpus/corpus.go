// Package corpus makes modules for people who fuzz drivers, translators and
// validators: it generates them, mutates existing ones, and reduces one that fails.
//
// A module's labels come from how it was made, never from package validate, so
// that a corpus tests that package too.
package corpus

import (
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// Sample is a module and what is known of it.
type Sample struct {
	Binary []byte
	Label
}

// Label is what is known of a module from how it was made.
type Label struct {
	// Seed makes this same module again.
	Seed      uint64
	TargetEnv string
	// Valid is the verdict that spirv-val should give for TargetEnv.
	Valid    bool
	Barriers []barrier.Sync // in module order

	// The ids of the rules that check should report for TargetEnv, each once
	// and sorted: by default, with the native profile, and what running it
	// for races should add of data-race and barrier-too-weak.
	Rules, NativeRules, RaceRules []string

	Kind Kind
	// Fault names what is wrong with a module that is not Safe or OtherStage,
	// and VUID is Vulkan's name for that, if it has one.
	Fault, VUID string

	Stage, Version, MemoryModel string
	// Invocations is the size of the workgroup along x, where there is one.
	Invocations int
	// Places lists where its barriers stand, of "top", "branch", "loop", "switch" and "callee".
	Places []string
}
