package crossing

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// axisSet has a bit for each of x, y and z.
type axisSet uint8

const xAxis, allAxes axisSet = 1, 7

func (a axisSet) has(axis int) bool { return a&(1<<axis) != 0 }

// carried says which ids each component of a vector holds, or of the vector behind a pointer.
type carried [4]axisSet

// idFlow follows vectors of ids to where their components are picked. Compilers
// load and pass on all three, though the source may use only one.
type idFlow struct {
	p       *program.Program
	vectors map[spirv.ID]carried
	read    axisSet
	ofWhole axisSet
	grew    bool
}

// axesRead returns the axes along which some instructions read WorkgroupId or GlobalInvocationId.
// To use a whole vector counts only for the axes of ofWhole.
func axesRead(p *program.Program, ofWhole axisSet, code iter.Seq[spirv.Inst]) axisSet {
	const maxPasses = 4 // A value seldom flows backwards more than once.
	f := &idFlow{p: p, ofWhole: ofWhole, vectors: map[spirv.ID]carried{}}
	for in := range p.Range(0, p.Globals) {
		if in.Op() != grammar.OpVariable {
			continue
		}
		d := p.Decorations(in.Result())
		isID := d.BuiltIn == grammar.BuiltInWorkgroupId || d.BuiltIn == grammar.BuiltInGlobalInvocationId
		if d.Is(program.HasBuiltIn) && isID {
			f.add(in.Result(), carried{1, 2, 4})
		}
	}
	for pass := 0; f.grew && pass < maxPasses; pass++ {
		f.grew = false
		for in := range code {
			f.follow(in)
		}
	}
	return f.read
}

func (f *idFlow) add(to spirv.ID, ids carried) {
	if ids == (carried{}) {
		return
	}
	all := f.vectors[to]
	for i := range all {
		f.grew = f.grew || ids[i]&^all[i] != 0
		all[i] |= ids[i]
	}
	f.vectors[to] = all
}

func (f *idFlow) at(in spirv.Inst, arg int) carried { return f.vectors[spirv.ID(in.Arg(arg))] }

func (f *idFlow) follow(in spirv.Inst) {
	switch in.Op() {
	case grammar.OpLoad:
		f.add(in.Result(), f.at(in, 2))
	case grammar.OpStore, grammar.OpCopyMemory:
		f.store(in.Def(0), f.at(in, 1))
	case grammar.OpCompositeExtract:
		f.read |= f.at(in, 2)[min(in.Arg(3), 3)]
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		if ids := f.at(in, 2); ids != (carried{}) {
			index, _ := in.Def(3).Uint()
			f.read |= ids[min(index, 3)]
		}
	case grammar.OpVectorShuffle:
		f.shuffle(in)
	case grammar.OpFunctionCall:
		if callee := f.p.Func(view.Call(in).Callee()); callee != program.NoFunc {
			for i, parameter := range f.p.Parameters(callee) {
				f.add(f.p.Inst(parameter).Result(), f.vectors[view.Call(in).Argument(i).Result()])
			}
		}
	case grammar.OpReturnValue:
		if ids := f.at(in, 0); ids != (carried{}) {
			for _, call := range f.p.Functions[f.p.FuncAt(in.Index())].Callers {
				f.add(f.p.Inst(call.At).Result(), ids)
			}
		}
	default:
		f.compute(in)
	}
}

// store loses track of a vector that becomes part of something else. Any shader that has ids reads x.
func (f *idFlow) store(pointer spirv.Inst, ids carried) {
	if op := pointer.Op(); op == grammar.OpVariable || op == grammar.OpFunctionParameter {
		f.add(pointer.Result(), ids)
	} else {
		f.read |= ids[0]
	}
}

func (f *idFlow) shuffle(in spirv.Inst) {
	const firstComponentArg, countArg = 4, 2
	var ids carried
	split := in.Def(2).Type().Arg(countArg)
	for i := range min(len(in.Args())-firstComponentArg, len(ids)) {
		if from := in.Arg(firstComponentArg + i); from < split {
			ids[i] = f.at(in, 2)[min(from, 3)]
		} else {
			ids[i] = f.at(in, 3)[min(from-split, 3)]
		}
	}
	f.add(in.Result(), ids)
}

// compute takes an operation on vectors to work on each component, and any other to use them all.
func (f *idFlow) compute(in spirv.Inst) {
	if in.NonSemantic() {
		return
	}
	for o := range in.Operands() {
		if o.Kind != grammar.KindIdRef {
			continue
		}
		switch ids := f.at(in, o.Arg); {
		case ids == carried{}:
		case in.Op().Class() == grammar.ClassImage:
			f.read |= (ids[0] | ids[1] | ids[2]) & f.ofWhole
		case in.Type().Op() == grammar.OpTypeVector:
			f.add(in.Result(), ids)
		case in.Type().Op() == grammar.OpTypeStruct:
			f.read |= ids[0]
		default:
			f.read |= (ids[0] | ids[1] | ids[2]) & f.ofWhole
		}
	}
}
