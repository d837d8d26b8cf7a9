package barrier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
)

// Profile is a set of barriers that a project allows itself.
type Profile uint8

// The profiles.
const (
	// Portable allows the three forms, in compute shaders.
	Portable = Profile(plan.Portable)
	// Native allows whatever the target environment allows.
	Native = Profile(plan.Native)
	// WGSL allows what Tint's SPIR-V reader takes: 2/2/s in compute shaders,
	// with AcquireRelease and any of buffer, workgroup and image memory.
	WGSL = Profile(plan.WGSL)
)

// ParseProfile finds a profile by its name.
func ParseProfile(name string) (Profile, error) {
	names := plan.ProfileNames[:]
	i := slices.Index(names, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown profile %q; choose from %s", name, strings.Join(names, ", "))
	}
	return Profile(i), nil
}

func (p Profile) String() string { return plan.Profile(p).String() }

// Allows reports whether the profile has a barrier's operands. Whether the
// environment has them is another matter.
func (p Profile) Allows(b Barrier) bool { return plan.Profile(p).Allows(b.order(), plan.Form(b.Form)) }

// Excludes returns a stage that reaches a barrier although the profile allows
// no barriers there.
func (p Profile) Excludes(b Barrier) (stage grammar.ExecutionModel, found bool) {
	return plan.Profile(p).Excludes(b.Stages)
}

func wgslForm(s spirv.Semantics) Sync { return syncOf(plan.WGSLForm(s)) }

// Form is one of the three barriers that SPIR-V, Metal and HLSL all have.
type Form uint8

// The forms, each before any that covers it.
const (
	NoForm               = Form(plan.NoForm)
	WorkgroupForm        = Form(plan.WorkgroupForm)        // 2/2/264
	StorageForm          = Form(plan.StorageForm)          // 2/1/72
	StorageWorkgroupForm = Form(plan.StorageWorkgroupForm) // 2/1/328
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

// Sync returns the form's operands, with Device as the scope for storage. For
// NoForm they order no memory.
func (f Form) Sync() Sync { return syncOf(plan.Form(f).Sync(spirv.Device)) }
