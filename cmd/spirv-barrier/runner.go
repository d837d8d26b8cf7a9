package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A runner takes each input from its bytes to its report.
type runner struct {
	settings
	inputs       []batch.Input
	reportTo     *os.File
	listBarriers bool // Also in text. JSON always has them.
	judge        bool // Give each barrier that is listed its verdict.

	// onceEach takes each module once, under what all of its variants agree on.
	onceEach bool
	// merges shows a finding that several units have once, in text, and heeds what the project ignores.
	merges bool
	// saves is set if a unit may have something to save.
	saves bool

	// admit, if set, sees each unit of an input in turn, before any work on it. It reports whether to go on to the next.
	admit func(*unit) bool
	// examine is the command's own work on a unit that has been decoded. Unless
	// it saves, it sets only the Result of the unit's file. Several calls run at once.
	examine func(*unit)
	// finish, if set, has the last word on a unit's report. Several calls run at once.
	finish func(*unit)
	// newFormat, if set, stands in for that of the text format.
	newFormat func(io.Writer) report.Format

	collector *collector
	unused    *unusedSettings
	twins     *twins
}

// run returns the run's status as an error, or nil if it was clean.
func (r runner) run() error {
	p := &printer{progress: terminal.NewProgress(os.Stderr), failOn: r.failOn}
	defer p.progress.Clear()
	r.collector, r.unused = new(collector), newUnusedSettings(r.settings.run)
	r.twins = newTwins()
	switch {
	case r.project.Path != "", r.races && !batch.HasModuleName(r.inputs[0].Path):
		r.collector.allowRuns(r.jobs)
	case r.races:
		r.collector.allowRuns(min(r.jobs, len(r.inputs)))
	}
	p.out = bufio.NewWriterSize(p.progress.Above(r.reportTo), 64<<10)
	switch r.format {
	case formatJSON:
		p.format = report.NewJSON(p.out)
	case formatSARIF:
		p.format = report.NewSARIF(p.out, programName, func(message string) {
			complain(p.progress.Above(os.Stderr), message)
		})
	case formatText:
		p.format = report.NewText(p.out, report.TextOptions{Colour: terminal.HasColour(r.reportTo), Merge: r.merges})
		if r.newFormat != nil {
			p.format = r.newFormat(p.out)
		}
	case formatDot:
		remarks := report.NewText(p.progress.Above(os.Stderr), report.TextOptions{Colour: terminal.HasColour(os.Stderr)})
		p.format = report.NewDot(p.out, remarks)
	}

	ctx := context.Background()
	if r.saves {
		var stop func()
		ctx, stop = cancelOnSignal(ctx)
		defer stop()
	}
	err := batch.RunUntil(ctx, len(r.inputs), r.jobs, r.tasks, commit, p)
	signalled, interrupted := errors.AsType[status](err)
	if interrupted {
		err = nil
	}
	if err == nil {
		err = p.format.Close()
	}
	if err == nil {
		err = p.out.Flush()
	}
	if err == nil && !interrupted {
		p.status = max(p.status, r.reportUnused(p))
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot write the report: %w", err)
	case interrupted:
		left := report.Count(len(r.inputs)-p.inputs, "file")
		complain(p.progress.Above(os.Stderr), "interrupted, with "+left+" left untouched and out of the report")
		return signalled
	case p.status != statusClean:
		return p.status
	}
	return nil
}

// reportUnused names what the user has said in vain.
func (r runner) reportUnused(p *printer) status {
	to := p.progress.Above(os.Stderr)
	if p.inputs == 0 {
		complain(to, "none of the files that --include picked up holds a module")
		return statusTrouble
	}
	remarkOn(to, r.project, append(r.project.Unmatched(r.merges), r.unused.remarks()...))
	return r.unused.report(to)
}

func (r runner) tasks(index int) iter.Seq[batch.Task[*unit]] {
	return func(yield func(batch.Task[*unit]) bool) {
		for u := range r.units(index) {
			more := r.admit == nil || r.admit(u)
			do := func() *unit {
				r.process(u)
				return &unit{index: index, file: u.file, save: u.save} // The module is not kept while it waits its turn.
			}
			if !yield(batch.Task[*unit]{Do: do, Whole: u.alone}) || !more {
				return
			}
		}
	}
}

func commit(u *unit) {
	if u.save != nil {
		u.save()
		u.save = nil
	}
}

func (r runner) process(u *unit) {
	switch member := u.member; {
	case member.Form == "":
		u.file.Failure = report.Unreadable(member.Err)
		return
	case member.Err != nil:
		u.file.Findings = []validate.Finding{validate.Malformed(member.Err)}
	default:
		r.analyze(u)
	}
	u.file.Binary = u.member.Form == load.Binary && u.member.Name == ""
	if r.finish != nil && u.file.Failure == nil {
		r.finish(u)
	}
}

func (r runner) analyze(u *unit) {
	units := len(r.inputs)
	if !u.alone {
		units++
	}
	r.collector.expect(units, u.member.Module)
	plain := barrier.Analyze(u.member.Module, u.env)
	u.analysis = plain.With(r.runOptions(u, plain))
	r.unused.note(u)
	if err := u.analysis.Unsuited(); err != nil {
		u.file.Failure = report.Unsuited(err)
		return
	}
	work := func(u *unit) {
		if r.listBarriers || r.format == formatJSON {
			u.file.Barriers = r.barriers(u.analysis)
		}
		r.examine(u)
	}
	if units == 1 || r.saves || r.format == formatDot {
		work(u)
	} else {
		r.twins.examine(u, work)
	}
}

func (r runner) barriers(analysis *barrier.Analysis) []report.Barrier {
	listed := make([]report.Barrier, 0, analysis.Count())
	for b := range analysis.Barriers() {
		var verdict *report.Verdict
		if r.judge {
			verdict = &report.Verdict{Uniformity: analysis.Uniformity(b), Source: analysis.Locate(b.Offset).Source}
		}
		listed = append(listed, report.Barrier{Barrier: b, Verdict: verdict})
	}
	return listed
}

// A printer shares the screen between reports, failures and the progress bar,
// and works out the run's status.
type printer struct {
	out      *bufio.Writer
	format   report.Format
	progress *terminal.Progress
	failOn   validate.Severity
	status   status
	// inputs is how many have been reported, of which latest was the last.
	inputs, latest int
}

func (p *printer) Put(u *unit) error {
	file := u.file
	p.status = max(p.status, p.statusOf(file))
	file.StartsInput = p.inputs == 0 || u.index != p.latest
	if file.StartsInput {
		p.inputs, p.latest = p.inputs+1, u.index
	}
	if err := p.format.Write(file); err != nil || file.Failure == nil {
		return err
	}
	err := p.out.Flush() // Keeps the two streams in order.
	complain(p.progress.Above(os.Stderr), file.Name()+": "+file.Failure.Message)
	return err
}

func (p *printer) Tick(done, total int) error {
	err := p.out.Flush()
	p.progress.Show(done, total)
	return err
}

func (p *printer) statusOf(file *report.File) status {
	if file.Failure != nil {
		return statusTrouble
	}
	for _, finding := range file.Findings[:len(file.Findings)-file.Advisory] {
		if finding.Severity >= p.failOn {
			return statusFindings
		}
	}
	return statusClean
}
