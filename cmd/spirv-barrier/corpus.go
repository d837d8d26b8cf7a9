package main

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"
)

func corpusCommand() *cli.Command {
	return &cli.Command{
		Name:      "corpus",
		Usage:     "generate, mutate and reduce modules for fuzzing",
		UsageText: programName + " corpus COMMAND [options] [PATH...]",
		Description: `Examples:
  spirv-barrier corpus generate --seed 1 --count 1000 -o corpus/
  spirv-barrier corpus mutate shaders/ -o mutants/
  spirv-barrier corpus reduce --rule barrier-divergent big.spv -o small.spv`,
		Subcommands: []*cli.Command{
			generateCommand(),
			mutateCommand(),
			reduceCommand(),
		},
		Action: noSuchSubcommand,
	}
}

func noSuchSubcommand(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, "unknown command %q", c.Args().First())
	}
	c.App.Writer = os.Stderr
	return errors.Join(cli.ShowSubcommandHelp(c), statusTrouble)
}
