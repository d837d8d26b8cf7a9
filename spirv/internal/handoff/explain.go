package handoff

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Lack is what keeps a chain from ordering two accesses.
type Lack uint8

// The lacks.
const (
	// NoChain: no atomic and no barrier leads from the one to the other.
	NoChain Lack = iota
	// AtomicScope: both are atomics, but not in each other's scope.
	AtomicScope
	// Private: the chain is whole, but under the Vulkan memory model an access is not NonPrivate.
	Private
	// NotAvailable and NotVisible: it is whole, but the write stays in a cache, or the read is from one.
	NotAvailable
	NotVisible
	NarrowScope
	MissingClass
	NoRelease
	NoAcquire
	// Relaxed: atomics or barriers lead from the one to the other, but more than one piece is missing.
	Relaxed
)

// Link is an atomic write and the read that saw it. They are 0 in a chain of barriers alone.
type Link struct{ Write, Read spirv.Index }

// Fault is the nearest that two accesses come to being ordered.
type Fault struct {
	Lack
	Link
}

// Explain is for two accesses that conflict and are not [Log.Ordered]. It makes up to six searches.
func (l *Log) Explain(a, b Point, class spirv.Semantics) Fault {
	if a.Atomic && b.Atomic {
		return Fault{Lack: AtomicScope}
	}
	const onlyLinks = demands(1 << 7)
	for _, try := range [...]struct {
		demands
		Lack
	}{
		{onlyLinks, NotVisible}, {ofScope, NarrowScope}, {ofClass, MissingClass}, {ofRelease, NoRelease},
		{ofAcquire, NoAcquire}, {ofScope | ofClass | ofRelease | ofAcquire, Relaxed},
	} {
		s := l.search(originOf(a, class), try.demands)
		states := s.ordered(b)
		if states == nil {
			continue
		}
		fault := Fault{try.Lack, s.links[b.Invocation]}
		isAvailable := func(p progress) bool { return p.available >= l.between(a.Invocation, b.Invocation) }
		switch {
		case try.demands != onlyLinks:
		case a.Private || b.Private:
			fault.Lack = Private
		case !slices.ContainsFunc(states, isAvailable):
			fault.Lack = NotAvailable
		}
		return fault
	}
	return Fault{}
}

// Describe says what is missing, for a class of memory, in a module with or without the Vulkan memory model.
func (f Fault) Describe(class spirv.Semantics, vulkanModel bool) string {
	switch {
	case f.Lack == AtomicScope:
		return "the scope of an atomic does not take in the other invocation"
	case f.Lack == Private:
		return "an access is not NonPrivate, so nothing orders it"
	case (f.Lack == NotAvailable || f.Lack == NotVisible) && !vulkanModel:
		return "the memory is not Coherent"
	case f.Lack == NotAvailable:
		return "nothing makes the write available to the other invocation"
	case f.Lack == NotVisible:
		return "nothing makes the write visible to the read"
	case f.Lack == NarrowScope:
		return "the scope of a fence, a barrier or an atomic on the way does not take in both invocations"
	case f.Lack == MissingClass:
		return fmt.Sprintf("a barrier, a fence or an atomic on the way does not name %v", class)
	case f.Lack == NoRelease:
		return fmt.Sprintf("nothing releases %v after the first access", class)
	case f.Lack == NoAcquire:
		return fmt.Sprintf("nothing acquires %v before the second access", class)
	case f.Lack == Relaxed:
		return fmt.Sprintf("more than one release or acquire of %v is missing on the way, or a store breaks the chain", class)
	}
	return "nothing hands it from the one to the other"
}
