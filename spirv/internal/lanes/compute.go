package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// instruction walks one that is neither a phi nor a terminator, and returns those who get past it.
func (w *walker) instruction(s *state, in spirv.Inst) *state {
	need := w.Slice.Need(in.Index())
	if memory.Gathers(w.Pipeline.Constants, in) || in.Op().Class() == grammar.ClassBarrier {
		w.arrive(s, in.Index())
	}
	switch op := in.Op(); {
	case op == grammar.OpFunctionCall:
		return w.call(s, in)
	case op == grammar.OpVariable:
		w.variable(s, in)
	case memory.BaseArg(op) != 0 && memory.SpaceOf(in) != memory.NoSpace:
		w.derivePointer(s, in)
	case op == grammar.OpLoad:
		w.define(s, in, w.load(s, in, w.pointer(s, view.Load(in).Pointer())))
	case op == grammar.OpStore && need < slice.All:
		w.store(s, in, w.pointer(s, view.Store(in).Pointer()), nil)
	case op == grammar.OpStore:
		w.store(s, in, w.pointer(s, view.Store(in).Pointer()), w.value(s, view.Store(in).Value()))
	case op == grammar.OpCopyMemory:
		values := w.load(s, in, w.pointer(s, view.Copy(in).Source()))
		w.store(s, in, w.pointer(s, view.Copy(in).Target()), values)
	case op.Class() == grammar.ClassBarrier:
		w.barrier(s, in)
	case memory.Pure(in) && !memory.Grouped(in) && !memory.ReadsClock(in):
		if op.HasType() {
			w.define(s, in, w.compute(s, in))
		}
	case op.Class() == grammar.ClassNonUniform && need == slice.All:
		w.define(s, in, w.subgroupOperation(s, in))
	default:
		return w.other(s, in)
	}
	return s
}

// compute returns the result of an instruction that only computes. A cooperative
// matrix is one scalar, which is uniform only if all its elements are equal.
func (w *walker) compute(s *state, in spirv.Inst) []symbolic.Value {
	o, shape := view.OperationOf(in), w.shapes.OfValue(in)
	if result, ok := w.rearrange(s, o, shape); ok && len(result) == w.count(shape) {
		return result
	}
	var spread symbolic.Spread
	operands := make([][]symbolic.Value, 0, 4)
	for operand := range in.Operands() {
		if operand.Kind != grammar.KindIdRef {
			continue
		}
		if def := in.Def(operand.Arg); def.Op().HasType() {
			operands = append(operands, w.used(s, def))
			spread |= spreadOf(operands[len(operands)-1])
			if view.IsMatrix(def.Type()) { // Each invocation has other elements.
				spread |= symbolic.Varying
			}
		}
	}
	if result, ok := w.componentwise(s, o, shape, operands); ok {
		return result
	}
	return w.unknown(shape, spread)
}

// rearrange returns the result of an operation that only moves scalars, if it is one.
func (w *walker) rearrange(s *state, o view.Operation, shape *types.Shape) (result []symbolic.Value, ok bool) {
	operand := func(i int) []symbolic.Value { return w.value(s, o.Operand(i)) }
	switch o.Op {
	case grammar.OpCopyObject, grammar.OpCopyLogical, grammar.OpExpectKHR, grammar.OpImage:
		return operand(0), true
	case grammar.OpArrayLength, grammar.OpImageQuerySize, grammar.OpImageQuerySizeLod:
		return w.size(s, o, shape)
	case grammar.OpBitcast:
		from := w.shapes.OfValue(o.Operand(0)).Component()
		for i := 0; shape.Component().Signed && !from.Signed && i < len(operand(0)); i++ {
			operand(0)[i].ReadAsSigned()
		}
		return operand(0), from.Bits != 0 && from.Bits == shape.Component().Bits
	case grammar.OpCompositeExtract:
		if view.IsMatrix(o.Operand(0).Type()) {
			return w.unknown(shape, spreadOf(w.used(s, o.Operand(0)))), true
		}
		from := w.shapes.OfValue(o.Operand(0))
		part, ok := from.PartAt(o.Literals(1))
		if !ok {
			return w.unknown(shape, symbolic.Varying), true
		}
		if composite := operand(0); len(composite) == int(from.Slots) && !w.lumped(from) {
			return composite[part.Slot:][:part.Slots], true
		}
	case grammar.OpCompositeInsert:
		part, ok := shape.PartAt(o.Literals(2))
		if result = slices.Clone(operand(1)); ok && !w.lumped(shape) && len(result) == int(shape.Slots) {
			copy(result[part.Slot:], operand(0))
			return result, true
		}
	case grammar.OpCompositeConstruct, grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		for i := 0; i < o.Len() && len(result) <= maxScalars; i++ {
			result = append(result, operand(i)...)
		}
		return result, shape.Kind == types.Composite && !w.lumped(shape)
	case grammar.OpVectorShuffle:
		both := slices.Concat(operand(0), operand(1), []symbolic.Value{{}})
		for _, picked := range o.Literals(2) {
			result = append(result, both[min(int(picked), len(both)-1)])
		}
		return result, shape.Kind == types.Composite
	case grammar.OpSelect:
		return w.selectValue(w.used(s, o.Operand(0)), operand(1), operand(2))
	}
	return nil, false
}

