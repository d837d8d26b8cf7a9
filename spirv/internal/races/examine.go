package races

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// examination is that of some classes of memory, under one specialization.
type examination struct {
	*finder
	shader  slice.Shader
	classes spirv.Semantics
	guess   string // the doubt that the specialization casts on a race
	prover  *proof.Prover

	// proofs holds one for each subgroup size that matters.
	proofs []sizedProof
	// failure is set if one of them failed. Every access is then of interest.
	failure *lanes.Failure
	open    []*proof.Open // of all of them, each pair once
	work    int64

	// tested holds the accesses that a run has made which got to its end.
	tested          map[spirv.Index]bool
	raced, diverged bool
	ended           bool // a run has
	gaps            []Gap
}

// cheapWork is about 20 ms of a proof's.
const cheapWork = 2 << 20

const otherSpecialization = "it depends on a specialization constant"

type sizedProof struct {
	*proof.Result
	subgroupSize uint32
	pipeline     *pipeline.Pipeline
	// forAll is set if it holds whatever the subgroup size.
	forAll bool
}

// examine proves what it can, and runs the shader for the rest.
func (f *finder) examine(shader slice.Shader, classes spirv.Semantics, guess string, sharedIsSteady bool) *examination {
	e := &examination{
		finder: f, shader: shader, classes: classes, guess: guess,
		prover: f.session.Prover(classes), tested: map[spirv.Index]bool{},
	}
	if len(e.prover.Sites) == 0 {
		return e
	}
	e.prove(sharedIsSteady)
	if e.failure != nil || e.diverges || e.open != nil {
		e.run()
	}
	return e
}

func (e *examination) prove(sharedIsSteady bool) {
	listed := map[proof.Pair]bool{}
	for _, size := range proof.SubgroupSizes(e.shader.Pipeline) {
		shader := e.shader
		shader.Pipeline, _ = shader.Pipeline.Obeying(size)
		result := &proof.Result{Failure: e.failure} // After one failure, no other size can complete the proof.
		if e.failure == nil {
			result = e.prover.Prove(proof.Request{Shader: shader, SubgroupSize: size, SharedIsSteady: sharedIsSteady})
		}
		if result.Failure != nil && result.Failure.Vacuous {
			continue
		}
		forAll := result.Failure == nil && !result.Walk.UsesSubgroups
		e.proofs = append(e.proofs, sizedProof{result, size, shader.Pipeline, forAll})
		e.failure = cmp.Or(e.failure, result.Failure)
		for _, open := range result.Open {
			if !listed[open.Pair] && result.Failure == nil {
				listed[open.Pair], e.open = true, append(e.open, open)
			}
		}
		// Where no proof can come of it, another size is only worth a look that is cheap.
		if result.Walk != nil {
			e.work += result.Walk.Work
		}
		if forAll || (e.open != nil || e.guess == otherSpecialization) && e.work > cheapWork {
			return
		}
	}
	if e.proofs == nil {
		e.failure = &lanes.Failure{At: e.shader.Entry.At, Reason: "no subgroup size was found that suits the settings"}
		e.gaps = append(e.gaps, Gap{Obstacle: interp.Obstacle{At: e.failure.At, Reason: e.failure.Reason}})
	}
}

// watchesAll reports whether the proof has not narrowed down where a race can be.
func (e *examination) watchesAll() bool { return e.failure != nil || e.diverges }

// sites returns the accesses that may be part of a race.
func (e *examination) sites() map[spirv.Index]bool {
	sites := map[spirv.Index]bool{}
	for _, open := range e.open {
		sites[open.Pair[0]], sites[open.Pair[1]] = true, true
	}
	for i := 0; e.watchesAll() && i < len(e.prover.Sites); i++ {
		sites[e.prover.Sites[i]] = true
	}
	return sites
}

// slice returns what a run needs in order to make some accesses, and to know what some of them write.
func (e *examination) slice(sites, withValues map[spirv.Index]bool) *slice.Slice {
	wants := func(in spirv.Inst) slice.Need {
		switch class := in.Op().Class(); {
		case withValues[in.Index()]:
			return slice.All
		case sites[in.Index()], class == grammar.ClassAtomic: // An atomic may hand data over.
			return slice.Place
		case class == grammar.ClassBarrier:
			return slice.Reach
		}
		return slice.None
	}
	return slice.Of(e.Program, e.Graph, e.Memory(), e.SSA(), slice.Criterion{Wants: wants, ThroughMemory: true})
}

var commonSubgroupSizes = [...]uint32{32, 64, 4}

