package lanes

import (
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// input returns the scalars of an Input variable.
func (w *walker) input(variable spirv.Inst) []symbolic.Value {
	d, shape := w.Program.Decorations(variable.Result()), w.shapes.Pointee(variable)
	if d.Is(program.HasBuiltIn) && shape.Component().Kind == types.Integer && !shape.Array && shape.Slots <= 4 {
		if words := w.builtIn(d.BuiltIn); words != nil {
			values := make([]symbolic.Value, shape.Slots)
			for i := range values {
				values[i] = w.Apply(symbolic.Core(grammar.OpUConvert), shape.Component().Bits, words[i])
			}
			return values
		}
	}
	stages := []grammar.ExecutionModel{w.Entry.Stage}
	if memory.UniformInput(w.Program, variable, stages) {
		return w.unknown(shape, 0)
	}
	return w.unknown(shape, symbolic.Varying)
}

// builtIn returns the four words of one that depends on the ids and the sizes, or nil.
func (w *walker) builtIn(b grammar.BuiltIn) []symbolic.Value {
	words, known := w.builtIns[b]
	if !known {
		for i := range 4 {
			if v := w.builtInWord(b, i); v.Defined() {
				words = append(words, v)
			}
		}
		w.builtIns[b] = words
	}
	return words
}

func (w *walker) builtInWord(b grammar.BuiltIn, i int) symbolic.Value {
	axis := min(i, 2)
	switch b {
	case grammar.BuiltInWorkgroupId:
		return w.workgroupID(axis)
	case grammar.BuiltInNumWorkgroups:
		return w.workgroups(axis)
	case grammar.BuiltInGlobalInvocationId:
		start := w.Mul(w.builtIn(grammar.BuiltInWorkgroupId)[axis], w.extent(axis))
		return w.Add(start, w.builtIn(grammar.BuiltInLocalInvocationId)[axis])
	case grammar.BuiltInInvocationId:
		if w.Entry.Stage != grammar.ExecutionModelTessellationControl {
			return symbolic.Value{}
		}
	}
	ofSubgroups := pipeline.OfSubgroups(b)
	w.UsesSubgroups = w.UsesSubgroups || ofSubgroups
	if !w.sized || ofSubgroups && w.SubgroupSize == 0 {
		return w.anyBuiltInWord(b, axis)
	}
	if _, ok := w.group.BuiltIn(b, 0, uint32(w.Subgroup)); !ok {
		return symbolic.Value{}
	}
	return w.PerLane(32, func(lane int) uint64 {
		value, _ := w.group.BuiltIn(b, lane, uint32(w.Subgroup))
		return uint64(value[i])
	})
}

// maxWorkgroups is how many a dispatch is taken to have at most along an axis, unless the user says.
const maxWorkgroups = math.MaxInt32

func (w *walker) workgroupID(axis int) symbolic.Value {
	ids := symbolic.Interval{High: maxWorkgroups}
	switch count := int64(w.Pipeline.Options.Dispatch[axis]); {
	case count == 1:
		return symbolic.Constant(0, 32)
	case count > 1:
		ids.High = count - 1
	}
	return w.Fresh(32, ids, 0, symbolic.Source{Kind: symbolic.Group, Axis: axis})
}

func (w *walker) workgroups(axis int) symbolic.Value {
	if count := w.Pipeline.Options.Dispatch[axis]; count != 0 {
		return symbolic.Constant(uint64(count), 32)
	}
	counts := symbolic.Interval{Low: 1, High: maxWorkgroups}
	return w.Fresh(32, counts, 0, symbolic.Source{Kind: symbolic.Groups, Axis: axis})
}

// anyBuiltInWord is builtInWord where the size of the workgroup or of a subgroup is not known.
func (w *walker) anyBuiltInWord(b grammar.BuiltIn, axis int) symbolic.Value {
	below := func(limit int64, spread symbolic.Spread) symbolic.Value {
		return w.Fresh(32, symbolic.Interval{High: limit - 1}, spread, symbolic.Source{})
	}
	switch b {
	case grammar.BuiltInLocalInvocationId:
		extent := w.extent(axis)
		id := below(min(extent.Range(false).High, maxExtent), symbolic.Varying)
		if inside := w.Apply(symbolic.Core(grammar.OpULessThan), 1, id, extent); !inside.Known() {
			w.Facts = append(w.Facts, inside)
		}
		return id
	case grammar.BuiltInLocalInvocationIndex, grammar.BuiltInInvocationId:
		return below(maxExtent, symbolic.Varying)
	case grammar.BuiltInWorkgroupSize:
		return w.extent(axis)
	case grammar.BuiltInSubgroupSize:
		return w.subgroupSize()
	case grammar.BuiltInNumSubgroups:
		return w.Add(below(maxExtent, 0), symbolic.Constant(1, 32))
	case grammar.BuiltInSubgroupId:
		return below(maxExtent, symbolic.InWorkgroup)
	case grammar.BuiltInSubgroupLocalInvocationId:
		return below(w.subgroupSize().Range(false).High, symbolic.Varying)
	}
	return symbolic.Value{}
}

// maxExtent is more invocations than a workgroup has on any device.
const maxExtent = 1 << 24

// extent returns the workgroup's size along an axis.
func (w *walker) extent(axis int) symbolic.Value {
	if w.sized {
		return symbolic.Constant(uint64(w.group.Size[axis]), 32)
	}
	switch e := w.Pipeline.Constants.WorkgroupSize(w.Entry.Func)[axis]; {
	case e.Size != 0 && !e.Open:
		return symbolic.Constant(uint64(e.Size), 32)
	case w.Program.Def(e.From).Op() == grammar.OpSpecConstant:
		return w.Truncate(w.constant(nil, w.Program.Def(e.From))[0], 32)
	}
	return w.Any(32, 0)
}
