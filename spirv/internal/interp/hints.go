package interp

import (
	"cmp"
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Hint is a change of input that may lead a run along a new edge.
type Hint struct {
	Edge  int
	Input string // empty for the fill of buffers
	Value int64
}

// maxHints is about the most that a run gives.
const maxHints = 256

// Hints suggests inputs for the edges that are not yet taken, from what the
// run compared its inputs with on the way to their branches.
// all is false if there were too many.
func (r *Run) Hints(taken Coverage) (hints []Hint, all bool) {
	for pc := range r.decidedBy {
		o := &r.code[pc]
		for way := int(o.edge); r.decidedBy[pc] != 0 && way < int(o.edge+o.n) && len(hints) < maxHints; way++ {
			if !taken[way] {
				hints = r.suggestEdge(hints, pc, way)
			}
		}
	}
	hints = r.suggestSecondTrips(hints, taken)
	return hints, len(hints) < maxHints && len(r.Inputs) <= maxCandidates
}

// HintsAt suggests inputs that bring some branches near to going the other way.
func (r *Run) HintsAt(wanted func(branch spirv.Index) bool) (hints []Hint) {
	for pc := range r.decidedBy {
		o := &r.code[pc]
		for way := int(o.edge); r.decidedBy[pc] != 0 && wanted(o.at) && way < int(o.edge+o.n) && len(hints) < maxHints; way++ {
			hints = r.suggestEdge(hints, pc, way)
		}
	}
	return hints
}

func (r *Run) suggestEdge(hints []Hint, pc, way int) []Hint {
	const lookBack = 64
	o, taint := &r.code[pc], r.decidedBy[pc]&(FromInput|FromBuffer)
	if taint == 0 {
		return hints
	}
	if o.code == opSwitch {
		hints = r.suggest(hints, way, o, r.compared[pc][0], slot{bits: r.edges[way].literal})
	}
	for at := pc - 1; at >= max(0, pc-lookBack); at-- {
		if x, y := r.compared[at][0], r.compared[at][1]; r.code[at].code == opCompare {
			x.taint, y.taint = x.taint&taint, y.taint&taint
			hints = r.suggest(hints, way, &r.code[at], x, y)
			hints = r.suggest(hints, way, &r.code[at], y, x)
		}
	}
	// A flag, or a condition that was worked out far from its branch.
	return r.suggest(hints, way, o, slot{taint: taint}, slot{})
}

// suggestSecondTrips adds larger values of the inputs that ended a loop after one trip.
func (r *Run) suggestSecondTrips(hints []Hint, taken Coverage) []Hint {
	for _, l := range r.loops {
		goal := r.mark(l.header, twiceRound)
		if !l.shares || !r.lacksSecondTrip(r.Taken, l.header) || taken[goal] {
			continue
		}
		var decidedBy Taint
		for _, exit := range l.exits {
			decidedBy |= r.decidedBy[exit]
		}
		for _, in := range r.Inputs[:min(len(r.Inputs), maxCandidates)] {
			if in.Taint&decidedBy&FromInput != 0 {
				hints = append(hints, Hint{goal, in.Name, in.Value + 1}, Hint{goal, in.Name, 2*(in.Value+int64(r.Invocations())) + 1})
			}
		}
	}
	return hints
}

// maxCandidates is how many of a run's inputs get hints.
const maxCandidates = 32

// suggest adds the values for the inputs of own that would bring it level with
// other, or just past it, were it their sum or a part of them.
func (r *Run) suggest(hints []Hint, way int, o *op, own, other slot) []Hint {
	read := func(s slot) int64 {
		if o.isFloat {
			f := (&fold.Operands{Width: o.width}).Float(s.bits)
			if math.IsNaN(f) {
				return 0
			}
			return int64(max(-types.Huge, min(f, types.Huge)))
		}
		return fold.SignExtend(s.bits, cmp.Or(o.width, 32))
	}
	have, want := read(own), read(other)
	huge := o.isFloat && max(want, -want) == types.Huge
	var nonFinite []int64
	switch test := r.p.Inst(o.at).Op(); {
	case huge, test == grammar.OpIsInf:
		nonFinite = []int64{settings.MinusInfinity, settings.Infinity}
	case own == other && (test == grammar.OpIsNan || test == grammar.OpFUnordNotEqual || test == grammar.OpFOrdEqual):
		nonFinite = []int64{settings.NaN}
	}
	fill := []Input{{Value: have, Taint: FromBuffer}}
	for _, in := range append(fill, r.Inputs[:min(len(r.Inputs), maxCandidates)]...) {
		if own.taint&in.Taint == 0 {
			continue
		}
		if !in.integer {
			for _, value := range nonFinite {
				hints = append(hints, Hint{way, in.Name, value})
			}
		}
		if huge {
			continue
		}
		level := in.Value + want - have
		for _, value := range [...]int64{want, level + 1, level, level - 1, (want + 1) * int64(r.Invocations())} {
			if value >= 0 || want < 0 || o.isFloat && !in.integer && r.config.Partings {
				hints = append(hints, Hint{way, in.Name, value})
			}
		}
	}
	return hints
}

// Branched returns what the conditions of its branches came from.
func (r *Run) Branched() (taint Taint) {
	for _, decidedBy := range r.decidedBy {
		taint |= decidedBy
	}
	return taint
}
