package interp

import (
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Misuse is an access beyond a shared array, or else a read of what nothing has written.
type Misuse struct {
	At, Variable  spirv.Index
	Lane          int
	Write         bool
	Name, Element string
	// Overrun is nil for a read of what nothing has written.
	Overrun *Overrun
	// Use is where the value that was read first mattered, if it did.
	Use Use
	// Where is the taint of the address; of an unwritten read, only whether the buffers gave it.
	// Decided is [Run.Used] as of the use, or else of the access.
	Where, Decided Taint
	// Lucky is set if what happened to be in a buffer has masked the value.
	Lucky bool
	// Unsettled is set if the run ended too soon to tell whether the read only races with a write.
	Unsettled bool
}

// Overrun is an index beyond an array.
type Overrun struct {
	Index, Length int64
	// Inside is set if the address still lies within the variable.
	Inside bool
	// Matrix is set if it is the footprint of a cooperative matrix that reaches so far.
	Matrix bool

	// block is the variable that the indexes are into, which may be overlaid with the misuse's.
	block   spirv.Inst
	indexes []int
}

// Use is a place where a value matters.
type Use struct {
	Kind UseKind
	At   spirv.Index
	Lane int
	// From is what else the value was computed from.
	From   Taint
	Excuse Excuse
}

// Excuse is why a use may do no harm.
type Excuse uint8

// The excuses.
const (
	NoExcuse     Excuse = iota
	MaybeMasked         // a mask may have dropped the bits in question
	MaybePadding        // it is stored only as part of a whole, of which other parts are written
)

// outweighs reports whether a use says more than an earlier one.
func (u Use) outweighs(earlier Use) bool {
	return u.Kind != Unused && (earlier.Kind == Unused || earlier.Excuse != NoExcuse && u.Excuse == NoExcuse)
}

// UseKind is a way to matter.
type UseKind uint8

// The kinds.
const (
	Unused UseKind = iota
	Stored         // to a buffer, an image or an output
	Addresses
	Branches
)

// sighting is one instance of a misuse.
type sighting struct {
	Misuse
	// place is an [Address], or for a local array the number of a scalar in it.
	place   uint64
	blank   arena.Ref // of a cell of shared memory
	phase   int32
	atomic  bool
	pending bool // it is a pointer that no access has gone through
}

// blank is a cell of shared memory that was read before anything wrote it, with the writes of the first phase to.
type blank struct {
	phase                   int32
	writer                  int
	written, several, plain bool
}

// The meanings of a cell's shadow, to a lookout.
const (
	shadowWritten = iota
	shadowBlank
)

const (
	maxSightings  = 1 << 16
	sightingBytes = 256
)

// Lookout is the [Observer] of a run of a shader that was compiled with a [Watch].
type Lookout struct {
	Unobserved
	run       *Run
	sightings []sighting
	marks     []mark
	blanks    arena.Arena[blank]
	// phase counts the barriers that the workgroup has passed.
	phase int32
	// lastWritten holds, by object, one more than the phase of the latest write.
	lastWritten []int32
	// reached and sighted hold, by address, the lanes that have made an access, and whether any was a misuse.
	reached [][]bool
	sighted []bool
	// derailed is set once a made-up value has steered the run, after which nothing new counts. The run
	// goes on, with zeros for what is unwritten, to see whether the reads so far only race with writes.
	derailed bool
	// footprint is about the access of a cooperative matrix that is being run.
	footprint footprint
}

func newLookout(r *Run) *Lookout {
	if r.watch.FewLanes {
		for i := 2; i < len(r.invocations)-1; i++ {
			if i != len(r.invocations)/2 {
				r.invocations[i].state = ended
			}
		}
	}
	return &Lookout{
		run: r, lastWritten: make([]int32, len(r.objects)),
		reached: make([][]bool, len(r.code)), sighted: make([]bool, len(r.code)),
	}
}

// Met starts a new phase.
func (l *Lookout) Met(*Sync) { l.phase++ }

func (l *Lookout) reach(pc address, inv *invocation) {
	if l.reached[pc] == nil {
		l.reached[pc] = make([]bool, l.run.Invocations())
		l.run.Bytes += int64(l.run.Invocations())
	}
	l.reached[pc][inv.index] = true
}

// Reached returns the lanes that have made each access to a watched variable, or come to a possible [Use].
func (l *Lookout) Reached() map[spirv.Index][]bool {
	all := map[spirv.Index][]bool{}
	for pc, lanes := range l.reached {
		if lanes != nil {
			all[l.run.code[pc].at] = lanes
		}
	}
	return all
}

// wants reports whether another misuse by an operation is worth keeping. Unless values are followed, one is enough.
func (l *Lookout) wants(pc address) bool {
	if !l.sighted[pc] {
		return !l.derailed
	}
	return l.run.watch.Follows && !l.derailed && len(l.sightings) < maxSightings
}

// add keeps a sighting, and returns the origin of the values that come of it.
func (l *Lookout) add(pc address, s sighting) spirv.Index {
	s.phase, s.Decided = l.phase, l.run.Used|s.Where
	l.sighted[pc] = true
	l.sightings = append(l.sightings, s)
	l.run.Bytes += sightingBytes
	l.run.Steps += 8
	return l.newMark(mark{sighting: len(l.sightings) - 1, bits: allBits})
}

// access takes one to a cell of common memory, before a read has its value and after a write has left its own.
func (l *Lookout) access(inv *invocation, site *Site, o *object, a Address, c *cell, p slot) {
	l.run.Used |= p.taint
	if !o.watched {
		return
	}
	l.reach(site.pc, inv)
	switch {
	case l.footprint.active && a.offset() >= o.shape.Bytes && !o.overlaid:
		l.footprintOverruns(inv, site, o, a)
	case site.Write:
		l.lastWritten[o.number] = l.phase + 1
		l.written(inv, site, c)
	case c.shadow[shadowWritten] == 0 && !o.zeroed() && l.run.lossOf(o).count == 0:
		l.readBlank(inv, site, o, a, c, p.taint&FromBuffer)
	}
	if l.footprint.active {
		l.footprint.include(site, c)
	}
}

// zeroed reports whether a variable of shared memory has an initializer.
func (o *object) zeroed() bool { return view.Variable(o.variable).Initializer().Exists() }

func (l *Lookout) written(inv *invocation, site *Site, c *cell) {
	c.shadow[shadowWritten] = 1
	if c.shadow[shadowBlank] == 0 {
		return
	}
	b := l.blanks.At(c.shadow[shadowBlank])
	if !b.written {
		*b = blank{phase: l.phase, writer: inv.index, written: true}
	}
	if b.phase == l.phase {
		b.several = b.several || b.writer != inv.index
		b.plain = b.plain || !site.Atomic || !l.run.modifies
	}
}

func (l *Lookout) readBlank(inv *invocation, site *Site, o *object, a Address, c *cell, where Taint) {
	c.value, c.stamp = unknown(o.variable.Index()), 1
	if l.derailed {
		c.value = slot{}
	}
	if !l.wants(site.pc) {
		return
	}
	if c.shadow[shadowBlank] == 0 {
		c.shadow[shadowBlank] = l.blanks.Add(blank{})
	}
	if !o.hasWriter && !l.run.anyWritten { // No other index would have done better.
		where = 0
	}
	origin := l.add(site.pc, sighting{
		Misuse: Misuse{At: site.At, Variable: o.variable.Index(), Lane: inv.index, Where: where},
		place:  uint64(a), blank: c.shadow[shadowBlank], atomic: site.Atomic,
	})
	if l.run.watch.Follows {
		c.value = slot{origin: origin}
	}
}

// races reports whether another invocation wrote the cell of a read, with no barrier in between.
func (l *Lookout) races(s *sighting) bool {
	if s.blank == 0 {
		return false
	}
	b := l.blanks.At(s.blank)
	byOther := b.several || b.writer != s.Lane
	return b.written && b.phase == s.phase && byOther && (b.plain || !s.atomic)
}

// Misuses returns one for each access that had any: the first whose value mattered, or else the first.
func (l *Lookout) Misuses() (all []Misuse) {
	// A write beyond an array lands somewhere, and may be the one that seems to be missing.
	spilled := map[spirv.Index]bool{}
	for i := range l.sightings {
		if s := &l.sightings[i]; s.Write {
			spilled[s.Variable] = true
		}
	}
	type access struct {
		at       spirv.Index
		overruns bool
	}
	places := map[access]int{}
	for i := range l.sightings {
		s := &l.sightings[i]
		if s.pending || s.Overrun == nil && (spilled[s.Variable] || l.races(s)) {
			continue
		}
		key := access{s.At, s.Overrun != nil}
		place, known := places[key]
		switch {
		case !known:
			places[key], all = len(all), append(all, l.describe(s))
		case s.Use.outweighs(all[place].Use):
			all[place] = l.describe(s)
		default:
			all[place].Lucky = all[place].Lucky || s.Lucky
		}
	}
	return all
}

func (l *Lookout) describe(s *sighting) Misuse {
	r, m := l.run, s.Misuse
	variable := r.p.Inst(m.Variable)
	switch {
	case m.Overrun != nil:
		m.Name, m.Element = memory.Name(r.p, m.Overrun.block, m.Overrun.indexes)
		for _, index := range m.Overrun.indexes {
			if index < 0 { // To Name, that is any index.
				m.Element = strings.Replace(m.Element, "...", strconv.Itoa(index), 1)
			}
		}
	case s.blank != 0:
		m.Name, m.Element = r.Name(Address(s.place))
		// A variable that was filled before the last barrier, and left alone since, is taken to be done with.
		written := l.lastWritten[r.object(Address(s.place)).number]
		m.Unsettled = s.phase == l.phase && !r.Finished && (written == 0 || written > l.phase)
	default:
		shape := r.pipeline.Constants.Types.Pointee(variable)
		m.Name, m.Element = memory.Name(r.p, variable, indexesOfScalar(shape, int64(s.place)))
	}
	return m
}
