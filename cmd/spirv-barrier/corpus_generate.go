package main

import (
	"iter"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/corpusdir"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
)

func generateCommand() *cli.Command {
	return &cli.Command{
		Name:      "generate",
		Usage:     "write modules that cover the barrier space, each with its expected answer",
		UsageText: programName + " corpus generate [options] -o DIR",
		Description: `Writes the modules and DIR/manifest.jsonl. A seed gives the same bytes on any
machine. Only the kind "safe" is meant to run on a GPU: others can hang it.

Examples:
  spirv-barrier corpus generate --seed 1 --count 1000 -o corpus/
  spirv-barrier corpus generate --kind safe -o runnable/
  spirv-barrier corpus generate --format go -o testdata/fuzz/FuzzParse`,
		Flags: withCorpusFlags(
			&cli.IntFlag{Name: "count", Value: 1000, Usage: "write `N` modules"},
			&cli.StringSliceFlag{
				Name: "kind", DefaultText: "all",
				Usage: "write only these `KINDS`: safe, divergent, unproven, racy, other-stage, invalid, or valid for all but the last",
			},
		),
		Action: runGenerate,
	}
}

func runGenerate(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, "unexpected argument %q: name the folder with -o", c.Args().First())
	}
	w, err := newCorpusWriter(c)
	if err != nil {
		return err
	}
	var kinds []corpus.Kind
	for _, name := range c.StringSlice("kind") {
		named, err := corpus.ParseKinds(name)
		if err != nil {
			return usageError(c, "%v", err)
		}
		kinds = append(kinds, named...)
	}
	next, stop := iter.Pull(corpus.Seeds(w.seed, kinds...))
	defer stop()
	return w.write(func() (err error) {
		for err == nil && w.missing() > 0 {
			seeds := takeSeeds(next, min(w.missing(), seedsPerRound))
			err = batch.Run(len(seeds), w.jobs, func(i int) (e corpusdir.Entry) {
				e.Sample = corpus.Generate(seeds[i])
				return e
			}, w)
		}
		return err
	})
}
