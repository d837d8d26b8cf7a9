package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "config", TakesFile: true, DefaultText: project.FileName + ", here or above",
		Usage: "take settings from the project `FILE`, or from none if that is empty",
	}
}

// readProject loads the project file, and sets the command's flags that it has keys for, unless they are given.
func readProject(c *cli.Context) (*project.Project, error) {
	path := c.String("config")
	if !c.IsSet("config") {
		path = project.Find()
	}
	p, err := project.Read(path)
	if _, mistake := errors.AsType[*project.Error](err); mistake {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the project file %s: %s", path, report.Cause(err))
	}
	for _, key := range p.Flags {
		if takes(c, key) {
			err = errors.Join(err, c.Set(key.Name, key.Value))
		}
	}
	return p, err
}

// takes reports whether a key is for this command, and no flag beats it.
func takes(c *cli.Context, key project.Flag) bool {
	i := slices.IndexFunc(c.Command.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == key.Name })
	if i < 0 {
		return false
	}
	if format, ok := c.Command.Flags[i].(*formatFlag); ok && !slices.Contains(format.choices, key.Value) {
		return false
	}
	return key.Name == "include" || !c.IsSet(key.Name) && (key.Name != "baseline" || !c.IsSet("write-baseline"))
}

// maxRemarks keeps a run over a few of a project's modules readable.
const maxRemarks = 10

// remarkOn names the entries of a project file that were of no use.
func remarkOn(to io.Writer, p *project.Project, remarks []project.Remark) {
	slices.SortStableFunc(remarks, func(a, b project.Remark) int { return a.Line - b.Line })
	for _, remark := range remarks[:min(len(remarks), maxRemarks)] {
		complain(to, fmt.Sprintf("%s:%d: %s", p.Path, remark.Line, remark.Message))
	}
	if more := len(remarks) - maxRemarks; more > 0 {
		complain(to, fmt.Sprintf("%s: and %d more of that kind", p.Path, more))
	}
}

// ignore returns the findings of a unit that neither the project nor a comment accepts, and records the others.
func ignore(p *project.Project, u *unit, findings []validate.Finding) (left []validate.Finding) {
	for _, f := range findings {
		reason := p.Excuse(u.module(), u.file.Variant, f)
		commented := false
		if reason == "" && f.Source.Text != "" {
			reason, commented = project.ExcuseIn(u.analysis.Commentary(f.Offset), f)
		}
		switch {
		case reason != "":
			u.file.Ignored = append(u.file.Ignored, report.Ignored{Finding: f, Reason: reason})
			continue
		case commented:
			f.Help = "the comment that ignores this needs a reason after the rule"
		}
		left = append(left, f)
	}
	return left
}
