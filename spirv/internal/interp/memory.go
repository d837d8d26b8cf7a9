package interp

import (
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Address is a byte of memory that is not private: an object's number, then an
// index in its array of descriptors, then an offset.
type Address uint64

const (
	offsetBits     = 34
	maxDescriptors = 1 << 10
	objectShift    = offsetBits + 10

	pageCells = 16
	maxCells  = 4 << 20
)

func (a Address) offset() int64 { return int64(a) & (1<<offsetBits - 1) }

// object is a variable that invocations share, or all that are bound to one
// descriptor, or what a buffer device address points to. Different objects are
// taken not to overlap.
type object struct {
	number   int
	variable spirv.Inst
	shape    *shape
	storage  grammar.StorageClass
	class    spirv.Semantics // 0 if races on it are not looked for
	written  bool
	name     string // of one that is no variable
}

func (o *object) base() Address { return Address(o.number) << objectShift }

func isDescriptor(class grammar.StorageClass) bool {
	return class == grammar.StorageClassStorageBuffer || class == grammar.StorageClassUniform || class == grammar.StorageClassUniformConstant
}

func (c *compiler) declareObject(in spirv.Inst, s *shape) *object {
	class, _, _ := program.Pointee(in)
	d := c.p.Decorations(in.Result())
	key, shared := [2]uint32{d.Set, d.Binding}, d.Is(program.HasBinding)
	if class == grammar.StorageClassWorkgroup && c.p.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR) {
		_, typ, _ := program.Pointee(in)
		key, shared = [2]uint32{^uint32(0)}, c.p.Decorations(typ.Result()).Is(program.Block)
	}
	// Entry points may use one binding for different things.
	if o := c.bindings[key]; shared && o != nil && o.storage == class {
		c.objectOf[in.Result()] = o
		return o
	}
	if isDescriptor(class) && s.array {
		s = s.element
	}
	o := &object{number: len(c.objects), variable: in, shape: s, storage: class}
	switch class {
	case grammar.StorageClassWorkgroup, grammar.StorageClassTaskPayloadWorkgroupEXT:
		o.class = spirv.WorkgroupMemory
	case grammar.StorageClassStorageBuffer, grammar.StorageClassUniform:
		o.class = spirv.UniformMemory
	case grammar.StorageClassUniformConstant:
		o.class = spirv.ImageMemory
	}
	if c.objects, c.objectOf[in.Result()] = append(c.objects, o), o; shared {
		c.bindings[key] = o
	}
	return o
}

// noteWrite records that memory is written. What never is needs no cells.
func (c *compiler) noteWrite(def spirv.Inst) {
	if o := c.objectOf[c.accesses.Root(def)]; o != nil {
		o.written = true
	} else {
		c.anyWritten = true
	}
}

// cell is the smallest unit of memory that the module can access.
type cell struct {
	value  slot
	set    bool
	shadow [2]int32
}

// memory is the state of a run's objects.
type memory struct {
	pages map[Address]*[pageCells]cell
	cells int
	// extra holds the objects behind buffer device addresses, by where the address was read.
	extra   []*object
	extraAt map[Address]*object

	texelNumbers map[texel]int
	texels       []texel
	inputs
	access Access
}

func newMemory() memory {
	return memory{
		pages: map[Address]*[pageCells]cell{}, extraAt: map[Address]*object{}, texelNumbers: map[texel]int{},
		inputs: inputs{inputAt: map[Address]int{}},
	}
}

func (r *Run) object(a Address) *object {
	switch number := int(a >> objectShift); {
	case number < len(r.objects):
		return r.objects[number] // nil for 0
	case number-len(r.objects) < len(r.extra):
		return r.extra[number-len(r.objects)]
	}
	return nil
}

func (r *Run) cell(a Address) *cell {
	number := a >> r.cellShift
	page := r.pages[number/pageCells]
	if page == nil {
		page = new([pageCells]cell)
		r.pages[number/pageCells], r.cells = page, r.cells+pageCells
		r.Steps += pageCells
	}
	return &page[number%pageCells]
}

