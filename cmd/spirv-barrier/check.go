package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "report barriers that are wrong or outside the profile",
		Description: `Prints nothing for a clean module. Exits with 1 if any finding is an error.

Examples:
  spirv-barrier check blur.spv
  spirv-barrier check shaders/ --profile native --format json`,
		Flags:  withCommonFlags(profileFlag()),
		Action: runCheck,
	}
}

func runCheck(c *cli.Context) error {
	s, err := readSettings(c)
	if err != nil {
		return err
	}
	return runner{
		settings: s,
		inputs:   batch.Find(s.paths, ""),
		reportTo: os.Stdout,
		examine: func(_ int, analysis *barrier.Analysis, file *report.File) {
			file.Findings = validate.Check(analysis, validate.Options{Profile: s.profile})
		},
	}.run()
}
