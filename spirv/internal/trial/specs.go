package trial

import (
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Sized returns the pipelines in which to try a shader, the likeliest first.
// The defaults do, except that an extent of the workgroup is often left at 1
// for the application to set, and a single invocation meets nobody.
func Sized(source slice.Shader) (choices []*pipeline.Pipeline, guessed bool) {
	pl, p := source.Pipeline, source.Program
	var unset []uint32
	invocations := uint64(1)
	for _, extent := range pl.Constants.WorkgroupSize(source.Entry.Func) {
		d := p.Decorations(extent.From)
		if extent.Size != 1 || !extent.Open || !d.Is(program.HasSpecID) {
			invocations *= uint64(extent.Size)
		} else if size := meantSize(pl, p, d.SpecID); size > 1 {
			pl, guessed = pl.Guess(d.SpecID, size), true
			invocations *= size
		} else {
			unset = append(unset, d.SpecID)
		}
	}
	// Beside a fixed axis, 1 along a later one is usually meant.
	first := pl.Constants.WorkgroupSize(source.Entry.Func)[0]
	if unset == nil || invocations > 1 && first.Size > 1 || invocations == 0 {
		return []*pipeline.Pipeline{pl}, guessed
	}
	for _, size := range [...]uint64{64, 16, 4} {
		if size*invocations <= 1024 {
			choices = append(choices, pl.Guess(unset[0], size))
		}
	}
	if choices == nil {
		return []*pipeline.Pipeline{pl}, guessed
	}
	return choices, true
}

// meantSize returns the default of another constant with an extent's id. The source may declare one.
func meantSize(pl *pipeline.Pipeline, p *program.Program, id uint32) (size uint64) {
	for _, c := range pipeline.SpecConstants(p) {
		if c.ID == id {
			size = max(size, pl.Constants.Of(c.Def).Bits)
		}
	}
	return size
}

// Switch is another value for a specialization constant.
type Switch struct {
	ID    uint32
	Value uint64
}

// Switches lists the values that would lead a shader's slice another way: the
// opposite of each boolean that is not given, and for such a number, each flag in
// it the other way and what it is compared with. Other numbers are left alone, as they usually have to suit each other.
func Switches(source slice.Shader) []Switch { return switches(source, nil) }

// SwitchesOfModes leaves out those that would make up a size or a stride: the slice also computes
// with the constant, and names no such value. Shaders often take 0 for "not known yet".
func SwitchesOfModes(source slice.Shader) []Switch {
	amounts := map[spirv.Index]bool{}
	for in := range source.Program.All() {
		if source.Slice.Need(in.Index()) != slice.All || isTest(view.OperationOf(in).Op) {
			continue
		}
		for o := range in.Operands() {
			if o.Kind == grammar.KindIdRef && in.Def(o.Arg).Op() == grammar.OpSpecConstant {
				amounts[in.Def(o.Arg).Index()] = true
			}
		}
	}
	return switches(source, amounts)
}

// isTest reports whether an operation compares two integers, or picks bits of one.
func isTest(op grammar.Op) bool {
	return fold.Comparison(op) != nil && op <= grammar.OpSLessThanEqual || op == grammar.OpBitwiseAnd
}

// switches gives the constants of amounts only the values that they are compared with.
func switches(source slice.Shader, amounts map[spirv.Index]bool) (all []Switch) {
	p, constants := source.Program, source.Pipeline.Constants
	listed := map[Switch]bool{}
	add := func(def spirv.Inst, values ...uint64) {
		d, now := p.Decorations(def.Result()), constants.Of(def)
		for _, value := range values {
			if s := (Switch{d.SpecID, value}); d.Is(program.HasSpecID) && now.Open && value != now.Bits && !listed[s] {
				listed[s], all = true, append(all, s)
			}
		}
	}
	for in := range p.All() {
		if source.Slice.Need(in.Index()) != slice.All {
			continue
		}
		switch o := view.OperationOf(in); {
		case in.Op() == grammar.OpSpecConstantTrue, in.Op() == grammar.OpSpecConstantFalse:
			add(in, 0, 1)
		case in.Op() == grammar.OpSwitch:
			for literal := range view.Switch(in).Cases() {
				add(in.Def(0), literal)
			}
		case isTest(o.Op):
			for side := range 2 {
				constant, other := o.Operand(side), o.Operand(1-side)
				n, isNumber := other.Uint()
				if !isNumber || constant.Op() != grammar.OpSpecConstant {
					continue
				}
				values := otherSide(o.Op, side, constants.Of(constant).Bits, n)
				if !amounts[constant.Index()] || slices.Contains(values, n) {
					add(constant, values...)
				}
			}
		}
	}
	return all
}

// otherSide returns the nearest value to n, if there is one, that changes the result of comparing a constant with n.
func otherSide(op grammar.Op, side int, now, n uint64) []uint64 {
	if op == grammar.OpBitwiseAnd {
		if bits.OnesCount64(n) != 1 { // a field, not a flag
			return nil
		}
		return []uint64{now ^ n}
	}
	compare := func(value uint64) uint64 {
		operands := fold.Operands{X: value, Y: n, Width: 32, Out: 1}
		if side == 1 {
			operands.X, operands.Y = n, value
		}
		return fold.Comparison(op)(&operands)
	}
	near := []uint64{n, n + 1, max(n, 1) - 1}
	i := slices.IndexFunc(near, func(value uint64) bool { return compare(value) != compare(now) })
	if i < 0 {
		return nil
	}
	return near[i : i+1]
}

// Nudges lists small changes to the integer constants in a shader's slice that
// are not given and do not size its workgroup.
func Nudges(source slice.Shader) (all []Switch) {
	constants := source.Pipeline.Constants
	sizes := map[uint32]bool{}
	for _, extent := range constants.WorkgroupSize(source.Entry.Func) {
		d := source.Program.Decorations(extent.From)
		sizes[d.SpecID] = sizes[d.SpecID] || d.Is(program.HasSpecID)
	}
	open := slices.DeleteFunc(pipeline.SpecConstants(source.Program), func(c pipeline.SpecConstant) bool {
		isInteger := constants.Types.OfValue(c.Def).Kind == types.Integer
		return !isInteger || sizes[c.ID] || !constants.Of(c.Def).Open || source.Slice.Need(c.Def.Index()) != slice.All
	})
	for _, step := range [...]int64{1, -1, 2, -2, 3, 4} {
		for _, c := range open {
			if value := int64(constants.Of(c.Def).Bits) + step; value >= 0 {
				all = append(all, Switch{c.ID, uint64(value)})
			}
		}
	}
	return all
}

// Resizings lists larger values for the extents of a workgroup that are open constants.
func Resizings(source slice.Shader) (all []Switch) {
	group, _ := source.Pipeline.Workgroup(source.Entry)
	for factor := 2; factor <= 3 && factor*group.Invocations() <= symbolic.MaxLanes; factor++ {
		for _, extent := range source.Pipeline.Constants.WorkgroupSize(source.Entry.Func) {
			if d := source.Program.Decorations(extent.From); extent.Open && d.Is(program.HasSpecID) {
				all = append(all, Switch{d.SpecID, uint64(factor) * uint64(extent.Size)})
			}
		}
	}
	return all
}
