package plan

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/occupancy"

// MaxShared returns how many bytes of Workgroup memory the profile allows, or 0 for any number.
func (p Profile) MaxShared() int64 {
	switch p {
	case Portable:
		return 32 << 10
	case WGSL:
		return 16 << 10
	default:
		return 0
	}
}

// SharedRule returns how the profile counts them.
func (p Profile) SharedRule() occupancy.Rule {
	if p == WGSL {
		return occupancy.WebGPU
	}
	return occupancy.Vulkan
}
