package facts

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/misuse"

// Misuses returns the overruns and the unwritten reads that runs show. The module must be [Cache.Analyzable].
func (c *Cache) Misuses() *misuse.Result {
	if c.misuses == nil {
		var leads []misuse.Lead
		for _, gap := range c.Races().Gaps {
			if gap.Origin != 0 {
				leads = append(leads, misuse.Lead{Origin: gap.Origin, Used: gap.Used})
			}
		}
		c.misuses = misuse.Find(c.Inputs(), c.Pipeline(), leads)
	}
	return c.misuses
}
