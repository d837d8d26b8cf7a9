package symbolic

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// Op is an operation on scalars: an opcode, or an instruction of GLSL.std.450.
type Op struct {
	Code grammar.Op
	Name string
}

// Core returns the operation of an opcode.
func Core(code grammar.Op) Op { return Op{Code: code} }

// GLSL returns the operation of an extended instruction.
func GLSL(name string) Op { return Op{grammar.OpExtInst, name} }

// The operations that SPIR-V lacks.
const (
	// opNotNegative and opZero test one value. The first takes an exact one.
	opNotNegative grammar.Op = 0xFFFF - iota
	opZero
	opOnlyIf
	// These two only name results in the table of what has been computed.
	opTruncate
	opFloorDiv
)

// Func returns what an operation computes, or nil if that is not modelled.
func (op Op) Func() fold.Func {
	switch op.Code {
	case grammar.OpExtInst:
		return fold.GLSL(op.Name)
	case grammar.OpSelect:
		return func(o *fold.Operands) uint64 { return o.Y*o.X | o.Z*(1-o.X) }
	case opNotNegative:
		return func(o *fold.Operands) uint64 { return fold.Truth(int64(o.X) >= 0) }
	case opZero:
		return func(o *fold.Operands) uint64 { return fold.Truth(o.X == 0) }
	}
	return fold.Core(op.Code)
}

// expression is an operation with its operands. It names their parts by id and
// has no padding between fields, which lets a map hash it in one piece.
type expression struct {
	name         string
	bases        [4]uint64
	lanes, forms [4]int32
	widths       [4]uint8
	code         grammar.Op
	width        uint8
}

func expressionOf(op Op, width uint8, args []Value) expression {
	e := expression{name: op.Name, code: op.Code, width: width}
	for i, arg := range args[:min(len(args), len(e.bases))] {
		e.bases[i], e.widths[i] = arg.base, arg.Width
		if arg.lanes != nil {
			e.lanes[i] = arg.lanes.id
		}
		if arg.form != nil {
			e.forms[i] = arg.form.id
		}
	}
	return e
}

func (a *Algebra) remember(op Op, width uint8, args []Value, compute func() Value) Value {
	a.Work += 2 * lookupWork
	key := expressionOf(op, width, args)
	v, known := a.computed[key]
	if !known {
		v = compute()
		a.computed[key] = v
		a.Work += keepWork
	}
	return v
}

var seed = maphash.MakeSeed()

// symbol returns the one for an expression, whose values lie in a range.
func (a *Algebra) symbol(op Op, width uint8, within Interval, args ...Value) Value {
	if within.Low == within.High && within.Finite() {
		return Constant(uint64(within.Low), width)
	}
	a.Work += 2 * lookupWork
	hash := maphash.Comparable(seed, expressionOf(op, width, args))
	first := a.symbols[hash]
	for s := first; s != nil; s = s.next {
		if s.Op == op && s.Width == width && slices.Equal(s.Args, args) {
			return Value{form: &s.alone, Width: width}
		}
	}
	s := &Symbol{id: a.newID(), Range: within, Width: width, Op: op, Args: make([]Value, len(args)), next: first}
	copy(s.Args, args)
	for _, arg := range args {
		s.Spread |= arg.Spread()
		s.Signed = s.Signed || op.Code != grammar.OpLoad && arg.comesOfSigned()
	}
	a.symbols[hash] = s
	a.Work += keepWork
	return a.Of(s)
}

// Apply returns the result of an operation on up to four integers or booleans.
func (a *Algebra) Apply(op Op, width uint8, args ...Value) Value {
	switch op.Code {
	case grammar.OpIAdd:
		return a.Add(args[0], args[1])
	case grammar.OpISub:
		return a.Sub(args[0], args[1])
	case grammar.OpIMul:
		return a.Mul(args[0], args[1])
	case grammar.OpSNegate:
		return a.Scale(args[0], -1)
	case grammar.OpNot:
		return a.Sub(Constant(^uint64(0), width), args[0])
	case grammar.OpLogicalNot:
		return a.Not(args[0])
	}
	if result, ok := a.foldConstants(op, width, args); ok {
		return result
	}
	return a.remember(op, width, args, func() Value {
		if result, ok := a.foldLanes(op, width, args); ok {
			return result
		}
		return a.simplify(op, width, args)
	})
}

// Approximate returns the result of an operation that GPUs do not all compute
// alike, such as one on floats. It is the same wherever the operands are.
func (a *Algebra) Approximate(op Op, width uint8, signed bool, args ...Value) Value {
	op.Name += approximately
	return a.symbol(op, width, Limits(width, signed), args...)
}

const approximately = "~"

func operandsAt(lane int, width uint8, args []Value) fold.Operands {
	last := len(args) - 1
	return fold.Operands{
		X: args[0].Lane(lane), Y: args[min(1, last)].Lane(lane),
		Z: args[min(2, last)].Lane(lane), W: args[min(3, last)].Lane(lane),
		Width: args[0].Width, Out: width,
	}
}

func (a *Algebra) foldConstants(op Op, width uint8, args []Value) (Value, bool) {
	for _, arg := range args {
		if _, ok := arg.Constant(); !ok {
			return Value{}, false
		}
	}
	fn := op.Func()
	if fn == nil {
		return Value{}, false
	}
	n, defined := a.evaluate(fn, operandsAt(0, width, args))
	return Constant(n, width), defined
}

