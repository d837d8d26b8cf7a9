package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Site is an instruction that accesses shared memory.
type Site struct {
	At spirv.Index
	memory.Visibility
	Write, Atomic bool
	// Signals is set if an invocation may learn of another's progress by it.
	Signals bool

	pc   address
	root spirv.ID
}

// site describes an access through a pointer or an image, by the operation that is emitted next.
func (c *compiler) site(in, through spirv.Inst, write bool) *Site {
	s := &Site{
		At: in.Index(), Visibility: memory.VisibilityOf(c.p, in), Write: write,
		Atomic: in.Op().Class() == grammar.ClassAtomic,
		pc:     address(len(c.code)), root: c.table.Variable(through),
	}
	for _, a := range c.table.Append(nil, in) {
		s.Signals = s.Signals || c.table.Signals(a) || a.Mode.Is(memory.Volatile)
	}
	if s.Signals && !s.Atomic && !c.p.VulkanModel() {
		s.Scope = spirv.Device
	}
	c.sites = append(c.sites, s)
	if o := c.objectOf[s.root]; write && o != nil {
		o.written, o.hasWriter = true, true
	} else if write {
		c.anyWritten = true
	}
	return s
}

// access emits the operation of a site.
func (c *compiler) access(site *Site, cost int64, f func(*Run, *invocation)) {
	c.emit(op{code: opAccess, at: site.At, n: int32(min(cost, maxWork)), site: site, closure: f})
}

// mayRace reports whether a site may touch watched memory that something writes.
func (s *Shader) mayRace(site *Site) bool {
	o := s.objectOf[site.root]
	return o == nil || o.class != 0 && (o.written || s.anyWritten)
}

// sumUpSites finds what the Vulkan memory model asks of a barrier, for each class.
func (c *compiler) sumUpSites() {
	for _, site := range c.sites {
		classes := memory.AllMemory
		if o := c.objectOf[site.root]; o != nil {
			classes = o.class
		}
		switch {
		case !c.mayRace(site):
		case site.Private:
			c.private |= classes
		case !site.Coherent():
			c.incoherent |= classes
		}
	}
}

// Settles returns the classes of which a barrier orders every access that the shader has.
func (s *Shader) Settles(barrier *Sync) spirv.Semantics {
	classes := barrier.Orders(spirv.Workgroup) &^ s.private
	if barrier.Semantics&order.MakeBits != order.MakeBits {
		classes &^= s.incoherent
	}
	return classes
}
