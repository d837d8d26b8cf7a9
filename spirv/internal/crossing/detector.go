package crossing

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
)

// The lists that each cell has.
const (
	readList = iota
	writeList
)

const (
	// maxWitnesses is how many invocations of a workgroup are remembered for one instruction and cell.
	// Without atomics one stands for all.
	maxWitnesses = 4
	// maxConflicts is how many pairs of instructions a run keeps.
	maxConflicts = 256
	// recordSteps is about what it costs to keep an access.
	recordSteps = 4
)

// record is an access to a cell.
type record struct {
	handoff.Point
	where, why, what interp.Taint
	value            uint32
	number           int32 // among all those of the run
	next             arena.Ref
	group            uint8
	// crowded is set if it has taken the place of another invocation's.
	crowded bool
}

// conflict is the first meeting of two instructions in a run.
type conflict struct {
	Race
	// where is the taint of both addresses, why that of the ways to them, and what that of the values.
	where, why, what interp.Taint
	// values says how the two compare, over all their meetings, if both are plain writes.
	values likeness
}

type likeness uint8

const (
	alike likeness = iota
	unknownValues
	different
)

// detector watches one run for conflicts between its workgroups.
type detector struct {
	interp.Unobserved
	run     *interp.Run
	log     *handoff.Log // nil for a shader without atomics on buffers and images
	records arena.Arena[record]
	count   int32

	found map[pair]*conflict
	order []pair
	// made holds, for each instruction, a bit for each workgroup that has run it.
	made map[spirv.Index]uint64
	// tiles is set if a plain write has gone to a place that depends on the workgroup, or on a ticket.
	tiles bool
	// capped, unless it is 0, is an access that a limit kept from being compared with all it should have been.
	capped spirv.Index
}

func newDetector(run *interp.Run, atomics bool) *detector {
	d := &detector{run: run, found: map[pair]*conflict{}, made: map[spirv.Index]uint64{}}
	if atomics {
		d.log = handoff.New(run)
	}
	return d
}

// Sync implements [interp.Observer].
func (d *detector) Sync(invocation int, s *interp.Sync, instance int32) {
	if d.log != nil {
		d.log.Sync(invocation, s, instance)
	}
}

// Access implements [interp.Observer].
func (d *detector) Access(a *interp.Access) {
	point := handoff.Point{Site: a.Site, Invocation: int32(a.Invocation)}
	if d.log != nil {
		point = d.log.Access(a)
	}
	if a.Class&memory.DeviceMemory == 0 {
		return
	}
	d.count++
	now := record{
		Point: point, where: a.Where, why: a.Why, what: a.What, value: a.Value,
		number: d.count, group: uint8(d.run.Group(a.Invocation)),
	}
	d.made[a.At] |= 1 << now.group
	d.compare(a, &now, a.Shadow[writeList])
	list := &a.Shadow[readList]
	if a.Write {
		d.tiles = d.tiles || !a.Atomic && a.Where&(interp.FromGroup|interp.FromOthers) != 0
		d.compare(a, &now, *list)
		list = &a.Shadow[writeList]
	}
	d.remember(now, list)
}

func (d *detector) compare(a *interp.Access, now *record, list arena.Ref) {
	for list != 0 {
		old := d.records.At(list)
		list = old.next
		d.run.Steps++
		if old.group != now.group && (d.log == nil || d.log.Conflict(old.Point, now.Point)) {
			d.judge(old, now, a)
		}
	}
}

func (d *detector) judge(old, now *record, a *interp.Access) {
	key := pairOf(old.At, now.At)
	known, values := d.found[key], compareValues(old, now)
	if known != nil && values <= known.values || d.resetsCounter(old, now, a) {
		return
	}
	if d.log != nil && d.log.Ordered(old.Point, now.Point, a.Class) {
		if old.crowded {
			d.capped = old.At
		}
		return
	}
	if known == nil && len(d.order) == maxConflicts {
		d.capped = now.At
		return
	}
	c := &conflict{where: old.where | now.where, why: old.why | now.why, what: old.what | now.what, values: values}
	c.First, c.Second, c.Class = d.side(old), d.side(now), a.Class
	c.Variable, c.Element = d.run.Name(a.Address)
	c.HandOff = d.explain(old, now, a.Class)
	d.found[key] = c
	if known == nil {
		d.order = append(d.order, key)
	}
}

// resetsCounter reports whether a plain write follows an atomic that its own workgroup
// has seen the result of. So does the last to arrive clear a counter, and no GPU can reorder that.
func (d *detector) resetsCounter(old, now *record, a *interp.Access) bool {
	if !old.Atomic || now.Atomic || !now.Write {
		return false
	}
	for list := a.Shadow[readList]; list != 0; list = d.records.At(list).next {
		d.run.Steps++
		if read := d.records.At(list); read.Atomic && read.group == now.group && read.number > old.number {
			return true
		}
	}
	return false
}

// explain says what atomics lack that seem meant to order two accesses, if there are such.
func (d *detector) explain(old, now *record, class spirv.Semantics) handoff.Fault {
	if d.log == nil {
		return handoff.Fault{}
	}
	return d.log.Explain(old.Point, now.Point, class)
}

func (d *detector) side(r *record) Side {
	invocation := int(r.Invocation)
	return Side{
		At: r.At, Workgroup: d.run.WorkgroupID(invocation), Invocation: d.run.LocalID(d.run.Lane(invocation)),
		Write: r.Write, Atomic: r.Atomic,
	}
}

func compareValues(a, b *record) likeness {
	switch what := a.what | b.what; {
	case !a.Write || !b.Write || a.Atomic || b.Atomic:
		return different
	case what&interp.Unknown == 0 && a.value != b.value:
		return different
	case what&interp.Unknown == 0, a.At == b.At && what&(interp.FromID|interp.FromGroup) == 0:
		return alike
	}
	return unknownValues
}

// remember adds an access to a list. It takes the place of the same invocation's last,
// since whatever is ordered after the later is ordered after the earlier too.
func (d *detector) remember(now record, list *arena.Ref) {
	var newest *record
	peers := 0
	for ref := *list; ref != 0; ref = d.records.At(ref).next {
		d.run.Steps++
		old := d.records.At(ref)
		if old.Site != now.Site || old.group != now.group {
			continue
		}
		if old.Invocation == now.Invocation || d.log == nil {
			now.next, now.crowded = old.next, old.crowded
			*old = now
			return
		}
		if peers == 0 {
			newest = old
		}
		peers++
	}
	if peers == maxWitnesses {
		now.next, now.crowded = newest.next, true
		*newest = now
		return
	}
	now.next = *list
	*list = d.records.Add(now)
	d.run.Steps += recordSteps
	d.run.Bytes += d.records.ItemSize()
}
