package validate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// raceFindings checks a module with runs, pinned by flags such as "--spec=0=64".
func raceFindings(t testing.TB, module []byte, flags ...string) []validate.Finding {
	t.Helper()
	opts := native
	opts.Races = true
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		if err := opts.Run.Set(name, value); err != nil {
			t.Fatalf("%s: %v", flag, err)
		}
	}
	return findings(t, module, "", opts)
}

func isRace(f validate.Finding) bool { return f.Rule == "data-race" || f.Rule == "barrier-too-weak" }

func isAlarm(f validate.Finding) bool { return f.Severity > validate.SeverityNote }

// summary gives a line for each finding, with its notes and its help.
func summary(found []validate.Finding) (text string) {
	for _, f := range found {
		text += fmt.Sprintf("%v %s: %s", f.Severity, f.Rule, f.Message)
		for _, note := range f.Notes {
			text += " | " + note.Message
		}
		text += " | " + f.Help + "\n"
	}
	return text
}

// wantReplay checks that each witness's flags give that witness again.
func wantReplay(t *testing.T, module []byte, found []validate.Finding) {
	t.Helper()
	for _, f := range found {
		if f.Witness == nil {
			continue
		}
		again := raceFindings(t, module, f.Witness.Flags...)
		if !slices.ContainsFunc(again, func(g validate.Finding) bool {
			return g.Rule == f.Rule && g.Offset == f.Offset && reflect.DeepEqual(g.Witness, f.Witness)
		}) {
			t.Errorf("%+v does not replay:\n%s", f.Witness, summary(again))
		}
	}
}

func plainAndOptimised(t *testing.T, module []byte) map[string][]byte {
	t.Helper()
	return map[string][]byte{"plain": module, "optimised": judge.Optimize(t, module)}
}

func TestRacesInCases(t *testing.T) {
	rules := map[string]validate.RuleID{
		"missing-barrier": "data-race", "wrong-class": "barrier-too-weak", "wrong-scope": "barrier-too-weak",
		"no-acquire": "barrier-too-weak", "not-visible": "barrier-too-weak",
	}
	for _, c := range judge.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			for build, module := range plainAndOptimised(t, judge.Fixture(t, c.Good)) {
				if found := raceFindings(t, module); slices.ContainsFunc(found, isRace) {
					t.Errorf("good, %s: %s", build, summary(found))
				}
			}
			if rules[c.Kind] == "" {
				return
			}
			for build, module := range plainAndOptimised(t, judge.Fixture(t, c.Bad)) {
				found := raceFindings(t, module)
				if !slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Rule == rules[c.Kind] }) {
					t.Errorf("bad, %s: want %s, got %s", build, rules[c.Kind], summary(found))
				}
				wantReplay(t, module, found)
			}
		})
	}
}

func TestOrdinaryShadersAreClean(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(judge.Root(), "fixtures", "races", "*.comp"))
	if len(files) == 0 {
		t.Fatal("no shaders: ", err)
	}
	// These are free of races only for the strides or the indexes that a host would pass.
	unproven := []string{
		"bitonic-step.comp", "clamped-image.comp", "copy-within.comp", "indexed-update.comp",
		"interleaved.comp", "planes.comp", "rows.comp", "sparse-rows.comp", "strided-update.comp",
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			for build, module := range plainAndOptimised(t, judge.Fixture(t, "races/"+filepath.Base(file))) {
				found := raceFindings(t, module)
				if slices.ContainsFunc(found, isAlarm) || slices.Contains(unproven, filepath.Base(file)) != (len(found) > 0) {
					t.Errorf("%s: %s", build, summary(found))
				}
			}
		})
	}
}

// Each barrier in the ordinary shaders is needed.
func TestOrdinaryShadersRaceWithoutABarrier(t *testing.T) {
	for _, name := range []string{"reduction", "scan", "multiply", "compaction", "histogram", "bitonic-sort", "transpose", "softmax", "matrix-vector"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join(judge.Root(), "fixtures", "races", name+".comp"))
			if err != nil {
				t.Fatal(err)
			}
			parts := strings.Split(string(source), "barrier();")
			for i := 1; i < len(parts); i++ {
				module := judge.Compile(t, "comp", strings.Join(parts[:i], "barrier();")+strings.Join(parts[i:], "barrier();"))
				found := raceFindings(t, module)
				if !slices.ContainsFunc(found, isRace) {
					t.Errorf("without barrier %d: %s", i, summary(found))
				}
				wantReplay(t, module, found)
			}
		})
	}
}

func BenchmarkRaces(b *testing.B) {
	for _, name := range []string{"reduction", "scan", "multiply"} {
		module := judge.Fixture(b, "races/"+name+".comp")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if found := raceFindings(b, module); len(found) > 0 {
					b.Fatal(summary(found))
				}
			}
		})
	}
}