// evaluate calls a function, without the allocation that a pointer to a local would cost.
func (a *Algebra) evaluate(fn fold.Func, operands fold.Operands) (n uint64, defined bool) {
	a.operands = operands
	n = fn(&a.operands)
	return n, !a.operands.Undefined
}

func (a *Algebra) foldLanes(op Op, width uint8, args []Value) (Value, bool) {
	fn := op.Func()
	if fn == nil || slices.ContainsFunc(args, func(v Value) bool { return !v.Known() }) {
		return Value{}, false
	}
	a.Work += 4 * int64(a.Lanes)
	defined := true
	result := a.PerLane(width, func(lane int) uint64 {
		n, ok := a.evaluate(fn, operandsAt(lane, width, args))
		defined = defined && ok
		return n
	})
	return result, defined
}

func (a *Algebra) simplify(op Op, width uint8, args []Value) Value {
	x, y := args[0], args[min(1, len(args)-1)]
	switch op.Code {
	case grammar.OpUConvert, grammar.OpSConvert, grammar.OpConvertPtrToU, grammar.OpConvertUToPtr:
		if width > x.Width {
			x = a.exact(x, op.Code == grammar.OpSConvert)
		}
		return a.Truncate(x, width)
	case grammar.OpSelect:
		return a.Select(x, y, args[2])
	case grammar.OpLogicalAnd:
		return a.And(x, y)
	case grammar.OpLogicalOr:
		return a.Or(x, y)
	case grammar.OpLogicalEqual:
		return a.Select(x, y, a.Not(y))
	case grammar.OpLogicalNotEqual:
		return a.Select(x, a.Not(y), y)
	case grammar.OpBitFieldUExtract:
		if result, ok := a.field(x, y, args[2]); ok {
			return result
		}
	case opNotNegative:
		return a.NotNegative(x)
	case opOnlyIf:
		return a.OnlyIf(x, y)
	case opZero:
		return a.Equal(x, Constant(0, x.Width))
	}
	if result, ok := a.compare(op.Code, x, y); ok {
		return result
	}
	if result, ok := a.arithmetic(op.Code, x, y); ok {
		return result
	}
	return a.symbol(op, width, rangeOf(op, width, args), args...)
}

// rangeOf returns what the result of an operation can be, where that is defined.
func rangeOf(op Op, width uint8, args []Value) Interval {
	last := len(args) - 1
	x, y, z := args[0].Range(false), args[min(1, last)].Range(false), args[last].Range(false)
	sx, sy, sz := args[0].Range(true), args[min(1, last)].Range(true), args[last].Range(true)
	switch op {
	case Core(grammar.OpUDiv):
		if !x.Finite() {
			return x
		}
		return Interval{x.Low / max(y.High, 1), x.High / max(y.Low, 1)}
	case Core(grammar.OpShiftRightLogical):
		if !x.Finite() {
			return x
		}
		return Interval{x.Low >> min(y.High, 63), x.High >> min(y.Low, 63)}
	case Core(grammar.OpUMod):
		if !y.Finite() {
			return Interval{0, x.High}
		}
		return Interval{0, min(x.High, max(y.High-1, 1))}
	case Core(grammar.OpBitwiseAnd):
		return Interval{0, min(x.High, y.High)}
	case Core(grammar.OpBitwiseOr), Core(grammar.OpBitwiseXor):
		return Limits(uint8(bits.Len64(uint64(x.High|y.High))), false)
	case Core(grammar.OpShiftLeftLogical):
		if shifted := x.Times(Interval{1 << min(y.Low, 61), 1 << min(y.High, 61)}); shifted.Within(Limits(width, false)) {
			return shifted
		}
	case Core(grammar.OpBitCount):
		return Interval{0, int64(args[0].Width)}
	case Core(grammar.OpBitFieldUExtract):
		return Limits(uint8(min(z.High, int64(width))), false)
	case Core(grammar.OpSDiv), Core(grammar.OpShiftRightArithmetic):
		if sx.Low >= 0 && sy.Low >= 0 {
			return Interval{0, sx.High}
		}
		return Limits(width, true)
	case Core(grammar.OpSMod), Core(grammar.OpSRem):
		if sy.Low > 0 && sy.Finite() && (sx.Low >= 0 || op.Code == grammar.OpSMod) {
			return Interval{0, sy.High - 1}
		}
		return Limits(width, true)
	case GLSL("UMin"):
		return Interval{min(x.Low, y.Low), min(x.High, y.High)}
	case GLSL("UMax"):
		return Interval{max(x.Low, y.Low), max(x.High, y.High)}
	case GLSL("UClamp"):
		return y.Hull(z)
	case GLSL("SMin"):
		return Interval{min(sx.Low, sy.Low), min(sx.High, sy.High)}
	case GLSL("SMax"):
		return Interval{max(sx.Low, sy.Low), max(sx.High, sy.High)}
	case GLSL("SClamp"):
		return sy.Hull(sz)
	case GLSL("FindILsb"), GLSL("FindUMsb"), GLSL("FindSMsb"):
		return Interval{-1, int64(args[0].Width) - 1}
	case GLSL("SAbs"), GLSL("SSign"), Core(grammar.OpBitFieldSExtract):
		return Limits(width, true)
	}
	return Limits(width, false)
}
