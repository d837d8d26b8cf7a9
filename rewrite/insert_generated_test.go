package rewrite_test

import (
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/racers"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// raceFree returns generated shaders in which brute force finds no race.
func raceFree(count int) (batch []*racers.Program) {
	for seed := uint64(0); len(batch) < count; seed++ {
		if p := racers.Generate(seed); p.Race[racers.Shared] == "" && p.Race[racers.Buffers] == "" {
			batch = append(batch, p)
		}
	}
	return batch
}

// compileFilled has a shader fill its shared memory first, since it may read any of that.
func compileFilled(t *testing.T, p *racers.Program) []byte {
	t.Helper()
	const start = "void main() {"
	const fill = `
		for (uint i = uint(t); i < 64; i += gl_WorkGroupSize.x * gl_WorkGroupSize.y) a[i] = b[i] = i;
		barrier();`
	return judge.Compile(t, "comp", strings.Replace(p.GLSL(), start, start+fill, 1))
}

func racerOnDriver(t *testing.T, module []byte) [][]uint32 {
	t.Helper()
	data := make([]uint32, 1<<14)
	for i := range data {
		data[i] = uint32(i+1) * 2654435761
	}
	buffers := [][]uint32{data, make([]uint32, 64)}
	return driver.Run(t, driver.Dispatch{Module: module, Buffers: buffers, Push: []uint32{3, 2, 5}})
}

// A shader without races computes what the order of its program says. So one that has lost all its barriers, and is
// proved again with new ones, must compute what it did. SPIRV_PROGRAMS sets how many there are.
func TestGeneratedShadersGetTheirBarriersBack(t *testing.T) {
	t.Parallel()
	count, err := strconv.Atoi(os.Getenv("SPIRV_PROGRAMS"))
	if err != nil {
		count = 10
	}
	var results [][]byte
	var racy, cured, proved, written, inserted int
	for i, p := range raceFree(count) {
		good := compileFilled(t, p)
		bad := withoutWaits(t, good)
		if i%4 == 3 {
			bad = judge.Optimize(t, bad)
		}
		before := analyze(t, bad).Races()
		if before.Shared != barrier.RacesFound && before.Buffers != barrier.RacesFound {
			continue
		}
		racy++
		result := apply(t, bad, rewrite.Options{FixRaces: true, InsertBarriers: true, Prune: i%2 == 0})
		results = append(results, result.Module.Encode())
		if left := racesIn(result); len(left) > 0 {
			t.Logf("seed %d: %s", p.Seed, whyLeft(left[0]))
			continue
		}
		cured++
		after := barrier.Analyze(result.Module, spirv.Env{})
		written += analyze(t, good).Count()
		inserted += after.Count()
		verdicts := after.Races()
		if verdicts.Shared != barrier.RacesProved || verdicts.Buffers != barrier.RacesProved {
			continue
		}
		proved++
		if !reflect.DeepEqual(racerOnDriver(t, result.Module.Encode()), racerOnDriver(t, good)) {
			t.Errorf("seed %d computes something else:\n%s", p.Seed, p.GLSL())
		}
	}
	for _, err := range judge.ValidateAll(t, results, "vulkan1.2") {
		if err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d race, %d are cured and %d proved, with %d barriers for %d", racy, cured, proved, inserted, written)
	if racy < count/3 || cured*10 < racy*9 || proved*2 < racy || inserted > written {
		t.Error("that is too few cures, or too many barriers")
	}
}
