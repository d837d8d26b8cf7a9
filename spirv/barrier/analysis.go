// Package barrier finds a module's barriers, says what they mean, and decides
// what may safely be done to them.
//
// A barrier is written execution/memory/semantics, in decimal. 2/2/264 waits
// for the workgroup and orders workgroup memory within it.
package barrier

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/dot"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Analysis holds what has been worked out about one module, so that checking
// and rewriting it compute nothing twice. It is for one goroutine at a time.
type Analysis facts.Cache

// Analyze starts the analysis of a module; the work is done when it is needed.
// A zero env stands for the module's default.
func Analyze(m *spirv.Module, env spirv.Env) *Analysis { return (*Analysis)(facts.New(m, env)) }

func (a *Analysis) facts() *facts.Cache { return (*facts.Cache)(a) }

// Module returns the module.
func (a *Analysis) Module() *spirv.Module { return a.facts().Module() }

// Env returns the target environment, which is never zero.
func (a *Analysis) Env() spirv.Env { return a.facts().Env() }

// Broken returns a [*spirv.FormatError] if the module is structurally invalid
// whatever its environment, or has recursion. Its barriers can still be
// listed, but it is not to be changed. What is newer than the grammar is no fault.
func (a *Analysis) Broken() error {
	if p, broken := a.facts().Invalid(); broken {
		return &spirv.FormatError{Offset: p.Offset, Reason: p.Message}
	}
	return nil
}

// Barrier is an OpControlBarrier or an OpMemoryBarrier in a module.
type Barrier struct {
	Sync
	Form     Form
	Offset   int    // in bytes
	Function string // its name, or "%" and its id
	// Stages lists those of the entry points that reach the barrier through
	// the call graph. It is shared between barriers: do not modify it.
	Stages []grammar.ExecutionModel
}

// Count returns how many barriers the module has.
func (a *Analysis) Count() int { return len(a.facts().Program().Barriers) }

// Barriers iterates over the module's barriers in order.
func (a *Analysis) Barriers() iter.Seq[Barrier] {
	return func(yield func(Barrier) bool) {
		describe := a.describer()
		sites := a.facts().Program().Barriers
		for i, s := range a.facts().Syncs() {
			if !yield(describe(sites[i], s)) {
				return
			}
		}
	}
}

func (a *Analysis) describer() func(program.Site, order.Sync) Barrier {
	p := a.facts().Program()
	dialect := plan.DialectOf(p)
	return func(site program.Site, s order.Sync) Barrier {
		return Barrier{
			Sync:     syncOf(s),
			Form:     Form(dialect.Form(s)),
			Offset:   p.Inst(site.At).Offset(),
			Function: p.FuncName(site.Func),
			Stages:   p.Stages(site.Func),
		}
	}
}

// Dot draws the module's control flow in Graphviz's language: a cluster for
// each function, with calls, barriers and divergent branches marked. Of a
// broken module it draws what it can. The layout may change between releases.
func (a *Analysis) Dot(title string) []byte { return dot.Draw(a.facts(), title) }
