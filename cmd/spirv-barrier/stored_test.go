package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

// storedFolder returns a copy of testdata/stored. A build of commit fd89671
// wrote baseline.json and the manifests there. Never edit or remake any of its files.
func storedFolder(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	blur := mustRead(t, filepath.Join(judge.Root(), "fixtures", "blur.spv"))
	err := errors.Join(
		os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "stored"))),
		os.WriteFile(filepath.Join(folder, "shaders", "blur.spv"), blur, 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// runIn runs the command, which must succeed, and returns what it prints.
func runIn(t *testing.T, folder, arguments string) string {
	t.Helper()
	command := exec.Command(programName, strings.Fields(arguments)...)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", arguments, err, out)
	}
	return string(out)
}

func TestAStoredBaselineStillAcceptsItsFindings(t *testing.T) {
	folder := storedFolder(t)
	got := runIn(t, folder, "check shaders --baseline baseline.json --fail-on warning")
	if want := "3 files: 0 errors, 0 warnings, 6 suppressed by the baseline\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	runIn(t, folder, "check shaders --write-baseline baseline.json")
}

func TestAStoredBaselineOfMembersStillAcceptsItsFindings(t *testing.T) {
	folder, containers := storedFolder(t), filepath.Join(judge.Root(), "fixtures", "containers")
	for name, fixture := range map[string]string{
		"pipelines.foz": "three-pipelines.foz", "shaders.cppm": "variants-embedded-in-one-file.bad.cppm",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), mustRead(t, filepath.Join(containers, fixture)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := runIn(t, folder, "check --races pipelines.foz shaders.cppm --baseline baseline-2.json")
	if want := "2 suppressed by the baseline"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func readManifest(t *testing.T, path string) (lines []map[string]any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(mustRead(t, path)))
	decoder.UseNumber() // A seed has more bits than a float64.
	for decoder.More() {
		var line map[string]any
		if err := decoder.Decode(&line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

// --force must know each manifest as its own, and the same command must give
// the same modules and keep every field.
func TestStoredManifestsStillHold(t *testing.T) {
	folder := storedFolder(t)
	for corpus, arguments := range map[string]string{
		"generated": "corpus generate --seed 11 --count 12",
		"mutants":   "corpus mutate shaders/blur.spv --seed 11 --count 8",
	} {
		path := filepath.Join(folder, corpus, "manifest.jsonl")
		stored := readManifest(t, path)
		runIn(t, folder, arguments+" --force -o "+corpus)
		remade := readManifest(t, path)
		if len(remade) != len(stored) {
			t.Fatalf("%s: got %d lines, want %d", corpus, len(remade), len(stored))
		}
		for i, line := range stored {
			for field, want := range line {
				if got := remade[i][field]; !reflect.DeepEqual(got, want) {
					t.Errorf("%s: %s of %s is %v, want %v", corpus, field, line["file"], got, want)
				}
			}
		}
	}
}
