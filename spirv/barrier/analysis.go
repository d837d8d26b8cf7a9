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
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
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
		p, dialect := a.facts().Program(), a.dialect()
		var b Barrier
		var reader syncReader
		f := program.NoFunc
		for _, site := range p.Barriers {
			if site.Func != f {
				f = site.Func
				b.Function, b.Stages = p.FuncName(f), p.Stages(f)
			}
			in := p.Inst(site.At)
			b.Offset, b.Sync = in.Offset(), *reader.read(in)
			b.Form = dialect.form(b.Sync)
			if !yield(b) {
				return
			}
		}
	}
}

// syncReader remembers the last fence and the last control barrier that it
// read, as the next usually has the same operands.
type syncReader [2]struct {
	operands [3]uint32
	sync     Sync
	valid    bool
}

func (r *syncReader) read(in spirv.Inst) *Sync {
	last, operands := &r[in.Op()-grammar.OpControlBarrier], [3]uint32{in.Arg(0), in.Arg(1), in.Arg(2)}
	if !last.valid || last.operands != operands {
		last.operands, last.sync, last.valid = operands, syncOf(in), true
	}
	return &last.sync
}

func syncOf(in spirv.Inst) Sync {
	s := Sync{Fence: in.Op() == grammar.OpMemoryBarrier}
	arg := 0
	next := func(operand Operands) uint32 {
		value, known := syncrules.Value(in.Def(arg))
		if arg++; !known {
			s.Unknown |= operand
			return 0
		}
		return value
	}
	if !s.Fence {
		s.Execution = spirv.Scope(next(ExecutionOperand))
	}
	s.Memory = spirv.Scope(next(MemoryOperand))
	s.Semantics = spirv.Semantics(next(SemanticsOperand))
	return s
}
