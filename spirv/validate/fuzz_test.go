package validate_test

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func FuzzCheck(f *testing.F) {
	for _, seed := range judge.FuzzSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(checkAnything)
}

// TestCheckSurvivesMutants changes one word at a time, mostly to a small number
// or to another word of the module, so that many mutants are sound enough to run.
func TestCheckSurvivesMutants(t *testing.T) {
	each := 60
	if n, err := strconv.Atoi(os.Getenv("SPIRV_MUTANTS")); err == nil {
		each = n
	}
	const headerWords = 5
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range judge.FuzzSeeds(t) {
		place := func() int { return 4 * (headerWords + random.IntN(len(seed)/4-headerWords)) }
		for range each {
			mutant, at := slices.Clone(seed), place()
			old := binary.LittleEndian.Uint32(seed[at:])
			words := [...]uint32{old + 1, old - 1, random.Uint32N(64), 1 << random.IntN(32), ^uint32(0), binary.LittleEndian.Uint32(seed[place():])}
			binary.LittleEndian.PutUint32(mutant[at:], words[random.IntN(len(words))])
			checkAnything(t, mutant)
		}
	}
}

func checkAnything(t *testing.T, data []byte) {
	options := validate.Options{Races: true}
	if err := options.Run.Set("steps", "50000"); err != nil {
		t.Fatal(err)
	}
	m, err := spirv.Decode(data)
	if err != nil {
		return
	}
	a := barrier.Analyze(m, spirv.Env{})
	gravest := validate.SeverityNote
	for _, finding := range append(validate.Check(a, options), validate.Check(a, wgslProfile)...) {
		if gravest = max(gravest, finding.Severity); finding.Message == "" || finding.Offset < 0 || finding.Offset > len(data) {
			t.Errorf("%+v is no usable finding", finding)
		}
	}
	// What spirv-val lets pass, such as recursion outside Vulkan, is only a warning.
	if err := a.Broken(); err != nil && gravest < validate.SeverityWarning {
		t.Errorf("no finding for a broken module: %v", err)
	}
}
