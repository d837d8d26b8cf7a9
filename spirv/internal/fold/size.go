package fold

import (
	"fmt"
	"maps"
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Extent is one dimension of a workgroup's size.
type Extent struct {
	// Size is 0 if it is not known.
	Size uint32
	// Open is set if specialization could still change it.
	Open bool
	// From is the scalar constant that gives it, if one does.
	From spirv.ID
}

// Size is a workgroup's.
type Size [3]Extent

// builtInSize is what the constants that are decorated as WorkgroupSize agree on.
type builtInSize struct {
	Size
	declared bool
}

// WorkgroupSize returns an entry function's: from the WorkgroupSize built-in,
// which overrides the execution modes, or else from LocalSize or LocalSizeId.
//
// Linking leaves the built-in of each module, and nothing says which entry
// point one was meant for. Along an axis on which the candidates disagree, the
// size is not known.
func (c *Constants) WorkgroupSize(entry program.FuncID) Size {
	if c.resized != [3]uint32{} {
		return Size{{Size: c.resized[0]}, {Size: c.resized[1]}, {Size: c.resized[2]}}
	}
	var own Size
	switch mode := c.p.SizeMode(entry); mode.Op() {
	case grammar.OpExecutionMode:
		own = Size{{Size: mode.Arg(2)}, {Size: mode.Arg(3)}, {Size: mode.Arg(4)}}
	case grammar.OpExecutionModeId:
		own = Size{c.extent(mode.Def(2)), c.extent(mode.Def(3)), c.extent(mode.Def(4))}
	}
	builtIn := c.builtInSize()
	if !builtIn.declared {
		return own
	}
	size := builtIn.Size
	for axis, extent := range own {
		if len(c.p.Entries) > 1 && extent != (Extent{}) && c.defaultOf(extent) != c.defaultOf(size[axis]) {
			size[axis] = Extent{}
		}
	}
	return size
}

// Resized returns the constants of the module with another workgroup size. An
// extent that is a specialization constant takes that on.
func (c *Constants) Resized(size [3]uint32) (*Constants, error) {
	spec := Specialization{}
	maps.Copy(spec, c.spec)
	for _, entry := range c.p.Entries {
		for axis, extent := range c.WorkgroupSize(entry.Func) {
			d := c.p.Decorations(extent.From)
			if !d.Is(program.HasSpecID) {
				continue
			}
			if given, ok := spec[d.SpecID]; ok && given.Int != uint64(size[axis]) {
				const format = "--local-size makes constant %d, which sizes the workgroup, %d; it is %d too"
				return nil, fmt.Errorf(format, d.SpecID, size[axis], given.Int)
			}
			spec[d.SpecID] = Number{Int: uint64(size[axis]), Float: float64(size[axis])}
		}
	}
	resized := New(c.p, spec)
	resized.resized = size
	return resized, nil
}

// Patched reports whether a constant is the workgroup size, and the application replaces that.
func (c *Constants) Patched(def spirv.Inst) bool {
	d := func() program.Decorations { return c.p.Decorations(def.Result()) }
	return c.resized != [3]uint32{} && IsConstant(def) && d().Is(program.HasBuiltIn) && d().BuiltIn == grammar.BuiltInWorkgroupSize
}

func (c *Constants) extent(def spirv.Inst) Extent {
	e := extentOf(c.Of(def))
	e.From = def.Result()
	return e
}

func extentOf(value Constant) Extent {
	if value.Unknown != 0 {
		return Extent{Open: value.Open}
	}
	return Extent{Size: uint32(min(value.Bits, math.MaxUint32)), Open: value.Open}
}

// defaultOf returns an extent's size as a compiler would have put it in LocalSize.
func (c *Constants) defaultOf(e Extent) uint32 {
	if from := c.p.Def(e.From); from.Op() == grammar.OpSpecConstant {
		return uint32(literal(from).Bits)
	}
	return e.Size
}

func (c *Constants) builtInSize() *builtInSize {
	if c.sizes != nil {
		return c.sizes
	}
	c.sizes = new(builtInSize)
	for _, constant := range c.p.SizeConstants() {
		size := c.sizeFrom(constant)
		if !c.sizes.declared {
			*c.sizes = builtInSize{size, true}
		}
		for axis, known := range c.sizes.Size {
			other := size[axis]
			if known != other && (known.Open || other.Open || known.Size != other.Size) {
				c.sizes.Size[axis] = Extent{}
			}
		}
	}
	return c.sizes
}

func (c *Constants) sizeFrom(vector spirv.Inst) (size Size) {
	for axis := range size {
		if op := vector.Op(); op == grammar.OpConstantComposite || op == grammar.OpSpecConstantComposite {
			size[axis] = c.extent(view.OperationOf(vector).Operand(axis))
		} else {
			size[axis] = extentOf(c.Of(vector).Part(int64(axis)))
		}
	}
	return size
}
