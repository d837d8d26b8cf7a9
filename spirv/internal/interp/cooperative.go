package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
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
		if c.slice.Enters(callback) && !c.perElement(in, callback) {
			obstacle := Obstacle{At: in.Index(), Reason: "the function that " + in.Op().String() + " calls is not run"}
			c.closure(in, 1, func(r *Run, _ *invocation) { r.note(obstacle) })
		}
	}
	if c.matrixLength(in) {
		return true
	}
	pointer, writes := memory.MatrixPointer(in)
	if m, ok := memory.MatrixAccess(c.constants, in); ok {
		c.footprint(in, m, writes)
	} else if pointer.Exists() {
		c.unknownFootprint(in, pointer, writes)
	}
	return pointer.Exists()
}

// share returns how many elements a type of matrix has in a row and in all, and whether the workgroup holds it.
func (c *compiler) share(typ spirv.Inst) (columns, elements uint64, wide bool) {
	m := view.MatrixType(typ)
	columns = min(c.constants.Of(m.Columns()).Bits, types.Huge)
	elements = columns * min(c.constants.Of(m.Rows()).Bits, types.Huge)
	return columns, elements, spirv.Scope(c.constants.Of(m.Scope()).Bits) == spirv.Workgroup
}

// matrixLength compiles the question of how many elements each invocation has, as drivers answer it.
func (c *compiler) matrixLength(in spirv.Inst) bool {
	code := in.Op()
	if code != grammar.OpCooperativeMatrixLengthKHR && code != grammar.OpCooperativeMatrixLengthNV || !view.IsMatrix(in.Def(2)) {
		return false
	}
	_, elements, wide := c.share(in.Def(2))
	dst := c.register(in)
	c.closure(in, 1, func(r *Run, inv *invocation) {
		holders := uint64(r.SubgroupSize())
		if wide {
			holders = uint64(r.Invocations())
		}
		inv.regs[dst] = slot{bits: (elements + holders - 1) / holders & fold.Mask(32), taint: FromSubgroup}
	})
	return true
}

// perElement compiles a call for each element of a workgroup's matrix, which the invocations take in turn.
func (c *compiler) perElement(in spirv.Inst, callback program.FuncID) bool {
	const ownParameters, firstExtraArg = 3, 4 // the row, the column and the element
	parameters := c.p.Parameters(callback)
	if in.Op() != grammar.OpCooperativeMatrixPerElementOpNV || !view.IsMatrix(in.Type()) || len(parameters) < ownParameters {
		return false
	}
	columns, elements, wide := c.share(in.Type())
	if !wide || columns == 0 {
		return false
	}
	c.need(callback)
	for i, at := range parameters[ownParameters:] {
		c.copyPart(c.register(c.p.Inst(at)), c.shape(c.p.Inst(at)), in.Def(firstExtraArg+i), nil)
	}
	next, row, column := c.allocate(1, 0), c.register(c.p.Inst(parameters[0])), c.register(c.p.Inst(parameters[1]))
	c.closure(in, 1, func(_ *Run, inv *invocation) { inv.regs[next].bits = uint64(inv.index) })
	top := address(len(c.code))
	c.closure(in, 1, func(r *Run, inv *invocation) {
		element := inv.regs[next].bits
		inv.regs[next].bits += uint64(r.Invocations())
		inv.regs[row], inv.regs[column] = slot{bits: element / columns, taint: FromID}, slot{bits: element % columns, taint: FromID}
		if element >= elements {
			inv.pc += 2
		}
	})
	c.emit(op{code: opCall, edge: int32(callback), at: in.Index()})
	c.closure(in, 1, func(_ *Run, inv *invocation) { inv.pc = top })
	return true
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
	if c.watch != nil {
		c.watchFootprint(in, w, writes)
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
