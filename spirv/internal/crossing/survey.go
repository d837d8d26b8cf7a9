package crossing

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// survey is what an entry point does to buffers and images, as far as its text shows.
type survey struct {
	uniform.Input
	entry program.Entry
	// written holds the objects that it writes. 0 stands for any.
	written map[spirv.ID]bool
	// sites holds the accesses that may touch those.
	sites map[spirv.Index]bool
	// atomics is set if any of them is one, and reads if any is a plain read.
	atomics, reads bool
	// exposed is set unless all are atomics whose scope takes in every workgroup.
	exposed bool
	// axes holds those along which it reads the id of its workgroup.
	axes axisSet
}

func surveyOf(in uniform.Input, shader slice.Shader) *survey {
	sv := &survey{Input: in, entry: shader.Entry, written: map[spirv.ID]bool{}, sites: map[spirv.Index]bool{}}
	type access struct {
		memory.Access
		in spirv.Inst
	}
	var all []access
	var list []memory.Access
	for in := range sv.instructions() {
		list = shader.Memory.AppendOwn(list[:0], in)
		for _, a := range list {
			if a.Classes&memory.DeviceMemory == 0 || a.Constant() {
				continue
			}
			all = append(all, access{a, in})
			if a.Mode.Is(memory.Write) {
				sv.written[shader.Memory.Object(a.Root)] = true
			}
		}
	}
	for _, a := range all {
		if !sv.mayBeWritten(a.Access) {
			continue
		}
		atomic := a.in.Op().Class() == grammar.ClassAtomic
		sv.sites[a.in.Index()] = true
		sv.atomics = sv.atomics || atomic
		sv.reads = sv.reads || !atomic && a.Mode.Is(memory.Read)
		sv.exposed = sv.exposed || !atomic || !sv.spansDevice(a.in)
	}
	if sv.exposed {
		sv.axes = axesRead(sv.Program, allAxes, sv.instructions())
	}
	return sv
}

// instructions iterates over those of the functions that the entry point reaches, callers first.
func (sv *survey) instructions() iter.Seq[spirv.Inst] {
	return func(yield func(spirv.Inst) bool) {
		p := sv.Program
		reached := map[program.FuncID]bool{sv.entry.Func: true}
		for queue := []program.FuncID{sv.entry.Func}; len(queue) > 0; queue = queue[1:] {
			for in := range p.Range(p.Functions[queue[0]].First, p.Functions[queue[0]].End) {
				callees := memory.Callbacks(p, in)
				if in.Op() == grammar.OpFunctionCall {
					callees = append(callees, p.Func(view.Call(in).Callee()))
				}
				for _, f := range callees {
					if f != program.NoFunc && !reached[f] {
						reached[f], queue = true, append(queue, f)
					}
				}
				if !yield(in) {
					return
				}
			}
		}
	}
}

func (sv *survey) mayBeWritten(a memory.Access) bool {
	return sv.written[sv.Memory().Object(a.Root)] || sv.written[0] || a.Root == 0 && len(sv.written) > 0
}

func (sv *survey) spansDevice(atomic spirv.Inst) bool {
	scope := sv.Constants.Of(view.Atomic(atomic).Scope())
	return order.Includes(spirv.Scope(scope.Bits), spirv.QueueFamily)
}

// mayConflict reports whether runs could show anything. A given dispatch may also show an endless loop.
func (sv *survey) mayConflict(dispatch [3]uint32) bool {
	if dispatch != [3]uint32{} {
		return len(sv.sites) > 0 && dispatch != [3]uint32{1, 1, 1}
	}
	return sv.exposed && (sv.axes != 0 || sv.atomics)
}

// onlyWrites reports whether the one conflict that there can be is between two plain writes.
func (sv *survey) onlyWrites() bool { return !sv.atomics && !sv.reads }

// slice returns what a run needs in order to make the accesses, and to know what some of them write.
// Barriers order nothing between workgroups but by atomics. Without them, a loop around one can often be left out.
func (sv *survey) slice(withValues map[spirv.Index]bool) *slice.Slice {
	barriers := sv.atomics
	wants := func(in spirv.Inst) slice.Need {
		switch class := in.Op().Class(); {
		case withValues[in.Index()]:
			return slice.All
		case sv.sites[in.Index()], class == grammar.ClassAtomic && sv.atomics:
			return slice.Place
		case class == grammar.ClassBarrier && barriers:
			return slice.Reach
		}
		return slice.None
	}
	criterion := slice.Criterion{Wants: wants, ThroughMemory: true}
	part := slice.Of(sv.Program, sv.Graph, sv.Memory(), sv.SSA(), criterion)
	if barriers || !sv.exchangesValues(part) {
		return part
	}
	barriers = true
	return slice.Of(sv.Program, sv.Graph, sv.Memory(), sv.SSA(), criterion)
}

// exchangesValues reports whether a slice needs a value that another invocation may have written.
func (sv *survey) exchangesValues(part *slice.Slice) bool {
	var list []memory.Access
	for in := range sv.instructions() {
		if part.Need(in.Index()) != slice.All {
			continue
		}
		list = sv.Memory().AppendOwn(list[:0], in)
		for _, a := range list {
			if a.Mode.Is(memory.Read) && (a.Classes&^memory.DeviceMemory != 0 || sv.sites[in.Index()]) {
				return true
			}
		}
	}
	return false
}
