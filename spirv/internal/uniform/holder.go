package uniform

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
)

// holderSteps bounds one search for a holder, and so how deep it recurses.
const holderSteps = 32

// holder returns an earlier composite that holds the very same part as def,
// which is an operand of user, or else def.
//
// Optimisers turn "if (c) v.x = 1" into a choice between two whole vectors.
// Both have one holder for v.y, so that does not depend on c.
func (b *builder) holder(def spirv.Inst, part memory.Path, user spirv.Inst) spirv.Inst {
	if part == memory.Whole {
		return def
	}
	s := holderSearch{part: part, steps: holderSteps}
	return s.find(def, []spirv.Inst{user})
}

type holderSearch struct {
	part  memory.Path
	steps int
}

// find stops at the choices that are open, which a loop leads back to.
func (s *holderSearch) find(def spirv.Inst, open []spirv.Inst) spirv.Inst {
	for ; s.steps > 0 && def.Op() == grammar.OpCompositeInsert; s.steps-- {
		if o, _ := memory.PlaceOf(def.Args()[4:]).Overlap(s.part); o != memory.Disjoint {
			return def
		}
		def = def.Def(3)
	}
	first, stride := 2, 2
	if def.Op() == grammar.OpSelect {
		first, stride = 3, 1
	} else if def.Op() != grammar.OpPhi {
		return def
	}
	if slices.Contains(open, def) {
		return def
	}
	only := def
	for arg := first; arg < len(def.Args()); arg += stride {
		if s.steps--; s.steps < 0 {
			return def
		}
		switch found := s.find(def.Def(arg), append(open, def)); {
		case found == def:
		case only != def && only != found:
			return def
		default:
			only = found
		}
	}
	return only
}
