package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// storedVersion1 has every key of the format as it was first released. It must never change.
const storedVersion1 = "../../testdata/stored/project.toml"

func read(t *testing.T, text string) (*Project, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func mustReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// describe writes out all that a project says of one module.
func describe(p *Project) string {
	var text strings.Builder
	for _, flag := range p.Flags {
		fmt.Fprintf(&text, "%s=%s ", flag.Name, strings.TrimPrefix(flag.Value, p.folder+string(filepath.Separator)))
	}
	module := Module{Path: filepath.Join(p.folder, "out", "lib.a"), Member: "matmul_f16"}
	variants, _ := p.Variants(module)
	for _, variant := range variants {
		fmt.Fprintf(&text, "\n%s:", variant.Name)
		for _, s := range variant.Layers {
			fmt.Fprintf(&text, " line %d %v", s.Line, s.Run.Flags())
			if s.Profile != nil && s.Env != nil && s.Races != nil {
				fmt.Fprint(&text, " ", *s.Profile, " ", *s.Env, " ", *s.Races, s.Disable)
			}
		}
	}
	finding := validate.Finding{Rule: "barrier-unproven"}
	finding.Source = barrier.Source{File: `C:\src\attention.comp`, Line: 120}
	return text.String() + "\n" + p.Excuse(module, "large", finding)
}

func TestStoredFileReadsTheSameInEveryEncoding(t *testing.T) {
	const want = "fail-on=warning format=sarif jobs=2 max-size=64M baseline=known.json include=*.h include=**/lib*.a " +
		"prune=true promote=false allow-weaken=false fix-races=false partial=false \n" +
		"large: line 1 [--subgroup-size=32] native vulkan1.3 true [barrier-reconvergence]" +
		" line 19 [--local-size=8,8,1 --workgroup=1,0,0 --uniforms=3 --input=pc.width=64 --input=push[8]=2" +
		" --assume=stride_a >= K --buffers=random --schedule=backwards --steps=1000000]" +
		" line 30 [--spec=0=256 --spec=BM=128 --spec=FAST=1 --spec=SCALE=0.5]\n" +
		"every invocation holds the same maximum"
	plain := mustReadFile(t, storedVersion1)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, text := range map[string]string{
		"plain": plain, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "mark": "\uFEFF" + plain, "UTF-16": wide,
		"no last newline": strings.TrimSpace(plain),
	} {
		p, err := read(t, text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := describe(p); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	const shader = "version = 1\n[[shader]]\nmatch = 'a'\n"
	for _, c := range []struct{ text, want string }{
		{"races = true", "1: the file must start with: version = 1"},
		{"\nversion = 2\nnew = 1", "2: it has version 2"},
		{"version = 1\nraces = 'yes'", "2: races must be true or false"},
		{"version = 1\n\nprofile = 'nativ'", "3: profile: "},
		{"version = 1\nfail-on = 'never'", "2: fail-on: want one of"},
		{"version = 1\nraces = true\nraces = false", "3: "},
		{"version = 1\n[[shader]\n", "2: "},
		{"version = 1\nshader = 3", "2: shader must be a table"},
		{"version = 1\n[[shader]]\nraces = true", "2: a shader needs a match"},
		{"version = 1\n[[shader]]\nmatch = '[a'", `3: match: "[a" is no glob`},
		{shader + "jobs = 2", `4: unknown key "jobs"`},
		{shader + "subgroup-size = 48", "4: subgroup-size: want a power of two"},
		{shader + "local-size = [1, 2.5]", "4: local-size must be an integer, or an array"},
		{shader + "assume = ['n >']", "4: assume: "},
		{shader + "[shader.spec]\nA = 1\nB = 'x'", "6: B must be a number"},
		{shader + "[[shader]]\nmatch = 'b'\n[[shader.variant]]\nname = 'x'\n[[shader.variant]]\nname = 3", "9: name must be a string"},
		{shader + "variant = [\n{name = 'x'},\n{name = 'y', spek = 1}]", `6: unknown key "spek" here; the nearest is spec`},
		{shader + "[[shader.variant]]\nname = 'x'\n[[shader.variant]]\nname = 'x'", "6: this shader already has"},
		{shader + "[[shader.variant]]\nspec.A = 1", "4: a variant needs a name"},
		{"version = 1\n[[ignore]]\nrule = 'data-race'\nreason = ' '", "2: an ignore needs a reason"},
		{"version = 1\n[[ignore]]\nreason = 'all'", "2: an ignore needs a rule, a module or a source"},
		{"version = 1\n[[ignore]]\nrule = 'race'", `3: rule: there is no rule "race"`},
		{"version = 1\n[[ignore]]\nrule = 'malformed'", "3: rule: malformed cannot be left out"},
		{"version = 1\n[[ignore]]\nsource = 'a.comp:0'", "3: source: want FILE or FILE:LINE"},
	} {
		if _, err := read(t, c.text); err == nil || !strings.Contains(err.Error(), FileName+":"+c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestGlobsMatchPathsAndMembers(t *testing.T) {
	for _, c := range []struct {
		glob, path, member string
		want               bool
	}{
		{"*.spv", "a.spv", "", true}, {"*.spv", "deep/a.spv", "", false}, {"**/a.spv", "deep/a.spv", "", true},
		{"./deep/*", "deep/../deep/a.spv", "", true},
		{"blur", "lib.a", "blur", true}, {"blur", "lib.a", "blur2", false}, {"**/bl*.spv", "lib.a", "blur", true},
		{"lib.a", "lib.a", "blur", true}, {"lib.a/blur", "lib.a", "blur", true}, {"lib.a/blur", "other.a", "blur", false},
	} {
		p, err := read(t, fmt.Sprintf("version = 1\n[[shader]]\nmatch = %q", c.glob))
		if err != nil {
			t.Fatal(err)
		}
		p.workingFolder = p.folder
		_, common := p.Variants(Module{Path: c.path, Member: c.member})
		if got := len(common) == 2; got != c.want || got == (len(p.Unmatched(true)) > 0) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	odd, p := Module{Path: "a[1].h", Member: "x*{y}"}, new(Project)
	if !matches([]string{p.Name(odd)}, p.names(odd)) || matches([]string{p.Name(odd)}, p.names(Module{Path: "a1.h", Member: "xy"})) {
		t.Errorf("%s is not for %v alone", p.Name(odd), odd)
	}
}

func TestIgnoreNeedsAllOfItsKeysToFit(t *testing.T) {
	p, err := read(t, "version = 1\n[[ignore]]\nrule = 'data-race'\nmodule = 'blur'\nvariant = 'l*'\nsource = 'fx/blur.comp:7'\nreason = 'why'")
	if err != nil {
		t.Fatal(err)
	}
	excused := func(rule validate.RuleID, member, variant, file string, line int, overflow bool) bool {
		f := validate.Finding{Rule: rule, Overflow: overflow}
		f.Source = barrier.Source{File: file, Line: line}
		return p.Excuse(Module{Path: "lib.a", Variable: member}, variant, f) != ""
	}
	got := []bool{
		excused("data-race", "blur", "large", "/src/fx/blur.comp", 7, false),
		excused("not-analyzed", "blur", "large", "/src/fx/blur.comp", 7, false),
		excused("data-race", "scan", "large", "/src/fx/blur.comp", 7, false),
		excused("data-race", "blur", "small", "/src/fx/blur.comp", 7, false),
		excused("data-race", "blur", "large", "/src/gfx/blur.comp", 7, false),
		excused("data-race", "blur", "large", "/src/fx/blur.comp", 8, false),
		excused("data-race", "blur", "large", "/src/fx/blur.comp", 7, true),
	}
	if !got[0] || slices.Contains(got[1:], true) {
		t.Errorf("want only the first excused, got %v", got)
	}
}

func FuzzProject(f *testing.F) {
	f.Add(mustReadFile(f, storedVersion1))
	f.Add("version = 1\nshader = [{match = '**', variant = [{name = 'a', input.pc.n = 1}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		p := &Project{Path: FileName}
		err := p.parse([]byte(text))
		if err == nil {
			describe(p)
			return
		}
		if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Line < 1 || mistake.Line > strings.Count(text, "\n")+1 {
			t.Errorf("%v names no line of the file", err)
		}
	})
}
