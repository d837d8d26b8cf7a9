package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/atomicfile"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/baseline"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A gate is the part of check that knows findings from one run to the next.
type gate struct {
	accepted     *baseline.Baseline // From --baseline, or nil.
	recording    *baseline.Baseline // For --write-baseline, or nil.
	path         string             // Of whichever is set.
	fingerprints bool
	project      *project.Project
}

func readGate(c *cli.Context, s settings, inputs []batch.Input) (gate, error) {
	g := gate{path: c.String("baseline") + c.String("write-baseline"), fingerprints: s.format == formatSARIF, project: s.project}
	reads, writes := c.IsSet("baseline"), c.IsSet("write-baseline")
	switch {
	case !reads && !writes:
	case reads && writes:
		return g, usageError(c, "--baseline and --write-baseline exclude each other")
	case g.path == "" || g.path == batch.Stream:
		return g, usageError(c, "a baseline needs a file name")
	case reads:
		var err error
		if g.accepted, err = baseline.Read(g.path); errors.Is(err, os.ErrNotExist) {
			return g, fmt.Errorf("the baseline %s does not exist: make it with --write-baseline", g.path)
		} else if err != nil {
			return g, fmt.Errorf("cannot use the baseline %s: %s", g.path, report.Cause(err))
		}
	case batch.HasModuleName(g.path) || isInput(g.path, inputs): // As after --write-baseline *.spv.
		return g, usageError(c, "--write-baseline takes the file to write, and %s names a module", g.path)
	default:
		if err := baseline.Replaceable(g.path); err != nil { // As after --write-baseline *.h.
			return g, fmt.Errorf("--write-baseline will not replace %s, which cannot be read as a baseline (%s): "+
				"name another file, or remove it", g.path, report.Cause(err))
		}
		g.recording = baseline.New(g.path)
	}
	return g, nil
}

func isInput(path string, inputs []batch.Input) bool {
	target := identity(path)
	return slices.ContainsFunc(inputs, func(in batch.Input) bool { return identity(in.Path) == target })
}

// sift takes out the findings that the project ignores. Of the rest, it records all or takes out those that are accepted.
func (g gate) sift(u *unit) {
	file := u.file
	if len(file.Findings) == 0 {
		return
	}
	file.Findings = ignore(g.project, u, file.Findings)
	if g.path != "" || g.fingerprints {
		g.compare(u)
	}
	if !u.alone && u.analysis != nil {
		file.Contexts = report.Contexts(u.member.Module, file.Findings)
	}
}

func (g gate) compare(u *unit) {
	file := u.file
	keys, module := keysOf(file.Findings, u.analysis), baseline.Module{Path: file.Path, Member: file.Member, Variant: file.Variant}
	if g.fingerprints {
		file.Fingerprints = baseline.Fingerprints(module, keys)
	}
	if g.recording != nil {
		g.recording.Record(module, keys)
	}
	if g.accepted != nil {
		accepted := g.accepted.Accepts(module, keys)
		file.Findings, file.Fingerprints = without(file.Findings, accepted), without(file.Fingerprints, accepted)
		file.Suppressed = len(keys) - len(file.Findings)
	}
}

func keysOf(findings []validate.Finding, analysis *barrier.Analysis) []baseline.Key {
	if analysis == nil {
		return baseline.Keys(findings, nil, nil)
	}
	reported := map[int]bool{}
	for _, f := range findings {
		reported[f.Offset] = true
	}
	var barriers []barrier.Barrier
	for b := range analysis.Barriers() {
		if reported[b.Offset] {
			barriers = append(barriers, b)
		}
	}
	return baseline.Keys(findings, analysis.Module(), barriers)
}

func without[T any](items []T, drop []bool) []T {
	var kept []T
	for i, item := range items {
		if !drop[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

// finish writes the baseline, if one was asked for, and returns the command's
// result given the run's.
func (g gate) finish(result error) error {
	switch {
	case g.recording == nil:
		return result
	case result != nil && !errors.Is(result, statusFindings):
		// It would lose the entries of the files that were not read.
		complain(os.Stderr, "the baseline "+g.path+" was not written, because the run is incomplete")
		return result
	}
	ctx := context.Background()
	if !atomicfile.IsStream(g.path) { // A signal must not leave the temporary file behind.
		var stop func()
		ctx, stop = cancelOnSignal(ctx)
		defer stop()
	}
	findings, err := g.recording.Write()
	if err != nil {
		return fmt.Errorf("cannot write the baseline %s: %s", g.path, report.Cause(err))
	}
	complain(os.Stderr, "wrote "+report.Count(findings, "finding")+" to the baseline "+g.path)
	return context.Cause(ctx)
}
