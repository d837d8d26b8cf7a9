package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
)

// gravity ranks the findings for one pair of instructions, of which one is kept.
func gravity(fault Fault, doubt string) (rank int) {
	switch doubt {
	case "":
		rank = 4
	case sameValue: // One collision of different values is enough to lose that excuse.
	default:
		rank = 2
	}
	if fault == NoBarrier {
		rank++
	}
	return rank
}

const (
	dependsOnInputs = "it depends on the inputs"
	sameValue       = "both write the same value"
)

// isFirm reports whether a conflict is one on shared memory between two
// subgroups, at addresses that ids and constants give. No host can avoid that
// but by never running the code.
func (d *detector) isFirm(a, b access, class spirv.Semantics) bool {
	chosen := (a.where | b.where) & interp.Chosen &^ interp.Guarded
	return class&memory.DeviceMemory == 0 && chosen == 0 && !d.shadow.together(a.invocation, b.invocation)
}

// writeAlike reports whether two accesses are plain writes of one value, as far as is known.
func writeAlike(a, b access) bool {
	switch what := a.what | b.what; {
	case !a.Write || !b.Write || a.Atomic || b.Atomic:
		return false
	case what&interp.Unknown == 0:
		return a.value == b.value
	default:
		return a.At == b.At && what&interp.FromID == 0
	}
}

// doubt says why a conflict is less than a certain fault, if it is.
func (d *detector) doubt(c *conflict) string {
	a, b := c.first, c.second
	taint := a.where | a.why | b.where | b.why
	bySubgroups := c.Fault == SubgroupOnly || c.Fault == NarrowScope || taint&interp.FromSubgroup != 0
	switch {
	case writeAlike(a, b):
		return sameValue
	case c.Fault == NoAcquire || c.Fault == PrivateAccess:
		return "most drivers order them all the same"
	case c.Fault == MissingClass && !a.Write:
		return "waiting alone keeps a read ahead of a write on most GPUs"
	case c.Fault == NoBarrier && d.shadow.together(a.invocation, b.invocation) && d.run.KnowsSubgroups:
		return "they are in one subgroup, which many GPUs run in step"
	case d.run.SubgroupSize() < 32 && bySubgroups:
		return "it takes a small subgroup size"
	case c.firm:
		return ""
	case taint&interp.FromBuffer != 0:
		return "it depends on what the buffers hold"
	case taint&interp.Chosen != 0:
		return dependsOnInputs
	}
	return ""
}
