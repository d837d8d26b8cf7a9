// Package symbolic computes with the values that a scalar has across a workgroup.
//
// A value is, for each lane, a known integer plus a sum of multiples of
// symbols, modulo its width. What is not linear becomes a symbol of its own,
// and equal expressions are one symbol, so values can be compared with ==.
//
// Every rule is exact in wrapping arithmetic, with the one exception that
// [Algebra.exact] describes.
package symbolic

import (
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// Spread says among whom a value may differ. The zero Spread is uniform.
type Spread uint8

// The ways to differ.
const (
	// InWorkgroup: between two invocations of the workgroup.
	InWorkgroup Spread = 1 << iota
	// InSubgroup: even between two of one subgroup.
	InSubgroup
	// Unsteady: between two reads of memory that others may be changing, or if it is undefined.
	Unsteady

	Varying = InWorkgroup | InSubgroup
)

// Value is an integer, a boolean, or the bits of anything else. The zero Value
// is one that has not been set.
type Value struct {
	base  uint64
	lanes *vector // what each lane adds to base, or nil
	form  *Form   // or nil
	Width uint8   // 1 for a boolean
}

// vector is the part of a value that is known and differs between lanes.
type vector struct {
	id      int32
	offsets []uint64 // the lowest is 0
	highest uint64
	// alignment is the largest power of two that divides them all.
	alignment uint64
	spread    Spread
}

// Form is a sum of multiples of symbols.
type Form struct {
	id    int32
	Terms []Term // by symbol, oldest first
	// Range holds the sum, taken without wrapping.
	Range Interval
	// Divisor is the greatest that divides every factor.
	Divisor int64
	Spread  Spread
	next    *Form // with the same hash
}

// Term is a multiple of a symbol.
type Term struct {
	Factor int64
	*Symbol
}

// Symbol is an integer that is not known. Its Range says whether it reads as signed.
type Symbol struct {
	id     int32
	Range  Interval
	Spread Spread
	Width  uint8
	// Op and Args compute it, unless it is a leaf.
	Op   Op
	Args []Value
	// Source says what a leaf stands for.
	Source Source
	// FromBuffer is set for an integer that is read from memory which the application has filled.
	FromBuffer bool
	// Signed is set if it comes of a number that may be negative, or the shader has
	// read it as one. Whatever its Range, it may then be that number's upper bits.
	Signed bool
	// yes and no hold the lanes in which a boolean is known after all.
	yes, no *Mask
	// alone is the form that is this symbol and no more. Every symbol has one,
	// and most forms are such, so they are kept here and not in Algebra.forms.
	alone Form
	term  [1]Term
	next  *Symbol // with the same hash
}

// Source is where the value of a leaf comes from.
type Source struct {
	Kind SourceKind
	// Name is an input's, and Axis that of a workgroup's id.
	Name string
	Axis int
}

// SourceKind sorts the leaves.
type SourceKind uint8

// The kinds of leaf.
const (
	// Opaque is a value that nobody outside can choose, or that was not followed.
	Opaque SourceKind = iota
	// Input is a number that the application supplies.
	Input
	// Group is a part of the workgroup's id.
	Group
	// Groups is a part of the number of workgroups.
	Groups
	// Trips is how often a loop has gone round.
	Trips
)

// Algebra makes the values of one workgroup. It is for one goroutine.
type Algebra struct {
	// Lanes is the number of invocations, and Subgroup how many consecutive ones make a subgroup.
	Lanes, Subgroup int
	// Everyone holds all the lanes.
	Everyone Mask
	// Work counts what has been done, in units of about one lane's addition.
	Work int64
	// Cancelled is set once a comparison has been decided by taking two sums not to wrap.
	Cancelled bool

	lastID   int32
	vectors  map[uint64][]*vector
	forms    map[uint64]*Form
	symbols  map[uint64]*Symbol // those with operands
	computed map[expression]Value
	inLanes  map[laneSymbol]Value
	scratch  []uint64
	operands fold.Operands
}

// New returns an algebra. If subgroups are not known, their size is that of the workgroup.
func New(lanes, subgroup int) *Algebra {
	return &Algebra{
		Lanes: lanes, Subgroup: subgroup, Everyone: FirstLanes(lanes),
		vectors: map[uint64][]*vector{}, forms: map[uint64]*Form{}, symbols: map[uint64]*Symbol{},
		computed: map[expression]Value{}, inLanes: map[laneSymbol]Value{}, scratch: make([]uint64, lanes),
	}
}

// What it costs to look something up, and to keep it.
const lookupWork, keepWork = 24, 96

func (a *Algebra) newID() int32 {
	a.Work += keepWork
	a.lastID++
	return a.lastID
}

// Constant returns a number that is the same in all lanes.
func Constant(n uint64, width uint8) Value { return Value{base: n & fold.Mask(width), Width: width} }

// The booleans.
var (
	False = Constant(0, 1)
	True  = Constant(1, 1)
)

// Defined reports whether v is not the zero Value.
func (v Value) Defined() bool { return v.Width != 0 }

// Known reports whether every lane's value is.
func (v Value) Known() bool { return v.form == nil }

// Constant returns the value, if it is known and the same in all lanes.
func (v Value) Constant() (n uint64, ok bool) { return v.base, v.form == nil && v.lanes == nil }

// Form returns the part that is not known, or nil.
func (v Value) Form() *Form { return v.form }

// Terms returns those of its form, which must not be changed.
func (v Value) Terms() []Term {
	if v.form == nil {
		return nil
	}
	return v.form.Terms
}

// FactorOf returns that of a symbol among its terms, or 0.
func (v Value) FactorOf(s *Symbol) int64 {
	for _, term := range v.Terms() {
		if term.Symbol == s {
			return term.Factor
		}
	}
	return 0
}

// Factors returns those of a symbol that is a product.
func (s *Symbol) Factors() (factors [2]Value, ok bool) {
	if s.Op != Core(grammar.OpIMul) {
		return factors, false
	}
	return [2]Value(s.Args), true
}

// Computed reports whether a symbol's value follows from those of its operands.
func (s *Symbol) Computed() bool { return s.function() != nil }

// Lane returns the bits of the known part in one lane.
func (v Value) Lane(lane int) uint64 {
	if v.lanes == nil {
		return v.base
	}
	return (v.base + v.lanes.offsets[lane]) & fold.Mask(v.Width)
}

// Offset is [Value.Lane] as a signed number.
func (v Value) Offset(lane int) int64 { return fold.SignExtend(v.Lane(lane), v.Width) }

// KnownPart returns v without its symbols.
func (v Value) KnownPart() Value {
	v.form = nil
	return v
}

// UnknownPart returns only its symbols.
func (v Value) UnknownPart() Value { return Value{form: v.form, Width: v.Width} }

// Spread returns among whom v may differ.
func (v Value) Spread() (s Spread) {
	if v.lanes != nil {
		s = v.lanes.spread
	}
	if v.form != nil {
		s |= v.form.Spread
	}
	return s
}

// Symbol returns the one of a value that is a symbol and no more, or nil.
func (v Value) Symbol() *Symbol {
	if v.form == nil || v.base != 0 || v.lanes != nil || len(v.form.Terms) != 1 {
		return nil
	}
	if term := v.form.Terms[0]; uint64(term.Factor)&fold.Mask(v.Width) == 1 {
		return term.Symbol
	}
	return nil
}

// Fresh returns a new leaf, which may be any value of a range.
func (a *Algebra) Fresh(width uint8, within Interval, spread Spread, source Source) Value {
	if within.Low == within.High && within.Finite() {
		return Constant(uint64(within.Low), width)
	}
	return a.Of(&Symbol{id: a.newID(), Range: within, Spread: spread, Width: width, Source: source})
}

// Any returns a new leaf of which nothing is known but its spread.
func (a *Algebra) Any(width uint8, spread Spread) Value {
	return a.Fresh(width, Limits(width, false), spread, Source{})
}

// Of returns a symbol as a value.
func (a *Algebra) Of(s *Symbol) Value {
	return Value{form: a.formOf([]Term{{1, s}}, s.Width), Width: s.Width}
}

// PerLane returns the known value that a function gives in each lane.
func (a *Algebra) PerLane(width uint8, of func(lane int) uint64) Value {
	a.Work += 2 * int64(a.Lanes)
	first, lowest := of(0), int64(0)
	offsets, uniform := a.scratch, true
	offsets[0] = 0
	for lane := 1; lane < a.Lanes; lane++ {
		offset := fold.SignExtend(of(lane)-first, width)
		offsets[lane] = uint64(offset)
		lowest = min(lowest, offset)
		uniform = uniform && offset == 0
	}
	if uniform {
		return Constant(first, width)
	}
	v := Constant(first+uint64(lowest), width)
	hash := uint64(0)
	for lane := range offsets {
		offsets[lane] -= uint64(lowest)
		hash = mix(hash, offsets[lane])
	}
	v.lanes = a.vectorOf(offsets, hash)
	return v
}

func mix(hash, n uint64) uint64 { return bits.RotateLeft64(hash^n, 23) * 0x9E3779B97F4A7C15 }

func (a *Algebra) vectorOf(offsets []uint64, hash uint64) *vector {
	for _, known := range a.vectors[hash] {
		if slices.Equal(known.offsets, offsets) {
			return known
		}
	}
	a.Work += 2 * int64(a.Lanes)
	v := &vector{id: a.newID(), offsets: slices.Clone(offsets), spread: InWorkgroup}
	for lane, offset := range offsets {
		v.highest = max(v.highest, offset)
		v.alignment |= offset
		if offset != offsets[lane-lane%a.Subgroup] {
			v.spread = Varying
		}
	}
	v.alignment &= -v.alignment
	a.vectors[hash] = append(a.vectors[hash], v)
	return v
}

// formOf returns the form of some sorted terms, which it may change, or nil if they vanish at a width.
func (a *Algebra) formOf(terms []Term, width uint8) *Form {
	a.Work += lookupWork + 4*int64(len(terms))
	kept, hash := terms[:0], uint64(0)
	for _, term := range terms {
		term.Factor = fold.SignExtend(uint64(term.Factor), width)
		if width == 1 {
			term.Factor &= 1
		}
		if term.Factor != 0 {
			kept = append(kept, term)
			hash = mix(mix(hash, uint64(term.Factor)), uint64(term.id))
		}
	}
	if len(kept) == 0 {
		return nil
	}
	if s := kept[0].Symbol; len(kept) == 1 && kept[0].Factor == 1 {
		return a.alone(s)
	}
	first := a.forms[hash]
	for known := first; known != nil; known = known.next {
		if slices.Equal(known.Terms, kept) {
			return known
		}
	}
	f := &Form{id: a.newID(), Terms: make([]Term, len(kept)), next: first}
	copy(f.Terms, kept)
	f.summarise()
	a.forms[hash] = f
	return f
}

func (a *Algebra) alone(s *Symbol) *Form {
	if s.alone.Terms == nil {
		s.term[0] = Term{1, s}
		s.alone = Form{id: a.newID(), Terms: s.term[:]}
		s.alone.summarise()
	}
	return &s.alone
}

// summarise works out what follows from the terms.
func (f *Form) summarise() {
	for _, term := range f.Terms {
		f.Range = f.Range.Plus(term.Range.Times(Point(term.Factor)))
		f.Divisor = GCD(f.Divisor, clamp(term.Factor))
		f.Spread |= term.Spread
	}
	if slices.ContainsFunc(f.Terms, func(term Term) bool { return !Point(term.Factor).Finite() }) {
		f.Divisor = 1
	}
}
