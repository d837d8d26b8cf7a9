package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func checkCommand() *cli.Command {
	formats := []formatName{formatText, formatJSON, formatSARIF}
	return &cli.Command{
		Name:  "check",
		Usage: "report barriers that are wrong or outside the profile",
		Description: `Prints nothing for a clean module. Exits with 1 if any finding reaches --fail-on.

Examples:
  spirv-barrier check blur.spv
  spirv-barrier check blur.spv --races --spec 0=64
  spirv-barrier check shaders/ --profile native --format sarif > barriers.sarif
  spirv-barrier check shaders/ --write-baseline baseline.json
  spirv-barrier check shaders/ --baseline baseline.json --fail-on warning`,
		Flags: append(withCommonFlags(formats,
			profileFlag(),
			&cli.BoolFlag{
				Name: "races", DisableDefaultText: true,
				Usage: "also prove or find races, and run the shader to find unwritten reads and overruns",
			},
			&cli.StringFlag{Name: "fail-on", Value: validate.SeverityError.String(), Usage: "exit with 1 from `SEVERITY` up: error, warning or note"},
			&cli.StringSliceFlag{Name: "disable", Usage: "do not apply `RULE`; repeat the flag or use commas for several"},
			&cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "leave out the findings that `FILE` accepts"},
			&cli.StringFlag{Name: "write-baseline", TakesFile: true, Usage: "accept every finding, by writing them to `FILE`"},
		), runFlags()...),
		Action: withSettings(formats, runCheck),
	}
}

func runCheck(c *cli.Context, s settings) error {
	var err error
	if s.disable, err = readDisabled(c); err != nil {
		return err
	}
	if s.failOn, err = readFailOn(c); err != nil {
		return err
	}
	inputs := batch.Find(s.paths, "", s.include...)
	g, err := readGate(c, s, inputs)
	if err != nil {
		return err
	}
	return g.finish(runner{
		settings: s, inputs: inputs, reportTo: os.Stdout,
		judge: true, merges: true, examine: check, finish: g.sift,
	}.run())
}

func check(u *unit) {
	u.file.Findings = validate.Check(u.analysis, validate.Options{Profile: u.profile, Races: u.races, Disable: u.disable})
	u.file.ReliedOn = u.analysis.ReliedOn()
	if u.races {
		u.file.Races = new(u.analysis.Races())
	}
	rewrite.Advise(u.analysis, u.profile, u.file.Findings)
}

func readFailOn(c *cli.Context) (validate.Severity, error) {
	for _, severity := range []validate.Severity{validate.SeverityError, validate.SeverityWarning, validate.SeverityNote} {
		if c.String("fail-on") == severity.String() {
			return severity, nil
		}
	}
	return 0, usageError(c, "unknown severity %q for --fail-on: use error, warning or note", c.String("fail-on"))
}

func readDisabled(c *cli.Context) ([]validate.RuleID, error) {
	known := selectableRules()
	var disabled []validate.RuleID
	for _, name := range c.StringSlice("disable") {
		switch id := validate.RuleID(name); {
		case id == ruleMalformed:
			return nil, usageError(c, "%s cannot be disabled: a file that was never checked would read as clean", id)
		case !slices.Contains(known, name):
			return nil, usageError(c, "unknown rule %q for --disable: use %s", name, strings.Join(known, ", "))
		default:
			disabled = append(disabled, id)
		}
	}
	return disabled, nil
}

const ruleMalformed validate.RuleID = "malformed"
