package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "translate a barrier into every language, or say why a rule exists",
		ArgsUsage: "BARRIER|RULE",
		Description: `A barrier may be spelled as in SPIR-V, the WebGPU proposal, WGSL, MSL, HLSL or
GLSL. Each translation is marked exact, stronger or impossible. A rule is named
by the id that ends each finding.

Examples:
  spirv-barrier explain 2/1/72
  spirv-barrier explain 'workgroupBarrier<storage,workgroup>()'
  spirv-barrier explain threadgroup_barrier mem_device --format json
  spirv-barrier explain barrier-divergent`,
		Flags:  []cli.Flag{reportFormatFlag(formatText, formatJSON)},
		Action: runExplain,
	}
}

func runExplain(c *cli.Context) error {
	format := formatName(c.String("format"))
	if format != formatText && format != formatJSON {
		return usageError(c, "unknown format %q: use text or json", format)
	}
	what := strings.TrimSpace(strings.Join(c.Args().Slice(), " "))
	if what == "" {
		return usageError(c, "nothing to explain: name a barrier, such as 2/1/72, or a rule, such as barrier-divergent")
	}
	out := report.Explainer{To: os.Stdout, JSON: format == formatJSON, Colour: terminal.HasColour(os.Stdout)}
	id := strings.Trim(what, "[]") // As a finding prints it.
	rule, resembles := nearestRule(id)
	if string(rule.ID) == id {
		page, err := rulebook.Explain(rule)
		if err != nil {
			return err
		}
		return out.Rule(page)
	}
	if form, named := forms[strings.ReplaceAll(what, " ", "")]; named {
		return out.Barrier(form.Sync(), "")
	}
	sync, remark, err := barrier.Parse(what)
	switch {
	case err == nil:
		return out.Barrier(sync, remark)
	case resembles:
		return usageError(c, "unknown rule %q; the nearest is %s", id, rule.ID)
	}
	return usageError(c, "%v", err)
}

// forms holds the portable ones by their names in reports, with the classes in either order.
var forms = map[string]barrier.Form{
	"workgroup": barrier.WorkgroupForm, "storage": barrier.StorageForm,
	"storage,workgroup": barrier.StorageWorkgroupForm, "workgroup,storage": barrier.StorageWorkgroupForm,
}

// nearestRule finds the rule whose id is most like a word, and says whether the
// word was more likely meant for a rule than for a barrier.
func nearestRule(word string) (nearest validate.Rule, resembles bool) {
	const longest = 64 // More than any id.
	word = strings.ToLower(word[:min(len(word), longest)])
	distance := func(rule validate.Rule) int {
		whole := smetrics.WagnerFischer(word, string(rule.ID), 1, 1, 2)
		if short, found := strings.CutPrefix(string(rule.ID), "barrier-"); found {
			return min(whole, 1+smetrics.WagnerFischer(word, short, 1, 1, 2))
		}
		return whole
	}
	nearest = slices.MinFunc(rulebook.Rules(), func(a, b validate.Rule) int { return distance(a) - distance(b) })
	hyphenated := strings.Contains(word, "-") && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
	return nearest, hyphenated || distance(nearest) <= len(word)/2
}
