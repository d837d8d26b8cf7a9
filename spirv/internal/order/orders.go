package order

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// WaitsFor reports whether s is a control barrier with exactly this execution scope.
func (s Sync) WaitsFor(scope spirv.Scope) bool {
	return !s.Fence && s.Unknown&ExecutionOperand == 0 && s.Execution == scope
}

// Gathers reports whether s is sure to make all invocations of a scope wait for each other.
func (s Sync) Gathers(scope spirv.Scope) bool {
	return !s.Fence && s.Unknown&ExecutionOperand == 0 && Includes(s.Execution, scope)
}

// Names returns the classes that s names at a memory scope which takes in all
// invocations of another scope.
func (s Sync) Names(within spirv.Scope) spirv.Semantics {
	if s.Unknown&MemoryOperand != 0 || !Includes(s.Memory, within) {
		return 0
	}
	return s.Semantics.Classes()
}

// Releases returns the classes that s releases to all invocations of a scope.
func (s Sync) Releases(within spirv.Scope) spirv.Semantics {
	if !s.Semantics.Releases() {
		return 0
	}
	return s.Names(within)
}

// Acquires returns the classes that s acquires from all invocations of a scope.
func (s Sync) Acquires(within spirv.Scope) spirv.Semantics {
	if !s.Semantics.Acquires() {
		return 0
	}
	return s.Names(within)
}

// Orders returns the classes for which s, with no help from a fence, puts
// what any invocation of a scope did before it ahead of what any does after.
// Under the Vulkan memory model the accesses have a part to play too.
func (s Sync) Orders(within spirv.Scope) spirv.Semantics {
	if !s.Gathers(within) {
		return 0
	}
	return s.Releases(within) & s.Acquires(within)
}

// InWorkgroup returns the classes that a barrier of function f orders for the whole workgroup.
func InWorkgroup(p *program.Program, f program.FuncID, s Sync) spirv.Semantics {
	if slices.Contains(p.Stages(f), grammar.ExecutionModelTessellationControl) {
		s = InPatch(p, s)
	}
	return s.Orders(spirv.Workgroup)
}

// InPatch returns what a barrier does in a tessellation control shader. Before
// the Vulkan memory model, it orders outputs whatever it says.
func InPatch(p *program.Program, s Sync) Sync {
	if p.VulkanModel() || !s.Gathers(spirv.Workgroup) {
		return s
	}
	s.Semantics = spirv.AcquireRelease | spirv.OutputMemory | s.Orders(spirv.Workgroup)
	s.Memory, s.Unknown = spirv.Workgroup, 0
	return s
}
