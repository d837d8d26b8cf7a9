package trial

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

const (
	// Small is the largest of the usual inputs that owe nothing to the workgroup's size.
	Small = 2
	// maxHinted is how many runs a series gets to reach what its other inputs do not.
	maxHinted = 48
	// maxFlags is how many inputs are tried with all their bits set.
	maxFlags = 8
	// maxRandom is how many inputs get random values.
	maxRandom = 64
)

// Usual returns the configurations that suit most shaders, less their subgroup size.
// Small uniforms come first, as that run is the likeliest to end. One more than
// the workgroup's size then leaves a ragged edge, and the third is roomy.
func (s *Series) Usual() []interp.Config {
	n := int64(s.Invocations())
	next := [3]uint32{1, min(s.Size[1]-1, 1), 0}
	return []interp.Config{
		{Uniforms: Small, Fill: interp.Fill{Kind: interp.FillIndex}},
		{Uniforms: n + 1, Fill: interp.Fill{Kind: interp.FillRandom}},
		{Uniforms: 4 * n, Fill: interp.Fill{Kind: interp.FillConstant}, Workgroup: next},
		{Uniforms: 1, Fill: interp.Fill{Kind: interp.FillConstant, Value: 1}},
	}
}

// FollowHints tries for the edges that no complete run has taken. vary
// returns the configurations to try in place of one that has got to its edge.
func (s *Series) FollowHints(vary func(interp.Config) []interp.Config) {
	defer s.setAllBits()
	for left := maxHinted; s.hinted < len(s.Trials); s.hinted++ {
		from := s.Trials[s.hinted]
		for _, hint := range from.Hints {
			if !s.Wanted() {
				return
			}
			seen := s.Complete != nil && s.Complete[hint.Edge] || s.Complete == nil && s.Taken[hint.Edge]
			if seen {
				continue
			}
			if left == 0 {
				s.Capped = true
				return
			}
			config := Hinted(from.Config, hint)
			if s.Try(config, 2*from.Steps) == nil {
				continue
			}
			left--
			for _, other := range vary(config) {
				if s.Taken[hint.Edge] {
					s.Try(other, 2*from.Steps)
				}
			}
		}
	}
}

// Hinted returns a configuration with the change that a hint suggests.
func Hinted(config interp.Config, hint interp.Hint) interp.Config {
	config.Steps = 0
	if hint.Input == "" {
		config.Fill = interp.Fill{Kind: interp.FillConstant, Value: hint.Value}
	} else {
		config.Inputs = settings.With(config.Inputs, hint.Input, hint.Value)
	}
	return config
}

// setAllBits tries for the edges that are left, in case they test a bit of an
// input. If it is a size instead, the run is short and its obstacles mean nothing.
func (s *Series) setAllBits() {
	tried := map[string]bool{"": true}
	for _, from := range s.Trials {
		for _, hint := range from.Hints {
			if !from.Finished || s.Taken[hint.Edge] || tried[hint.Input] {
				continue
			}
			if len(tried) > maxFlags {
				s.Capped = true
				return
			}
			tried[hint.Input] = true
			hint.Value = math.MaxInt32
			config := Hinted(from.Config, hint)
			config.Steps = min(2*from.Steps, s.Budget.PerRun)
			cutShort := s.CutShort
			if t := s.Try(config, 0); t != nil {
				t.Obstacles, s.CutShort = nil, cutShort
			}
		}
	}
}

// Random returns a configuration in which every input is small and has a value
// of its own, less its subgroup size. One seed always gives the same.
func (s *Series) Random(seed uint64) interp.Config {
	random := rand.New(rand.NewPCG(seed, 0))
	limit := [...]int64{8, 8, 2*int64(s.Invocations()) + 2}[seed%3]
	config := interp.Config{
		Uniforms: Small, Inputs: map[string]int64{}, Backwards: seed%4 == 3,
		Fill: interp.Fill{Kind: interp.FillRandom, Value: int64(seed)},
	}
	inputs := s.Source.Pipeline.Inputs()
	for _, input := range inputs[:min(len(inputs), maxRandom)] {
		if input.Offset >= 0 {
			config.Inputs[input.Name] = random.Int64N(limit)
		}
		if input.Shape.Signed && seed%4 == 1 {
			config.Inputs[input.Name] = random.Int64N(limit) - limit/2
		}
	}
	for axis := range config.Workgroup {
		config.Workgroup[axis] = random.Uint32N(8)
	}
	return config
}

// LeastRoomy is the least that [Roomy] returns.
const LeastRoomy = 1 << 16

// Roomy returns a value for a stride or an offset that is large, and unlike those of other names and variants.
func Roomy(name string, variant int) int64 {
	n := Scramble(name, variant) % (1 << 14)
	if strings.HasSuffix(name, pipeline.ImageSize) { // Beyond every offset, or a clamp would send all to the edge.
		return 1<<26 + n
	}
	return LeastRoomy + 16*(n|1)
}

// Scramble returns a number that is always the same for a name and a variant, and seldom for others.
func Scramble(name string, variant int) int64 {
	hash := fnv.New32a()
	_, _ = hash.Write(append([]byte(name), byte(variant), 0, 0))
	return int64(hash.Sum32() >> 8)
}
