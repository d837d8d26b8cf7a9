package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/divergence"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

func barrierDivergent(c *checker) {
	c.reportVerdicts(uniform.Divergent, "only some invocations may reach this %s: that depends on %s")
	divergentInRun(c)
}

func barrierUnproven(c *checker) {
	c.reportVerdicts(uniform.Unproven, "nothing shows that all invocations reach this %s: that depends on %s")
}

func notAnalyzed(c *checker) {
	const format = "whether all invocations reach this %s is not known: %s"
	if err := c.facts.Analyzable(); err == nil {
		c.reportVerdicts(uniform.NotAnalyzed, format)
	} else if sites := uniform.Rendezvous(c.facts.Program(), nil); len(sites) > 0 {
		c.report(c.offset(sites[0]), Finding{Message: fmt.Sprintf(format, "or any other barrier", err)})
	}
}

// barrierReconvergence notes the first barrier that is uniform only if
// invocations meet again at a continue target or after a call. Drivers see to
// that in practice, and one remedy serves the whole module, so one note does.
func barrierReconvergence(c *checker) {
	if c.facts.Analyzable() != nil {
		return
	}
	proof := c.facts.Uniformity()
	if len(proof.Sites) == 0 || !uniform.MayStayApart(c.facts.Program(), c.facts.Graph()) {
		return
	}
	strict := proof.Regrouped()
	i := slices.Index(strict.Verdicts, uniform.Divergent)
	if i < 0 {
		return
	}
	trail := strict.Trail(i)
	trail.Cure, trail.Branches = "the execution mode MaximallyReconvergesKHR promises it", nil
	message := "all invocations reach this " + c.siteName(strict.Sites[i]) + " equally often, " +
		"but only if they reconverge after a continue or an early return, which core SPIR-V does not promise"
	c.report(c.offset(strict.Sites[i]), c.trailFinding(message, trail))
}

// reportVerdicts reports the instructions with one. format takes their name and the cause.
func (c *checker) reportVerdicts(want uniform.Verdict, format string) {
	if c.facts.Analyzable() != nil {
		return
	}
	result := c.facts.Divergence()
	for i, at := range result.Sites {
		if result.VerdictOfSite(i) != want {
			continue
		}
		if _, splitLater := c.ran().Divergences[at]; splitLater && result.Doubted[at] {
			continue
		}
		trail := result.Trail(i)
		f := c.trailFinding(fmt.Sprintf(format, c.siteName(at), trail.Cause), trail)
		c.addEvidence(&f, result, at, trail)
		if !c.report(c.offset(at), f) {
			return
		}
	}
}

func (c *checker) siteName(at spirv.Index) string {
	if op := c.facts.Module().Inst(at).Op(); op.Class() != grammar.ClassBarrier {
		return op.String()
	}
	return "barrier"
}

func (c *checker) trailFinding(message string, trail uniform.Trail) Finding {
	f := Finding{Message: message, Help: trail.Cure}
	for _, note := range trail.Notes {
		f.Notes = append(f.Notes, c.note(note.At, note.Message))
	}
	if trail.Branches != nil {
		f.Cause = c.locate(c.offset(trail.Branches[0])).Offset
	}
	return f
}

func (c *checker) note(at spirv.Index, message string) Note {
	return Note{c.locate(c.offset(at)), message}
}

// addEvidence adds to a finding what values and runs have made of its instruction.
func (c *checker) addEvidence(f *Finding, result *divergence.Result, at spirv.Index, trail uniform.Trail) {
	split, seen := result.Witnesses[at]
	if !seen {
		split, seen = c.ran().Divergences[at]
	}
	switch {
	case seen:
		c.addWitness(f, at, split)
	case result.Doubted[at]:
		f.Notes = append(f.Notes, c.note(at, "in "+result.Tried.String()+", invocations went both ways, and always together"))
		f.Help = "if the condition is the same for all, let one invocation put it in shared memory, and read that after a barrier"
	case result.Tried.CutOff() && result.At(at) == uniform.Divergent:
		f.Notes = append(f.Notes, c.note(at, result.Tried.String()+" settled nothing; --steps allows longer ones"))
	}
	if result.GaveUp != nil && !seen && result.At(at) != uniform.NotAnalyzed {
		f.Notes = append(f.Notes, c.note(cmp.Or(result.GaveUp.At, at), "values were not followed: "+result.GaveUp.Reason))
	}
	if facts := result.Facts[at]; facts != nil {
		f.Help = trail.Cure + "; or, if the host sees to it, say --assume '" + strings.Join(facts, "' --assume '") + "'"
	}
}

func (c *checker) addWitness(f *Finding, at spirv.Index, split trial.Split) {
	where, fate := at, "has ended"
	if split.Elsewhere == at {
		fate = "is at it in another iteration or call"
	} else if split.Elsewhere != 0 {
		where, fate = split.Elsewhere, "waits at this other "+c.siteName(split.Elsewhere)
	}
	f.Witness = &Witness{Invocations: [2][3]uint32{split.Arrives, split.Missing}, Flags: split.Used.Flags()}
	message := fmt.Sprintf("confirmed by a run: %s arrives, and %s %s", invocation(split.Arrives), invocation(split.Missing), fate)
	f.Notes = append(f.Notes, c.note(where, message))
}

// divergentInRun reports a barrier that the search for races saw diverge
// although it was passed, or only doubted. The first takes a broken assumption,
// such as a read-only buffer that is written under another name.
func divergentInRun(c *checker) {
	seen := c.ran().Divergences
	for _, at := range slices.Sorted(maps.Keys(seen)) {
		if result := c.facts.Divergence(); result.At(at) != uniform.Uniform && !result.Doubted[at] {
			continue
		}
		f := Finding{Message: "only some invocations reach this " + c.siteName(at) + " in a run"}
		c.addWitness(&f, at, seen[at])
		if !c.report(c.offset(at), f) {
			return
		}
	}
}
