package misuse

import (
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

const (
	// maxJudged is how many accesses of one kind are judged, and maxIsolated how many of all get a run of their own.
	maxJudged, maxIsolated = 8, 8
	// data is what a run makes up, besides sizes.
	data = interp.FromInput | interp.FromBuffer
	// sizes is the rest of what it may have to choose.
	sizes = interp.FromGroup | interp.FromSubgroup | interp.FromSpec | interp.FromSchedule
	// zeros is the number of the attempts in which the buffers or the other inputs are 0, as offsets may be.
	zeros = math.MaxInt
)

// faults judges the first sighting of each access that counts.
func (s *search) faults() (all []Fault) {
	type access struct {
		kind
		at   spirv.Index
		used bool
	}
	seen, judged, settled := map[access]bool{}, map[kind]int{}, map[kind]bool{}
	group, _ := s.shader.Pipeline.Workgroup(s.shader.Entry)
	for _, harmful := range [...]bool{true, false} {
		for _, o := range slices.Clip(s.outcomes) {
			for _, m := range o.misuses {
				k := kindOf(m)
				key := access{k, m.At, harmful}
				if isHarmful(m) != harmful || !harmful && !isNotable(m) || seen[key] || settled[k] {
					continue
				}
				fault := Fault{Misuse: m, Invocation: group.LocalID(m.Lane), User: group.LocalID(m.Use.Lane)}
				fault.Used, fault.Local = o.replay, s.local[m.Variable]
				fault.Certainty, fault.Doubt = s.judge(o, m)
				if _, avoiding := s.evidence(o, m); avoiding != nil && avoiding.SubgroupSize > o.SubgroupSize {
					fault.WiderSubgroup = avoiding.SubgroupSize
				}
				seen[key], all = true, append(all, fault)
				judged[k]++
				settled[k] = fault.Certainty == Certain || judged[k] == maxJudged
			}
		}
	}
	return all
}

func isHarmful(m interp.Misuse) bool {
	return m.Write || m.Use.Kind != interp.Unused && m.Use.Excuse == interp.NoExcuse && !m.Unsettled
}

// isNotable reports whether a misuse that did no plain harm is still worth a note.
func isNotable(m interp.Misuse) bool {
	return m.Overrun != nil || m.Use.Excuse != interp.NoExcuse && !m.Unsettled
}

func (s *search) judge(o *outcome, m interp.Misuse) (Certainty, string) {
	pl := s.shader.Pipeline
	patched := s.shared[m.Variable] && pl.DeclaresOne(s.shader.Entry) && pl.Options.LocalSize == [3]uint32{}
	switch {
	case !m.Write && m.Use.Excuse == interp.MaybeMasked:
		return Possible, "a mask may have dropped those bits"
	case m.Use.Excuse == interp.MaybePadding:
		return Possible, "it is only copied with the parts that are written, and may be padding"
	case !isHarmful(m):
		return Possible, "no run saw the value matter"
	case s.sizeIsGuess:
		return Possible, "it depends on the workgroup size, which is a guess"
	case patched:
		return Possible, "it depends on the workgroup size, which may be meant to be patched"
	}
	var guesses interp.Taint
	showing, avoiding := s.evidence(o, m)
	if avoiding == nil {
		guesses = s.guessesBehind(o, m)
		showing, avoiding = s.evidence(o, m)
	}
	switch {
	case avoiding != nil && avoiding.SubgroupSize != o.SubgroupSize:
		return Possible, "it depends on the subgroup size"
	case avoiding != nil || guesses&(data|interp.FromGroup) != 0 && showing < 2:
		return Possible, "it depends on the inputs"
	case guesses&(data|interp.FromGroup) != 0:
		return Likely, "it happened with all the usual inputs that got there"
	case guesses&interp.FromSubgroup != 0:
		return Likely, "it happened at the usual subgroup sizes"
	case guesses&interp.FromSchedule != 0:
		return Likely, "it depends on which invocation goes first"
	case guesses&interp.FromSpec != 0:
		return Likely, "it depends on the default of a specialization constant"
	}
	return Certain, ""
}

// evidence counts the plausible inputs that show a misuse, and finds any that avoid what one run has shown.
func (s *search) evidence(first *outcome, m interp.Misuse) (showing int, avoiding *outcome) {
	shown := map[int]bool{}
	for _, o := range s.outcomes {
		switch {
		case o.shows(m):
			if o.plausible {
				shown[o.number] = true
			}
		case avoiding != nil || !o.watch.Variables[m.Variable] || !s.comparable(first, o, m):
		case o.avoids(m) || o.avoidsBySubgroups(first, m):
			avoiding = o
		}
	}
	return len(shown), avoiding
}

// comparable reports whether one run can excuse the misuse of another. Every workgroup of a given dispatch runs,
// so one that does well is no excuse for another.
func (s *search) comparable(first, other *outcome, m interp.Misuse) bool {
	standsForAll := (other.used|m.Use.From)&interp.FromGroup == 0
	return !s.hasDispatch() || first.Workgroup == other.Workgroup || standsForAll
}

func (s *search) hasDispatch() bool { return s.shader.Pipeline.Options.Dispatch != [3]uint32{} }

// shows reports whether a run did the same harm. A value that is made of several reads is put down to only one.
func (o *outcome) shows(m interp.Misuse) bool {
	return slices.ContainsFunc(o.misuses, func(other interp.Misuse) bool {
		samePlace := other.At == m.At || !m.Write && other.Use.At == m.Use.At
		return kindOf(other) == kindOf(m) && samePlace && isHarmful(other)
	})
}

// avoids reports whether a run that does not show a misuse had its invocations get there all the same.
func (o *outcome) avoids(m interp.Misuse) bool {
	reached := func(at spirv.Index, lane int) bool { return o.reached[at] != nil && o.reached[at][lane] }
	i := slices.IndexFunc(o.misuses, func(other interp.Misuse) bool {
		return other.At == m.At && kindOf(other) == kindOf(m)
	})
	switch {
	case i >= 0:
		return o.watch.Follows && o.finished && !o.misuses[i].Lucky && reached(m.Use.At, m.Use.Lane)
	case m.Where&data != 0 && o.plausible && o.finished:
		// An index that is worked out from made-up numbers is as made up as they are.
		return o.slice.Need(m.At) != slice.None
	case m.Overrun != nil && m.Decided&data != 0 && o.plausible && o.finished:
		// A made-up count decides which invocations get there, so any will do.
		return o.reached[m.At] != nil
	}
	return reached(m.At, m.Lane) && (o.finished || m.Overrun == nil)
}

// avoidsBySubgroups reports whether a run made an access that overran in the
// first, whose subgroups were unusually small. That size also decides which invocations make it.
func (o *outcome) avoidsBySubgroups(first *outcome, m interp.Misuse) bool {
	overran := slices.ContainsFunc(o.misuses, func(other interp.Misuse) bool { return other.At == m.At })
	wider := first.SubgroupSize < 32 && o.SubgroupSize > first.SubgroupSize
	return m.Overrun != nil && wider && o.finished && o.reached[m.At] != nil && !overran
}

// guessesBehind returns what a misuse may depend on that the user has not given.
func (s *search) guessesBehind(o *outcome, m interp.Misuse) interp.Taint {
	pl := s.shader.Pipeline
	taint, part := s.isolate(o, m)
	// An input may have chosen the value over another. Sums with buffers and atomics are too common to count.
	taint |= m.Use.From &^ (interp.FromBuffer | interp.FromSchedule)
	if m.Use.From&interp.Guarded != 0 {
		taint |= o.branched
	}
	if _, open := pl.Workgroup(s.shader.Entry); open || pl.Constants.Types.Pointee(s.Program.Inst(m.Variable)).Open {
		taint |= interp.FromSpec
	}
	if pl.Options.SubgroupSize != 0 {
		taint &^= interp.FromSubgroup
	}
	if pl.Options.Uniforms != nil {
		taint &^= interp.FromInput
	}
	if pl.Options.HasFill() {
		taint &^= interp.FromBuffer
	}
	exists := o.Workgroup == [3]uint32{} || pl.Options.Workgroup != nil
	if s.hasDispatch() || exists && !s.countsWorkgroups(part) {
		taint &^= interp.FromGroup
	}
	return taint
}

// isolate runs only what leads to a misuse and to its use, and returns what decided anything, with that slice.
// For a read of what nothing has written, that takes in the writes that might have. Such runs are short,
// so more inputs are tried as evidence.
func (s *search) isolate(o *outcome, m interp.Misuse) (interp.Taint, *slice.Slice) {
	if s.isolated == maxIsolated || m.Decided&(data|sizes) == 0 {
		return m.Decided, nil
	}
	s.isolated++
	watched, sites := set{m.Variable: true}, set{m.At: true}
	if m.Overrun == nil {
		sites = s.accessesTo(watched)
	}
	use := func(in spirv.Inst) slice.Need {
		if in.Index() == m.Use.At {
			return slice.Reach
		}
		return slice.None
	}
	part := s.slice(sites, use)
	if m.Overrun == nil && s.shared[m.Variable] || s.communicates(part) {
		part = s.slice(sites, func(in spirv.Inst) slice.Need { return max(use(in), barriers(in)) })
	}
	st := s.newStage(&interp.Watch{Variables: watched}, part, scoutingShare, scoutShare)
	if st == nil {
		return m.Decided, nil
	}
	before := len(s.outcomes)
	st.try(o.attempt)
	decided := m.Decided
	if len(s.outcomes) > before && s.outcomes[before].finished {
		decided &= s.outcomes[before].used
	}
	emptied := o.Config
	emptied.Fill = interp.Fill{Kind: interp.FillConstant}
	st.Budget.Left += 2 * st.Longest
	st.try(attempt{Config: emptied, number: zeros})
	for _, a := range st.rivals(o) {
		st.try(a)
	}
	return decided, part
}

// rivals returns the inputs that might avoid what a run has shown.
func (st *stage) rivals(o *outcome) []attempt {
	all := append([]attempt{{Config: interp.Config{SubgroupSize: o.SubgroupSize}, number: zeros}}, st.usual()...)
	if !st.search.hasDispatch() {
		return all
	}
	// The usual sizes end before a late workgroup starts, so one that takes it in goes first.
	if o.Workgroup != [3]uint32{} {
		roomy := o.attempt
		roomy.Inputs, roomy.plausible = nil, false
		roomy.Uniforms = (int64(slices.Max(o.Workgroup[:])) + 1) * int64(st.Invocations())
		all = slices.Insert(all, 0, roomy)
	}
	for i := range all {
		all[i].Workgroup = o.Workgroup
	}
	return all
}

// countsWorkgroups reports whether a slice asks how many there are.
func (s *search) countsWorkgroups(part *slice.Slice) bool {
	for in := range s.Program.Range(0, s.Program.Globals) {
		if in.Op() != grammar.OpVariable || part.Need(in.Index()) == slice.None {
			continue
		}
		d := s.Program.Decorations(in.Result())
		if d.Is(program.HasBuiltIn) && d.BuiltIn == grammar.BuiltInNumWorkgroups {
			return true
		}
	}
	return false
}
