package main

import (
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// settings holds the paths and the flags that commands have in common.
type settings struct {
	paths, include []string
	format         formatName
	jobs           int
	maxSize        batch.Size
	failOn         validate.Severity // The lowest that fails the run.
	run            barrier.RunOptions
	policy
	// given says which parts of the policy a flag has set.
	given   struct{ profile, env, races, schedule bool }
	project *project.Project
}

// policy is what a project file may set for each module, apart from its pipeline.
type policy struct {
	env     spirv.Env
	profile barrier.Profile
	races   bool
	disable []validate.RuleID
}

type formatName string

const (
	formatText  formatName = "text"
	formatJSON  formatName = "json"
	formatSARIF formatName = "sarif"
	formatDot   formatName = "dot"
)

const defaultMaxSize batch.Size = 256 << 20

// oneOf lists formats as "a, b or c".
func oneOf(formats []formatName) string {
	names := namesOf(formats...)
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// A formatFlag is --format, whose choices differ between commands.
type formatFlag struct {
	cli.StringFlag
	choices []string
}

func reportFormatFlag(formats ...formatName) cli.Flag {
	flag := cli.StringFlag{Name: "format", Value: string(formatText), Usage: "report in `FORMAT`: " + oneOf(formats)}
	return &formatFlag{flag, namesOf(formats...)}
}

func profileFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "profile", Value: barrier.Profile(0).String(),
		Usage: "the barriers to allow, by `NAME`: portable (2/1/72, 2/2/264, 2/1/328), wgsl (WGSL as it shipped: 2/2/s) or native (all that the environment allows)",
	}
}

func targetEnvFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "target-env", DefaultText: "the lowest that takes the module",
		Usage: "the environment, by spirv-val's `NAME` for it, such as vulkan1.3",
	}
}

func maxSizeFlag() cli.Flag {
	return &cli.StringFlag{Name: "max-size", DefaultText: defaultMaxSize.String(), Usage: "refuse a module larger than `SIZE`, such as 64K or 1GiB"}
}

// withCommonFlags returns a command's own flags, then those of every command.
func withCommonFlags(formats []formatName, own ...cli.Flag) []cli.Flag {
	return append(own,
		targetEnvFlag(),
		reportFormatFlag(formats...),
		maxSizeFlag(),
		configFlag(),
		&cli.GenericFlag{
			Name: "include", Value: new(texts),
			Usage: "in a folder, also read the files that match `GLOB`, such as '*.h' or '**/lib*.a'; repeat the flag for several",
		},
		&cli.IntFlag{
			Name: "jobs", Aliases: []string{"j"}, Value: runtime.GOMAXPROCS(0), DefaultText: "one for each CPU",
			Usage: "work on `N` files at once",
		},
	)
}

// withSettings makes an action of a command that takes withCommonFlags(formats).
func withSettings(formats []formatName, run func(*cli.Context, settings) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		s, err := readSettings(c, formats)
		if err != nil {
			return err
		}
		return run(c, s)
	}
}

// readModuleFlags reads those that say how to load and judge a module.
func readModuleFlags(c *cli.Context) (s settings, err error) {
	s = settings{maxSize: defaultMaxSize, failOn: validate.SeverityError}
	if c.IsSet("profile") {
		if s.profile, err = barrier.ParseProfile(c.String("profile")); err != nil {
			return s, usageError(c, "%v", err)
		}
	}
	if c.IsSet("target-env") {
		if s.env, err = spirv.ParseEnv(c.String("target-env")); err != nil {
			return s, usageError(c, "%v", err)
		}
	}
	if c.IsSet("max-size") {
		if s.maxSize, err = batch.ParseSize(c.String("max-size")); err != nil {
			return s, usageError(c, "--max-size: %v", err)
		}
	}
	return s, nil
}

