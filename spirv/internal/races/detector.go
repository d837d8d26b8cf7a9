package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// detector watches one run. It compares each access with those to the same
// cell that no barrier has settled, so the cost follows the accesses and not
// the pairs of invocations.
type detector struct {
	run     *interp.Run
	classes spirv.Semantics // that it watches
	history
	shadow shadow

	found map[proof.Pair]*conflict
	order []proof.Pair
	// scatters holds the stores whose addresses are made from ids and inputs,
	// each with its first collision with itself, or nil.
	scatters map[spirv.Index]*conflict
	chains

	tracer      *interp.Tracer
	itineraries map[proof.Pair]*itinerary
}

type conflict struct {
	first, second access
	address       interp.Address
	class         spirv.Semantics
	verdict
	handOff handoff.Fault
	doubt   string
	firm    bool
	steps   int64                // of the run, so far
	alike   map[spirv.Index]bool // other barriers with the same fault
}

// conflictBytes is about what a conflict takes, with its place in the tables and in the result.
const conflictBytes = 640

func newDetector(run *interp.Run, classes spirv.Semantics) *detector {
	d := &detector{
		run:      run,
		classes:  classes,
		history:  newHistory(run),
		shadow:   shadow{run: run},
		found:    map[proof.Pair]*conflict{},
		scatters: map[spirv.Index]*conflict{},

		tracer:      interp.NewTracer(run),
		itineraries: map[proof.Pair]*itinerary{},
	}
	if run.HandsOff || d.uneven != 0 {
		d.log = handoff.New(run)
	}
	return d
}

// Access implements [interp.Observer].
func (d *detector) Access(a *interp.Access) {
	point := d.logAccess(a)
	if a.Class&d.classes == 0 || d.run.Group(a.Invocation) != 0 {
		return
	}
	now := access{a.Site, record{
		step:       point.Clock,
		invocation: int32(a.Invocation), clock: d.clock(a.Invocation), epoch: d.epoch, moment: a.Moment,
		where: a.Where, why: a.Why, value: a.Value, what: a.What,
	}}
	scatters := scattered(a.Where) && a.Invocation > 0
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
}

// crowd is the number of racing pairs that fills a report. Beyond it an access
// is blamed only for its nearest race, which is enough to find every weak barrier.
const crowd = 1000

// compare checks an access against a list, and drops what a barrier has ordered for good.
func (d *detector) compare(a *interp.Access, now *access, list *arena.Ref) {
	settled := d.settled[classNumber(a.Class)]
	races := func(old access) bool {
		return old.invocation != nobody && old.invocation != now.invocation && old.epoch >= settled &&
			!d.areAtomic(old, *now) && d.judge(old, *now, a)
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
		e := d.shadow.entries.At(ref)
		if now.isWideAtomic() && !e.hasPlain {
			continue
		}
		for link := &e.older; *link != 0 && !raced; {
			d.run.Steps++
			old := d.shadow.olders.At(*link)
			raced = races(old.access)
			// Whatever is ordered after this write is after those too, and each would take a search.
			if !raced && d.run.HandsOff && now.Write && !now.Atomic {
				d.shadow.dropOlder(link)
			} else {
				link = &old.next
			}
		}
	}
}

// judge reports whether two accesses race, and records that. a ran before b.
func (d *detector) judge(a, b access, at *interp.Access) bool {
	if d.ordered(a, b, at.Class) || d.run.HandsOff && d.chained(a, b, at) {
		return false
	}
	key := proof.PairOf(a.At, b.At)
	d.trace(key, a, b, at.Class)
	known := d.found[key]
	// Made-up indexes and strides make nearly any scatter collide with itself.
	scatter := a.At == b.At && scattered(a.where|b.where)
	switch {
	case known != nil && known.doubt == "" && known.Fault == NoBarrier && (known.firm || !d.isFirm(a, b, at.Class)):
		return true
	case scatter && d.scatters[a.At] != nil:
		return false
	}
	c := conflict{first: a, second: b, address: at.Address, class: at.Class, steps: d.run.Steps}
	if a.epoch == b.epoch && d.run.Earlier(b.moment, a.moment) {
		c.first, c.second = b, a
	}
	c.verdict = d.explain(c.first, c.second, c.class)
	if known == nil || c.Fault == NoBarrier && known.Fault != NoBarrier {
		c.handOff = d.brokenHandOff(a, b, at.Class)
	} else {
		c.handOff = known.handOff
	}
	c.firm = d.isFirm(a, b, at.Class)
	c.doubt = d.doubt(&c)
	// Finding a weak barrier costs no steps, so that a run gets as far before it is mended as after.
	if len(d.order) <= crowd || c.Fault == NoBarrier {
		d.run.Steps += 16
	}
	graver := known != nil && (gravity(c.Fault, c.doubt) > gravity(known.Fault, known.doubt) ||
		c.firm && !known.firm && c.doubt == "" && c.Fault == known.Fault)
	switch {
	case (known == nil || graver) && !d.run.HandsOff && d.chained(a, b, at): // Barriers alone seldom make a chain.
		return false
	case scatter:
		d.scatters[a.At] = new(c)
		return false
	case known == nil:
		d.found[key], d.order = new(c), append(d.order, key)
		d.run.Bytes += conflictBytes
	case graver:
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
