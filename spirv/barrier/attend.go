package barrier

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/attend"

// Attendance plans the repair of a sound module's divergent barriers. It is
// there for package rewrite: the plan's type is internal, and promises nothing.
func (a *Analysis) Attendance(profile Profile) *attend.Plan {
	return attend.New(a.facts(), profile == WGSL)
}
