package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Address is a byte of memory that is not private: an object's number, then an offset.
type Address uint64

const (
	offsetBits = 40
	pageCells  = 16
)

// About what the things that a run keeps take, in bytes, with their places in its tables.
const (
	pageBytes       = pageCells*32 + 48
	objectBytes     = 512
	texelEntryBytes = 128
	inputBytes      = 160
	markBytes       = 48
)

func (a Address) offset() int64 { return int64(a) & (1<<offsetBits - 1) }

// object is a variable that invocations share, or all that are bound to one
// descriptor, or what a buffer device address points to. Different objects are
// taken not to overlap.
type object struct {
	number     int
	variable   spirv.Inst
	shape      *types.Shape
	storage    grammar.StorageClass
	class      spirv.Semantics // 0 if races on it are not looked for
	written    bool
	hasWriter  bool   // as written would be if it were not watched
	watched    bool   // by a lookout
	overlaid   bool   // by blocks of other shapes; set only if it is watched
	counts     bool   // atomics use it
	name       string // of one that is no variable
	descriptor int    // its index in an array of them
}

func (o *object) base() Address { return Address(o.number) << offsetBits }

// sizeKey stands for an object's size among the inputs, which go by their addresses.
func (o *object) sizeKey() Address { return o.base() - 1 }

func (c *compiler) declareObject(in spirv.Inst, s *types.Shape) *object {
	if o := c.objectOf[c.table.Object(in.Result())]; o != nil {
		c.objectOf[in.Result()] = o
		return o
	}
	class, _, _ := program.Pointee(in)
	if memory.IsDescriptor(class) && s.Array {
		s = s.Element
	}
	if len(c.objects) >= maxObjects {
		c.fail(in.Index(), "the module has too many variables to run")
	}
	o := &object{number: len(c.objects), variable: in, shape: s, storage: class}
	switch class {
	case grammar.StorageClassWorkgroup, grammar.StorageClassTaskPayloadWorkgroupEXT:
		o.class = spirv.WorkgroupMemory
	case grammar.StorageClassStorageBuffer, grammar.StorageClassUniform:
		o.class = spirv.UniformMemory
	case grammar.StorageClassUniformConstant:
		o.class = spirv.ImageMemory
	case grammar.StorageClassOutput:
		if c.stage == grammar.ExecutionModelTessellationControl {
			o.class = spirv.OutputMemory
		}
	}
	c.objects, c.objectOf[in.Result()] = append(c.objects, o), o
	return o
}

// cell is the smallest unit of memory that the module can access.
type cell struct {
	value slot
	// stamp is 0 until it is set, and then one more than the count of its object's losses.
	stamp  int32
	shadow [2]arena.Ref
}

// loss counts the times that all of an object became unknown.
type loss struct {
	count int32
	at    spirv.Index // the latest
}

// store is the state of a run's objects.
type store struct {
	pages map[Address]*[pageCells]cell
	// recent holds pages by a hash of their numbers, as the map is slow.
	recent [256]struct {
		number Address
		page   *[pageCells]cell
	}
	// losses holds, by object, the writes to no known place in it.
	losses map[*object]loss
	// extra holds the objects behind buffer device addresses, by where the address
	// was read, and the elements of arrays of descriptors, by base and index.
	extra   []*object
	extraAt map[Address]*object

	texelNumbers map[texel]int
	texels       []texel
	inputs
	access Access
	// Those of the atomic that is being run.
	atomicOrder spirv.Semantics
	modifies    bool
}

func newStore() store {
	return store{
		pages: map[Address]*[pageCells]cell{}, extraAt: map[Address]*object{}, texelNumbers: map[texel]int{},
		losses: map[*object]loss{}, inputs: inputs{inputAt: map[Address]int{}},
	}
}

func (r *Run) object(a Address) *object {
	switch number := int(a >> offsetBits); {
	case number < len(r.objects):
		return r.objects[number] // nil for 0
	case number-len(r.objects) < len(r.extra):
		return r.extra[number-len(r.objects)]
	}
	return nil
}

// descriptor returns the address of an element of the array of descriptors at an address.
func (r *Run) descriptor(array Address, index int64) Address {
	first := r.object(array)
	if index == 0 || first == nil {
		return array
	}
	key := array - Address(index) - 1 // beyond anything that is read from the object before
	if r.extraAt[key] == nil {
		element := *first
		element.descriptor = int(index)
		r.addObject(key, &element)
	}
	return r.extraAt[key].base()
}

func (r *Run) addObject(key Address, o *object) {
	o.number = len(r.objects) + len(r.extra)
	r.extra, r.extraAt[key] = append(r.extra, o), o
	r.Steps += 64
	r.Bytes += objectBytes
}

func (r *Run) cell(a Address) *cell {
	number := a >> r.cellShift
	recent := &r.recent[number/pageCells*0x9E3779B97F4A7C15>>56]
	if recent.page != nil && recent.number == number/pageCells {
		return &recent.page[number%pageCells]
	}
	page := r.pages[number/pageCells]
	if page == nil {
		page = new([pageCells]cell)
		r.pages[number/pageCells] = page
		r.Bytes += pageBytes
		r.Steps += pageCells
	}
	recent.number, recent.page = number/pageCells, page
	return &page[number%pageCells]
}

