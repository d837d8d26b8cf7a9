package pipeline

import "github.com/spirv-barrier/spirv-barrier/spirv"

// Unknowns is some of what the user could say of a module.
type Unknowns struct {
	Constants    map[uint32]bool // by id
	Inputs       map[string]bool // by [Input.Name]
	SubgroupSize bool
}

// NewUnknowns returns an empty set.
func NewUnknowns() Unknowns { return Unknowns{Constants: map[uint32]bool{}, Inputs: map[string]bool{}} }

// AddConstants adds those whose definitions pass a test, and those that size a workgroup.
func (u *Unknowns) AddConstants(pl *Pipeline, matters func(spirv.Index) bool) {
	sizes := map[spirv.ID]bool{}
	for _, entry := range pl.p.Entries {
		for _, extent := range pl.Constants.WorkgroupSize(entry.Func) {
			sizes[extent.From] = true
		}
	}
	for _, c := range SpecConstants(pl.p) {
		u.Constants[c.ID] = u.Constants[c.ID] || sizes[c.Def.Result()] || matters(c.Def.Index())
	}
}
