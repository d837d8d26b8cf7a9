package main

import (
	"errors"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/atomicfile"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func rewriteCommand() *cli.Command {
	formats := []formatName{formatText, formatJSON}
	return &cli.Command{
		Name:  "rewrite",
		Usage: "bring barriers into the profile without losing any ordering",
		Description: `Repairs what older compilers emitted (Device execution scope only under native),
and unless the profile is native, fuses fences into the barriers beside them.
Needs one of -o, --in-place and --dry-run. Where nothing in the profile covers
a barrier, it says why, writes nothing for that module and exits with 1. The result is
a binary, or assembly for an -o FILE that ends in .spvasm. What check would still
find in it is reported too, and changes the exit code only with --fail-on.

Examples:
  spirv-barrier rewrite blur.spv -o portable.spv
  spirv-barrier rewrite shaders/ -o build/shaders/
  spirv-barrier rewrite --in-place --partial shaders/
  spirv-barrier rewrite blur.spv --profile wgsl --prune -o web.spv
  spirv-barrier rewrite nbody.spv --fix-divergence -o repaired.spv
  spirv-barrier rewrite - -o - < blur.spv > portable.spv`,
		Flags: append(withCommonFlags(formats,
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, TakesFile: true,
				Usage: "write to `FILE_OR_DIR`, or to standard output for - (the report then goes to standard error)",
			},
			&cli.BoolFlag{Name: "in-place", DisableDefaultText: true, Usage: "replace each module that changes"},
			&cli.BoolFlag{Name: "dry-run", DisableDefaultText: true, Usage: "report the changes and write nothing"},
			&cli.BoolFlag{Name: "partial", DisableDefaultText: true, Usage: "write a module even if some barriers stay outside the profile"},
			profileFlag(),
			&cli.StringFlag{
				Name: "fail-on", DefaultText: "never",
				Usage: "exit with 1 if check would find anything from `SEVERITY` up in a result: error, warning or note",
			},
			&cli.BoolFlag{Name: "prune", DisableDefaultText: true, Usage: "also remove the barriers and storage classes that are proved needless"},
			&cli.BoolFlag{
				Name: "promote", DisableDefaultText: true,
				Usage: "turn fences and subgroup barriers into workgroup barriers, where all invocations are proved to reach them",
			},
			&cli.BoolFlag{
				Name: "allow-weaken", DisableDefaultText: true,
				Usage: "narrow Device scope even where workgroups may rely on it, with a warning for each; changes nothing without --profile wgsl",
			},
			&cli.BoolFlag{Name: "fix-races", DisableDefaultText: true, Usage: "run one workgroup, and strengthen the barriers that prove too weak"},
			&cli.BoolFlag{
				Name: "insert-barriers", DisableDefaultText: true,
				Usage: "with --fix-races, also add the barriers that a run shows to be missing",
			},
			&cli.BoolFlag{
				Name: "fix-divergence", DisableDefaultText: true,
				Usage: "have invocations attend the barriers that they would have skipped, and do nothing else",
			},
		), runFlags()...),
		Action: withSettings(formats, runRewrite),
	}
}

func runRewrite(c *cli.Context, s settings) error {
	to, err := readDestination(c, s.paths)
	if err != nil {
		return err
	}
	s.races, s.given.races = c.Bool("fix-races"), true
	if c.Bool("insert-barriers") && !s.races {
		return usageError(c, "--insert-barriers needs --fix-races, whose runs show where a barrier is missing")
	}
	if c.IsSet("fail-on") {
		if s.failOn, err = readFailOn(c); err != nil {
			return err
		}
	}
	inputs := batch.Find(s.paths, to.folder, s.include...)
	w := rewriter{
		options: rewrite.Options{
			Prune: c.Bool("prune"), Promote: c.Bool("promote"), AllowWeaken: c.Bool("allow-weaken"),
			FixRaces: s.races, InsertBarriers: c.Bool("insert-barriers"), FixDivergence: c.Bool("fix-divergence"),
		},
		gates:   c.IsSet("fail-on"),
		partial: c.Bool("partial"),
		dryRun:  c.Bool("dry-run"),
		to:      to,
		project: s.project,
		members: &memberOutputs{to: to, inputs: inputs, outputs: to.plan(inputs)},
	}
	reportTo := os.Stdout
	if to.file == batch.Stream {
		reportTo = os.Stderr
	}
	return runner{settings: s, inputs: inputs, reportTo: reportTo, onceEach: true, saves: true, admit: w.admit, examine: w.examine}.run()
}

