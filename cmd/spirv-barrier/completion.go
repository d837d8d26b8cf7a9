package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that lets a shell complete commands, flags and values",
		UsageText: programName + " completion bash|zsh|fish|powershell",
		Description: `Put the line for your shell in its start-up file. In zsh, it goes after compinit.

Examples:
  eval "$(spirv-barrier completion bash)"
  eval "$(spirv-barrier completion zsh)"
  spirv-barrier completion fish | source
  spirv-barrier completion powershell | Out-String | Invoke-Expression`,
		Action: runCompletion,
	}
}

func runCompletion(c *cli.Context) error {
	for _, shell := range shells {
		if c.NArg() == 1 && c.Args().First() == shell.name {
			_, err := io.WriteString(c.App.Writer, shell.script)
			return err
		}
	}
	return usageError(c, "name one shell: bash, zsh, fish or powershell")
}

// completionRequest is the first argument when a shell's script calls. The words
// before the cursor follow, and last the word at the cursor, behind a colon
// because PowerShell drops an empty argument. cli never sees a request, so no
// line, however it ends, can run a command.
const completionRequest = "__complete"

// answerCompletion writes "files" if the shell should complete a file's name,
// and otherwise "words" and then one candidate on each line.
func answerCompletion(app *cli.App, words []string) {
	current := ""
	if last := len(words) - 1; last >= 0 {
		words, current = words[:last], strings.TrimPrefix(words[last], ":")
	}
	candidates, files := complete(app, words, current)
	if files {
		fmt.Fprintln(app.Writer, "files")
		return
	}
	fmt.Fprintln(app.Writer, "words")
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, current) {
			fmt.Fprintln(app.Writer, candidate)
		}
	}
}

// complete returns what may follow the words, whether or not it starts with current.
func complete(app *cli.App, words []string, current string) (candidates []string, files bool) {
	command := &cli.Command{Subcommands: app.Commands, Flags: app.Flags}
	if len(words) == 1 && words[0] == "help" {
		words = nil
	}
	for len(words) > 0 && command.Command(words[0]) != nil {
		command, words = command.Command(words[0]), words[1:]
	}
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			return nil, true
		}
		if flag := valueFlag(command, words[i]); flag != nil {
			i++
			if i == len(words) {
				return completeValue(flag, "", current)
			}
		}
	}
	name, value, joined := strings.Cut(current, "=")
	switch flag := valueFlag(command, name); {
	case joined && flag != nil:
		return completeValue(flag, name+"=", value)
	case strings.HasPrefix(current, "-"):
		for _, flag := range command.Flags {
			candidates = append(candidates, "--"+flag.Names()[0])
		}
		return append(candidates, "--help"), false
	case len(words) == 0 && len(command.Subcommands) > 0:
		for _, subcommand := range command.Subcommands {
			candidates = append(candidates, subcommand.Name)
		}
	case command.Name == "completion":
		for _, shell := range shells {
			candidates = append(candidates, shell.name)
		}
	case command.Name == "explain":
		return ruleNames(rulebook.Rules()), false
	}
	return candidates, command.ArgsUsage != "" // All other arguments are paths.
}

// completeValue returns a flag's values, each behind prefix.
func completeValue(flag cli.DocGenerationFlag, prefix, value string) (candidates []string, files bool) {
	if _, list := flag.(*cli.StringSliceFlag); list {
		prefix += value[:strings.LastIndex(value, ",")+1]
	}
	for _, choice := range choices(flag) {
		candidates = append(candidates, prefix+choice)
	}
	single, ok := flag.(*cli.StringFlag)
	return candidates, ok && single.TakesFile
}

func choices(flag cli.DocGenerationFlag) []string {
	if format, ok := flag.(*formatFlag); ok {
		return format.choices
	}
	switch flag.Names()[0] {
	case "profile":
		return namesOf(barrier.Portable, barrier.Native, barrier.WGSL)
	case "target-env":
		return namesOf(spirv.Envs()...)
	case "disable", "rule":
		return selectableRules()
	case "kind":
		valid, _ := corpus.ParseKinds("valid")
		return namesOf(append(valid, corpus.Invalid, "valid")...)
	case "fail-on":
		return namesOf(validate.SeverityError, validate.SeverityWarning, validate.SeverityNote)
	case "buffers":
		return []string{"index", "random"}
	}
	return nil
}

func namesOf[T any](values ...T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = fmt.Sprint(value)
	}
	return names
}

// selectableRules names those that a flag can choose.
func selectableRules() []string {
	return slices.DeleteFunc(ruleNames(validate.Rules()), func(id string) bool { return id == string(ruleMalformed) })
}

func ruleNames(rules []validate.Rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = string(rule.ID)
	}
	return names
}
