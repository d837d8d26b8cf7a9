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
func (p *Program) WorkgroupSize(entry FuncID) [3]Extent {
	p.findModes()
	if !p.builtInSize.Exists() {
		return p.modes[entry].size
	}
	var size [3]Extent
	for i := range size {
		switch p.builtInSize.Op() {
		case grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
			size[i] = extentOf(p.builtInSize.Def(2 + i))
		default:
			size[i].From = p.builtInSize.Result()
		}
	}
	return size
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
	for in := range p.Range(0, p.Globals) {
		switch op := in.Op(); {
		case op == grammar.OpDecorate && grammar.Decoration(in.Arg(1)) == grammar.DecorationBuiltIn:
			if target := in.Def(0); grammar.BuiltIn(in.Arg(2)) == grammar.BuiltInWorkgroupSize && target.Op().Class() == grammar.ClassConstantCreation {
				p.builtInSize = target
			}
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
