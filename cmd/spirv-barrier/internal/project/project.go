// Package project reads spirv-barrier.toml, and says which of its entries apply
// to a module. docs/projects.md describes the file.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// FileName is the one that is looked for.
const FileName = "spirv-barrier.toml"

// Version is the newest of the format.
const Version = 1

// A Project is what a file says. The zero Project says nothing. It is safe for concurrent use.
type Project struct {
	// Path is the file's, as messages show it.
	Path string
	// Flags holds the keys that concern a whole run.
	Flags []Flag

	folder, workingFolder string // both absolute
	top                   Settings
	shaders               []*shader
	ignores               []*ignore
}

// A Flag is a key, with a value as its flag takes it.
type Flag struct{ Name, Value string }

// Settings is what one table of the file says of a module. What is nil is left as it was.
type Settings struct {
	Line    int
	Run     barrier.RunOptions
	Profile *barrier.Profile
	Env     *spirv.Env
	Races   *bool
	// Scheduled is set if Run has a schedule, since forwards is also what it has without one.
	Scheduled bool
	Disable   []validate.RuleID
}

type shader struct {
	Settings
	match    []string
	variants []*variant
	used     atomic.Bool
}

type variant struct {
	Settings
	name string
}

// Find returns the path of the nearest file in the working folder or above it, or "".
func Find() string {
	if isRegular(FileName) {
		return FileName
	}
	folder, err := os.Getwd()
	for err == nil && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
		if path := filepath.Join(folder, FileName); isRegular(path) {
			return path
		}
	}
	return ""
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// A Module is one that a run has come to.
type Module struct {
	// Path is as the command line has it. Member is its name in a container, if it is in one.
	Path, Member string
	// Variable is the name of its array, if that is the only one in a source file.
	Variable string
}

// Name returns what an entry's match would have to be for a module alone.
func (p *Project) Name(m Module) string {
	name := p.relative(m.Path)
	if m.Member != "" {
		name += "/" + m.Member
	}
	var escaped strings.Builder
	for _, r := range name {
		if r == utf8.RuneError { // The file could not hold the byte.
			escaped.WriteByte('*')
			continue
		}
		if strings.ContainsRune(`*?[]{}\`, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// relative names a path as seen from the file's folder, or without a file from the working folder.
func (p *Project) relative(path string) string {
	if path == batch.Stream {
		return path
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.workingFolder, path)
	}
	if name, err := filepath.Rel(p.folder, path); err == nil {
		path = name
	}
	return filepath.ToSlash(path)
}

// names lists those by which a glob may match a module. A member also goes by the name of the file that it would be.
func (p *Project) names(m Module) []string {
	path := p.relative(m.Path)
	name := cmp.Or(m.Member, m.Variable)
	if name == "" {
		return []string{path}
	}
	return []string{path, name, name + ".spv", path + "/" + name, path + "/" + name + ".spv"}
}

func matches(globs, names []string) bool {
	for _, glob := range globs {
		if slices.ContainsFunc(names, func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			return true
		}
	}
	return false
}

// A Variant is one way in which a module is used.
type Variant struct {
	// Name is empty for a module that has no variants.
	Name string
	// Layers holds the tables that apply, of which a later one beats an earlier.
	Layers []*Settings
}

// Variants returns a module's, and the tables that apply to it whatever the variant.
func (p *Project) Variants(m Module) (variants []Variant, common []*Settings) {
	if p.Path == "" {
		return nil, nil
	}
	common = []*Settings{&p.top}
	names, numbers := p.names(m), map[string]int{}
	for _, s := range p.shaders {
		if !matches(s.match, names) {
			continue
		}
		s.used.Store(true)
		common = append(common, &s.Settings)
		for i := range variants {
			variants[i].Layers = append(variants[i].Layers, &s.Settings)
		}
		for _, v := range s.variants {
			if _, known := numbers[v.name]; !known {
				numbers[v.name] = len(variants)
				variants = append(variants, Variant{v.name, slices.Clone(common)})
			}
			found := &variants[numbers[v.name]]
			found.Layers = append(found.Layers, &v.Settings)
		}
	}
	return variants, common
}

// A Remark is about a line of the file.
type Remark struct {
	Line    int
	Message string
}

// Unmatched names the entries that have matched nothing so far. Those that ignore findings count only if findings were sifted.
func (p *Project) Unmatched(sifted bool) (all []Remark) {
	for _, s := range p.shaders {
		if !s.used.Load() {
			all = append(all, Remark{s.Line, "no module of this run matches " + strings.Join(s.match, " or ")})
		}
	}
	for _, entry := range p.ignores {
		if sifted && !entry.used.Load() {
			all = append(all, Remark{entry.line, "this entry ignores no finding of this run"})
		}
	}
	return all
}
