package validate_test

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/racers"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// The floors, in per cent. Without them, a generator that made no races or a
// prover that proved nothing would pass.
const (
	leastOfEachKind = 25
	leastProved     = 60
)

// raceProgramCount is 200, or as many as SPIRV_PROGRAMS says.
func raceProgramCount(t *testing.T) int {
	t.Helper()
	text := cmp.Or(os.Getenv("SPIRV_PROGRAMS"), "200")
	n, err := strconv.Atoi(text)
	if err != nil || n < 100 {
		t.Fatalf("SPIRV_PROGRAMS is %q, want a number of at least 100", text)
	}
	return n
}

// A proofTally counts the verdicts on one class of memory in one build.
type proofTally struct {
	racy, found int
	// Brute force tries only small inputs, so a run may find a race in a clean program.
	clean, proved, refuted int
}

func (c *proofTally) add(racy bool, verdict barrier.RaceVerdict) {
	if racy {
		c.racy++
	} else {
		c.clean++
	}
	switch {
	case racy && verdict == barrier.RacesFound:
		c.found++
	case !racy && verdict == barrier.RacesFound:
		c.refuted++
	case !racy && verdict == barrier.RacesProved:
		c.proved++
	}
}

func (c *proofTally) wantFloors(t *testing.T, name string) {
	t.Helper()
	t.Logf("%s: %d race, of which %d are found; %d do not on small inputs, of which %d are proved and %d found to race",
		name, c.racy, c.found, c.clean, c.proved, c.refuted)
	if min(c.racy, c.clean)*100 < leastOfEachKind*(c.racy+c.clean) {
		t.Errorf("%s: want at least %d%% of each kind", name, leastOfEachKind)
	}
	if c.proved*100 < leastProved*c.clean {
		t.Errorf("%s: want at least %d%% of the race-free proved", name, leastProved)
	}
}

func raceVerdicts(t *testing.T, module []byte) [2]barrier.RaceVerdict {
	t.Helper()
	m, err := spirv.Decode(module)
	if err != nil {
		t.Fatal(err)
	}
	races := barrier.Analyze(m, spirv.Env{}).Races()
	return [...]barrier.RaceVerdict{racers.Shared: races.Shared, racers.Buffers: races.Buffers}
}

func TestGeneratedRacesAreNeverProved(t *testing.T) {
	t.Parallel()
	sample := make([]*racers.Program, raceProgramCount(t))
	for seed := range sample {
		sample[seed] = racers.Generate(uint64(seed))
	}
	builds := [...]string{"plain", "optimised"}
	var tallies [len(builds)][2]proofTally
	for batch := range slices.Chunk(sample, 200) {
		for i, plain := range racers.Compile(t, batch) {
			for build, module := range [...][]byte{plain, judge.Optimize(t, plain)} {
				judgeProofs(t, batch[i], builds[build], module, &tallies[build])
			}
		}
	}
	for build, byClass := range tallies {
		for class, tally := range byClass {
			tally.wantFloors(t, builds[build]+", "+racers.Class(class).String())
		}
	}
}

func judgeProofs(t *testing.T, p *racers.Program, build string, module []byte, tallies *[2]proofTally) {
	t.Helper()
	for class, verdict := range raceVerdicts(t, module) {
		race := p.Race[class]
		if race != "" && verdict == barrier.RacesProved {
			t.Errorf("seed %d, %s: proved, but there is a race on %s\n%s", p.Seed, build, race, p.GLSL())
		}
		if p.Uses[class] {
			tallies[class].add(race != "", verdict)
		}
	}
}
