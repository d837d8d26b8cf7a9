package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"c":                                 "words check corpus completion",
		"--v":                               "words --version",
		"help li":                           "words list",
		"corpus ":                           "words generate mutate reduce",
		"nonsense ":                         "words",
		"completion ":                       "words bash zsh fish powershell",
		"version ":                          "words",
		"check ":                            "files",
		"check --races ":                    "files",
		"check format ":                     "files",
		"check --profile native ":           "files",
		"check --baseline -- --pro":         "words --profile",
		"check -- --pro":                    "files",
		"check --baseline=":                 "files",
		"check a.spv --profile ":            "words portable native wgsl",
		"check --profile=w":                 "words --profile=wgsl",
		"check --format ":                   "words text json sarif",
		"check --target-env vulkan1.1":      "words vulkan1.1 vulkan1.1spv1.4",
		"check --disable data-race,data":    "words data-race,data-race",
		"check --disable malf":              "words",
		"check --fail-on ":                  "words error warning note",
		"check --buffers ":                  "words index random",
		"check -j ":                         "words",
		"list --format ":                    "words text json dot",
		"rewrite -o ":                       "files",
		"explain unw":                       "words unwritable",
		"explain --format ":                 "words text json",
		"corpus generate ":                  "words",
		"corpus generate -o ":               "files",
		"corpus generate --format ":         "words spv go",
		"corpus generate --kind ":           "words safe divergent unproven racy other-stage invalid valid",
		"corpus mutate ":                    "files",
		"corpus reduce ":                    "files",
		"corpus reduce --rule barrier-dive": "words barrier-divergent",
	} {
		var out strings.Builder
		words := strings.Split(line, " ")
		words[len(words)-1] = ":" + words[len(words)-1]
		answerCompletion(newApp(&out), words)
		if got := strings.Join(strings.Fields(out.String()), " "); got != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}

// Completion keeps some lists of its own, so they are held against the help.
func TestCompletionAgreesWithTheHelp(t *testing.T) {
	commands := newApp(io.Discard).Commands
	for i := 0; i < len(commands); i++ {
		commands = append(commands, commands[i].Subcommands...)
		for _, flag := range commands[i].Flags {
			name := flag.Names()[0]
			documented := flag.(cli.DocGenerationFlag)
			help := documented.GetUsage()
			candidates, files := completeValue(documented, "", "")
			if files != (strings.Contains(help, "`FILE") || strings.Contains(help, "`DIR")) {
				t.Errorf("%s --%s: completes files is %t, but the help is %q", commands[i].Name, name, files, help)
			}
			if name == "target-env" || name == "disable" || name == "rule" { // Too many for the help.
				continue
			}
			for _, candidate := range candidates {
				if !strings.Contains(help, " "+candidate) {
					t.Errorf("%s --%s: the help lacks %s", commands[i].Name, name, candidate)
				}
			}
		}
	}
}

func TestCompletionInBash(t *testing.T) {
	// The words are as bash splits them, and the last is at the cursor.
	const script = `eval "$(spirv-barrier completion bash)"
COMP_WORDS=(spirv-barrier "$@") COMP_CWORD=$#
_spirv_barrier spirv-barrier "${!#}"
printf %s "${COMPREPLY[*]}"`
	for words, want := range map[string]string{
		"re":                  "rewrite",
		"corpus ":             "generate mutate reduce",
		"check --profile = n": "native",
		"check --profile=n":   "native",
		"check a":             "",
	} {
		args := append([]string{"-c", script, "bash"}, strings.Split(words, " ")...)
		got, err := exec.Command(judge.Tool(t, "bash"), args...).CombinedOutput()
		if err != nil || string(got) != want {
			t.Errorf("%q completes to %q (%v), want %q", words, got, err, want)
		}
	}
}
