package divergence

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"

// Input returns what the proof built on, with the branches that it showed to part nobody.
func (p *Proof) Input() uniform.Input { return p.in }