func (w *walker) selectValue(conditions, x, y []symbolic.Value) (result []symbolic.Value, ok bool) {
	if len(x) != len(y) || len(conditions) == 0 {
		return nil, false
	}
	for i := range x {
		condition := conditions[i%len(conditions)]
		switch {
		case condition.Width != 1, x[i].Defined() && y[i].Defined() && x[i].Width != y[i].Width:
			return nil, false
		default:
			result = append(result, w.choose(condition, x[i], y[i]))
		}
	}
	return result, true
}

// componentwise returns the result of an operation on each component, if it is one.
func (w *walker) componentwise(s *state, o view.Operation, shape *types.Shape, operands [][]symbolic.Value) ([]symbolic.Value, bool) {
	to := shape.Component()
	if len(operands) == 0 || len(operands) > 4 || len(operands) != o.Len() || to.Bits == 0 || shape.Array || w.lumped(shape) {
		return nil, false
	}
	from := w.shapes.OfValue(o.Operand(0)).Component()
	if o.Op == grammar.OpAll || o.Op == grammar.OpAny {
		return w.allOrAny(o.Op, operands[0]), from.Kind == types.Boolean
	}
	op := symbolic.Op{Code: o.Op, Name: view.GLSL(o.Inst)}
	misfit := func(operand []symbolic.Value) bool { return len(operand) != 1 && len(operand) != int(shape.Slots) }
	if op.Func() == nil || from.Bits == 0 || slices.ContainsFunc(operands, misfit) {
		return nil, false
	}
	result := make([]symbolic.Value, shape.Slots)
	var room [4]symbolic.Value
	args := room[:len(operands)]
	for i := range result {
		for j, operand := range operands {
			args[j] = operand[i%len(operand)]
		}
		switch {
		case !from.IsFloat() && !to.IsFloat() && wellTyped(op, width(to), args):
			result[i] = w.integerOperation(s, op, width(to), args)
		case fold.Comparison(o.Op) != nil && from.Kind == types.Float && len(args) == 2 && args[0].Known() && args[1].Known():
			result[i] = w.Apply(op, width(to), args...)
		default:
			result[i] = w.Approximate(op, width(to), to.Signed, args...)
		}
	}
	return result, true
}

// integerOperation is [symbolic.Algebra.Apply], but compares an unsigned
// difference as it stands where the guards say that it is not below zero.
func (w *walker) integerOperation(s *state, op symbolic.Op, width uint8, args []symbolic.Value) symbolic.Value {
	signed, compares := signedComparisons[op.Code]
	if !compares || s == nil || s.guards == nil || args[0].Width != 32 {
		return w.Apply(op, width, args...)
	}
	var exact [2]symbolic.Value
	gained := false
	for i, arg := range args {
		exact[i] = w.Exact(arg, false)
		if sum := w.Index(arg); sum != exact[i] && slices.ContainsFunc(arg.Terms(), isSubtracted) {
			if notNegative, _, _ := w.reduce(s, w.NotNegative(sum), 0); notNegative == symbolic.True {
				exact[i], gained = sum, true
			}
		}
	}
	if !gained {
		return w.Apply(op, width, args...)
	}
	return w.Apply(symbolic.Core(signed), width, exact[:]...)
}

func isSubtracted(term symbolic.Term) bool { return term.Factor < 0 }

var signedComparisons = map[grammar.Op]grammar.Op{
	grammar.OpULessThan: grammar.OpSLessThan, grammar.OpULessThanEqual: grammar.OpSLessThanEqual,
	grammar.OpUGreaterThan: grammar.OpSGreaterThan, grammar.OpUGreaterThanEqual: grammar.OpSGreaterThanEqual,
}

// wellTyped reports whether operands have the widths that the algebra expects
// of an operation. Not every operand's type has been validated.
func wellTyped(op symbolic.Op, result uint8, args []symbolic.Value) bool {
	first, last := args[0].Width, args[len(args)-1].Width
	switch code := op.Code; {
	case code == grammar.OpUConvert, code == grammar.OpSConvert, code == grammar.OpBitCount,
		code == grammar.OpConvertPtrToU, code == grammar.OpConvertUToPtr:
		return first > 1 && result > 1
	case code == grammar.OpShiftLeftLogical, code == grammar.OpShiftRightLogical, code == grammar.OpShiftRightArithmetic:
		return first == result && first > 1
	case fold.Comparison(code) != nil:
		return result == 1 && first == last
	}
	logical := op.Code.Class() == grammar.ClassRelationalAndLogical
	return first == result && last == result && logical == (result == 1)
}

func (w *walker) allOrAny(op grammar.Op, components []symbolic.Value) []symbolic.Value {
	result, join := symbolic.True, w.And
	if op == grammar.OpAny {
		result, join = symbolic.False, w.Or
	}
	for _, component := range components {
		if component.Width == 1 {
			result = join(result, component)
		}
	}
	return []symbolic.Value{result}
}
