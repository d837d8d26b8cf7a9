package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// detector watches one run. For each cell of memory it keeps the latest
// accesses of each instruction, and compares a new access with those that it
// conflicts with. So the cost follows the accesses, not the pairs of invocations.
type detector struct {
	run          *interp.Run
	subgroupSize int
	vulkanModel  bool

	history
	entries []entry // the first is unused
	free    int32

	found map[pair]*conflict
	order []pair
	// scatters holds the stores whose addresses are made from ids and inputs,
	// each with its first collision with itself, or nil.
	scatters map[spirv.Index]*conflict
	// strided holds the instructions that have accessed a buffer at addresses made from ids and inputs.
	strided   map[spirv.Index]bool
	undecided *interp.Obstacle
}

// A cell has two lists of entries, newest first.
const (
	readList = iota
	writeList
	// maxEntries bounds a list. A race with an access that it drops is also
	// one with the newer ones that took its place, or else those race too.
	maxEntries = 8
)

// entry is one instruction's accesses to one cell: the latest, and the latest
// by another invocation, of another subgroup if there is one.
type entry struct {
	site    *interp.Site
	records [2]record
	next    int32
}

// record is one access.
type record struct {
	invocation int32 // -1 for none
	clock      int32 // how many events its invocation had had
	epoch      int32 // how many barriers the workgroup had met at
	moment     interp.Moment
	where, why interp.Taint
	value      uint32
	valueKnown bool
}

// access is a record with its instruction.
type access struct {
	*interp.Site
	record
}

// pair is two instructions, the lower first.
type pair [2]spirv.Index

type conflict struct {
	first, second access
	address       interp.Address
	class         spirv.Semantics
	verdict
	doubt string
	alike map[spirv.Index]bool // other barriers with the same fault
}

func newDetector(run *interp.Run, subgroupSize uint32, vulkanModel bool) *detector {
	return &detector{
		run: run, subgroupSize: int(subgroupSize), vulkanModel: vulkanModel, history: newHistory(run.Invocations()),
		entries: make([]entry, 1), found: map[pair]*conflict{}, scatters: map[spirv.Index]*conflict{}, strided: map[spirv.Index]bool{},
	}
}

func (d *detector) subgroup(invocation int32) int { return int(invocation) / d.subgroupSize }

// Access implements [interp.Observer].
func (d *detector) Access(a *interp.Access) {
	now := access{a.Site, record{
		int32(a.Invocation), int32(len(d.logs[a.Invocation])), d.epoch, a.Moment, a.Where, a.Why, a.Value, a.ValueKnown,
	}}
	if a.Class == spirv.UniformMemory && a.Where&interp.FromInput != 0 && scattered(a.Where) && a.Invocation > 0 {
		d.strided[a.At] = true
	}
	d.compare(a, &now, &a.Shadow[writeList])
	list := &a.Shadow[readList]
	if a.Write {
		if _, known := d.scatters[a.At]; !known && scattered(a.Where) && a.Invocation > 0 {
			d.scatters[a.At] = nil
		}
		d.compare(a, &now, list)
		list = &a.Shadow[writeList]
	}
	d.remember(&now, list)
	if a.Atomic {
		d.noteAtomic(&now)
	}
}

// compare checks an access against a list, and drops what a barrier has ordered for good.
func (d *detector) compare(a *interp.Access, now *access, list *int32) {
	settled := d.settled[classNumber(a.Class)]
	for link := list; *link != 0; {
		e := &d.entries[*link]
		if e.records[0].epoch < settled {
			*link, e.next, d.free = e.next, d.free, *link
			continue
		}
		link = &e.next
		if a.Atomic && e.site.Atomic {
			continue
		}
		for _, r := range e.records {
			if r.invocation >= 0 && r.invocation != now.invocation && r.epoch >= settled {
				d.judge(access{e.site, r}, *now, a)
			}
		}
	}
}

func (d *detector) remember(now *access, list *int32) {
	link, length := list, 1
	for ; *link != 0 && d.entries[*link].site != now.Site && length < maxEntries; length++ {
		link = &d.entries[*link].next
	}
	number := *link
	switch {
	case number != 0:
		*link = d.entries[number].next
	case d.free != 0:
		number, d.free = d.free, d.entries[d.free].next
		d.entries[number].site = nil
	default:
		number, d.entries = int32(len(d.entries)), append(d.entries, entry{})
		d.run.Steps += 8
	}
	e := &d.entries[number]
	e.next, *list = *list, number
	switch latest, other := e.records[0], e.records[1]; {
	case e.site != now.Site:
		e.site, e.records[1].invocation = now.Site, -1
	case latest.invocation == now.invocation:
	case other.invocation < 0 || other.epoch < latest.epoch ||
		d.subgroup(latest.invocation) != d.subgroup(now.invocation) || d.subgroup(other.invocation) == d.subgroup(now.invocation):
		e.records[1] = latest
	}
	e.records[0] = now.record
}

