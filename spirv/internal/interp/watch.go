package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Watch asks for runs of one workgroup that look for each [Misuse] of some variables.
// The slice must have the places of all accesses to them.
type Watch struct {
	// Variables holds those of shared memory, and local ones.
	Variables map[spirv.Index]bool
	// Follows also finds where the values that such reads give matter.
	Follows bool
	// FewLanes runs only the first two invocations, the middle one and the last.
	FewLanes bool
}

func (w *Watch) follows() bool { return w != nil && w.Follows }

// watchObject has the lookout see every access to a variable of shared memory, if it is to.
func (c *compiler) watchObject(o *object, variable spirv.Inst) {
	if c.watch != nil && c.watch.Variables[variable.Index()] {
		o.watched, o.written, o.overlaid = true, true, c.table.Overlaid(variable.Result())
	}
}

// watchedInstruction compiles one between the checks that a watch needs.
func (c *compiler) watchedInstruction(in spirv.Inst) {
	steers := in.Op() == grammar.OpFunctionCall || in.Op().Class() == grammar.ClassBarrier
	if c.slice.Need(in.Index()) == slice.Reach && !steers { // Its operands are not computed.
		return
	}
	if c.watch.Follows {
		c.checkUses(in)
	}
	c.instruction(in)
	if c.watch.Follows {
		c.unmask(in)
	}
	if in.Op() == grammar.OpStore {
		c.checkLocalPlace(in, view.Store(in).Pointer())
	}
}

// mayBeWatched reports whether a pointer may be into a local variable that is watched.
func (c *compiler) mayBeWatched(pointer spirv.Inst) bool {
	if c.watch == nil || memory.SpaceOf(pointer) != memory.Own {
		return false
	}
	root := c.table.Variable(pointer)
	return root == 0 || c.watch.Variables[c.p.Def(root).Index()]
}

// checkLocalPlace notes what decides which element of a local array is written.
func (c *compiler) checkLocalPlace(in, pointer spirv.Inst) {
	if _, fixed := c.variables[pointer.Index()]; !fixed && c.mayBeWatched(pointer) {
		src := c.register(pointer)
		c.closure(in, 1, func(r *Run, inv *invocation) { r.Used |= inv.regs[src].taint })
	}
}

// checkLocalRead follows a load. A scalar that nothing has written still has its variable for its origin.
func (c *compiler) checkLocalRead(in spirv.Inst, dst register, n int64, pointer spirv.Inst) {
	if !c.mayBeWatched(pointer) {
		return
	}
	src, pc := c.register(pointer), address(len(c.code))
	watched, variables := c.watch.Variables, c.variables
	c.closure(in, n, func(r *Run, inv *invocation) {
		p, l := inv.regs[src], r.Lookout
		r.Used |= p.taint
		l.reach(pc, inv)
		for k := range register(n) {
			value := &inv.regs[dst+k]
			if value.taint&p.taint&Unknown != 0 || value.taint&Unknown == 0 || !watched[value.origin] {
				continue
			}
			variable := value.origin
			first, isLocal := variables[variable]
			place := int64(p.bits) + int64(k-first)
			value.origin = in.Index() // A copy of it is no longer the variable's own.
			if l.derailed {
				*value = slot{}
			}
			if !isLocal || !l.wants(pc) || place < 0 || place >= r.slotsOf(variable) {
				continue
			}
			misuse := Misuse{At: in.Index(), Variable: variable, Lane: inv.index}
			origin := l.add(pc, sighting{Misuse: misuse, place: uint64(place)})
			if r.watch.Follows {
				*value = slot{taint: p.taint, origin: origin}
			}
		}
	})
}

func (s *Shader) slotsOf(variable spirv.Index) int64 {
	return s.pipeline.Constants.Types.Pointee(s.p.Inst(variable)).Slots
}
