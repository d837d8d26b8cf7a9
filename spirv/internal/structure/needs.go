package structure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// needs remembers which opcodes and enumerants have been looked at, so that
// each is looked up, and reported, once.
type needs struct {
	seenOps   [128]uint64
	seenSmall [256]uint64 // by kind, the values below 64
	seenLarge map[enumerant]bool

	// newer is an extension of the module's that the grammar does not know.
	newer          string
	newerSought    bool
	openCapability bool // an unknown capability is declared, which may imply any other
}

type enumerant struct {
	kind  grammar.Kind
	value uint32
}

// firstTime sets a bit and reports whether it was clear.
func firstTime(set *uint64, bit uint32) bool {
	was := *set
	*set |= 1 << bit
	return was != *set
}

// noteUnknown excuses the ids that instructions of unknown form may define.
func (c *checker) noteUnknown() {
	for _, site := range c.p.Unknown {
		in := c.p.Inst(site.At)
		c.excuse(in.ID(0))
		c.excuse(in.ID(1))
	}
}

func (c *checker) newerExtension() string {
	if c.newerSought {
		return c.newer
	}
	c.newerSought = true
	// These two add no instruction or enumerant, so the grammar is silent on them.
	known := map[string]bool{"SPV_KHR_non_semantic_info": true, "SPV_KHR_relaxed_extended_instruction": true}
	for in := range c.p.Range(0, c.p.Globals) {
		if in.Op() != grammar.OpExtension {
			continue
		}
		name := in.Text(0)
		if !known[name] && !grammar.KnownExtension(name) {
			c.newer = clip(name)
			break
		}
		known[name] = true
	}
	return c.newer
}

// clip shortens text from the module, which may be repeated in many messages.
func clip(text string) string { return fmt.Sprintf("%.100s", text) }

// unknown reports something that the grammar lacks. It is only a warning if an
// extension that the grammar also lacks may have brought it.
func (c *checker) unknown(what string) {
	p := Problem{Kind: Unknown, Offset: c.in.Offset(), Warning: c.newerExtension() != ""}
	if p.Warning {
		c.add(p, "%s is unknown and goes unchecked; it may come from the extension %q", what, c.newer)
	} else {
		c.add(p, "%s is not in SPIR-V's grammar (%s)", what, grammar.Revision())
	}
}

// isNew reports whether an opcode may not have been seen before.
func (n *needs) isNew(op grammar.Op) bool {
	word := int(op / 64)
	return word >= len(n.seenOps) || firstTime(&n.seenOps[word], uint32(op%64))
}

// newOpcode checks that the module may use an opcode.
func (c *checker) newOpcode(op grammar.Op) {
	if !op.Known() {
		c.unknown(fmt.Sprintf("opcode %d", uint16(op)))
		return
	}
	n := op.Needs()
	if op.Class() == grammar.ClassGroup && c.p.HasExtension("SPV_AMD_shader_ballot") {
		return
	}
	// The capability that enables an instruction answers for its version.
	if len(n.Capabilities) > 0 && op != grammar.OpTerminateInvocation {
		n.First, n.Extensions = grammar.V1_0, nil
	}
	if lack, sure := c.lacks(n); lack != "" {
		c.add(Problem{Kind: Capability, Offset: c.in.Offset(), Warning: !sure}, "%v %s", op, lack)
	}
}

// enumerant checks a value of an enumeration, or one bit of a mask.
func (c *checker) enumerant(kind grammar.Kind, value uint32) {
	if value < 64 {
		if !firstTime(&c.seenSmall[kind], value) {
			return
		}
	} else {
		if c.seenLarge[enumerant{kind, value}] {
			return
		}
		if c.seenLarge == nil {
			c.seenLarge = map[enumerant]bool{}
		}
		c.seenLarge[enumerant{kind, value}] = true
	}
	e, ok := kind.Enumerant(value)
	switch {
	case !ok && c.in.Op() == grammar.OpSource && value < 32: // languages are added without an extension
		c.add(Problem{Kind: Unknown, Offset: c.in.Offset(), Warning: true}, "source language %d is unknown", value)
		return
	case !ok:
		c.openCapability = c.openCapability || kind == grammar.KindCapability
		c.unknown(fmt.Sprintf("%v %d", kind, value))
		return
	case c.free(kind, value):
		return
	case kind == grammar.KindCapability:
		e.Needs.Capabilities = nil // those that it implies
	}
	if lack, sure := c.lacks(e.Needs); lack != "" {
		c.add(Problem{Kind: Capability, Offset: c.in.Offset(), Warning: !sure}, "%v %s %s", kind, e.Name, lack)
	}
}

