package corpusdir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generated(seed uint64) Entry { return Entry{Mutant: corpus.Mutant{Sample: corpus.Generate(seed)}} }

func TestVersion1SeedsStillRemakeTheirModules(t *testing.T) {
	manifest, err := os.ReadFile("testdata/manifest-v1.jsonl")
	must(t, err)
	lines := 0
	for want := range bytes.Lines(manifest) {
		var stored struct {
			File string
			Seed uint64
		}
		must(t, json.Unmarshal(want, &stored))
		got, err := generated(stored.Seed).line(stored.File)
		must(t, err)
		if lines++; !bytes.Equal(got, want) {
			t.Errorf("got  %swant %s", got, want)
		}
	}
	if lines == 0 {
		t.Error("the manifest is empty")
	}
}

func TestUnknownOperandsAreNull(t *testing.T) {
	got, err := json.Marshal(barrierJSON(barrier.Sync{Memory: 2, Unknown: barrier.ExecutionOperand | barrier.SemanticsOperand}))
	if want := `{"op":"OpControlBarrier","execution":null,"memory":2,"semantics":null}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAModuleGoesIfItsLineCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	folder, err := Create(dir, Binary, false)
	must(t, err)
	must(t, folder.Add(generated(1)))
	must(t, folder.Close())
	err = folder.Add(generated(2))
	if entries, _ := os.ReadDir(dir); err == nil || len(entries) != 2 {
		t.Errorf("got %v and the files %v, want an error, one module and the manifest", err, entries)
	}
}

func TestGoTestReadsTheGoFormat(t *testing.T) {
	root := t.TempDir()
	must(t, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module target\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(root, "x_test.go"), []byte(`package target
import "testing"
func FuzzX(f *testing.F) { f.Fuzz(func(t *testing.T, b []byte) { t.Logf("<%x>", b) }) }`), 0o666))
	folder, err := Create(filepath.Join(root, "testdata", "fuzz", "FuzzX"), Go, false)
	must(t, err)
	entries := []Entry{generated(1), generated(2), generated(3)}
	for _, e := range entries {
		must(t, folder.Add(e))
	}
	must(t, folder.Close())

	test := exec.Command("go", "test", "-v", "-vet=off")
	test.Dir = root
	out, err := test.CombinedOutput()
	for _, e := range entries {
		if err != nil || !strings.Contains(string(out), fmt.Sprintf("<%x>", e.Binary)) {
			t.Fatalf("seed %d did not reach the target: %v\n%.500s", e.Seed, err, out)
		}
	}
}
