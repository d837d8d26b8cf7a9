// Package occupancy says how much Workgroup memory each entry point takes.
package occupancy

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Rule is a way to count.
type Rule uint8

const (
	// Vulkan lets a driver lay the variables out by std430 in any order, so the worst order
	// counts. Blocks have their own layouts and share one place, so the largest counts.
	Vulkan Rule = iota
	// WebGPU rounds each variable up to 16 bytes.
	WebGPU
)

const webGPUUnit = 16

// Variable is one in Workgroup memory.
type Variable struct {
	At spirv.Index
	// Use is an instruction of the entry point that names it.
	Use spirv.Index
	types.Footprint
	// Block is set if it shares its place with all other blocks.
	Block bool
	// Open is set if its size is that for the default of a specialization constant.
	Open bool
}

// Usage is what one entry point takes.
type Usage struct {
	Entry program.Entry
	// Variables holds those that it statically uses, the largest first.
	Variables []Variable
	// Bytes counts those whose sizes are known, with Padding between them.
	Bytes, Padding int64
	// Untraced is set if the budget ran out before its variables were found.
	Untraced bool
}

// Known reports whether Bytes leaves nothing out.
func (u Usage) Known() bool {
	inexact := func(v Variable) bool { return !v.Known() || v.Bytes >= types.Huge }
	return !u.Untraced && !slices.ContainsFunc(u.Variables, inexact)
}

// Open reports whether a specialization constant that was not given could change it.
func (u Usage) Open() bool {
	return slices.ContainsFunc(u.Variables, func(v Variable) bool { return v.Open })
}

// Module is the Workgroup variables of a sound module.
type Module struct {
	p         *program.Program
	variables []Variable // in the order of their declarations
}

// New sizes a module's variables.
func New(p *program.Program, shapes *types.Table, rule Rule) Module {
	m, footprints := Module{p: p}, types.Footprints{}
	for in := range p.Range(0, p.Globals) {
		isVariable := in.Op() == grammar.OpVariable || in.Op() == grammar.OpUntypedVariableKHR
		if !isVariable || grammar.StorageClass(in.Arg(2)) != grammar.StorageClassWorkgroup {
			continue
		}
		_, typ, _ := program.Pointee(in)
		if in.Op() == grammar.OpUntypedVariableKHR {
			typ = in.Def(3)
		}
		shape := shapes.Of(typ)
		v := Variable{At: in.Index(), Footprint: footprints.Of(shape), Open: shape.Open}
		v.Block = p.Decorations(typ.Result()).Is(program.Block)
		if v.Known() && v.Block {
			v.Bytes = shape.End()
		}
		if v.Known() && rule == WebGPU {
			v.Footprint = types.Footprint{Bytes: types.RoundUp(v.Bytes, webGPUUnit), Align: webGPUUnit}
		}
		m.variables = append(m.variables, v)
	}
	return m
}

// SurelyWithin reports whether no entry point can exceed a limit, whichever variables it uses.
// It looks at no function.
func (m Module) SurelyWithin(limit int64) bool {
	all := Usage{Variables: m.variables}
	return all.Known() && paddedBound(places(m.variables)) <= limit
}

// Usages returns that of each entry point that uses any of the variables.
func (m Module) Usages() (all []Usage) {
	if m.variables == nil {
		return nil
	}
	t := newTracer(m)
	for _, entry := range m.p.Entries {
		used, traced := t.usedBy(entry.Func)
		if traced && used == nil {
			continue
		}
		slices.SortFunc(used, func(a, b Variable) int {
			return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.At, b.At))
		})
		taken := places(used)
		t.work += orderingWork(taken)
		bytes := worstOrder(taken)
		all = append(all, Usage{entry, used, bytes, bytes - unpadded(taken), !traced})
	}
	return all
}
