package barrier

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/attend"
)

// Attendance plans the repair of a sound module's divergent barriers, and of the
// unproven ones for which must, unless it is nil, is true. It is
// there for package rewrite: the plan's type is internal, and promises nothing.
func (a *Analysis) Attendance(profile Profile, must func(spirv.Inst) bool) *attend.Plan {
	return attend.New(a.facts(), profile == WGSL, must)
}
