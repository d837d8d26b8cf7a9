package uniform

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// sharedLoad is a read of memory that only this workgroup can write.
type sharedLoad struct {
	node nodeID
	at   spirv.Index
	memory.Access
	part memory.Path
}

// location is a part of a shared variable. A zero root is any of its classes.
type location struct {
	classes spirv.Semantics
	root    spirv.ID
	part    memory.Path
}

func (l location) overlaps(other location) bool {
	o, _ := l.part.Overlap(other.part)
	return l.classes&other.classes != 0 && (l.root == 0 || other.root == 0 || l.root == other.root && o != memory.Disjoint)
}

// judgeSharedLoads makes a source of each load that a write may race with, and
// returns the others.
//
// If every path between a load and a write of its location, in either order,
// passes a barrier, then the location is at rest while the workgroup reads it,
// and all get the same value. A write on no path with the load cannot be
// concurrent either, unless control flow diverges around the load, and then
// its value is tainted by that.
func (b *builder) judgeSharedLoads() (broadcasts []spirv.Index) {
	if len(b.shared) == 0 {
		return nil
	}
	const batchSize = 64
	numbers := map[location]int{}
	var locations []location
	var batches [][]sharedLoad
	for _, load := range b.shared {
		l := b.location(load.Access, load.part)
		if _, ok := numbers[l]; !ok {
			if numbers[l] = len(locations); len(locations)%batchSize == 0 {
				batches = append(batches, nil)
			}
			locations = append(locations, l)
		}
		batches[numbers[l]/batchSize] = append(batches[numbers[l]/batchSize], load)
	}
	for i, loads := range batches {
		if b.fuel -= 4 * b.p.Len(); b.fuel < 0 && i > 0 {
			for _, load := range loads {
				b.markSource(load.node, outOfFuel)
			}
			continue
		}
		racing := b.writesAround(loads, locations[i*batchSize:min(len(locations), (i+1)*batchSize)])
		for _, load := range loads {
			switch {
			case racing[load.at]>>(numbers[b.location(load.Access, load.part)]%batchSize)&1 == 0:
				broadcasts = append(broadcasts, load.at)
			case load.Mode.Is(memory.Atomic):
				b.markSource(load.node, atomic)
			default:
				b.markSource(load.node, sharedMemory)
			}
		}
	}
	slices.Sort(broadcasts)
	return slices.Compact(broadcasts)
}

func (b *builder) location(a memory.Access, part memory.Path) location {
	if a.Root == 0 || b.Memory().Overlaid(a.Root) {
		return location{classes: a.Classes}
	}
	return location{a.Classes, a.Root, part}
}

// writesAround returns, for each load, a bit for each location that may be
// written between the barriers around it.
func (b *builder) writesAround(loads []sharedLoad, locations []location) map[spirv.Index]interval.Bits {
	racing := map[spirv.Index]interval.Bits{}
	for _, load := range loads {
		racing[load.at] = 0
	}
	bits := func(of location) (bits interval.Bits) {
		for i, l := range locations {
			if l.overlaps(of) {
				bits |= 1 << i
			}
		}
		return bits
	}
	var events []interval.Event
	var list []memory.Access
	for in := range b.p.Range(b.p.Globals, spirv.Index(b.p.Len())) {
		e := interval.Event{At: in.Index()}
		if in.Op() == grammar.OpControlBarrier {
			e.Clear = bits(location{classes: order.InWorkgroup(b.p, b.funcOf(in), order.Read(in))})
		}
		list = b.Memory().Append(list[:0], in)
		for _, a := range list {
			if a.Mode.Is(memory.Write) {
				e.Set |= bits(b.location(a, b.writtenPart(in)))
			}
		}
		if (e.Set|e.Clear != 0 || len(list) > 0) && b.g.Blocks[b.g.BlockOf(in)].Reachable() {
			events = append(events, e)
		}
	}
	var outside interval.Bits
	if b.p.Has(grammar.CapabilityLinkage) && !b.p.Has(grammar.CapabilityKernel) {
		outside = ^outside
	}
	before, after := interval.Solve(b.p, b.g, events, interval.Before, outside), interval.Solve(b.p, b.g, events, interval.After, outside)
	for i, e := range events {
		if _, wanted := racing[e.At]; wanted {
			racing[e.At] = before[i] | after[i] | e.Set
		}
	}
	return racing
}

func (b *builder) writtenPart(in spirv.Inst) memory.Path {
	switch op := in.Op(); {
	case op == grammar.OpStore:
		return b.Memory().GlobalPlace(view.Store(in).Pointer()).Path
	case op.Class() == grammar.ClassAtomic:
		return b.Memory().GlobalPlace(view.Atomic(in).Pointer()).Path
	}
	return memory.Whole
}
