package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

// TestVerdicts runs each row of fixtures/verdicts/expect.tsv, whose terms
// fixtures/README.md explains, on the plain module and on the optimised one.
func TestVerdicts(t *testing.T) {
	judge.NeedPinned(t)
	for _, row := range judge.Verdicts(t) {
		t.Run(row.File+" "+row.Command, func(t *testing.T) {
			t.Parallel()
			plain := judge.Fixture(t, row.File, "--target-env", row.Env)
			for build, module := range map[string][]byte{"plain": plain, "optimised": judge.Optimize(t, plain)} {
				got := runOn(t, module, strings.Fields(row.Command)...)
				for term := range strings.FieldsSeq(row.Want) {
					holds := func(alternative string) bool { return got.holds(t, alternative) }
					if !slices.ContainsFunc(strings.Split(term, "|"), holds) {
						t.Errorf("%s: want %s, got exit code %d and %+v", build, term, got.exit, got.Findings)
					}
				}
			}
		})
	}
}

// outcome is what a command made of one module.
type outcome struct {
	exit     int
	written  string // the path of rewrite's result
	Barriers []barrierOperands
	Findings []reportedFinding
	Races    map[string]string
}

type barrierOperands struct{ Execution, Memory, Semantics int }

type reportedFinding struct {
	Rule, Severity, Message string
	Witness                 *struct{ Flags []string }
}

func runOn(t *testing.T, module []byte, args ...string) outcome {
	t.Helper()
	input := filepath.Join(t.TempDir(), "in.spv")
	if err := os.WriteFile(input, module, 0o666); err != nil {
		t.Fatal(err)
	}
	if args[0] != "rewrite" {
		return runJSON(t, append(args, input)...)
	}
	output := filepath.Join(filepath.Dir(input), "out.spv")
	got := runJSON(t, append(args, input, "-o", output)...)
	got.written = output
	return got
}

func runJSON(t *testing.T, args ...string) (got outcome) {
	t.Helper()
	cmd := exec.Command(programName, append(args, "--format", "json")...)
	cmd.Stderr = t.Output()
	report, _ := cmd.Output()
	if err := json.Unmarshal(report, &got); err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	got.exit = cmd.ProcessState.ExitCode()
	return got
}

// has reports whether there is a finding of a rule, or for "" of any, with one of some severities.
func (o outcome) has(rule string, severities ...string) bool {
	return slices.ContainsFunc(o.Findings, func(f reportedFinding) bool {
		return (rule == "" || f.Rule == rule) && slices.Contains(severities, f.Severity)
	})
}

func (o outcome) holds(t *testing.T, term string) bool {
	t.Helper()
	switch rule := term[1:]; term[0] {
	case '+':
		return o.has(rule, "warning", "error")
	case '!':
		return o.has(rule, "error")
	case '-':
		return !o.has(rule, "warning", "error")
	}
	switch name, value, _ := strings.Cut(term, "="); name {
	case "silent":
		return len(o.Findings) == 0
	case "clean":
		return !o.has("", "warning", "error")
	case "no-error":
		return !o.has("", "error")
	case "witness":
		return slices.ContainsFunc(o.Findings, func(f reportedFinding) bool { return f.Witness != nil })
	case "shared", "buffers":
		return o.Races[name] == value
	case "exit":
		return strconv.Itoa(o.exit) == value
	case "barriers":
		after := runJSON(t, "list", o.written).Barriers
		return len(after) == 1 && fmt.Sprintf("%d/%d/%d", after[0].Execution, after[0].Memory, after[0].Semantics) == value
	case "then-clean":
		module, err := os.ReadFile(o.written)
		return err == nil && judge.Validate(t, module, "vulkan1.3") == nil && runJSON(t, "check", o.written).holds(t, "clean")
	case "unchanged":
		return slices.Equal(runJSON(t, "list", o.written).Barriers, o.Barriers)
	}
	t.Fatalf("unknown term %q", term)
	return false
}