// run searches at the commonest subgroup sizes, and at any other that leaves a pair of its own open.
func (e *examination) run() {
	shader := e.shader
	shader.Slice = e.slice(e.sites(), nil)
	var s *search
	tried := map[proof.Pair]bool{}
	for _, p := range e.proofs {
		isNew := func(open *proof.Open) bool { return !tried[open.Pair] }
		common := slices.Contains(commonSubgroupSizes[:], p.subgroupSize) && (e.watchesAll() || p.Open != nil)
		if !common && !slices.ContainsFunc(p.Open, isNew) && (s != nil || !e.watchesAll()) {
			continue
		}
		for _, open := range p.Open {
			tried[open.Pair] = true
		}
		if s == nil || s.Source.Pipeline != p.pipeline {
			s.finish()
			shader.Pipeline = p.pipeline
			s = e.newSearch(shader)
		}
		if s == nil {
			return
		}
		s.explore(p)
		// The proof may have set no store by a subgroup barrier that a run honours.
		for _, size := range commonSubgroupSizes {
			if p.forAll && s.Subgroups && p.pipeline.Options.SubgroupSize == 0 && size != p.subgroupSize {
				s.explore(sizedProof{Result: p.Result, subgroupSize: size, pipeline: p.pipeline})
			}
		}
	}
	s.finish()
}

// contradicted reports whether the shader has a constant for the subgroup size
// that is not this one, with which a pair is proved apart.
func (e *examination) contradicted(key proof.Pair, size uint32) bool {
	pl := e.shader.Pipeline
	extents := map[uint32]bool{}
	for _, extent := range pl.Constants.WorkgroupSize(e.shader.Entry.Func) {
		d := e.Program.Decorations(extent.From)
		extents[d.SpecID] = extents[d.SpecID] || d.Is(program.HasSpecID)
	}
	for _, c := range pipeline.SpecConstants(e.Program) {
		value := pl.Constants.Of(c.Def)
		bothGiven := !value.Open && pl.Options.SubgroupSize != 0
		other := uint32(min(value.Bits, 1<<10))
		isSize := other >= 4 && settings.IsSubgroupSize(int64(other)) && e.prover.Slice().Need(c.Def.Index()) == slice.All
		if isSize && other != size && !extents[c.ID] && !bothGiven && e.apartAt(key, other) {
			return true
		}
	}
	return false
}

func (e *examination) apartAt(key proof.Pair, size uint32) bool {
	i := slices.IndexFunc(e.proofs, func(p sizedProof) bool { return p.subgroupSize == size || p.forAll })
	if i < 0 {
		result := e.prover.Prove(proof.Request{Shader: e.shader, SubgroupSize: size})
		i, e.proofs = len(e.proofs), append(e.proofs, sizedProof{Result: result, subgroupSize: size})
	}
	p := e.proofs[i]
	return p.Failure == nil && !slices.ContainsFunc(p.Open, func(open *proof.Open) bool { return open.Pair == key })
}

// unsettled returns the open pairs for which no race has been seen.
func (e *examination) unsettled() []*proof.Open {
	return slices.DeleteFunc(slices.Clone(e.open), func(open *proof.Open) bool { return e.known(open.Pair) != nil })
}

func (e *examination) verdict() Verdict {
	switch {
	case e.raced:
		return Racy
	case len(e.prover.Sites) == 0, !e.watchesAll() && e.open == nil:
		return Proved
	case e.gaps != nil || !e.ended:
		return NotAnalyzed
	}
	return Tested
}

// unproven sums up what is left open, once for each variable. Where a race has been found, that is news enough.
func (e *examination) unproven() (all []Unproven) {
	if e.failure != nil && e.verdict() == Tested {
		return []Unproven{{Pair: proof.PairOf(e.failure.At, e.failure.At), Failure: e.failure.Reason, Reached: true}}
	}
	numbers := map[spirv.Index]int{}
	for _, open := range e.open {
		if e.known(open.Pair) != nil {
			numbers[open.Variable.Index()] = -1
		}
	}
	for _, open := range e.unsettled() {
		number, known := numbers[open.Variable.Index()]
		if !known {
			number, all = len(all), append(all, Unproven{Pair: open.Pair, Variable: open.Variable, Reached: true})
			numbers[open.Variable.Index()] = number
		}
		if number >= 0 {
			all[number].include(open, e.tested[open.Pair[0]] && e.tested[open.Pair[1]])
		}
	}
	return all
}

func (u *Unproven) include(open *proof.Open, reached bool) {
	u.Pairs++
	u.OnData, u.Overruns = u.OnData || open.OnData, u.Overruns || open.Overruns
	if u.Reached && !reached {
		u.Pair, u.Reached = open.Pair, false
	}
	for _, name := range open.Inputs {
		if !slices.Contains(u.Inputs, name) {
			u.Inputs = append(u.Inputs, name)
		}
	}
	if open.Fact == (proof.Fact{}) {
		return
	}
	if !open.Partly {
		u.Settled++
	}
	for i, fact := range u.Facts {
		if joined, same := fact.Join(open.Fact); same {
			u.Facts[i] = joined
			return
		}
	}
	u.Facts = append(u.Facts, open.Fact)
}
