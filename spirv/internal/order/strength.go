package order

import "github.com/spirv-barrier/spirv-barrier/spirv"

const (
	// IgnoredBits are the storage classes that mean nothing in Vulkan.
	IgnoredBits = spirv.SubgroupMemory | spirv.CrossWorkgroupMemory | spirv.AtomicCounterMemory
	// MakeBits are those for availability and visibility.
	MakeBits = spirv.MakeAvailable | spirv.MakeVisible
)

// Covers reports whether s is at least as strong as other under Vulkan's
// rules: it waits for as many invocations, and orders as much memory for as
// many. Nothing is known to cover, or be covered by, an unknown operand.
//
// That alone lets s replace other only if their execution scopes are equal.
// A barrier that waits for more invocations must also be reached by them.
func (s Sync) Covers(other Sync) bool {
	if s.Unknown|other.Unknown != 0 {
		return false
	}
	if !other.Fence && (s.Fence || !Includes(s.Execution, other.Execution)) {
		return false
	}
	have, need := s.Normal(), other.Normal()
	if need.Semantics == 0 {
		return true
	}
	return Includes(have.Memory, need.Memory) && need.Semantics&^have.Semantics == 0
}

// Normal rewrites the memory part so that equal effects compare equal and
// stronger semantics are supersets: an order becomes Acquire and Release bits.
func (s Sync) Normal() Sync {
	bits := s.Semantics &^ IgnoredBits &^ s.Semantics.Order()
	if s.Semantics.Acquires() {
		bits |= spirv.Acquire
	}
	if s.Semantics.Releases() {
		bits |= spirv.Release
	}
	switch {
	case bits.Order() == 0 || bits.Classes() == 0:
		s.Memory, bits = spirv.Invocation, bits&^bits.Order()&^bits.Classes()&^MakeBits
	case bits.Classes() == spirv.WorkgroupMemory && Includes(s.Memory, spirv.Workgroup):
		s.Memory = spirv.Workgroup // nobody further away can see that memory
	}
	s.Semantics = bits
	return s
}

// Includes reports whether scope a holds every invocation that b holds.
func Includes(a, b spirv.Scope) bool {
	if a == b {
		return true
	}
	if a > spirv.ShaderCall || b > spirv.ShaderCall {
		return false
	}
	// The invocations of a shader call belong to no one subgroup or workgroup.
	if a == spirv.ShaderCall {
		return b == spirv.Invocation
	}
	width := [...]int{
		spirv.Invocation: 0, spirv.Subgroup: 1, spirv.Workgroup: 2, spirv.ShaderCall: 2,
		spirv.QueueFamily: 3, spirv.Device: 4, spirv.CrossDevice: 5,
	}
	return width[a] > width[b]
}

// OrdersNothing reports whether the memory part is empty.
func (s Sync) OrdersNothing() bool { return s.Normal().Semantics == 0 }

// WithOrder gives storage classes without an order the one that their author
// meant. On paper they order nothing, but drivers have honoured them.
func (s Sync) WithOrder() Sync {
	if s.Semantics.Classes() != 0 && s.Semantics.Order() == 0 {
		s.Semantics |= spirv.AcquireRelease
	}
	return s
}

// Join returns s with the weakest memory part that covers its own and other's.
func (s Sync) Join(other Sync) Sync {
	own, added := s.Normal(), other.Normal()
	switch {
	case Includes(own.Memory, added.Memory):
		s.Memory = own.Memory
	case Includes(added.Memory, own.Memory):
		s.Memory = added.Memory
	default:
		s.Memory = spirv.QueueFamily
	}
	s.Semantics = OneOrder(own.Semantics | added.Semantics)
	return s
}

// OneOrder spells the order of some semantics with a single bit that Vulkan allows.
func OneOrder(s spirv.Semantics) spirv.Semantics {
	if s.Acquires() && s.Releases() {
		return s&^s.Order() | spirv.AcquireRelease
	}
	return s
}
