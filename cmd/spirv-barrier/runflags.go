package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// runFlags returns the flags that pin the inputs of the search for races.
func runFlags() []cli.Flag {
	const category = "Inputs of a run (chosen automatically unless given):"
	one := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Category: category, Usage: usage}
	}
	many := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Category: category, Usage: usage}
	}
	return []cli.Flag{
		many("spec", "set a specialization constant, by its id or its name: `ID=VALUE`"),
		one("subgroup-size", "use subgroups of `N` invocations"),
		one("workgroup", "run the workgroup `X,Y,Z`"),
		many("input", "set a push constant or another uniform scalar: `NAME=N`"),
		one("uniforms", "set all other uniform scalars to `N`"),
		one("buffers", "fill buffers and images with `FILL`: index, random or a number"),
		one("steps", "stop a run after `N` steps (default: 50000000)"),
	}
}

// readRunOptions reads runFlags, which mean nothing unless runs are
// enabled. needs is the way to enable them.
func readRunOptions(c *cli.Context, enabled bool, needs string) (options barrier.RunOptions, err error) {
	for _, flag := range runFlags() {
		name := flag.Names()[0]
		if !c.IsSet(name) {
			continue
		}
		if !enabled {
			return options, usageError(c, "--%s needs %s", name, needs)
		}
		values := []string{c.String(name)}
		if _, many := flag.(*cli.StringSliceFlag); many {
			values = c.StringSlice(name)
		}
		for _, value := range values {
			if err := options.Set(name, strings.TrimSpace(value)); err != nil {
				return options, usageError(c, "--%s %q: %v", name, value, err)
			}
		}
	}
	return options, nil
}
