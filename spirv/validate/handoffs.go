package validate

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
)

var handOffCures = map[handoff.Lack]string{
	handoff.AtomicScope:  "give both atomics a scope that takes in both invocations",
	handoff.Private:      "declare the memory coherent, so that its accesses are NonPrivate",
	handoff.NotAvailable: "declare the memory coherent, or under the Vulkan memory model release with MakeAvailable",
	handoff.NotVisible:   "declare the memory coherent, or under the Vulkan memory model acquire with MakeVisible",
	handoff.NarrowScope:  "widen the scope of the release, of the acquire and of both atomics",
	handoff.MissingClass: "name that memory in the semantics of the release and of the acquire",
	handoff.NoRelease:    "give the atomic write release semantics, or put a fence ahead of it",
	handoff.NoAcquire:    "give the atomic read acquire semantics, or put a fence behind it",
	handoff.Relaxed:      "fence right ahead of the atomic write and behind the read, and name it in barriers too",
}

// addHandOff tells the finding of a race which piece is missing from the atomics that seem meant to order it.
func (c *checker) addHandOff(f *Finding, fault handoff.Fault, class spirv.Semantics) {
	if fault.Lack == handoff.NoChain {
		return
	}
	f.Help = handOffCures[fault.Lack]
	lack := fault.Describe(class, c.facts.Program().VulkanModel())
	if fault.Link == (handoff.Link{}) {
		if fault.Lack != handoff.AtomicScope {
			f.Help = "a split barrier must release that memory where it arrives, and acquire it where it waits"
		}
		f.Notes = append(f.Notes, Note{f.Notes[len(f.Notes)-1].Location, lack})
		return
	}
	f.Notes = append(f.Notes,
		c.note(fault.Write, "this atomic comes after the first access"),
		c.note(fault.Read, "and this sees it ahead of the second, but "+lack))
}
