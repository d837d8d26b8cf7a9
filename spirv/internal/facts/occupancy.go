package facts

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/occupancy"

// Occupancy returns the sizes of the Workgroup variables, and keeps nothing. The module must be [Cache.Analyzable].
func (c *Cache) Occupancy(rule occupancy.Rule) occupancy.Module {
	return occupancy.New(c.Program(), c.Pipeline().Constants.Types, rule)
}
