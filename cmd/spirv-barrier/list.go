package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func listCommand() *cli.Command {
	formats := []formatName{formatText, formatJSON}
	return &cli.Command{
		Name:  "list",
		Usage: "show every barrier: where it is, what it means, and its form",
		Description: `A barrier is written execution/memory/semantics, and a fence memory/semantics.
An operand that is no plain constant is shown as ?.

Examples:
  spirv-barrier list blur.spv
  spirv-barrier list shaders/ --format json`,
		Flags:  withCommonFlags(formats),
		Action: withSettings(formats, runList),
	}
}

func runList(_ *cli.Context, s settings) error {
	return runner{
		settings:     s,
		inputs:       batch.Find(s.paths, ""),
		reportTo:     os.Stdout,
		listBarriers: true,
		examine: func(_ int, _ *barrier.Analysis, file *report.File) {
			if len(file.Barriers) == 0 {
				file.Outcome = "no barriers"
			}
		},
	}.run()
}