// resolve returns the object that a pointer is into, or nil if the access
// cannot be followed. It notes that, if the access could be part of a race.
func (r *Run) resolve(inv *invocation, site *Site, p slot, l leaf) *object {
	o := r.object(Address(p.bits))
	known := p.taint&Unknown == 0
	switch {
	case r.Bytes > maxBytes: // the run is about to end
		inv.state = halted
	case known && o != nil && uint64(Address(p.bits).offset()+l.Offset) <= uint64(1<<offsetBits-l.Bytes):
		return o
	case p.marked():
		r.Lookout.missed(inv, site, p)
	case site == nil || o != nil && (o.class == 0 || !o.written && !r.anyWritten):
	case known:
		r.halt(inv, Obstacle{At: site.At, Reason: "an address is made from a number"})
	case p.taint&outside != 0, p.taint&stray != 0 && !site.Write:
		r.Used |= p.taint // Other inputs may bring it inside.
	default:
		r.note(r.missing(site.At, "an address", p))
		if site.Write {
			inv.state = halted
		}
	}
	return nil
}

func (r *Run) observe(inv *invocation, site *Site, o *object, a Address, c *cell, p slot) {
	if site == nil || o.class == 0 {
		return
	}
	if r.Lookout != nil {
		r.Lookout.access(inv, site, o, a, c, p)
		return
	}
	r.Used |= p.taint
	r.access = Access{
		Site: site, Invocation: inv.number, Class: o.class, Address: a, Shadow: &c.shadow, Moment: r.moment(inv),
		Where: p.taint, Why: inv.control, Value: uint32(c.value.bits), What: c.value.taint,
		Order: r.atomicOrder, Modifies: r.modifies,
	}
	r.observer.Access(&r.access)
}

func (r *Run) lossOf(o *object) loss {
	if len(r.losses) == 0 {
		return loss{}
	}
	return r.losses[o]
}

// read returns a scalar. site is nil for an access that is not to be observed.
func (r *Run) read(inv *invocation, site *Site, p slot, l leaf) slot {
	o := r.resolve(inv, site, p, l)
	if o == nil {
		p.taint &^= misses
		return unknown(0).with(p)
	}
	a := Address(p.bits) + Address(l.Offset)
	if !o.written && !r.anyWritten {
		return r.initial(o, a, l.Shape).with(p)
	}
	var value slot
	lost := r.lossOf(o)
	for at := int64(0); at < l.Bytes; at += 1 << r.cellShift {
		c := r.cell(a + Address(at))
		if c.stamp != lost.count+1 {
			if c.value, c.stamp = unknown(lost.at), lost.count+1; lost.count == 0 {
				c.value = r.initial(o, a, l.Shape)
			}
			c.value.bits = c.value.bits >> (8 * at) & fold.Mask(8<<r.cellShift)
		}
		r.observe(inv, site, o, a+Address(at), c, p)
		value.bits |= c.value.bits << (8 * at)
		value = value.with(c.value)
	}
	return value.with(p)
}

func (r *Run) write(inv *invocation, site *Site, p slot, l leaf, value slot) {
	o := r.resolve(inv, site, p, l)
	if o == nil {
		return
	}
	a := Address(p.bits) + Address(l.Offset)
	value.taint |= inv.control
	for at := int64(0); at < l.Bytes; at += 1 << r.cellShift {
		c := r.cell(a + Address(at))
		old, wasSet := c.value, c.stamp != 0
		c.value, c.stamp = value, r.lossOf(o).count+1
		c.value.bits = value.bits >> (8 * at) & fold.Mask(8<<r.cellShift)
		if !wasSet || old.bits != c.value.bits || (old.taint^value.taint)&Unknown != 0 {
			r.changes++
		}
		r.observe(inv, site, o, a+Address(at), c, p)
	}
}

// touch reads a scalar and drops it, or writes an unknown one, as its site says.
func (r *Run) touch(inv *invocation, site *Site, p slot, l leaf) {
	if site.Write {
		r.write(inv, site, p, l, leftOut(site))
		return
	}
	o := r.resolve(inv, site, p, l)
	if o == nil || !o.written && !r.anyWritten {
		return
	}
	first := Address(p.bits) + Address(l.Offset)
	for a := first; a < first+Address(l.Bytes); a += 1 << r.cellShift {
		r.observe(inv, site, o, a, r.cell(a), p)
	}
}

// Word returns a 32-bit word of the buffer at a binding of set 0, if the run
// has written or read it and knows it.
func (r *Run) Word(binding uint32, index int) (word uint32, known bool) {
	for _, o := range r.objects[1:] {
		if d := r.p.Decorations(o.variable.Result()); !d.Is(program.HasBinding) || d.Set != 0 || d.Binding != binding {
			continue
		}
		value := r.read(&r.invocations[0], nil, slot{bits: uint64(o.base())}, leaf{Shape: types.Scalar(types.Integer, 32), Offset: 4 * int64(index)})
		return uint32(value.bits), value.taint&Unknown == 0
	}
	return 0, false
}

// leftOut stands for a written value that was not computed, and so may differ between invocations.
func leftOut(site *Site) slot { return slot{taint: Unknown | FromID, origin: site.At} }
