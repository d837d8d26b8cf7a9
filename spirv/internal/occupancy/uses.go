package occupancy

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// budget bounds the work for all entry points together, each of which may reach the whole module.
const budget = 1 << 20

// tracer finds the variables that an entry point statically uses. Its
// interface does not say: that may list others too, or before SPIR-V 1.4 none.
type tracer struct {
	p *program.Program
	// named holds, for each function, the variables that its own instructions name.
	named [][]Variable
	work  int
}

func newTracer(m Module) *tracer {
	byID := map[spirv.ID]Variable{}
	for _, v := range m.variables {
		byID[m.p.Inst(v.At).Result()] = v
	}
	t := &tracer{p: m.p, named: make([][]Variable, len(m.p.Functions))}
	for f, function := range m.p.Functions {
		t.named[f] = t.namedIn(function, byID)
	}
	return t
}

func (t *tracer) namedIn(f program.Function, byID map[spirv.ID]Variable) (named []Variable) {
	seen := map[spirv.Index]bool{}
	for in := range t.p.Range(f.First, f.End) {
		if in.NonSemantic() {
			continue
		}
		for o := range in.Operands() {
			if o.Kind != grammar.KindIdRef {
				continue
			}
			if v, shared := byID[in.ID(o.Arg)]; shared && !seen[v.At] {
				seen[v.At] = true
				v.Use = in.Index()
				named = append(named, v)
			}
		}
	}
	return named
}

// usedBy returns those of a function and of all that it calls, unless the budget has run out.
func (t *tracer) usedBy(entry program.FuncID) (used []Variable, traced bool) {
	if t.work > budget {
		return nil, false
	}
	seen := map[spirv.Index]bool{}
	reached := map[program.FuncID]bool{entry: true}
	for queue := []program.FuncID{entry}; len(queue) > 0; queue = queue[1:] {
		named, calls := t.named[queue[0]], t.p.Functions[queue[0]].Calls
		t.work += len(named) + len(calls)
		for _, v := range named {
			if !seen[v.At] {
				seen[v.At] = true
				used = append(used, v)
			}
		}
		for _, call := range calls {
			if !reached[call.Callee] {
				reached[call.Callee] = true
				queue = append(queue, call.Callee)
			}
		}
	}
	return used, true
}
