package validate_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A mutant is a valid module with one word changed.
type mutant struct {
	data   []byte
	origin string
}

func mutateOneWord(r *rand.Rand, file judge.CorpusFile, ids []spirv.ID) mutant {
	data := slices.Clone(file.Binary)
	offset := 4 * r.IntN(len(data)/4)
	old := binary.LittleEndian.Uint32(data[offset:])
	word := old
	for word == old {
		word = [...]uint32{
			old ^ 1<<r.IntN(32),
			old + 2*r.Uint32N(2) - 1,
			uint32(ids[r.IntN(len(ids))]),
			r.Uint32N(16),
			r.Uint32(),
		}[r.IntN(5)]
	}
	binary.LittleEndian.PutUint32(data[offset:], word)
	return mutant{data, fmt.Sprintf("%s with %#x for %#x at byte %d", file.Name, word, old, offset)}
}

func resultIDs(t *testing.T, data []byte) (ids []spirv.ID) {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for in := range m.All() {
		if id := in.Result(); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// firstRejection returns the first error that spirv-val should also find, or "".
func firstRejection(data []byte, env spirv.Env) string {
	m, err := spirv.Decode(data)
	if err != nil {
		return err.Error()
	}
	opts := validate.Options{Profile: barrier.Native, Disable: []validate.RuleID{"barrier-divergent"}}
	for _, f := range validate.Check(barrier.Analyze(m, env), opts) {
		if f.Severity == validate.SeverityError {
			return fmt.Sprintf("%s: %s", f.Rule, f.Message)
		}
	}
	return ""
}

func numberFromEnv(t *testing.T, name, otherwise string) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), otherwise))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

// SPIRV_MUTATIONS sets the number of mutants for each environment, and
// SPIRV_MUTATION_SEED picks others. With -v the test lists those that it misses.
func TestMutantsGetSpirvValsVerdict(t *testing.T) {
	judge.NeedPinned(t)
	count, seed := numberFromEnv(t, "SPIRV_MUTATIONS", "1000"), numberFromEnv(t, "SPIRV_MUTATION_SEED", "1")
	for stream, target := range []string{"", "vulkan1.3"} {
		env, err := spirv.ParseEnv(cmp.Or(target, "spv1.6"))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(env.String(), func(t *testing.T) {
			files := slices.DeleteFunc(judge.Corpus(t), func(f judge.CorpusFile) bool {
				return !f.Valid || env.Vulkan() && !f.ValidVulkan
			})
			ids := make([][]spirv.ID, len(files))
			for i, file := range files {
				ids[i] = resultIDs(t, file.Binary)
				if got := firstRejection(file.Binary, env); got != "" {
					t.Errorf("%s is valid, but got %s", file.Name, got)
				}
			}
			r := rand.New(rand.NewPCG(uint64(seed), uint64(stream)))
			mutants, modules := make([]mutant, count), make([][]byte, count)
			for i := range mutants {
				f := r.IntN(len(files))
				mutants[i] = mutateOneWord(r, files[f], ids[f])
				modules[i] = mutants[i].data
			}
			compareMutants(t, mutants, judge.ValidateAll(t, modules, target), env)
		})
	}
}

func compareMutants(t *testing.T, mutants []mutant, verdicts []error, env spirv.Env) {
	t.Helper()
	var accepted, falseErrors, rejected, caught int
	for i, m := range mutants {
		switch got, want := firstRejection(m.data, env), verdicts[i]; {
		case errors.Is(want, judge.ErrCrashed):
		case want == nil:
			if accepted++; got != "" {
				falseErrors++
				t.Errorf("%s is valid, but got %s", m.origin, got)
			}
		case got != "":
			rejected++
			caught++
		default:
			rejected++
			reason, _, _ := strings.Cut(want.Error(), "\n")
			t.Logf("missed %s: %s", m.origin, reason)
		}
	}
	t.Logf("%d accepted, of which %d got an error; %d rejected, of which %d (%.1f%%) were caught; %d without a verdict",
		accepted, falseErrors, rejected, caught, 100*float64(caught)/float64(rejected), len(mutants)-accepted-rejected)
	if caught*10 < rejected*9 {
		t.Errorf("caught %d of %d, want at least 90%%", caught, rejected)
	}
}
