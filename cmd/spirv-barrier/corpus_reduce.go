package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func reduceCommand() *cli.Command {
	return &cli.Command{
		Name:      "reduce",
		Usage:     "shrink a module while a rule still fires, or a command still exits with 0",
		ArgsUsage: "FILE [-- COMMAND [ARG...]]",
		Description: `COMMAND runs with no shell. In its arguments {} stands for the path of a binary
candidate, which is otherwise appended. The output always holds the best so far.

Examples:
  spirv-barrier corpus reduce big.spv --rule barrier-divergent -o small.spvasm
  spirv-barrier corpus reduce big.spv -o small.spv -- ./still-crashes.sh {}`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, as assembly if it ends in .spvasm"},
			&cli.StringFlag{Name: "rule", Usage: "keep a finding of `RULE`, at its severity"},
			profileFlag(),
			targetEnvFlag(),
			&cli.DurationFlag{Name: "timeout", Value: 10 * time.Second, Usage: "stop a run of the command after `TIME`, and reject its candidate"},
			maxSizeFlag(),
		}, runFlags()...),
		Action: runReduce,
	}
}

// A criterion returns why a module is not interesting, or "" if it is.
type criterion func(context.Context, *spirv.Module) (objection string, err error)

func runReduce(c *cli.Context) error {
	paths, command := splitAtDashes(c)
	out := output{path: c.String("output")}
	switch {
	case len(paths) != 1 || batch.IsFolder(paths[0]):
		return usageError(c, "name one module to reduce")
	case out.path == "" || out.path == batch.Stream || exists(out.path) && batch.RequireRegular(out.path) != nil:
		return usageError(c, "-o must name a file, which is replaced at each step")
	case c.IsSet("rule") == (len(command) > 0):
		return usageError(c, "say what to keep: either --rule RULE, or a command after --")
	case c.IsSet("rule") && c.IsSet("timeout"):
		return usageError(c, "--timeout needs a command")
	case !c.IsSet("rule") && c.IsSet("profile"):
		return usageError(c, "--profile needs --rule")
	case c.Duration("timeout") <= 0:
		return usageError(c, "--timeout must be above 0")
	}
	rule := c.String("rule")
	options := validate.Options{Races: rule == "data-race" || rule == "barrier-too-weak" || rule == "race-unproven"}
	var err error
	if options.Run, err = readRunOptions(c); err != nil {
		return err
	}
	if flags := options.Run.Flags(); flags != nil && !c.IsSet("rule") {
		return usageError(c, "%s needs --rule", flags[0])
	}
	input := batch.Find(paths, "")[0]
	if replaces(out.path, input) {
		return usageError(c, "-o would replace the input")
	}
	if err := replaceable(out.path); err != nil {
		return fmt.Errorf("cannot write %s: %w", out.path, err)
	}
	s, err := readModuleFlags(c)
	if err != nil {
		return err
	}
	member := input.Load(s.env, s.maxSize)
	switch {
	case member.Form == "":
		return fmt.Errorf("%s: %w", input.Path, member.Err)
	case member.Err != nil:
		complain(os.Stderr, fmt.Sprintf("%s: %v", input.Path, member.Err))
		return statusFindings
	}
	original, env := member.Module, s.env.For(member.Module) // That environment holds for every candidate.
	options.Profile = s.profile

	ctx, stop := cancelOnSignal(c.Context)
	defer stop()
	var test criterion
	if c.IsSet("rule") {
		if test, err = ruleCriterion(c, original, env, options); err != nil {
			return err
		}
	} else {
		folder, err := os.MkdirTemp("", programName+"-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		test = commandCriterion(command, folder, c.Duration("timeout"))
	}

	progress := terminal.NewProgress(os.Stderr)
	tries, objection := 0, ""
	best, err := corpus.Reduce(ctx, original, env, func(m *spirv.Module) (ok bool, err error) {
		tries++
		if objection, err = test(ctx, m); objection != "" || err != nil {
			return false, err
		}
		progress.Show(max(original.Len()-m.Len(), 0), original.Len())
		if err := (destination{file: out.path}).write(out, m); err != nil {
			return false, fmt.Errorf("cannot write %s: %w", out.path, err)
		}
		return true, nil
	})
	progress.Clear()
	if errors.Is(err, corpus.ErrNotInteresting) {
		return fmt.Errorf("%s: nothing to reduce: %s", input.Path, objection)
	}
	if best != nil {
		_, printErr := fmt.Printf("%s: reduced from %d to %d instructions in %d tries\n", terminal.Escape(out.path), original.Len(), best.Len(), tries)
		err = errors.Join(err, printErr)
	}
	if interrupted, ok := errors.AsType[status](context.Cause(ctx)); ok {
		complain(os.Stderr, "interrupted")
		return interrupted
	}
	return err
}

func ruleCriterion(c *cli.Context, original *spirv.Module, env spirv.Env, options validate.Options) (criterion, error) {
	rule, known := validate.RuleID(c.String("rule")), selectableRules()
	if !slices.Contains(known, string(rule)) {
		return nil, usageError(c, "unknown rule %q for --rule: use %s", rule, strings.Join(known, ", "))
	}
	// An error must not dwindle into a warning of the same rule.
	var severity validate.Severity
	for _, f := range validate.Check(barrier.Analyze(original, env), options) {
		if f.Rule == rule {
			severity = max(severity, f.Severity)
		}
	}
	fires := func(m *spirv.Module, options validate.Options) bool {
		return slices.ContainsFunc(validate.Check(barrier.Analyze(m, env), options), func(f validate.Finding) bool {
			return f.Rule == rule && f.Severity >= severity
		})
	}
	// Many candidates loop for ever, so runs get about as many steps as the original needs.
	for steps := 100_000; options.Races && !c.IsSet("steps") && steps <= 10_000_000; steps *= 10 {
		limited := options
		if err := limited.Run.Set("steps", strconv.Itoa(steps)); err != nil {
			return nil, err
		}
		if fires(original, limited) {
			options = limited
			break
		}
	}
	return func(_ context.Context, m *spirv.Module) (string, error) {
		if fires(m, options) {
			return "", nil
		}
		return fmt.Sprintf("%s does not fire for %s with the %s profile", rule, env, options.Profile), nil
	}, nil
}
