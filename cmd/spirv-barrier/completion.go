package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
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
			if i++; i == len(words) {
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
	return candidates, strings.HasPrefix(command.ArgsUsage, "PATH") || strings.HasPrefix(command.ArgsUsage, "FILE")
}

// completeValue returns a flag's values, each behind prefix.
func completeValue(flag cli.DocGenerationFlag, prefix, value string) (candidates []string, files bool) {
	if _, list := flag.(*cli.StringSliceFlag); list {
		prefix += value[:strings.LastIndex(value, ",")+1]
	}
	for _, choice := range choices(flag) {
		candidates = append(candidates, prefix+choice)
	}
	return candidates, strings.Contains(flag.GetUsage(), "`FILE") || strings.Contains(flag.GetUsage(), "`DIR")
}

func choices(flag cli.DocGenerationFlag) []string {
	switch flag.Names()[0] {
	case "profile":
		_, err := barrier.ParseProfile("?")
		return offeredBy(err)
	case "target-env":
		_, err := spirv.ParseEnv("?")
		return offeredBy(err)
	case "disable", "rule":
		return slices.DeleteFunc(ruleNames(validate.Rules()), func(name string) bool { return name == string(ruleMalformed) })
	case "format":
		return mentionedBy(flag, "text", "json", "sarif", "dot", "spv", "go")
	case "kind":
		return mentionedBy(flag, "safe", "divergent", "unproven", "racy", "other-stage", "invalid", "valid")
	case "fail-on":
		return mentionedBy(flag, "error", "warning", "note")
	case "buffers":
		return mentionedBy(flag, "index", "random")
	}
	return nil
}

// offeredBy returns the names that a parser's refusal lists, which saves
// keeping a second copy of them.
func offeredBy(refusal error) []string {
	_, names, _ := strings.Cut(refusal.Error(), "choose from ")
	return strings.Split(names, ", ")
}

// mentionedBy keeps the values that a flag's help names for this command.
func mentionedBy(flag cli.DocGenerationFlag, values ...string) []string {
	words := strings.Fields(strings.ReplaceAll(flag.GetUsage(), ",", ""))
	return slices.DeleteFunc(values, func(value string) bool { return !slices.Contains(words, value) })
}

func ruleNames(rules []validate.Rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = string(rule.ID)
	}
	return names
}