func readSettings(c *cli.Context, formats []formatName) (settings, error) {
	p, err := readProject(c)
	if err != nil {
		return settings{}, err
	}
	s, err := readModuleFlags(c)
	if err != nil {
		return s, err
	}
	s.project, s.races = p, c.Bool("races")
	s.given.profile, s.given.env, s.given.races = c.IsSet("profile"), c.IsSet("target-env"), c.IsSet("races")
	s.given.schedule = c.IsSet("schedule")
	if include, ok := c.Generic("include").(*texts); ok {
		s.include = *include
	}
	for _, glob := range s.include {
		if err := project.CheckGlob(glob); err != nil {
			return s, usageError(c, "--include: %v", err)
		}
	}
	s.paths, s.format, s.jobs = c.Args().Slice(), formatName(c.String("format")), c.Int("jobs")
	if s.run, err = readRunOptions(c); err != nil {
		return s, err
	}
	stdin := slices.Index(s.paths, batch.Stream)
	switch {
	case !slices.Contains(formats, s.format):
		return s, usageError(c, "unknown format %q: use %s", s.format, oneOf(formats))
	case s.jobs < 1:
		return s, usageError(c, "--jobs must be at least 1")
	case len(s.paths) == 0:
		return s, usageError(c, "no input: name a file, a folder, or - for standard input")
	case stdin >= 0 && slices.Contains(s.paths[stdin+1:], batch.Stream):
		return s, usageError(c, "standard input can be read only once")
	}
	return s, nil
}

// flagsFirst moves a command's flags ahead of its paths, because cli stops
// looking for flags at the first path. Everything after "--" is a path,
// except for reduce; see splitAtDashes.
func flagsFirst(app *cli.App, args []string) []string {
	if len(args) < 2 || app.Command(args[1]) == nil {
		return args
	}
	command, first := app.Command(args[1]), 2
	if len(command.Subcommands) > 0 {
		if len(args) < 3 || command.Command(args[2]) == nil {
			return args
		}
		command, first = command.Command(args[2]), 3
	}
	ordered, paths := slices.Clone(args[:first]), []string{"--"}
	for i := first; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--" && command.Name == "reduce":
			return slices.Concat(ordered, paths, args[i:])
		case arg == "--":
			return slices.Concat(ordered, paths, args[i+1:])
		case arg == batch.Stream || !strings.HasPrefix(arg, "-"):
			paths = append(paths, arg)
		case arg == "-h" || arg == "--help":
			return append(ordered, arg) // cli would take a path for a help topic.
		case valueFlag(command, arg) == nil:
			ordered = append(ordered, detachValue(command, arg)...)
		case i+1 == len(args):
			return append(ordered, arg) // Last, so that cli sees its value is missing.
		default:
			i++
			ordered = append(ordered, arg, args[i])
		}
	}
	return append(ordered, paths...)
}

// detachValue splits a short flag from a value attached to it, as in -j1, which
// cli cannot read. One dash also does for a long flag, so what is or begins one
// is left whole: -out is more likely a slip than a file named "ut".
func detachValue(command *cli.Command, arg string) []string {
	const shortLength = len("-j")
	if len(arg) <= shortLength || valueFlag(command, arg[:shortLength]) == nil {
		return []string{arg}
	}
	name, _, _ := strings.Cut(arg[1:], "=")
	for _, flag := range command.Flags {
		if slices.ContainsFunc(flag.Names(), func(known string) bool { return strings.HasPrefix(known, name) }) {
			return []string{arg}
		}
	}
	return []string{arg[:shortLength], arg[shortLength:]}
}

// splitAtDashes returns the arguments of reduce before "--", which are paths,
// and those after it, which are the user's command.
func splitAtDashes(c *cli.Context) (paths, command []string) {
	args := c.Args().Slice()
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

// valueFlag returns the flag that an argument names, if that flag takes a value.
func valueFlag(command *cli.Command, arg string) cli.DocGenerationFlag {
	name := strings.TrimLeft(arg, "-")
	for _, flag := range command.Flags {
		if f, ok := flag.(cli.DocGenerationFlag); ok && name != arg && f.TakesValue() && slices.Contains(f.Names(), name) {
			return f
		}
	}
	return nil
}
