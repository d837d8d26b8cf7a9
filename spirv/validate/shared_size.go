package validate

import (
	"cmp"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/occupancy"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// sharedSize reports each entry point whose Workgroup memory exceeds the limit, or cannot be told to keep it.
func sharedSize(c *checker) {
	profile := plan.Profile(c.opts.Profile)
	limit := cmp.Or(c.facts.Settings().MaxShared, profile.MaxShared())
	if limit == 0 || c.facts.Analyzable() != nil {
		return
	}
	module := c.facts.Occupancy(profile.SharedRule())
	if module.SurelyWithin(limit) {
		return
	}
	for _, u := range module.Usages() {
		if !c.reportUsage(u, limit) {
			return
		}
	}
}

func (c *checker) reportUsage(u occupancy.Usage, limit int64) (more bool) {
	name := c.facts.Program().EntryName(u.Entry)
	switch {
	case u.Untraced:
		message := "the shared memory of " + name + " and of later entry points is not known: the module has too many"
		c.reportAs(SeverityNote, c.offset(u.Entry.At), Finding{Message: message})
		return false
	case u.Bytes > limit:
		return c.report(c.placeOf(u.Variables[0]), c.excess(name, u, limit))
	case !u.Known():
		const format = "the shared memory of %s is not known, so the limit of %d bytes is not checked"
		f := Finding{Message: fmt.Sprintf(format, name, limit), Notes: c.shares(u)}
		f.Help = "if specialization constants size an array, give their values with --spec"
		return c.reportAs(SeverityNote, c.placeOf(u.Variables[len(u.Variables)-1]), f)
	}
	return true
}

func (c *checker) excess(name string, u occupancy.Usage, limit int64) Finding {
	takes := "takes"
	switch {
	case !u.Known():
		takes = "takes at least"
	case u.Padding > 0:
		takes = "takes up to"
	}
	f := Finding{
		Message: fmt.Sprintf("%s %s %d bytes of shared memory, over the limit of %d", name, takes, u.Bytes, limit),
		Notes:   c.shares(u),
		Help:    "shrink the variables, or give your devices' limit with --max-shared",
	}
	if u.Open() {
		f.Help = "give the application's constants with --spec, and your devices' limit with --max-shared"
	}
	return f
}

// maxShares is how many variables get a note each.
const maxShares = 16

// shares returns a note for each variable, and one for the padding.
func (c *checker) shares(u occupancy.Usage) (notes []Note) {
	add := func(v occupancy.Variable, message string) {
		notes = append(notes, Note{Location: c.locate(c.placeOf(v)), Message: message})
	}
	p := c.facts.Program()
	for i, v := range u.Variables {
		if i == maxShares-1 && len(u.Variables) > maxShares {
			add(v, fmt.Sprintf("%d more variables take the rest", len(u.Variables)-i))
			break
		}
		add(v, p.VariableName(p.Inst(v.At))+" "+share(v))
	}
	if u.Padding > 0 {
		add(u.Variables[0], fmt.Sprintf("padding takes up to %d bytes, as a driver may choose any order", u.Padding))
	}
	return notes
}

func share(v occupancy.Variable) string {
	text := fmt.Sprintf("takes %d bytes", v.Bytes)
	switch {
	case !v.Known():
		return "has no known size: it has a length that is 0 or cannot be computed, or a type without a layout"
	case v.Bytes >= types.Huge:
		text += " or more"
	}
	if v.Open {
		text += " with the defaults of specialization constants"
	}
	if v.Block {
		text += ", in the one place that all blocks share"
	}
	return text
}

// placeOf returns the offset of a variable's declaration, or of a use if only that has a source line.
func (c *checker) placeOf(v occupancy.Variable) int {
	declared, used := c.offset(v.At), c.offset(v.Use)
	if c.locate(declared).Source.Line == 0 && c.locate(used).Source.Line != 0 {
		return used
	}
	return declared
}
