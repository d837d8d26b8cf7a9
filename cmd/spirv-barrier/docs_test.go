package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

// A shownCommand is one command line in a fenced block of a page.
type shownCommand struct {
	line   int
	fence  string
	text   string
	output string // What follows it in a console block.
}

var (
	// Other commands, such as go, git and scripts/test, install or take long.
	runnable = regexp.MustCompile(`^(spirv-\w+|glslang|cp|mkdir|cat|head|tail|grep|ls|wc|cmp|diff|echo)( |$)`)
	// ours matches a call of the program, and captures its arguments.
	ours = regexp.MustCompile(`(?:^|[\s(/])spirv-barrier +([a-z-].*)`)
)

func shownCommands(page string) []shownCommand {
	var commands []shownCommand
	fence, inside, continued, prompted := "", false, false, false
	for i, raw := range strings.Split(page, "\n") {
		line := strings.TrimSpace(raw)
		switch {
		case strings.HasPrefix(line, "```"):
			fence, inside, continued, prompted = line[3:], !inside, false, false
			continue
		case !inside:
			continue
		case continued:
			last := &commands[len(commands)-1]
			last.text = strings.TrimSuffix(last.text, `\`) + line
		case fence == "console" && prompted && !strings.HasPrefix(raw, "$ "):
			commands[len(commands)-1].output += raw + "\n"
			continue
		default:
			commands = append(commands, shownCommand{line: i + 1, fence: fence, text: strings.TrimPrefix(line, "$ ")})
			prompted = true
		}
		continued = strings.HasSuffix(line, `\`)
	}
	return commands
}

// matches compares output with what a page shows. There, a line of "..." stands
// for any number of lines, and "..." within a line for any part of it.
func matches(shown, got string) bool {
	pattern := `\A`
	for line := range strings.Lines(shown) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(got)
}

// TestDocs runs each page's commands in order, in a folder of the page's own.
// In a console block their output must be as shown. In an sh block they must
// succeed, or report findings. CMake and YAML need their hosts, so there our
// commands need only parse.
func TestDocs(t *testing.T) {
	judge.NeedPinned(t)
	pages, _ := filepath.Glob(filepath.Join(judge.Root(), "docs", "*.md"))
	if len(pages) == 0 {
		t.Fatal("no pages")
	}
	for _, page := range append(pages, filepath.Join(judge.Root(), "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			reader := newReader(t)
			for _, command := range shownCommands(string(mustRead(t, page))) {
				if err := reader.follow(command); err != nil {
					t.Errorf("%s:%d: %s\n%v", filepath.Base(page), command.line, command.text, err)
				}
			}
		})
	}
}

// A reader types a page's commands into bash.
type reader struct {
	bash, dir string
	status    int // The last command's, for $?.
}

// newReader makes a folder with a copy of fixtures/, and shaders/blur.spv.
func newReader(t *testing.T) *reader {
	r := &reader{bash: judge.Tool(t, "bash"), dir: t.TempDir()}
	fixtures := filepath.Join(judge.Root(), "fixtures")
	err := errors.Join(
		os.CopyFS(filepath.Join(r.dir, "fixtures"), os.DirFS(fixtures)),
		os.Mkdir(filepath.Join(r.dir, "shaders"), 0o777),
		os.WriteFile(filepath.Join(r.dir, "shaders", "blur.spv"), mustRead(t, filepath.Join(fixtures, "blur.spv")), 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustRead(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (r *reader) follow(c shownCommand) error {
	switch shell := c.fence == "sh" || c.fence == "console"; {
	case shell && runnable.MatchString(c.text):
		return r.run(c)
	case !ours.MatchString(c.text):
		return nil
	case c.fence == "cmake" || c.fence == "yaml":
		return parses(c.text)
	}
	return errors.New("is never run: start the line with the program's name, in an sh or console block")
}

func (r *reader) run(c shownCommand) error {
	cmd := exec.Command(r.bash, "-o", "pipefail", "-c", fmt.Sprintf("(exit %d); %s", r.status, c.text))
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	r.status = cmd.ProcessState.ExitCode()
	switch {
	case c.fence == "console" && !matches(c.output, string(out)):
		return fmt.Errorf("prints\n%sbut the page shows\n%s", out, c.output)
	case c.fence == "console" && c.output != "" && strings.TrimSpace(c.output) != "...":
		return nil // The page may be showing a failure.
	case err == nil, r.status == int(statusFindings) && strings.HasPrefix(c.text, programName+" check "):
		return nil
	}
	return fmt.Errorf("%w\n%s", err, out)
}

// parses gives the arguments of our command in a line to cli, with no action behind it.
func parses(line string) error {
	args := []string{programName}
	for _, word := range regexp.MustCompile(`'[^']*'|[^\s)]+|\)`).FindAllString(ours.FindStringSubmatch(line)[1], -1) {
		if slices.Contains([]string{"|", "||", "&&", "<", ">", ")", "#"}, word) {
			break
		}
		args = append(args, strings.Trim(word, "'"))
	}
	app := newApp(io.Discard)
	for _, command := range allCommands(app) {
		if len(command.Subcommands) == 0 {
			command.Action = checkChoices
		}
	}
	return app.Run(flagsFirst(app, args))
}

func checkChoices(c *cli.Context) error {
	for _, name := range []string{"profile", "format", "target-env", "fail-on", "rule"} {
		if c.IsSet(name) && !slices.Contains(choices(valueFlag(c.Command, "--"+name)), c.String(name)) {
			return fmt.Errorf("--%s cannot be %s", name, c.String(name))
		}
	}
	return nil
}

// allCommands returns the commands and subcommands by name, such as "corpus reduce".
func allCommands(app *cli.App) map[string]*cli.Command {
	all := map[string]*cli.Command{}
	for _, command := range app.Commands {
		all[command.Name] = command
		for _, subcommand := range command.Subcommands {
			all[command.Name+" "+subcommand.Name] = subcommand
		}
	}
	return all
}

func TestHelpHasExamplesThatParse(t *testing.T) {
	examples := func(name string) string {
		out, err := exec.Command(programName, append(strings.Fields(name), "--help")...).Output()
		_, examples, _ := strings.Cut(string(out), "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		if err != nil || !strings.Contains(examples, programName+" "+name) {
			t.Errorf("the help of %q has no example (%v)", name, err)
		}
		for line := range strings.Lines(examples) {
			if !ours.MatchString(line) {
				t.Errorf("%q is no example", line)
			} else if err := parses(line); err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(line), err)
			}
		}
		return string(out)
	}
	top := examples("")
	for name := range allCommands(newApp(nil)) {
		examples(name)
		if !strings.Contains(top, "\n   "+name+" ") && !strings.Contains(top, programName+" "+name+" ") {
			t.Errorf("the top-level help does not mention %s", name)
		}
	}
}

