package interp

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"

// execute runs an invocation until it waits or ends, or the run's steps reach limit.
func (r *Run) execute(inv *invocation, limit int64) {
	regs, code := inv.regs, r.code
	for r.Steps < limit {
		o := &code[inv.pc]
		inv.pc++
		r.Steps += int64(max(o.n, 1))
		switch o.code {
		case opMove:
			if o.n == 1 {
				regs[o.dst] = regs[o.a]
			} else {
				copy(regs[o.dst:o.dst+register(o.n)], regs[o.a:])
			}
		case opAssign:
			for k := range register(o.n) {
				regs[o.dst+k] = regs[o.a+k]
				regs[o.dst+k].taint |= inv.control
			}
		case opForget:
			for k := range register(o.n) {
				regs[o.dst+k] = unknown(o.at)
			}
		case opAdd:
			x, y := &regs[o.a], &regs[o.b]
			regs[o.dst] = slot{(x.bits + y.bits) & fold.Mask(o.out), x.taint | y.taint, max(x.origin, y.origin)}
		case opMultiply:
			x, y := &regs[o.a], &regs[o.b]
			regs[o.dst] = slot{x.bits * y.bits & fold.Mask(o.out), x.taint | y.taint, max(x.origin, y.origin)}
		case opCompare:
			if x, y := regs[o.a], regs[o.b]; (x.taint|y.taint)&(FromInput|FromBuffer) != 0 && r.compared != nil {
				r.compared[inv.pc-1] = [2]slot{x, y}
			}
			fallthrough
		case opBinary:
			for k := range register(o.n) {
				x, y := &regs[o.a+k], &regs[o.b+k]
				r.operands = fold.Operands{X: x.bits, Y: y.bits, Width: o.width, Out: o.out}
				result := slot{o.fn(&r.operands) & fold.Mask(o.out), x.taint | y.taint, max(x.origin, y.origin)}
				switch {
				case result.taint&Unknown != 0:
					result = o.absorbs.settle(*x, *y, result)
				case r.operands.Undefined:
					result = result.with(unknown(o.at))
				case o.absorbs != absorbsNothing && r.config.Partings:
					result.taint = result.taint&^FromID | o.absorbs.deciding(*x, *y)&FromID
				}
				regs[o.dst+k] = result
			}
		case opAccess:
			r.cover(r.mark(inv.pc-1, accessed))
			fallthrough
		case opClosure:
			if o.closure(r, inv); inv.state != running {
				return
			}
		case opJump:
			r.follow(inv, o.edge)
		case opBranch, opSwitch:
			if r.branch(inv, o); inv.state != running {
				return
			}
		case opCall:
			inv.nest = append(inv.nest, level{pc: inv.pc - 1, call: true, control: inv.control})
			inv.pc = address(o.edge)
		case opReturn:
			if inv.leaveFunction(); inv.state != running {
				return
			}
		case opWait:
			inv.pc--
			inv.state = o.wait.state
			return
		}
	}
}

func (inv *invocation) leaveFunction() {
	for len(inv.nest) > 0 {
		top := inv.nest[len(inv.nest)-1]
		if inv.nest = inv.nest[:len(inv.nest)-1]; top.call {
			inv.pc, inv.control = top.pc+1, top.control
			return
		}
	}
	inv.state = ended
}

func (r *Run) branch(inv *invocation, o *op) {
	condition := inv.regs[o.a]
	if o.dst != 0 {
		inv.regs[o.dst].taint = inv.control
	}
	if condition.taint&Unknown != 0 {
		r.Taken[r.mark(inv.pc-1, parted)] = r.config.Partings
		if o.closure != nil {
			o.closure(r, inv)
		} else {
			r.halt(inv, r.missing(o.at, "a branch", condition))
		}
		return
	}
	r.Used |= condition.taint
	r.decidedBy[inv.pc-1] |= condition.taint
	if condition.taint&Chosen != 0 {
		inv.control |= Guarded
	}
	way := o.edge + int32(condition.bits&1)
	if o.code == opSwitch {
		r.compared[inv.pc-1] = [2]slot{condition}
		for way = o.edge + o.n - 1; way > o.edge && r.edges[way].literal != condition.bits; {
			way--
		}
	}
	r.cover(int(way))
	if r.config.Partings {
		inv.control |= condition.taint & FromID
		r.noteWay(inv, way, condition.taint)
	}
	r.follow(inv, way)
}

func (r *Run) follow(inv *invocation, way int32) {
	e := &r.edges[way]
	inv.pc = e.target
	for _, m := range e.phis {
		for k := range m.n {
			inv.regs[m.dst+k] = inv.regs[m.src+k]
			inv.regs[m.dst+k].taint |= inv.control
		}
		r.Steps += int64(m.n)
	}
	// Only a loop that starts its function is never entered by an edge.
	inLoop := len(inv.nest) > 0 && !inv.nest[len(inv.nest)-1].call
	if e.repeatsLoop && inLoop {
		top := &inv.nest[len(inv.nest)-1]
		top.iteration, top.node = top.iteration+1, 0
		if top.iteration <= 2 && inv.control&Guarded != 0 {
			r.cover(r.mark(top.pc, onceRound+int(top.iteration)-1))
		}
		return
	}
	if e.leavesLoop && inLoop {
		inv.nest = inv.nest[:len(inv.nest)-1]
	}
	if e.restore != 0 {
		inv.control = inv.regs[e.restore].taint
	}
	if e.save != 0 {
		inv.regs[e.save].taint = inv.control
	}
	if e.entersLoop {
		inv.nest = append(inv.nest, level{pc: e.target})
	}
}

// spoil makes a span of registers as unknown as why is.
func (r *Run) spoil(inv *invocation, span [2]register, why slot) {
	r.Steps += int64(span[1] - span[0])
	for k := span[0]; k < span[1]; k++ {
		inv.regs[k] = why
	}
}
