package spirv

import "github.com/spirv-barrier/spirv-barrier/grammar"

// Scope is the set of invocations that an operation concerns. The numbers are
// not in order of width.
type Scope uint32

// The scopes.
const (
	CrossDevice Scope = iota
	Device
	Workgroup
	Subgroup
	Invocation
	QueueFamily
	ShaderCall
)

func (s Scope) String() string { return grammar.KindScope.Format(uint32(s)) }

// Semantics says how an operation orders memory, and which memory.
type Semantics uint32

// The orders. At most one may be set; none means relaxed.
const (
	Acquire Semantics = 2 << iota
	Release
	AcquireRelease
	SequentiallyConsistent
)

// The storage classes. UniformMemory means buffers of every kind. Vulkan
// ignores SubgroupMemory, CrossWorkgroupMemory and AtomicCounterMemory.
const (
	UniformMemory Semantics = 64 << iota
	SubgroupMemory
	WorkgroupMemory
	CrossWorkgroupMemory
	AtomicCounterMemory
	ImageMemory
	OutputMemory
)

// The bits that the Vulkan memory model adds.
const (
	MakeAvailable Semantics = 8192 << iota
	MakeVisible
	Volatile
)

// Order returns the order bits.
func (s Semantics) Order() Semantics {
	return s & (Acquire | Release | AcquireRelease | SequentiallyConsistent)
}

// Classes returns the storage classes that Vulkan honours.
func (s Semantics) Classes() Semantics {
	return s & (UniformMemory | WorkgroupMemory | ImageMemory | OutputMemory)
}

// Acquires reports whether the order includes an acquire.
func (s Semantics) Acquires() bool { return s.Order()&^Release != 0 }

// Releases reports whether the order includes a release.
func (s Semantics) Releases() bool { return s.Order()&^Acquire != 0 }

func (s Semantics) String() string {
	if s == 0 {
		return "None"
	}
	return grammar.KindMemorySemantics.Format(uint32(s))
}