// resolve returns the object that a pointer is into, or nil if the access
// cannot be followed. It notes that, if the access could be part of a race.
func (r *Run) resolve(inv *invocation, site *Site, p slot) *object {
	o := r.object(Address(p.bits))
	switch {
	case o != nil && p.taint&Unknown == 0:
		return o
	case site == nil || o != nil && (o.class == 0 || !o.written && !r.anyWritten):
	case p.taint&Unknown == 0:
		r.halt(inv, Obstacle{At: site.At, Reason: "an address is made from a number"})
	default:
		obstacle := r.missing(site.At, "an address", p)
		// A buffer's bounds are not known, and drivers can drop what is beyond them.
		if beyond := r.p.Inst(p.origin).Op() == grammar.OpAccessChain; beyond && o != nil && o.class != spirv.WorkgroupMemory {
			break
		}
		if r.note(obstacle); site.Write {
			inv.state = halted
		}
	}
	return nil
}

func (r *Run) observe(inv *invocation, site *Site, o *object, a Address, c *cell, p slot) {
	if site == nil || o.class == 0 {
		return
	}
	r.Used |= p.taint
	r.access = Access{
		Site: site, Invocation: inv.index, Class: o.class, Address: a, Shadow: &c.shadow, Moment: r.moment(inv),
		Where: p.taint, Why: inv.control, Value: uint32(c.value.bits), ValueKnown: c.value.taint&(Unknown|FromBuffer) == 0,
	}
	r.observer.Access(&r.access)
}

// read returns a scalar. site is nil for an access that is not to be observed.
func (r *Run) read(inv *invocation, site *Site, p slot, l leaf) slot {
	o := r.resolve(inv, site, p)
	if o == nil {
		return p.with(slot{taint: Unknown})
	}
	a := Address(p.bits) + Address(l.offset)
	if !o.written && !r.anyWritten {
		return r.initial(o, a, l.shape).with(p)
	}
	var value slot
	for at := int64(0); at < l.bytes; at += 1 << r.cellShift {
		c := r.cell(a + Address(at))
		if !c.set {
			c.value, c.set = r.initial(o, a, l.shape), true
			c.value.bits = c.value.bits >> (8 * at) & mask(8<<r.cellShift)
		}
		value.bits |= c.value.bits << (8 * at)
		value = value.with(c.value)
		r.observe(inv, site, o, a+Address(at), c, p)
	}
	return value.with(p)
}

func (r *Run) write(inv *invocation, site *Site, p slot, l leaf, value slot) {
	o := r.resolve(inv, site, p)
	if o == nil {
		return
	}
	a := Address(p.bits) + Address(l.offset)
	value.taint |= inv.control
	for at := int64(0); at < l.bytes; at += 1 << r.cellShift {
		c := r.cell(a + Address(at))
		c.value, c.set = value, true
		c.value.bits = value.bits >> (8 * at) & mask(8<<r.cellShift)
		r.observe(inv, site, o, a+Address(at), c, p)
	}
}

// Word returns a 32-bit word of the buffer at a binding of set 0, if the run
// has written or read it and knows it.
func (r *Run) Word(binding uint32, index int) (word uint32, known bool) {
	for _, o := range r.objects[1:] {
		if d := r.p.Decorations(o.variable.Result()); !d.Is(program.HasBinding) || d.Set != 0 || d.Binding != binding {
			continue
		}
		value := r.read(&r.invocations[0], nil, slot{bits: uint64(o.base())}, leaf{scalarShape(integer, 32), 4 * int64(index)})
		return uint32(value.bits), value.taint&Unknown == 0
	}
	return 0, false
}

// Name returns the variable at an address and the element, as source code
// would write them: "tile" and "[3].x".
func (r *Run) Name(a Address) (variable, element string) {
	o := r.object(a)
	switch {
	case o.name != "":
		return o.name, fmt.Sprintf("+%d", a.offset())
	case o.class == spirv.ImageMemory:
		variable = r.p.Label(o.variable.Result())
		if number := int(a.offset() / texelBytes); number < len(r.texels) {
			c := r.texels[number].coordinates
			element = fmt.Sprintf("[%d, %d, %d]", c[0], c[1], c[2])
		}
		return variable, strings.Replace(element, ", 0]", "]", 1)
	}
	indexes, _ := o.shape.locate(a.offset())
	if _, typ, _ := program.Pointee(o.variable); isDescriptor(o.storage) && typ.Op() != grammar.OpTypeStruct {
		indexes = append([]int{int(a >> offsetBits % maxDescriptors)}, indexes...)
	}
	variable, element = r.p.Name(o.variable.Result()), r.p.Selector(o.variable, indexes)
	// The members of a block without a name go by their own.
	if variable == "" && len(element) > 1 && element[0] == '.' && element[1] > '9' {
		end := 1 + strings.IndexAny(element[1:]+".", ".[")
		return element[1:end], element[end:]
	}
	return r.p.Label(o.variable.Result()), element
}
