package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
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

	// examine is the command's own work on the input at index, once it has been
	// decoded. Several calls run at once.
	examine func(index int, analysis *barrier.Analysis, file *report.File)

	// sift, if set, has the last word on a file's findings. The analysis is nil if
	// the module is malformed. Several calls run at once.
	sift func(analysis *barrier.Analysis, file *report.File)

	// save, if set, replaces files once an input has been examined. A signal then
	// ends the run only when all that was saved is reported. Several calls run at once.
	save func(index int, file *report.File)

	collector *collector
	unused    *unusedSettings
}

// run returns the run's status as an error, or nil if it was clean.
func (r runner) run() error {
	p := &printer{progress: terminal.NewProgress(os.Stderr), failOn: r.failOn}
	defer p.progress.Clear()
	r.collector, r.unused = new(collector), newUnusedSettings(r.settings.run)
	if r.races {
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
		p.format = report.NewText(p.out, report.TextOptions{Colour: terminal.HasColour(r.reportTo)})
	case formatDot:
		remarks := report.NewText(p.progress.Above(os.Stderr), report.TextOptions{Colour: terminal.HasColour(os.Stderr)})
		p.format = report.NewDot(p.out, remarks)
	}

	ctx, save := context.Background(), func(int, *report.File) {}
	if r.save != nil {
		var stop func()
		ctx, stop = cancelOnSignal(ctx)
		defer stop()
		save = r.save
	}
	err := batch.RunUntil(ctx, len(r.inputs), r.jobs, r.process, save, p)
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
		p.status = max(p.status, r.unused.report(p.progress.Above(os.Stderr)))
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot write the report: %w", err)
	case interrupted:
		left := report.Count(len(r.inputs)-p.reported, "file")
		complain(p.progress.Above(os.Stderr), "interrupted, with "+left+" left untouched and out of the report")
		return signalled
	case p.status != statusClean:
		return p.status
	}
	return nil
}

func (r runner) process(index int) *report.File {
	input := r.inputs[index]
	file := &report.File{Path: input.Path}
	member := input.Load(r.env, r.maxSize)
	if member.Form == "" {
		file.Failure = report.Unreadable(member.Err)
		return file
	}
	file.Binary = member.Form == load.Binary
	var analysis *barrier.Analysis
	if member.Err != nil {
		file.Findings = []validate.Finding{validate.Malformed(member.Err)}
	} else {
		r.collector.expect(len(r.inputs), member.Module)
		analysis = barrier.Analyze(member.Module, r.env).With(r.settings.run)
		r.unused.note(analysis)
		if err := analysis.Unsuited(); err != nil {
			r.unused.forget()
			file.Failure = report.Unsuited(err)
			return file
		}
		if r.listBarriers || r.format == formatJSON {
			file.Barriers = r.barriers(analysis)
		}
		r.examine(index, analysis, file)
	}
	if r.sift != nil {
		r.sift(analysis, file)
	}
	return file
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
	reported int
}

func (p *printer) Put(file *report.File) error {
	p.status = max(p.status, p.statusOf(file))
	p.reported++
	if err := p.format.Write(file); err != nil || file.Failure == nil {
		return err
	}
	err := p.out.Flush() // Keeps the two streams in order.
	complain(p.progress.Above(os.Stderr), report.DisplayName(file.Path)+": "+file.Failure.Message)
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
