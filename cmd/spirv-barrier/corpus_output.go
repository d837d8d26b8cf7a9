package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/corpusdir"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
)

// seedsPerRound bounds the seeds that are held at once. It must not depend on
// --jobs, because mutate drops spent parents between rounds.
const seedsPerRound = 1024

func takeSeeds(next func() (uint64, bool), n int) []uint64 {
	seeds := make([]uint64, n)
	for i := range seeds {
		seeds[i], _ = next() // Seeds never end.
	}
	return seeds
}

// withCorpusFlags returns a command's own flags, then those that generate and mutate share.
func withCorpusFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write into the folder `DIR`"},
		&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "start from the seed `S`"},
		&formatFlag{cli.StringFlag{
			Name: "format", Value: string(corpusdir.Binary),
			Usage: "write files in `FORMAT`: spv (binaries, as for libFuzzer and AFL++) or go (for go test -fuzz)",
		}, namesOf(corpusdir.Binary, corpusdir.Go)},
		&cli.BoolFlag{Name: "force", DisableDefaultText: true, Usage: "replace the corpus in a folder that is not empty, keeping other files"},
		&cli.IntFlag{
			Name: "jobs", Aliases: []string{"j"}, Value: runtime.GOMAXPROCS(0), DefaultText: "one for each CPU",
			Usage: "make `N` modules at once",
		},
	)
}

// A corpusWriter is the sink for the modules of generate and mutate.
type corpusWriter struct {
	path        string
	format      corpusdir.Format
	force       bool
	seed        uint64
	count, jobs int

	folder      *corpusdir.Folder
	coverage    corpusdir.Coverage
	progress    *terminal.Progress
	interrupted func() error // The status that a signal has earned, if one has come.
}

// newCorpusWriter reads the flags, and touches no file yet.
func newCorpusWriter(c *cli.Context) (*corpusWriter, error) {
	w := &corpusWriter{
		path: c.String("output"), format: corpusdir.Format(c.String("format")), force: c.Bool("force"),
		seed: c.Uint64("seed"), count: c.Int("count"), jobs: c.Int("jobs"),
	}
	switch {
	case w.path == "" || w.path == batch.Stream:
		return nil, usageError(c, "name a folder for the corpus with -o")
	case w.format != corpusdir.Binary && w.format != corpusdir.Go:
		return nil, usageError(c, "unknown format %q: use %s or %s", w.format, corpusdir.Binary, corpusdir.Go)
	case c.IsSet("count") && w.count < 1:
		return nil, usageError(c, "--count must be at least 1")
	case w.jobs < 1:
		return nil, usageError(c, "--jobs must be at least 1")
	}
	return w, nil
}

// write creates the folder, lets fill put modules into it, and reports what
// they cover. A signal ends it between two modules.
func (w *corpusWriter) write(fill func() error) (err error) {
	ctx, stop := cancelOnSignal(context.Background())
	defer stop()
	w.interrupted = func() error { return context.Cause(ctx) }
	if w.folder, err = corpusdir.Create(w.path, w.format, w.force); err == nil {
		w.progress = terminal.NewProgress(os.Stderr)
		err = errors.Join(fill(), w.folder.Close())
		w.progress.Clear()
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", w.path, err)
	}
	_, err = fmt.Printf("%v\n%d written, listed in %s\n", &w.coverage, w.folder.Len(), terminal.Escape(w.folder.Manifest()))
	return err
}

func (w *corpusWriter) missing() int { return w.count - w.folder.Len() }

func (w *corpusWriter) Put(e corpusdir.Entry) error {
	if err := w.interrupted(); err != nil {
		return err
	}
	if w.folder.Len()%seedsPerRound == 0 { // A round may end before its first tick.
		w.progress.Show(w.folder.Len(), w.count)
	}
	w.coverage.Add(e)
	return w.folder.Add(e)
}

func (w *corpusWriter) Tick(_, _ int) error {
	w.progress.Show(w.folder.Len(), w.count)
	return w.interrupted()
}
