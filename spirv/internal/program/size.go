package program

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Extent is one dimension of a workgroup's size.
type Extent struct {
	// Size is 0 where the module does not fix it.
	Size uint32
	// From is the constant that gives it, if one does. It may be a
	// specialization constant, or the whole vector if that is an operation.
	From spirv.ID
}

// modes is what the execution modes say of one entry function.
type modes struct {
	size    [3]Extent
	maximal bool
}

// WorkgroupSize returns an entry function's: from the WorkgroupSize built-in,
// which overrides the execution modes, or else from LocalSize or LocalSizeId.
//
// Linking leaves the built-in of each module, and nothing says which entry
// point one was meant for. Along an axis on which the candidates disagree, the
// extent is zero.
func (p *Program) WorkgroupSize(entry FuncID) [3]Extent {
	p.findModes()
	declared := p.modes[entry].size
	if p.builtInSize == nil {
		return declared
	}
	size := *p.builtInSize
	for axis, own := range declared {
		if len(p.Entries) > 1 && own != (Extent{}) && p.defaultOf(own) != p.defaultOf(size[axis]) {
			size[axis] = Extent{}
		}
	}
	return size
}

// defaultOf returns an extent's size if nothing is specialized, or 0 if that takes an operation.
func (p *Program) defaultOf(e Extent) uint32 {
	if from := p.Def(e.From); from.Op() == grammar.OpSpecConstant {
		return from.Arg(2)
	}
	return e.Size
}

// addBuiltInSize takes a constant that is decorated as WorkgroupSize.
func (p *Program) addBuiltInSize(constant spirv.Inst) {
	var size [3]Extent
	for axis := range size {
		switch constant.Op() {
		case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
			size[axis] = extentOf(constant.Def(2 + axis))
		default:
			size[axis].From = constant.Result()
		}
	}
	if p.builtInSize == nil {
		p.builtInSize = &size
	}
	for axis, known := range p.builtInSize {
		if known != size[axis] && (known.Size == 0 || known.Size != size[axis].Size) {
			p.builtInSize[axis] = Extent{}
		}
	}
}

// MaximallyReconverges reports whether an entry function asks for that.
func (p *Program) MaximallyReconverges(entry FuncID) bool {
	p.findModes()
	return p.modes[entry].maximal
}

func extentOf(constant spirv.Inst) Extent {
	size, _ := constant.Uint()
	return Extent{uint32(size), constant.Result()}
}

func (p *Program) findModes() {
	if p.modes != nil {
		return
	}
	p.modes = map[FuncID]modes{}
	sizes := map[spirv.ID]bool{} // what is decorated as WorkgroupSize
	for in := range p.Range(0, p.Globals) {
		switch op := in.Op(); {
		case op == grammar.OpDecorate && grammar.Decoration(in.Arg(1)) == grammar.DecorationBuiltIn:
			if grammar.BuiltIn(in.Arg(2)) == grammar.BuiltInWorkgroupSize {
				sizes[in.ID(0)] = true
			}
		case op == grammar.OpGroupDecorate && sizes[in.ID(0)]:
			for _, target := range in.Args()[1:] {
				sizes[spirv.ID(target)] = true
			}
		case op.Class() == grammar.ClassConstantCreation && sizes[in.Result()]:
			p.addBuiltInSize(in)
		case op == grammar.OpExecutionMode || op == grammar.OpExecutionModeId:
			f := p.Func(in.ID(0))
			m := p.modes[f]
			switch grammar.ExecutionMode(in.Arg(1)) {
			case grammar.ExecutionModeLocalSize:
				m.size = [3]Extent{{Size: in.Arg(2)}, {Size: in.Arg(3)}, {Size: in.Arg(4)}}
			case grammar.ExecutionModeLocalSizeId:
				m.size = [3]Extent{extentOf(in.Def(2)), extentOf(in.Def(3)), extentOf(in.Def(4))}
			case grammar.ExecutionModeMaximallyReconvergesKHR:
				m.maximal = true
			}
			p.modes[f] = m
		}
	}
}