func TestWrongDocsAreCaught(t *testing.T) {
	const finding = "console\n$ spirv-barrier check shaders/\n"
	for block, wantFault := range map[string]bool{
		finding + "... error: ...\n...\n$ echo $?\n1":                  false,
		finding + "... error: ...\n...\n$ echo $?\n0":                  true,
		finding + "... warning: ...\n...":                              true,
		finding + "... error: ...":                                     true,
		"sh\nspirv-barrier check \\\n  shaders/":                       false,
		"sh\nspirv-barrier check missing.spv":                          true,
		"sh\nspirv-barrier list missing.spv | cat":                     true,
		"sh\ngo install ./cmd/spirv-barrier":                           false,
		"sh\ncd shaders && spirv-barrier check .":                      true,
		"\n$ spirv-barrier check shaders/":                             true,
		"yaml\n- run: spirv-barrier check . --format sarif > a.sarif":  false,
		"yaml\n- run: spirv-barrier check . --format sarfi > a.sarif":  true,
		"cmake\nCOMMAND spirv-barrier rewrite ${spv} --inplace ${out}": true,
	} {
		var err error
		reader := newReader(t)
		for _, command := range shownCommands("```" + block + "\n```") {
			err = errors.Join(err, reader.follow(command))
		}
		if (err != nil) != wantFault {
			t.Errorf("%q gives %v", block, err)
		}
	}
}
