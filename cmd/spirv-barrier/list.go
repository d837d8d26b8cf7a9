package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func listCommand() *cli.Command {
	formats := []formatName{formatText, formatJSON, formatDot}
	return &cli.Command{
		Name:  "list",
		Usage: "show every barrier: where it is, what it means, and whether all invocations reach it",
		Description: `A barrier is written execution/memory/semantics, and a fence memory/semantics.
An operand that is no plain constant is shown as ?. Translations into WGSL, MSL,
HLSL and GLSL are shown where a module first has each barrier. The size of each
entry point's shared memory follows.

Examples:
  spirv-barrier list blur.spv
  spirv-barrier list blur.spv --races
  spirv-barrier list shaders/ --settings > spirv-barrier.toml
  spirv-barrier list shaders/ --format json
  spirv-barrier list blur.spv --format dot | dot -Tsvg > blur.svg`,
		Flags: append(withCommonFlags(formats,
			&cli.BoolFlag{Name: "races", DisableDefaultText: true, Usage: "also show which accesses each barrier separates, and the verdicts on races"},
			&cli.BoolFlag{Name: "settings", DisableDefaultText: true, Usage: "show instead what can be set for each module, in the form of a project file"},
		), runFlags()...),
		Action: withSettings(formats, runList),
	}
}

func runList(c *cli.Context, s settings) error {
	r := runner{settings: s, inputs: batch.Find(s.paths, "", s.include...), reportTo: os.Stdout}
	switch {
	case s.format == formatDot && (s.races || c.Bool("settings")):
		return usageError(c, "--races and --settings have no place in a drawing: use --format text or json")
	case s.format == formatDot:
		r.examine, r.onceEach = draw, true
	case c.Bool("settings"):
		r.races, r.onceEach = true, true
		r.examine, r.newFormat = listTunables, report.NewSettings
		r.finish = func(u *unit) { u.file.Match = s.project.Name(u.module()) }
	default:
		r.listBarriers, r.judge, r.examine = true, true, translate
	}
	return r.run()
}

func translate(u *unit) {
	file := u.file
	file.Translate, file.ReliedOn = true, u.analysis.ReliedOn()
	file.Shared = u.analysis.SharedMemory(u.profile)
	if err := u.analysis.Broken(); err != nil {
		file.Outcome = "the module is structurally broken; check says more: " + err.Error()
	} else if len(file.Barriers) == 0 {
		file.Outcome = "no barriers"
	}
	if u.races {
		separate(u.analysis, file)
	}
}

func separate(analysis *barrier.Analysis, file *report.File) {
	file.Races = new(analysis.Races())
	pairs, complete := analysis.Separations()
	for _, b := range file.Barriers {
		// The others order no two invocations of a workgroup by themselves.
		if b.Verdict.Uniformity != barrier.Exempt {
			b.Verdict.Separates = &report.Separation{Pairs: pairs[b.Offset], Complete: complete}
		}
	}
}

func listTunables(u *unit) {
	u.file.Tunables = u.analysis.Tunables()
	if err := u.analysis.Broken(); err != nil {
		u.file.Findings = []validate.Finding{validate.Malformed(err)}
	}
}

func draw(u *unit) {
	analysis, file := u.analysis, u.file
	file.Drawing = analysis.Dot(file.Name())
	if err := analysis.Broken(); err != nil { // The drawing may lack blocks and edges.
		file.Findings = []validate.Finding{validate.Malformed(err)}
	}
}
