package barrier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Profile is a set of barriers that a project allows itself.
type Profile uint8

// The profiles.
const (
	// Portable allows the three forms, in compute shaders.
	Portable Profile = iota
	// Native allows whatever the target environment allows.
	Native
	// WGSL allows what Tint's SPIR-V reader takes: 2/2/s in compute shaders,
	// with AcquireRelease and any of buffer, workgroup and image memory.
	WGSL
)

var profileNames = [...]string{Portable: "portable", Native: "native", WGSL: "wgsl"}

// ParseProfile finds a profile by its name.
func ParseProfile(name string) (Profile, error) {
	i := slices.Index(profileNames[:], name)
	if i < 0 {
		return 0, fmt.Errorf("unknown profile %q; choose from %s", name, strings.Join(profileNames[:], ", "))
	}
	return Profile(i), nil
}

func (p Profile) String() string {
	if int(p) >= len(profileNames) {
		return fmt.Sprintf("Profile(%d)", uint8(p))
	}
	return profileNames[p]
}

// Allows reports whether the profile has a barrier's operands. Whether the
// environment has them is another matter.
func (p Profile) Allows(b Barrier) bool { return p.allows(b.Sync, b.Form) }

func (p Profile) allows(s Sync, form Form) bool {
	if p == WGSL {
		return s == wgslForm(s.Semantics)
	}
	return p == Native || form != NoForm
}

// wgslForm returns WGSL's barrier for the classes in some semantics. Having
// none that only waits, it orders workgroup memory at the least.
func wgslForm(s spirv.Semantics) Sync {
	classes := cmp.Or(s.Classes()&^spirv.OutputMemory, spirv.WorkgroupMemory)
	return Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: spirv.AcquireRelease | classes}
}

// Excludes returns a stage that reaches a barrier although the profile allows
// no barriers there.
func (p Profile) Excludes(b Barrier) (stage grammar.ExecutionModel, found bool) {
	return p.excludes(b.Stages)
}

func (p Profile) excludes(stages []grammar.ExecutionModel) (grammar.ExecutionModel, bool) {
	for _, stage := range stages {
		if p != Native && stage != grammar.ExecutionModelGLCompute {
			return stage, true
		}
	}
	return 0, false
}

// Form is one of the three barriers that SPIR-V, Metal and HLSL all have.
type Form uint8

// The forms, each before any that covers it.
const (
	NoForm               Form = iota
	WorkgroupForm             // 2/2/264
	StorageForm               // 2/1/72
	StorageWorkgroupForm      // 2/1/328
)

// String returns the form's name, which is empty for NoForm.
func (f Form) String() string {
	switch f {
	case WorkgroupForm:
		return "workgroup"
	case StorageForm:
		return "storage"
	case StorageWorkgroupForm:
		return "storage,workgroup"
	}
	return ""
}

// sync returns the form's operands, given the scope that stands for Device.
func (f Form) sync(device spirv.Scope) Sync {
	s := Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: spirv.AcquireRelease}
	if f&WorkgroupForm != 0 {
		s.Semantics |= spirv.WorkgroupMemory
	}
	if f&StorageForm != 0 {
		s.Memory, s.Semantics = device, s.Semantics|spirv.UniformMemory
	}
	return s
}

// dialect is how one module writes the forms.
type dialect struct {
	// device is Device, or QueueFamily where the Vulkan memory model is used
	// without the capability for Device. That is what Device meant before the model.
	device spirv.Scope
	// extra holds the bits that a form may carry besides its own.
	extra spirv.Semantics
}

func (a *Analysis) dialect() dialect {
	switch p := a.facts().Program(); {
	case !p.VulkanModel():
		return dialect{device: spirv.Device}
	case p.Has(grammar.CapabilityVulkanMemoryModelDeviceScope):
		return dialect{spirv.Device, makeBits}
	}
	return dialect{spirv.QueueFamily, makeBits}
}

func (d dialect) form(s Sync) Form {
	if s.Fence || s.Unknown != 0 || s.Execution != spirv.Workgroup {
		return NoForm
	}
	switch bits := s.Semantics &^ d.extra; {
	case s.Memory == spirv.Workgroup && bits == spirv.AcquireRelease|spirv.WorkgroupMemory:
		return WorkgroupForm
	case s.Memory == d.device && bits == spirv.AcquireRelease|spirv.UniformMemory:
		return StorageForm
	case s.Memory == d.device && bits == spirv.AcquireRelease|spirv.UniformMemory|spirv.WorkgroupMemory:
		return StorageWorkgroupForm
	}
	return NoForm
}
