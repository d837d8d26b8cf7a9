// Package structure checks that a module's ids, types and layout are sound.
package structure

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Check returns the module's problems.
func Check(p *program.Program, env spirv.Env, graph *cfg.Graph) []Problem {
	var ps problems
	if env = env.For(p.Module); p.Version() > env.Version() {
		ps.add(Problem{Kind: Header, Offset: 4}, "the module is SPIR-V %v, but %v takes at most %v", p.Version(), env, env.Version())
	}
	for _, problem := range graph.Problems {
		ps.add(Problem{Kind: ControlFlow, Offset: p.Inst(problem.At).Offset()}, "%s", problem.Message)
	}
	return ps.found
}
