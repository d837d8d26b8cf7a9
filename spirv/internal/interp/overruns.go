package interp

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// strayMarker returns how to mark the pointer of an access chain into shared memory that has left its array.
func (c *compiler) strayMarker(base spirv.Inst, steps []memory.Step) func(*Run, *invocation, *slot) {
	if c.watch == nil || memory.SpaceOf(base).PerInvocation() {
		return nil
	}
	src, from, root := c.register(base), c.pointee(base), c.p.Def(c.table.Variable(base))
	registers, widths := make([]register, len(steps)), make([]uint8, len(steps))
	for i, s := range steps {
		if s.Kind == memory.Sibling {
			return nil
		}
		registers[i], widths[i] = c.register(s.Index), c.shape(s.Index).Bits
	}
	return func(r *Run, inv *invocation, p *slot) {
		start := Address(inv.regs[src].bits)
		o, l := r.object(start), r.Lookout
		if o == nil || !o.watched || p.marked() || l.derailed || len(l.sightings) >= maxSightings {
			return
		}
		overrun, offset := &Overrun{block: o.variable}, start.offset()
		if root.Exists() {
			overrun.block = root
		}
		whole := r.pipeline.Constants.Types.Pointee(overrun.block)
		overrun.indexes = indexesOfPart(whole, offset, from)
		for i, s := range steps {
			index := fold.SignExtend(inv.regs[registers[i]].bits, widths[i])
			overrun.indexes = append(overrun.indexes, int(index))
			if s.Kind == memory.Fixed {
				offset += s.Part.Offset
				continue
			}
			offset += max(-types.Huge, min(index, types.Huge)) * s.Into.Stride
			if overrun.Length == 0 && (index < 0 || index >= s.Into.Length) {
				overrun.Index, overrun.Length = index, s.Into.Length
			}
		}
		overrun.Inside = offset >= 0 && offset < whole.Bytes
		misuse := Misuse{Variable: o.variable.Index(), Lane: inv.index, Overrun: overrun, Where: p.taint}
		if overrun.Length != 0 {
			p.origin = l.add(inv.pc-1, sighting{Misuse: misuse, pending: true})
		}
	}
}

// isOverrunning reports whether a marked value is a pointer beyond its array, and not what was read through one.
func (l *Lookout) isOverrunning(p slot) bool {
	return p.taint&stray != 0 && l.sightingOf(p).Overrun != nil
}

// missed takes an access through a marked pointer that leads nowhere, which is then dropped.
func (l *Lookout) missed(inv *invocation, site *Site, p slot) {
	l.run.Used |= p.taint
	if site == nil || !l.isOverrunning(p) {
		return
	}
	l.reach(site.pc, inv)
	if s := l.sightingOf(p); s.pending || site.Write && !s.Write {
		s.At, s.Write, s.pending = site.At, site.Write, false
		s.Decided |= l.run.Used
	}
}

// footprintOverruns takes a cell of a cooperative matrix that lies beyond its variable.
func (l *Lookout) footprintOverruns(inv *invocation, site *Site, o *object, a Address) {
	if l.derailed || !o.shape.Array || o.shape.Stride == 0 || l.footprint.overran || !l.wants(site.pc) {
		return
	}
	l.footprint.overran = true
	index := a.offset() / o.shape.Stride
	overrun := &Overrun{Index: index, Length: o.shape.Length, Matrix: true}
	overrun.block, overrun.indexes = o.variable, []int{int(index)}
	misuse := Misuse{At: site.At, Variable: o.variable.Index(), Lane: inv.index, Write: site.Write, Overrun: overrun}
	l.add(site.pc, sighting{Misuse: misuse})
}

// indexesOfPart returns those that lead to the part of some shape at a byte offset.
func indexesOfPart(whole *types.Shape, offset int64, part *types.Shape) []int {
	indexes, _ := whole.Locate(offset)
	for depth, index := range indexes {
		if whole == part || whole.Slots < part.Slots {
			return indexes[:depth]
		}
		whole = whole.Part(int64(index)).Shape
	}
	return indexes
}

// indexesOfScalar returns those that lead to a shape's scalar of some number.
func indexesOfScalar(s *types.Shape, number int64) (indexes []int) {
	for s.Kind == types.Composite && s.Slots > 0 {
		index := int64(0)
		if s.Element != nil {
			index = number / s.Element.Slots
		}
		for s.Element == nil && index+1 < s.Parts() && s.Part(index+1).Slot <= number {
			index++
		}
		part := s.Part(index)
		s, number, indexes = part.Shape, number-part.Slot, append(indexes, int(index))
	}
	return indexes
}
