// Command spirv-barrier lists, checks and rewrites the barriers in compiled
// SPIR-V modules. Run it with --help, or see docs/commands.md.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
)

const programName = "spirv-barrier"

// A status is an exit code. A run ends with the highest that any input earned.
type status int

const (
	statusClean    status = 0
	statusFindings status = 1
	statusTrouble  status = 2 // Wrong usage, or a file that cannot be read or written.
)

// Error lets a command that has already said everything return its status.
func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// Dying of a closed pipe could leave a temporary file behind.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(int(run(os.Args)))
}

func run(args []string) status {
	help := bufio.NewWriter(os.Stdout) // Keeps the write error that cli drops.
	app := newApp(help)
	err := errors.Join(dispatch(app, args), help.Flush())
	if err == nil {
		return statusClean
	}
	if s, ok := errors.AsType[status](err); ok {
		return s
	}
	if !errors.Is(err, syscall.EPIPE) { // A reader such as head has seen enough.
		complain(os.Stderr, err.Error())
	}
	return statusTrouble
}

func dispatch(app *cli.App, args []string) error {
	if len(args) > 1 && args[1] == completionRequest {
		answerCompletion(app, args[2:])
		return nil
	}
	return app.Run(flagsFirst(app, args))
}

func newApp(help io.Writer) *cli.App {
	commands := []*cli.Command{
		checkCommand(), listCommand(), rewriteCommand(), explainCommand(), corpusCommand(), completionCommand(), versionCommand(),
	}
	all := slices.Clone(commands)
	for _, command := range commands {
		all = append(all, command.Subcommands...)
	}
	for _, command := range all {
		if command.UsageText == "" {
			command.ArgsUsage = cmp.Or(command.ArgsUsage, "PATH...")
		}
		command.HideHelpCommand = true // A file may be called "help".
		command.OnUsageError = onUsageError
	}
	return &cli.App{
		Name:      programName,
		Usage:     "check and rewrite the barriers in compiled SPIR-V",
		UsageText: programName + " COMMAND [options] PATH...",
		Description: `A PATH is a module (binary, assembly or a C array), a container of them (a source
file, an object file, a library or a Fossilize archive), a folder to search for
.spv and .spvasm files, or - for standard input. Settings for a whole project
go in spirv-barrier.toml.
The exit code is 0 for a clean run, 1 for a fault in a module, and 2 for wrong
usage or a file that cannot be read or written.

Examples:
  spirv-barrier check shaders/
  spirv-barrier list blur.spv
  spirv-barrier rewrite blur.spv -o portable.spv
  spirv-barrier explain 2/1/72
  spirv-barrier corpus generate --count 100 -o corpus/
  spirv-barrier corpus mutate shaders/ -o mutants/
  spirv-barrier corpus reduce big.spv --rule barrier-divergent -o small.spv`,
		Before:         refuseVersionWithCommand,
		Flags:          []cli.Flag{versionFlag()},
		Commands:       commands,
		Action:         runWithoutCommand,
		Writer:         help,
		OnUsageError:   onUsageError,
		ExitErrHandler: func(*cli.Context, error) {}, // cli has exit codes of its own.
	}
}

func runWithoutCommand(c *cli.Context) error {
	if c.Bool("version") {
		return runVersion(c)
	}
	if c.Args().Present() {
		return usageError(c, "unknown command %q", c.Args().First())
	}
	c.App.Writer = os.Stderr
	return errors.Join(cli.ShowAppHelp(c), statusTrouble)
}

func onUsageError(c *cli.Context, err error, _ bool) error { return usageError(c, "%v", err) }

func usageError(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s (see '%s --help')", fmt.Sprintf(format, args...), c.Command.HelpName)
}

func complain(w io.Writer, message string) {
	fmt.Fprintf(w, "%s: %s\n", programName, terminal.Escape(message))
}
