package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// cooperative compiles a load or store of a cooperative matrix. Which
// invocation touches which element is up to the driver, so the access is an
// obstacle. The run can still go on, to look at the accesses after it.
func (c *compiler) cooperative(in spirv.Inst) bool {
	obstacle := Obstacle{At: in.Index(), Reason: in.Op().String() + " is not modelled"}
	switch in.Op() {
	case grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixLoadNV:
		src := c.register(in.Def(2))
		c.closure(in, syncCost, func(r *Run, inv *invocation) {
			// What nothing writes is part of no race.
			if o := r.object(Address(inv.regs[src].bits)); o == nil || o.written || r.anyWritten {
				r.note(obstacle)
			}
		})
	case grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixStoreNV:
		dst := c.register(in.Def(0))
		c.access(c.site(in, in.Def(0), true), syncCost, func(r *Run, inv *invocation) {
			if o := r.object(Address(inv.regs[dst].bits)); o != nil {
				r.losses[o] = loss{r.losses[o].count + 1, in.Index()}
				r.note(obstacle)
			} else {
				r.halt(inv, obstacle)
			}
		})
	default:
		return false
	}
	return true
}
