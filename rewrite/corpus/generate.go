package corpus

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Kind is what a generated module is meant to be.
type Kind string

// The kinds. All but Invalid are valid.
const (
	// Safe modules are compute shaders that end, and whose results are the same on every GPU.
	Safe Kind = "safe"
	// Divergent modules have a barrier that only some invocations reach. They can hang a GPU.
	Divergent Kind = "divergent"
	// Unproven modules have a barrier under a condition that is read from a writable buffer.
	Unproven Kind = "unproven"
	// Racy modules lack a barrier, or have one that is too weak.
	Racy Kind = "racy"
	// OtherStage modules are faultless shaders of a stage other than compute.
	OtherStage Kind = "other-stage"
	// Invalid modules break exactly one rule of SPIR-V or Vulkan.
	Invalid Kind = "invalid"
)

// shares gives each kind's percentage of all seeds.
var shares = [...]struct {
	Kind
	percent int
}{{Safe, 36}, {Divergent, 10}, {Unproven, 2}, {Racy, 12}, {OtherStage, 8}, {Invalid, 32}}

// ParseKinds reads a kind's name, or "valid" for all but Invalid.
func ParseKinds(name string) ([]Kind, error) {
	var all []Kind
	var names []string
	for _, s := range shares {
		if name == string(s.Kind) {
			return []Kind{s.Kind}, nil
		}
		all, names = append(all, s.Kind), append(names, string(s.Kind))
	}
	if name == "valid" {
		return slices.DeleteFunc(all, func(k Kind) bool { return k == Invalid }), nil
	}
	return nil, fmt.Errorf("unknown kind %q; choose from %s, valid", name, strings.Join(names, ", "))
}

func drawKind(r *random) Kind {
	n := r.below(100)
	for _, s := range shares {
		if n -= s.percent; n < 0 {
			return s.Kind
		}
	}
	return Invalid
}

// Seeds iterates over the seeds of a corpus, of which there is no end, keeping
// those of some kinds or, given none, all. The first that is tried is start
// itself, so a module's own seed starts a corpus with that module. The others
// are below 2^53, so that any reader of JSON keeps them whole.
func Seeds(start uint64, kinds ...Kind) iter.Seq[uint64] {
	const stride, limit = 0x13C6EF372FE94F, 1 << 53 // the stride is odd, so no seed comes twice
	return func(yield func(uint64) bool) {
		possible := len(kinds) == 0
		for _, s := range shares {
			possible = possible || slices.Contains(kinds, s.Kind)
		}
		for seed := start; possible; seed = (seed + stride) % limit {
			if (len(kinds) == 0 || slices.Contains(kinds, drawKind(newRandom(seed)))) && !yield(seed) {
				return
			}
		}
	}
}

// Generate makes the module of a seed: the same bytes on every machine, and
// other bytes for every other seed.
//
// Every module has one entry point, "main", and the same resources: 16 words
// of push constants, which may hold anything; at set 0, binding 0, a storage
// buffer of twice [Label.Invocations] words for each workgroup along x; and at
// binding 1, one of two words.
func Generate(seed uint64) Sample {
	r := newRandom(seed)
	g := newGenerator(r, seed, drawKind(r))
	g.program()
	binary, err := g.editor.Encode()
	if err != nil {
		panic(err) // No instruction of a generated module comes near the limit on length.
	}
	return Sample{binary, g.finishLabel()}
}
