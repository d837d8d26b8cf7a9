package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// runFlags returns those for what the user knows of a pipeline, and for the inputs of runs.
func runFlags() []cli.Flag {
	const (
		pipeline = "What the application does (proofs rely on it, and runs obey it):"
		run      = "Inputs of a run (chosen automatically unless given):"
	)
	one := func(category, name, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Category: category, Usage: usage}
	}
	many := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Category: pipeline, Usage: usage}
	}
	return []cli.Flag{
		many("spec", "set a specialization constant, by its id or its name: `ID=VALUE`"),
		one(pipeline, "local-size", "use workgroups of `X,Y,Z` invocations, whatever the module says"),
		one(pipeline, "dispatch", "dispatch `X,Y,Z` workgroups"),
		one(pipeline, "subgroup-size", "use subgroups of `N` invocations"),
		many("input", "set a push constant or another uniform scalar: `NAME=N`, or push[OFFSET]=N"),
		&cli.GenericFlag{
			Name: "assume", Category: pipeline, Value: new(texts),
			Usage: "take a `FACT` in C's syntax for granted, such as total%64==0; repeat the flag for several",
		},
		&cli.StringFlag{
			Name: "max-shared", Category: pipeline, DefaultText: "32K for portable, 16K for wgsl, none for native",
			Usage: "allow `SIZE` of shared memory, such as 48K",
		},
		one(run, "workgroup", "run the workgroup `X,Y,Z`"),
		one(run, "uniforms", "set all other uniform scalars to `N`"),
		one(run, "buffers", "fill buffers and images with `FILL`: index, random, N, half:N or few:N"),
		one(run, "schedule", "let invocations take turns in `ORDER`: forwards or backwards"),
		one(run, "steps", "stop a run after `N` steps (default: 50000000 for races)"),
	}
}

// texts gathers the values of a flag, which commas do not separate.
type texts []string

func (t *texts) Set(value string) error {
	*t = append(*t, value)
	return nil
}

func (t *texts) String() string { return strings.Join(*t, " && ") }

func readRunOptions(c *cli.Context) (options barrier.RunOptions, err error) {
	for _, flag := range runFlags() {
		name := flag.Names()[0]
		if !c.IsSet(name) {
			continue
		}
		values := []string{c.String(name)}
		if _, many := flag.(*cli.StringSliceFlag); many {
			values = c.StringSlice(name)
		} else if all, many := c.Generic(name).(*texts); many {
			values = *all
		}
		for _, value := range values {
			if err := project.SetRun(&options, name, strings.TrimSpace(value)); err != nil {
				return options, usageError(c, "--%s %q: %v", name, value, err)
			}
		}
	}
	return options, nil
}
