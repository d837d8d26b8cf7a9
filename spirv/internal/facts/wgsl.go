package facts

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"

// WGSLUniformity returns the verdict of WGSL's rules on each workgroup barrier:
// Uniform, Divergent for a rejection, or NotAnalyzed. No setting changes it.
// The module must be [Cache.Analyzable].
func (c *Cache) WGSLUniformity() *uniform.Result {
	if c.wgsl == nil {
		c.wgsl = c.judgeInWGSL(c.Inputs())
	}
	return c.wgsl
}

// NagaUniformity is [Cache.WGSLUniformity] for what naga makes of the module.
func (c *Cache) NagaUniformity() *uniform.Result {
	if c.naga == nil {
		in := c.Inputs()
		in.Naga = true
		c.naga = c.judgeInWGSL(in)
	}
	return c.naga
}

func (c *Cache) judgeInWGSL(in uniform.Input) *uniform.Result {
	in.WGSL = true
	return uniform.Analyze(in, uniform.Reached, uniform.Rendezvous(c.Program(), nil))
}
