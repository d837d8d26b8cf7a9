package crossing

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// maxTotals is how many numbers are tried for that of the tickets.
const maxTotals = 4

// arriveLate is for the accesses that only the last of many workgroups makes. It
// starts the counters so that those of the run draw the last tickets.
func (s *search) arriveLate(st *study) {
	i := slices.IndexFunc(st.experiments, (*experiment).isShared)
	if i < 0 || !s.missesAccess(st) {
		return
	}
	// Hints speak of an array of counters only if it holds the fill. This also replays a witness.
	config := st.experiments[i].config
	config.ZeroCounters, config.Fill = false, interp.Fill{Kind: interp.FillConstant}
	probe := s.tryLate(st, config)
	if st.whole {
		return
	}
	for _, total := range s.totals(probe, int64(len(st.groups))) {
		if !s.missesAccess(st) {
			return
		}
		config.Fill.Value = total - int64(len(st.groups))
		for _, in := range probe.inputs {
			if probe.isCounter(in) && in.Taint&probe.branched&interp.FromInput != 0 {
				config.Inputs = settings.With(config.Inputs, in.Name, config.Fill.Value)
			}
		}
		s.tryLate(st, config)
	}
}

func (s *search) missesAccess(st *study) bool {
	for at := range s.sites {
		if st.makers(at) == 0 {
			return true
		}
	}
	return false
}

// totals returns what the number of tickets may be, if it is more than were drawn: the size
// of the dispatch, one more than a ticket was compared with, or an input that the user gave.
func (s *search) totals(probe *experiment, drawn int64) (all []int64) {
	add := func(total int64) {
		if total > drawn && len(all) < maxTotals && !slices.Contains(all, total) {
			all = append(all, total)
		}
	}
	size := s.options.Dispatch
	add(int64(size[0]) * int64(size[1]) * int64(size[2]))
	hinted := map[int]bool{}
	for _, hint := range probe.hints {
		isCounter := func(in interp.Input) bool { return in.Name == hint.Input && probe.isCounter(in) }
		if !hinted[hint.Edge] && (hint.Input == "" || slices.ContainsFunc(probe.inputs, isCounter)) {
			hinted[hint.Edge] = true // The first for an edge is the other side of the comparison.
			add(hint.Value + 1)
		}
	}
	for _, in := range probe.inputs {
		if in.Taint == interp.FromGiven {
			add(in.Value)
		}
	}
	return all
}

// tryLate keeps only the conflicts that are hand-offs, since any other may owe itself to the counters' start.
func (s *search) tryLate(st *study, config interp.Config) *experiment {
	e := s.try(st, config, true)
	for _, c := range e.conflicts {
		c.unfounded = !c.isHandOff()
	}
	return e
}
