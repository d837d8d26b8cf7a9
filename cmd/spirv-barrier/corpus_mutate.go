package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/corpusdir"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

const (
	mutantsPerParent = 20
	// maxMisses is how many seeds in a row may give nothing new before a parent counts as spent.
	maxMisses = 2000
)

func mutateCommand() *cli.Command {
	return &cli.Command{
		Name:  "mutate",
		Usage: "write modules that are each one edit of a barrier away from your own",
		Description: `An edit changes an operand, or deletes, duplicates, moves, splits or fuses a
barrier, or puts it under a condition. DIR/manifest.jsonl gives each mutant's
parent and edit, and whether that preserves behaviour. A parent must be valid.

Examples:
  spirv-barrier corpus mutate shaders/ -o mutants/
  spirv-barrier corpus mutate blur.spv --seed 7 --count 50 -o mutants/ --force`,
		Flags: withCorpusFlags(
			&cli.IntFlag{Name: "count", DefaultText: fmt.Sprint(mutantsPerParent, " for each parent"), Usage: "write `N` mutants in all"},
			targetEnvFlag(), maxSizeFlag(),
		),
		Action: runMutate,
	}
}

func runMutate(c *cli.Context) error {
	w, err := newCorpusWriter(c)
	if err != nil {
		return err
	}
	s, err := readSettings(c, []formatName{formatName(w.format)})
	if err != nil {
		return err
	}
	inputs := batch.Find(s.paths, w.path)
	for _, in := range inputs {
		if w.force && corpusdir.Replaces(w.path, in.Path) {
			return usageError(c, "--force would remove the parent %s; name another folder", in.Path)
		}
	}
	found := &parentList{}
	if err := batch.Run(len(inputs), w.jobs, func(i int) *parent { return readParent(inputs[i], s) }, found); err != nil {
		return err
	}
	if len(found.parents) == 0 {
		complain(os.Stderr, "there is nothing to mutate")
		return max(found.status, statusFindings)
	}
	if w.count == 0 {
		w.count = mutantsPerParent * len(found.parents)
	}
	if err := w.write(func() error { return breed(found.parents, w) }); err != nil {
		return err
	}
	if w.missing() > 0 {
		complain(os.Stderr, fmt.Sprintf("found only %d distinct mutants, of %d asked for", w.folder.Len(), w.count))
	}
	if found.status != statusClean {
		return found.status
	}
	return nil
}

type digest = [sha256.Size]byte

// A parent is an input of mutate, or why that cannot be one.
type parent struct {
	*corpus.Parent
	path   string
	digest digest
	misses int

	err    error
	status status
}

func readParent(in batch.Input, s settings) *parent {
	p := &parent{path: in.Path}
	member := in.Load(s.env, s.maxSize)
	switch {
	case member.Form == "":
		p.err, p.status = errors.New(report.Unreadable(member.Err).Message), statusTrouble
		return p
	case member.Err != nil:
		p.err, p.status = member.Err, statusFindings
		return p
	}
	analysis := barrier.Analyze(member.Module, s.env)
	p.digest = sha256.Sum256(member.Module.Encode())
	p.Parent, p.err = corpus.NewParent(analysis)
	if p.err != nil && !errors.Is(p.err, corpus.ErrNoBarriers) {
		p.status = statusFindings
		if analysis.Broken() == nil {
			p.err = fmt.Errorf("%w; rewrite may mend it, or another --target-env take it", p.err)
		}
	}
	return p
}

// A parentList keeps the parents that are fit, and says why the others are not.
type parentList struct {
	parents []*parent
	status  status
}

func (l *parentList) Put(p *parent) error {
	if l.status = max(l.status, p.status); p.err != nil {
		complain(os.Stderr, fmt.Sprintf("%s: skipped: %v", report.DisplayName(p.path), p.err))
	} else {
		l.parents = append(l.parents, p)
	}
	return nil
}

func (*parentList) Tick(_, _ int) error { return nil }

// An attempt is what one seed made of a parent. Its Binary is nil if that was nothing.
type attempt struct {
	corpus.Mutant
	parent *parent
	digest digest
}

// A sieve passes on the mutants that are new.
type sieve struct {
	*corpusWriter
	seen map[digest]bool
}

var errEnough = errors.New("the corpus is complete")

func (s sieve) Put(a attempt) error {
	if a.Binary == nil || s.seen[a.digest] {
		a.parent.misses++
		return nil
	}
	s.seen[a.digest], a.parent.misses = true, 0
	err := s.corpusWriter.Put(corpusdir.Entry{Mutant: a.Mutant, Parent: a.parent.path})
	if err == nil && s.missing() == 0 {
		return errEnough
	}
	return err
}

// breed tries a seed on each parent in turn, until there are enough mutants or all parents are spent.
func breed(parents []*parent, w *corpusWriter) error {
	sink := sieve{w, map[digest]bool{}}
	for _, p := range parents {
		sink.seen[p.digest] = true
	}
	next, stop := iter.Pull(corpus.Seeds(w.seed))
	defer stop()
	for turn := 0; len(parents) > 0; turn += seedsPerRound {
		seeds := takeSeeds(next, seedsPerRound)
		err := batch.Run(len(seeds), w.jobs, func(i int) attempt {
			p := parents[(turn+i)%len(parents)]
			mutant, _ := p.Mutate(seeds[i])
			return attempt{mutant, p, sha256.Sum256(mutant.Binary)}
		}, sink)
		if errors.Is(err, errEnough) {
			break
		}
		if err = errors.Join(err, w.Tick(0, 0)); err != nil {
			return err
		}
		parents = slices.DeleteFunc(parents, func(p *parent) bool { return p.misses >= maxMisses })
	}
	return nil
}
