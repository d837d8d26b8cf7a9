package interp

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
)

// Coverage says what runs of one shader have done: which edges they took,
// which loops that inputs control they went round once and which twice, and
// which instructions accessed memory. An edge has a second mark, see [Shader.tested].
type Coverage []bool

// The marks that each address of the code has in a Coverage, after the edges'.
const (
	onceRound = iota // at a loop's header
	twiceRound
	accessed
	parted // at a branch
	marksPerAddress
)

func (s *Shader) newCoverage() Coverage {
	return make(Coverage, 2*len(s.edges)+marksPerAddress*len(s.code))
}

func (s *Shader) mark(pc address, which int) int {
	return 2*len(s.edges) + marksPerAddress*int(pc) + which
}

// tested returns the mark which says that an edge was taken for the sake of something that differs between invocations.
func (s *Shader) tested(way int32) int { return len(s.edges) + int(way) }

// Add returns c, or a new Coverage if c is nil, with another's marks added.
func (c Coverage) Add(other Coverage) Coverage {
	if c == nil {
		c = make(Coverage, len(other))
	}
	for i, marked := range other {
		c[i] = c[i] || marked
	}
	return c
}

// Exceeds reports whether c has a mark that another lacks.
func (c Coverage) Exceeds(other Coverage) bool {
	for i, marked := range c {
		if marked && (other == nil || !other[i]) {
			return true
		}
	}
	return false
}

// cover sets a mark of the run's coverage.
func (r *Run) cover(mark int) {
	if !r.Taken[mark] {
		r.Taken[mark] = true
		r.novel = r.novel || r.config.Familiar != nil && !r.config.Familiar[mark]
	}
}

// lacksSecondTrip reports whether a loop has been seen to go round, but never
// twice. Only then do the accesses of one trip meet those of the next.
func (s *Shader) lacksSecondTrip(c Coverage, header address) bool {
	return c != nil && c[s.mark(header, onceRound)] && !c[s.mark(header, twiceRound)]
}

// awaitsSecondTrip reports whether the run is in a loop that no earlier run has been round twice.
func (r *Run) awaitsSecondTrip() bool {
	for i := range r.invocations {
		for _, l := range r.invocations[i].nest {
			if !l.call && r.lacksSecondTrip(r.config.Familiar, l.pc) {
				return true
			}
		}
	}
	return false
}

// LoopSeenOnce returns the header of a loop with a barrier or an access in it
// that runs have been round once, but never twice.
func (s *Shader) LoopSeenOnce(c Coverage) (at spirv.Index, found bool) {
	for _, l := range s.loops {
		if s.lacksSecondTrip(c, l.header) && l.shares {
			return l.at, true
		}
	}
	return 0, false
}

// AccessNotSeen returns an instruction that accesses written memory, and that no run has reached.
func (s *Shader) AccessNotSeen(c Coverage) (at spirv.Index, found bool) {
	for _, site := range s.sites {
		if s.mayRace(site) && (c == nil || !c[s.mark(site.pc, accessed)]) {
			return site.At, true
		}
	}
	return 0, false
}

// Made returns the accesses that the run has made.
func (r *Run) Made() map[spirv.Index]bool {
	made := map[spirv.Index]bool{}
	for _, site := range r.sites {
		if r.Taken[r.mark(site.pc, accessed)] {
			made[site.At] = true
		}
	}
	return made
}

// loop is one in the code.
type loop struct {
	at     spirv.Index
	header address
	exits  []address // the branches that decide whether to leave it
	shares bool      // it has a call, a barrier or an access to memory that is not private
}

// addLoops lists those of a function, given where its blocks start.
func (c *compiler) addLoops(blocks cfg.Function, starts map[cfg.BlockID]address) {
	first := starts[blocks.Entry]
	sharing := make([]int32, len(c.code)-int(first)+1) // how many operations before each address do
	for i, o := range c.code[first:] {
		sharing[i+1] = sharing[i]
		if o.code == opCall || o.code == opWait || o.site != nil {
			sharing[i+1]++
		}
	}
	exits := map[cfg.ConstructID][]address{}
	for pc := first; int(pc) < len(c.code); pc++ {
		if o := &c.code[pc]; o.code == opBranch {
			inside := c.g.Constructs[c.g.Inside(c.g.BlockOf(c.p.Inst(o.at)))].Loop
			if c.edges[o.edge].leavesLoop || c.edges[o.edge+1].leavesLoop {
				exits[inside] = append(exits[inside], pc)
			}
		}
	}
	for _, id := range blocks.Order {
		if block := &c.g.Blocks[id]; block.Continue != cfg.NoBlock && !c.slice.Skips(block.Heads) {
			shares := sharing[starts[block.Merge]-first] > sharing[starts[id]-first]
			c.loops = append(c.loops, loop{block.Last, starts[id], exits[block.Heads], shares})
		}
	}
}

// noteWay marks a branch if another invocation has left the same instance of it for another block.
func (r *Run) noteWay(inv *invocation, way int32, condition Taint) {
	if condition&FromID != 0 {
		r.Taken[r.tested(way)], r.testedIn[way] = true, inv.outermostLoop()
	}
	mark := r.mark(inv.pc-1, parted)
	// One workgroup cannot show what another may do between two invocations' reads.
	if r.Taken[mark] || condition&FromOthers != 0 {
		r.Taken[mark] = true
		return
	}
	// Two instances with one hash can only make a branch look worse.
	const mixer = 0x9E3779B97F4A7C15
	instance := uint64(inv.pc)
	for _, l := range inv.nest {
		instance = bits.RotateLeft64(instance*mixer, 29) ^ uint64(l.pc)<<32 ^ uint64(l.iteration)
	}
	r.Steps += int64(2 + len(inv.nest)/2)
	to := r.edges[way].block
	if first, known := r.ways[instance]; known {
		r.Taken[mark] = first != to
	} else {
		r.ways[instance] = to
		r.Bytes += markBytes
	}
}

// outermostLoop returns one more than the address of its header, or 0.
func (inv *invocation) outermostLoop() address {
	for _, l := range inv.nest {
		if !l.call {
			return l.pc + 1
		}
	}
	return 0
}

// forgetOpenLoops is for a run that is cut off. What it has tested in a loop
// that is still going shows nothing, since the last trip is the likeliest to split.
func (r *Run) forgetOpenLoops() {
	open := map[address]bool{}
	for i := range r.invocations {
		open[r.invocations[i].outermostLoop()] = true
	}
	for way, loop := range r.testedIn {
		if loop != 0 && open[loop] {
			r.Taken[r.tested(int32(way))] = false
		}
	}
}

// Partings sorts the branches by what runs with [Config.Partings] did at them.
// Some run has parted invocations at those of did. None has at those of never,
// which the runs have taken more than one way, each time for the
// sake of something that differs between invocations. In "a || b" with a
// uniform a, that takes a run in which b holds.
func (s *Shader) Partings(c Coverage) (never, did []spirv.Index) {
	for pc, o := range s.code {
		if c == nil || o.code != opBranch && o.code != opSwitch {
			continue
		}
		targets := map[cfg.BlockID]bool{}
		for way := o.edge; way < o.edge+o.n; way++ {
			if c[s.tested(way)] {
				targets[s.edges[way].block] = true
			}
		}
		if c[s.mark(address(pc), parted)] {
			did = append(did, o.at)
		} else if len(targets) > 1 {
			never = append(never, o.at)
		}
	}
	return never, did
}