var errReplacesText = errors.New("the input is text, and its comments and layout would be lost; " +
	"use -o with another name: NAME.spv for a binary, or NAME.spvasm for assembly")

type rewriter struct {
	options         rewrite.Options
	partial, dryRun bool
	gates           bool // All that check finds in a result counts towards the exit code.
	to              destination
	members         *memberOutputs
	project         *project.Project
}

// admit gives a unit its output. A container that has nowhere to go is refused once, not for each member.
func (w rewriter) admit(u *unit) bool {
	u.output = w.members.outputs[u.index]
	if u.member.Name != "" {
		u.output = w.members.of(u.index, u.member.Name)
	}
	return !errors.Is(u.output.err, errContainer)
}

// examine rewrites one module. It reports changes only if they were written,
// or would have been but for --dry-run.
func (w rewriter) examine(u *unit) {
	out, file := u.output, u.file
	w.options.Profile = u.profile
	if out.err != nil {
		file.Failure = report.Unwritable(out.name(), out.err)
		return
	}
	if u.disagrees {
		file.Failure = report.Unsuited(errors.New("its variants differ in profile or target-env, and one result has to serve them all"))
		return
	}
	result, err := rewrite.Apply(u.analysis, w.options)
	if err != nil {
		file.Findings = []validate.Finding{failedRewrite(err)}
		file.Outcome = "nothing written"
		return
	}
	for _, refusal := range result.Refusals {
		file.Findings = append(file.Findings, validate.Finding{
			Rule: validate.RuleID(refusal.Rule), Severity: validate.SeverityError,
			Location: refusal.Location, Message: refusal.Reason,
		})
	}
	w.addLeftovers(result, u)
	file.ReliedOn = result.ReliedOn

	changes := countChanges(result.Changed)
	replacesText := (u.member.Form != load.Binary || out.inContainer) && out.isInput
	switch {
	case len(result.Refusals) > 0 && !w.partial:
		file.Outcome = "nothing written"
		if result.Changed > 0 {
			file.Outcome += "; --partial would make " + changes
		}
		return
	case replacesText && result.Changed > 0 && out.inContainer:
		file.Failure = report.Unwritable(out.name(), errContainer)
		return
	case replacesText && result.Changed > 0:
		file.Failure = report.Unwritable(out.name(), errReplacesText)
		return
	case w.dryRun:
		file.Outcome = changes + " (dry run)"
	case (w.to.inPlace || replacesText) && result.Changed == 0:
		file.Outcome = changes
	case out.path == batch.Stream || atomicfile.IsStream(out.path): // A signal must not wait for its reader.
		w.write(out, &result, file)
		return
	default:
		u.save = func() { w.write(out, &result, file) }
		return
	}
	file.Changes = result.Changes()
}

func (w rewriter) write(out output, result *rewrite.Result, file *report.File) {
	if err := w.to.write(out, result.Module); err != nil {
		file.Failure = report.Unwritable(out.name(), err)
		return
	}
	file.Outcome = countChanges(result.Changed) + ", written to " + out.name()
	file.Changes = result.Changes()
}

// shownByFixRaces holds the rules about the barriers of one workgroup, which its runs may confirm.
var shownByFixRaces = []validate.RuleID{"data-race", "barrier-too-weak", "barrier-divergent"}

// addLeftovers reports what check would find in a result. Without --fail-on,
// only what a run of --fix-races has shown can fail the command.
func (w rewriter) addLeftovers(result rewrite.Result, u *unit) {
	file := u.file
	enabled := slices.DeleteFunc(result.Check(), func(f validate.Finding) bool { return slices.Contains(u.disable, f.Rule) })
	if !w.options.FixDivergence && !w.options.InsertBarriers {
		rewrite.Advise(u.analysis, u.profile, enabled)
	}
	var advisory []validate.Finding
	for _, f := range ignore(w.project, u, enabled) {
		if w.gates || w.options.FixRaces && f.Witness != nil && slices.Contains(shownByFixRaces, f.Rule) {
			file.Findings = append(file.Findings, f)
		} else {
			advisory = append(advisory, f)
		}
	}
	file.Findings, file.Advisory = append(file.Findings, advisory...), len(advisory)
}

func failedRewrite(err error) validate.Finding {
	if _, broken := errors.AsType[*spirv.FormatError](err); broken {
		return validate.Malformed(err)
	}
	return validate.Finding{Rule: "rewrite-failed", Severity: validate.SeverityError, Message: err.Error()}
}

func countChanges(n int) string {
	if n == 0 {
		return "no changes"
	}
	return report.Count(n, "change")
}