// judge records a conflict between two accesses, unless they are ordered. a ran before b.
func (d *detector) judge(a, b access, at *interp.Access) {
	key := pair{min(a.At, b.At), max(a.At, b.At)}
	known := d.found[key]
	if d.run.Steps += 4; known != nil && known.doubt == "" && known.Fault == NoBarrier || d.ordered(a, b, at.Class) {
		return
	}
	// Made-up indexes and strides make nearly any scatter collide with itself.
	scatter := a.At == b.At && scattered(a.where|b.where)
	if scatter && d.scatters[a.At] != nil {
		return
	}
	if !scatter && d.handedOff(a, b, at.Class) {
		if d.undecided == nil {
			d.undecided = &interp.Obstacle{At: b.At, Origin: a.At, Reason: "two accesses may be ordered by a hand-off through atomics, which is not followed"}
		}
		return
	}
	c := conflict{first: a, second: b, address: at.Address, class: at.Class}
	if d.run.Steps += 32; a.epoch == b.epoch && d.run.Earlier(b.moment, a.moment) {
		c.first, c.second = b, a
	}
	c.verdict = d.explain(c.first, c.second, c.class)
	c.doubt = d.doubt(&c)
	switch {
	case scatter:
		d.scatters[a.At] = new(c)
	case known == nil && len(d.order) < maxRaces:
		d.found[key], d.order = new(c), append(d.order, key)
	case known != nil && gravity(c.Fault, c.doubt) > gravity(known.Fault, known.doubt):
		*known = c
	case known != nil && c.barrier != known.barrier && c.Fault == known.Fault && c.needs == known.needs:
		if known.alike == nil {
			known.alike = map[spirv.Index]bool{}
		}
		known.alike[c.barrier] = true
	}
}

func scattered(where interp.Taint) bool {
	return where&interp.FromID != 0 && where&(interp.FromInput|interp.FromBuffer) != 0
}

// excused reports whether a conflict is only a side effect of inputs that give
// two invocations the same element: where one of their stores collides with
// itself, their other accesses to that element meet too.
func (d *detector) excused(c *conflict) bool {
	if d.scatters[c.first.At] == nil && d.scatters[c.second.At] == nil {
		return false
	}
	if where := c.first.where | c.second.where; where&interp.FromBuffer == 0 {
		return where&interp.FromInput != 0
	}
	// Indexes into a buffer are usually distinct, as in a list of live particles.
	// Those into shared memory usually are not, as in a histogram.
	return c.first.where&c.second.where&interp.FromBuffer != 0 && c.class != spirv.WorkgroupMemory
}

// maxRaces bounds the pairs that a module gets.
const maxRaces = 1001

// gravity ranks the findings for one pair of instructions, of which one is kept.
func gravity(fault Fault, doubt string) (rank int) {
	if doubt == "" {
		rank = 2
	}
	if fault == NoBarrier {
		rank++
	}
	return rank
}

const dependsOnInputs = "it depends on the inputs"

// doubt says why a conflict is less than a certain fault, if it is.
func (d *detector) doubt(c *conflict) string {
	a, b := c.first, c.second
	taint, together := a.where|a.why|b.where|b.why, d.subgroup(a.invocation) == d.subgroup(b.invocation)
	switch {
	case a.Write && b.Write && !a.Atomic && !b.Atomic && a.valueKnown && b.valueKnown && a.value == b.value:
		return "both write the same value"
	case c.Fault == NoAcquire || c.Fault == PrivateAccess:
		return "most drivers order them all the same"
	case c.Fault == MissingClass && !a.Write:
		return "waiting alone keeps a read ahead of a write on most GPUs"
	case c.Fault == NoBarrier && together && d.run.Subgroups:
		return "they are in one subgroup, which many GPUs run in step"
	case d.subgroupSize < 32 && (c.Fault == SubgroupOnly || c.Fault == NarrowScope || taint&interp.FromSubgroup != 0):
		return "it takes a small subgroup size"
	case taint&interp.FromBuffer != 0:
		return "it depends on what the buffers hold"
	case taint&interp.Chosen != 0:
		return dependsOnInputs
	}
	return ""
}
