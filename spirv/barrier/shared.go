package barrier

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"

// SharedMemory is how much Workgroup memory an entry point takes.
type SharedMemory struct {
	EntryPoint string
	Bytes      int64
	// Complete is false if some size is not known, so that Bytes is only a part.
	Complete bool
	// Defaults is set if Bytes rests on the default of a specialization constant that was not given.
	Defaults bool
}

// SharedMemory returns that of each entry point that statically uses any, as a
// profile counts it. It returns nothing for a module that is broken or recursive.
func (a *Analysis) SharedMemory(profile Profile) (all []SharedMemory) {
	if a.facts().Analyzable() != nil {
		return nil
	}
	for _, u := range a.facts().Occupancy(plan.Profile(profile).SharedRule()).Usages() {
		all = append(all, SharedMemory{a.facts().Program().EntryName(u.Entry), u.Bytes, u.Known(), u.Open()})
	}
	return all
}
