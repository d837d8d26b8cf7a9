package plan

import (
	"cmp"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Profile is a set of barriers that a project allows itself.
type Profile uint8

// The profiles, which package barrier describes.
const (
	Portable Profile = iota
	Native
	WGSL
)

// ProfileNames holds the name of each profile.
var ProfileNames = [...]string{Portable: "portable", Native: "native", WGSL: "wgsl"}

func (p Profile) String() string {
	if int(p) >= len(ProfileNames) {
		return fmt.Sprintf("Profile(%d)", uint8(p))
	}
	return ProfileNames[p]
}

// Allows reports whether the profile has a barrier, which is of a form in its module.
func (p Profile) Allows(s order.Sync, form Form) bool {
	if p == WGSL {
		return s == WGSLForm(s.Semantics)
	}
	return p == Native || form != NoForm
}

// Excludes returns one of the stages in which the profile has no barriers.
func (p Profile) Excludes(stages []grammar.ExecutionModel) (grammar.ExecutionModel, bool) {
	for _, stage := range stages {
		if p != Native && stage != grammar.ExecutionModelGLCompute {
			return stage, true
		}
	}
	return 0, false
}

// WGSLForm returns WGSL's barrier for the classes in some semantics. Having
// none that only waits, it orders workgroup memory at the least.
func WGSLForm(s spirv.Semantics) order.Sync {
	classes := cmp.Or(s.Classes()&^spirv.OutputMemory, spirv.WorkgroupMemory)
	return order.Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: spirv.AcquireRelease | classes}
}

// Form is one of the three barriers that SPIR-V, Metal and HLSL all have.
type Form uint8

// The forms, each before any that covers it.
const (
	NoForm Form = iota
	WorkgroupForm
	StorageForm
	StorageWorkgroupForm
)

// Sync returns the form's operands, given the scope that stands for Device.
func (f Form) Sync(device spirv.Scope) order.Sync {
	s := order.Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: spirv.AcquireRelease}
	if f&WorkgroupForm != 0 {
		s.Semantics |= spirv.WorkgroupMemory
	}
	if f&StorageForm != 0 {
		s.Memory = device
		s.Semantics |= spirv.UniformMemory
	}
	return s
}

// Dialect is how one module writes the forms.
type Dialect struct {
	// device is Device, or Workgroup where the Vulkan memory model is used
	// without the capability for Device. The storage forms may then have
	// QueueFamily too, which is what Device meant before the model.
	device spirv.Scope
	// extra holds the bits that a form may carry besides its own.
	extra spirv.Semantics
}

// DialectOf returns a module's.
func DialectOf(p *program.Program) Dialect {
	switch {
	case !p.VulkanModel():
		return Dialect{device: spirv.Device}
	case p.Has(grammar.CapabilityVulkanMemoryModelDeviceScope):
		return Dialect{spirv.Device, order.MakeBits}
	}
	return Dialect{spirv.Workgroup, order.MakeBits}
}

// storageScope returns the memory scope of the storage forms that come nearest to s.
func (d Dialect) storageScope(s order.Sync) spirv.Scope {
	if d.device != spirv.Device && s.Memory == spirv.QueueFamily {
		return spirv.QueueFamily
	}
	return d.device
}

// Form returns the one that a barrier is, if any.
func (d Dialect) Form(s order.Sync) Form {
	s.Semantics &^= d.extra
	f := NoForm
	if s.Semantics&spirv.WorkgroupMemory != 0 {
		f |= WorkgroupForm
	}
	if s.Semantics&spirv.UniformMemory != 0 {
		f |= StorageForm
	}
	if s != f.Sync(d.storageScope(s)) {
		return NoForm
	}
	return f
}

// weakestCover returns the weakest form that covers s.
func (d Dialect) weakestCover(s order.Sync) (form order.Sync, found bool) {
	for f := WorkgroupForm; f <= StorageWorkgroupForm; f++ {
		form = f.Sync(d.storageScope(s))
		form.Semantics |= s.Semantics & d.extra
		if form.Covers(s) {
			return form, true
		}
	}
	return s, false
}
