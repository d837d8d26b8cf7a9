package waiting

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Delays reports whether each of some new barriers, which are in module order,
// holds back a write that a loop could be waiting for. One that does not is
// safe even [AfterSpin]: what lies beyond an older barrier was held back before.
func Delays(in uniform.Input, barriers []spirv.Index) []bool {
	const awaited interval.Bits = 1
	watched := watchedTest(in)
	var list []memory.Access
	after := solveAt(in, barriers, interval.After, func(inst spirv.Inst, isNew bool) (e interval.Event) {
		list = in.Memory().Append(list[:0], inst)
		switch {
		case isNew:
		case holdsWorkgroup(inst):
			e.Clear = awaited
		case slices.ContainsFunc(list, watched) || !program.Understood(inst):
			e.Set = awaited
		}
		return e
	})
	delays := make([]bool, len(barriers))
	for i, bits := range after {
		delays[i] = bits != 0
	}
	return delays
}

// watchedTest returns whether an access is a write that anything may read while the shader runs.
func watchedTest(in uniform.Input) func(memory.Access) bool {
	p, table := in.Program, in.Memory()
	read := map[spirv.ID]bool{} // 0 stands for any variable
	var list []memory.Access
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		list = table.Append(list[:0], inst)
		for _, a := range list {
			if a.Mode.Is(memory.Read) {
				read[table.Object(a.Root)] = true
			}
		}
	}
	anything := read[0] || p.Decorated().Is(program.Aliased)
	return func(a memory.Access) bool {
		published := a.Mode.Is(memory.Atomic|memory.Coherent) || a.Root == 0
		return a.Mode.Is(memory.Write) && (published || anything || read[table.Object(a.Root)])
	}
}
