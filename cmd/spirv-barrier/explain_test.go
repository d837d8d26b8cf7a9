package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestEveryRuleFiresOnItsBadExampleOnly(t *testing.T) {
	for _, rule := range rulebook.Rules() {
		t.Run(string(rule.ID), func(t *testing.T) {
			t.Parallel()
			page, err := rulebook.Explain(rule)
			if err != nil || page.Reason == "" {
				t.Fatalf("write internal/rulebook/rules/%s.txtar, with a reason: %v", rule.ID, err)
			}
			if out, _ := runExample(t, page.Bad); !bytes.Contains(out, []byte(`"rule":"`+rule.ID+`"`)) {
				t.Errorf("the bad example gives %s", out)
			}
			if out, err := runExample(t, page.Good); err != nil || !bytes.Contains(out, []byte(`"findings":[]`)) {
				t.Errorf("the good example gives %v: %s", err, out)
			}
		})
	}
}

func runExample(t *testing.T, e rulebook.Example) ([]byte, error) {
	repetition := regexp.MustCompile(`\{(\d+) times (\S+)\}`)
	name, data := e.File, []byte(repetition.ReplaceAllStringFunc(e.Source, func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		count, _ := strconv.Atoi(parts[1])
		return strings.Repeat(parts[2]+" ", count)
	}))
	if stage := strings.TrimPrefix(filepath.Ext(name), "."); stage != "spvasm" {
		name, data = "shader.spv", judge.Compile(t, stage, e.Source, "--target-env", "vulkan1.0")
	}
	cmd := exec.Command(programName, append(strings.Fields(e.Command)[1:], "--format", "json")...)
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o666); err != nil {
		t.Fatal(err)
	}
	return cmd.CombinedOutput()
}
