package validate

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// widerSizes are those at which a workgroup of one is tried: along x, and then along every axis.
var widerSizes = [...][3]uint32{{64, 1, 1}, {16, 4, 2}}

// singleInvocation reports the first thing that would go wrong if the
// application patched the size of a module that declares one invocation.
func singleInvocation(c *checker) {
	if c.facts.Analyzable() != nil || len(c.facts.Program().Rendezvous) == 0 && !c.opts.Races {
		return
	}
	for _, size := range widerSizes {
		wider := c.facts.Widened(size)
		if wider == nil {
			return
		}
		at, f, found := c.divergenceIn(wider)
		if !found && c.opts.Races && size == widerSizes[0] {
			at, f, found = c.raceIn(wider)
		}
		if found {
			const format = "the module declares workgroups of one invocation; in one of %d by %d by %d, %s"
			f.Message = fmt.Sprintf(format, size[0], size[1], size[2], f.Message)
			f.Help = "give the size that the application uses with --local-size, which is 1 if it does not patch the module"
			c.report(c.offset(at), f)
			return
		}
	}
}

func (c *checker) divergenceIn(wider *facts.Cache) (at spirv.Index, f Finding, found bool) {
	result := wider.Divergence()
	for i, at := range result.Sites {
		if result.VerdictOfSite(i) != uniform.Divergent {
			continue
		}
		trail := result.Trail(i)
		f = c.trailFinding("only some may reach this "+c.siteName(at), trail)
		if split, seen := result.Witnesses[at]; seen {
			c.addWitness(&f, at, split)
		}
		return at, f, true
	}
	return 0, f, false
}

// raceIn leaves out buffers: a shader that is meant for one invocation has every reason to race on those.
func (c *checker) raceIn(wider *facts.Cache) (at spirv.Index, f Finding, found bool) {
	for _, race := range wider.Races().Races {
		if race.Class == spirv.WorkgroupMemory {
			return race.Second.At, c.raceFinding(race, "two race on "+race.Variable+race.Element), true
		}
	}
	return 0, f, false
}
