package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// cooperative compiles an instruction that the whole workgroup has to reach, or
// that accesses memory for a cooperative matrix. The elements stay unknown.
func (c *compiler) cooperative(in spirv.Inst) bool {
	gathers := memory.Gathers(c.constants, in)
	if gathers {
		c.gather(in)
	}
	if c.slice.Need(in.Index()) == slice.Reach || in.Op() == grammar.OpSetMeshOutputsEXT {
		return gathers
	}
	for _, callback := range memory.Callbacks(c.p, in) {
		if c.slice.Enters(callback) {
			obstacle := Obstacle{At: in.Index(), Reason: "the function that " + in.Op().String() + " calls is not run"}
			c.closure(in, 1, func(r *Run, _ *invocation) { r.note(obstacle) })
		}
	}
	pointer, writes := memory.MatrixPointer(in)
	if m, ok := memory.MatrixAccess(c.constants, in); ok {
		c.footprint(in, m, writes)
	} else if pointer.Exists() {
		c.unknownFootprint(in, pointer, writes)
	}
	return pointer.Exists()
}

// footprint compiles a load or a store of a matrix. The driver decides who
// touches which element, so each instruction deals them out in its own way.
func (c *compiler) footprint(in spirv.Inst, m memory.Matrix, writes bool) {
	w := &wait{state: waitingForWorkgroup}
	if m.Scope == spirv.Subgroup {
		w.state, c.Subgroups = waitingForSubgroup, true
	}
	site, start, stride := c.site(in, m.Pointer, writes), c.register(m.Pointer), c.register(m.Stride)
	unit, width, deal := c.pointee(m.Pointer).Bytes, c.shape(m.Stride).Bits, len(c.sites)
	w.run = func(r *Run, together []*invocation) {
		r.cover(r.mark(site.pc, accessed))
		first := together[0]
		p, step := first.regs[start].with(first.regs[stride]), unit*fold.SignExtend(first.regs[stride].bits, width)
		cell, turn := types.Scalar(types.Integer, 8<<r.cellShift), deal
		for line := range m.Lines {
			for at := int64(0); at < m.LineBytes && r.Steps < r.config.Steps; at += cell.Bytes {
				r.Steps += 2
				turn++
				r.touch(together[turn%len(together)], site, p, leaf{Shape: cell, Offset: line*step + at})
			}
		}
	}
	c.emit(op{code: opWait, at: in.Index(), wait: w})
}

// unknownFootprint compiles one whose place is not worked out. The run can go on, to look at the accesses after it.
func (c *compiler) unknownFootprint(in, pointer spirv.Inst, writes bool) {
	obstacle := Obstacle{At: in.Index(), Reason: in.Op().String() + " is not modelled"}
	src := c.register(pointer)
	c.access(c.site(in, pointer, writes), syncCost, func(r *Run, inv *invocation) {
		switch o := r.object(Address(inv.regs[src].bits)); {
		case o == nil && writes:
			r.halt(inv, obstacle)
		case writes:
			r.losses[o] = loss{r.losses[o].count + 1, in.Index()}
			r.note(obstacle)
		case o == nil || o.written || r.anyWritten: // What nothing writes is part of no race.
			r.note(obstacle)
		}
	})
}
