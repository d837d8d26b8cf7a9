package races

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// detector watches one run. It compares each access with those to the same
// cell that no barrier has settled, so the cost follows the accesses and not
// the pairs of invocations.
type detector struct {
	run *interp.Run
	history
	shadow shadow

	found map[pair]*conflict
	order []pair
	// scatters holds the stores whose addresses are made from ids and inputs,
	// each with its first collision with itself, or nil.
	scatters map[spirv.Index]*conflict
	// strided holds the instructions that have accessed a buffer at addresses made from ids and inputs.
	strided   map[spirv.Index]bool
	undecided *interp.Obstacle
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

// conflictBytes is about what a conflict takes, with its place in the tables and in the result.
const conflictBytes = 640

func newDetector(run *interp.Run) *detector {
	return &detector{
		run:      run,
		history:  newHistory(run),
		shadow:   shadow{run: run},
		found:    map[pair]*conflict{},
		scatters: map[spirv.Index]*conflict{},
		strided:  map[spirv.Index]bool{},
	}
}

// Access implements [interp.Observer].
func (d *detector) Access(a *interp.Access) {
	now := access{a.Site, record{
		invocation: int32(a.Invocation), clock: d.clock(a.Invocation), epoch: d.epoch, moment: a.Moment,
		where: a.Where, why: a.Why, value: a.Value, valueKnown: a.What&(interp.Unknown|interp.FromBuffer) == 0,
	}}
	scatters := scattered(a.Where) && a.Invocation > 0
	if scatters && a.Class == spirv.UniformMemory && a.Where&interp.FromInput != 0 {
		d.strided[a.At] = true
	}
	d.compare(a, &now, &a.Shadow[writeList])
	list := &a.Shadow[readList]
	if a.Write {
		if scatters && d.scatters[a.At] == nil {
			d.scatters[a.At] = nil // It has run, and so far met nobody.
		}
		d.compare(a, &now, list)
		list = &a.Shadow[writeList]
	}
	d.shadow.remember(&now, list, d.uneven&a.Class != 0)
	if a.Atomic {
		d.noteAtomic(&now)
	}
}

// crowd is the number of racing pairs that fills a report. Beyond it an access
// is blamed only for its nearest race, which is enough to find every weak barrier.
const crowd = 1000

// compare checks an access against a list, and drops what a barrier has ordered for good.
func (d *detector) compare(a *interp.Access, now *access, list *arena.Ref) {
	settled := d.settled[classNumber(a.Class)]
	races := func(old access) bool {
		return old.invocation != nobody && old.invocation != now.invocation && old.epoch >= settled &&
			(!old.Atomic || !now.Atomic) && d.judge(old, *now, a)
	}
	raced, hasOlder := false, false
	for link := list; *link != 0; {
		e := d.shadow.entries.At(*link)
		if e.records[0].epoch < settled {
			d.shadow.drop(link)
			continue
		}
		for _, r := range e.records {
			raced = races(access{e.site, r}) || raced
		}
		if raced && len(d.order) > crowd {
			return
		}
		link, hasOlder = &e.next, hasOlder || e.older != 0
	}
	// The older accesses only have to keep a race on this cell from going unseen.
	for ref := *list; ref != 0 && hasOlder && !raced; ref = d.shadow.entries.At(ref).next {
		for at := d.shadow.entries.At(ref).older; at != 0 && !raced; at = d.shadow.olders.At(at).next {
			d.run.Steps++
			raced = races(d.shadow.olders.At(at).access)
		}
	}
}

// judge reports whether two accesses race, and records that. a ran before b.
func (d *detector) judge(a, b access, at *interp.Access) bool {
	if d.ordered(a, b, at.Class) {
		return false
	}
	key := pair{min(a.At, b.At), max(a.At, b.At)}
	known := d.found[key]
	// Made-up indexes and strides make nearly any scatter collide with itself.
	scatter := a.At == b.At && scattered(a.where|b.where)
	switch {
	case known != nil && known.doubt == "" && known.Fault == NoBarrier:
		return true
	case scatter && d.scatters[a.At] != nil:
		return false
	case !scatter && d.handedOff(a, b, at.Class):
		const reason = "two accesses may be ordered by a hand-off through atomics, which is not followed"
		d.undecided = cmp.Or(d.undecided, &interp.Obstacle{At: b.At, Origin: a.At, Reason: reason})
		return true
	}
	c := conflict{first: a, second: b, address: at.Address, class: at.Class}
	if a.epoch == b.epoch && d.run.Earlier(b.moment, a.moment) {
		c.first, c.second = b, a
	}
	c.verdict = d.explain(c.first, c.second, c.class)
	c.doubt = d.doubt(&c)
	// Finding a weak barrier costs no steps, so that a run gets as far before it is mended as after.
	if len(d.order) <= crowd || c.Fault == NoBarrier {
		d.run.Steps += 16
	}
	switch {
	case scatter:
		d.scatters[a.At] = new(c)
		return false
	case known == nil:
		d.found[key], d.order = new(c), append(d.order, key)
		d.run.Bytes += conflictBytes
	case gravity(c.Fault, c.doubt) > gravity(known.Fault, known.doubt):
		*known = c
	case c.barrier != known.barrier && c.Fault == known.Fault && c.needs == known.needs:
		if known.alike == nil {
			known.alike = map[spirv.Index]bool{}
		}
		known.alike[c.barrier] = true
	}
	return true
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
	taint := a.where | a.why | b.where | b.why
	bySubgroups := c.Fault == SubgroupOnly || c.Fault == NarrowScope || taint&interp.FromSubgroup != 0
	switch {
	case a.Write && b.Write && !a.Atomic && !b.Atomic && a.valueKnown && b.valueKnown && a.value == b.value:
		return "both write the same value"
	case c.Fault == NoAcquire || c.Fault == PrivateAccess:
		return "most drivers order them all the same"
	case c.Fault == MissingClass && !a.Write:
		return "waiting alone keeps a read ahead of a write on most GPUs"
	case c.Fault == NoBarrier && d.shadow.together(a.invocation, b.invocation) && d.run.Subgroups:
		return "they are in one subgroup, which many GPUs run in step"
	case d.run.SubgroupSize() < 32 && bySubgroups:
		return "it takes a small subgroup size"
	case taint&interp.FromBuffer != 0:
		return "it depends on what the buffers hold"
	case taint&interp.Chosen != 0:
		return dependsOnInputs
	}
	return ""
}