// free reports whether an enumerant may be named without what the grammar asks for.
func (c *checker) free(kind grammar.Kind, value uint32) bool {
	switch kind {
	case grammar.KindBuiltIn: // gl_PerVertex has these whether or not they are used
		b := grammar.BuiltIn(value)
		return b == grammar.BuiltInPointSize || b == grammar.BuiltInClipDistance || b == grammar.BuiltInCullDistance
	case grammar.KindGroupOperation:
		return grammar.GroupOperation(value) <= grammar.GroupOperationExclusiveScan && c.p.HasExtension("SPV_AMD_shader_ballot")
	}
	return false
}

// lacks says what the module is missing, if anything. It is not sure where a
// newer extension may have taken over from a vendor's.
func (c *checker) lacks(n grammar.Needs) (lack string, sure bool) {
	version := c.p.Version()
	switch {
	case len(n.Capabilities) > 0 && !c.openCapability && !c.hasAny(n.Capabilities...):
		names := make([]string, len(n.Capabilities))
		for i, capability := range n.Capabilities {
			names[i] = capability.String()
		}
		return "needs the capability " + strings.Join(names, " or "), true
	case version > n.Last:
		return fmt.Sprintf("was removed after SPIR-V %v", n.Last), true
	case version >= n.First || slices.ContainsFunc(n.Extensions, c.p.HasExtension):
		return "", true
	case len(n.Extensions) == 0 && n.First == grammar.Never:
		return "", true
	case len(n.Extensions) == 0:
		return fmt.Sprintf("needs SPIR-V %v, but the module is %v", n.First, version), true
	}
	lack = "needs the extension " + strings.Join(n.Extensions, " or ")
	if n.First != grammar.Never {
		return fmt.Sprintf("%s, or SPIR-V %v", lack, n.First), true
	}
	return lack, strings.HasPrefix(n.Extensions[0], "SPV_KHR_") || c.newerExtension() == ""
}

func (c *checker) hasAny(capabilities ...grammar.Capability) bool {
	return slices.ContainsFunc(capabilities, c.p.Has)
}

// require reports the lack of a capability that the grammar cannot express. The
// first of them is the one to recommend.
func (c *checker) require(what string, capabilities ...grammar.Capability) {
	if !c.openCapability && !c.hasAny(capabilities...) {
		c.forbid(Capability, "", "needs the capability %v for %s", capabilities[0], what)
	}
}

// notInVulkan lists the core capabilities that no Vulkan device has.
var notInVulkan = [...]grammar.Capability{
	grammar.CapabilityAddresses, grammar.CapabilityLinkage, grammar.CapabilityKernel, grammar.CapabilityVector16, grammar.CapabilityFloat16Buffer,
	grammar.CapabilityImageBasic, grammar.CapabilityImageReadWrite, grammar.CapabilityImageMipmap, grammar.CapabilityPipes,
	grammar.CapabilityDeviceEnqueue, grammar.CapabilityLiteralSampler, grammar.CapabilityAtomicStorage, grammar.CapabilityImageRect,
	grammar.CapabilitySampledRect, grammar.CapabilityGenericPointer, grammar.CapabilitySubgroupDispatch,
	grammar.CapabilityNamedBarrier, grammar.CapabilityPipeStorage,
}

func (c *checker) modeSetting(op grammar.Op) {
	switch op {
	case grammar.OpCapability:
		capability := grammar.Capability(c.in.Arg(0))
		if c.vulkan && slices.Contains(notInVulkan[:], capability) || c.env.OpenCL() && capability == grammar.CapabilityShader {
			c.forbid(Capability, "", "%v is not allowed in %v", capability, c.env)
		}
	case grammar.OpMemoryModel:
		c.memoryModel()
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		c.modes = append(c.modes, c.in.Index())
	}
}

func (c *checker) memoryModel() {
	physical := c.p.Addressing == grammar.AddressingModelPhysical32 || c.p.Addressing == grammar.AddressingModelPhysical64
	switch {
	case c.p.Has(grammar.CapabilityVulkanMemoryModel) && !c.p.VulkanModel():
		c.forbid(Capability, "", "must be Vulkan, as the module declares the capability VulkanMemoryModel")
	case c.vulkan && physical:
		c.forbid(Capability, "None-04635", "cannot have %v addressing in %v", c.p.Addressing, c.env)
	case c.env.OpenCL() && (!physical || c.p.MemoryModel != grammar.MemoryModelOpenCL):
		c.forbid(Capability, "", "must be Physical32 or Physical64, and OpenCL, in %v", c.env)
	}
}
