package validate

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

func barrierDivergent(c *checker) {
	c.reportVerdicts(uniform.Divergent, func(what, cause string) string {
		return "only some invocations may reach this " + what + ": that depends on " + cause
	})
	divergentInRun(c)
}

func barrierUnproven(c *checker) {
	c.reportVerdicts(uniform.Unproven, func(what, cause string) string {
		return "nothing shows that all invocations reach this " + what + ": that depends on " + cause
	})
}

func notAnalyzed(c *checker) {
	message := func(what, why string) string {
		return "whether all invocations reach this " + what + " is not known: " + why
	}
	if err := c.facts.Analyzable(); err == nil {
		c.reportVerdicts(uniform.NotAnalyzed, message)
	} else if sites := uniform.Rendezvous(c.facts.Program()); len(sites) > 0 {
		c.report(c.facts.Module().Inst(sites[0]).Offset(), Finding{Message: message("or any other barrier", err.Error())})
	}
}

// barrierReconvergence notes the first barrier that is uniform only if
// invocations meet again at a continue target or after a call. Drivers see to
// that in practice, and one remedy serves the whole module, so one note does.
func barrierReconvergence(c *checker) {
	if c.facts.Analyzable() != nil || !uniform.MayStayApart(c.facts.Program(), c.facts.Graph()) {
		return
	}
	var sites []spirv.Index
	for i, verdict := range c.facts.Uniformity().Verdicts {
		if verdict == uniform.Uniform {
			sites = append(sites, c.facts.Uniformity().Sites[i])
		}
	}
	strict := c.facts.AskUniform(uniform.Reconverged, sites)
	for i, verdict := range strict.Verdicts {
		if verdict == uniform.Divergent {
			trail := strict.Trail(i)
			trail.Cure = "the execution mode MaximallyReconvergesKHR promises it"
			c.reportTrail(sites[i], "all invocations reach this barrier equally often, but only if they reconverge after a continue or an early return, "+
				"which core SPIR-V does not promise", trail)
			return
		}
	}
}

func (c *checker) reportVerdicts(want uniform.Verdict, message func(what, cause string) string) {
	if c.facts.Analyzable() != nil {
		return
	}
	result := c.facts.Uniformity()
	for i, verdict := range result.Verdicts {
		if verdict != want {
			continue
		}
		what, trail := "barrier", result.Trail(i)
		if op := c.facts.Module().Inst(result.Sites[i]).Op(); op == grammar.OpEmitMeshTasksEXT {
			what = op.String()
		}
		if !c.reportTrail(result.Sites[i], message(what, trail.Cause), trail) {
			return
		}
	}
}

func (c *checker) reportTrail(at spirv.Index, message string, trail uniform.Trail) bool {
	m := c.facts.Module()
	f := Finding{Message: message, Help: trail.Cure}
	for _, note := range trail.Notes {
		f.Notes = append(f.Notes, Note{c.locate(m.Inst(note.At).Offset()), note.Message})
	}
	c.confirm(at, &f)
	return c.report(m.Inst(at).Offset(), f)
}
