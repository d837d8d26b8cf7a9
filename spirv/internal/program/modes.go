package program

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// modes is what the execution modes say of one entry function.
type modes struct {
	size           spirv.Inst
	maximal, quads bool
	vertices       uint32
}

// SizeMode returns the instruction that gives an entry function its LocalSize
// or LocalSizeId, if it has one.
func (p *Program) SizeMode(entry FuncID) spirv.Inst {
	p.findModes()
	return p.modes[entry].size
}

// SizeConstants returns the constants that are decorated as WorkgroupSize.
func (p *Program) SizeConstants() []spirv.Inst {
	p.findModes()
	return p.sizeConstants
}

// MaximallyReconverges reports whether an entry function asks for that.
func (p *Program) MaximallyReconverges(entry FuncID) bool {
	p.findModes()
	return p.modes[entry].maximal
}

// GroupsQuads reports whether an entry function asks for quads that are 2 by 2.
func (p *Program) GroupsQuads(entry FuncID) bool {
	p.findModes()
	return p.modes[entry].quads
}

// OutputVertices returns the size of a tessellation control shader's patch, or 0.
func (p *Program) OutputVertices(entry FuncID) uint32 {
	p.findModes()
	return p.modes[entry].vertices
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
		case len(sizes) > 0 && op.Class() == grammar.ClassConstantCreation && sizes[in.Result()]:
			p.sizeConstants = append(p.sizeConstants, in)
		case op == grammar.OpExecutionMode || op == grammar.OpExecutionModeId:
			p.addMode(in)
		}
	}
}

func (p *Program) addMode(in spirv.Inst) {
	f := p.Func(in.ID(0))
	m := p.modes[f]
	switch grammar.ExecutionMode(in.Arg(1)) {
	case grammar.ExecutionModeLocalSize, grammar.ExecutionModeLocalSizeId:
		m.size = in
	case grammar.ExecutionModeMaximallyReconvergesKHR:
		m.maximal = true
	case grammar.ExecutionModeDerivativeGroupQuadsKHR:
		m.quads = true
	case grammar.ExecutionModeOutputVertices:
		m.vertices = in.Arg(2)
	}
	p.modes[f] = m
}
