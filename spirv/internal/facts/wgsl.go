package facts

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"

// WGSLUniformity returns the verdict of WGSL's rules on each workgroup barrier:
// any but Uniform is a rejection. The module must be [Cache.Analyzable].
func (c *Cache) WGSLUniformity() *uniform.Result {
	if c.wgsl == nil {
		in := c.Inputs()
		in.WGSL = true
		c.wgsl = uniform.Analyze(in, uniform.Reached, uniform.Rendezvous(c.Program(), nil))
	}
	return c.wgsl
}
