package project

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// maxSize is far more than tens of thousands of variants take.
const maxSize = 64 << 20

// Read loads the file at path. With no path, it returns a project that says nothing.
// A mistake in the file is an [*Error].
func Read(path string) (*Project, error) {
	workingFolder, _ := os.Getwd() // Without one, no relative path can be opened either.
	p := &Project{Path: path, folder: workingFolder, workingFolder: workingFolder}
	if path == "" {
		return p, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	p.folder, _ = filepath.Abs(filepath.Dir(path))
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxSize:
		return nil, fmt.Errorf("it is larger than %v", batch.Size(maxSize))
	}
	err = p.parse(text)
	if mistake, ok := errors.AsType[*Error](err); ok {
		mistake.Path = path
	}
	return p, err
}

func (p *Project) parse(text []byte) error {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return &Error{Remark: Remark{line, strings.TrimPrefix(err.Error(), "toml: ")}}
	}
	if len(document) == 0 { // As when a shell has made it for the output of list --settings.
		return nil
	}
	root := value{decoded: document, line: 1, lines: findLines(text)}
	version := root.child(document["version"], "version", root.place.key("version"))
	if n, _ := version.decoded.(int64); n > Version { // First, as the rest may have another shape.
		return version.errorf("it has version %d, and this release reads version %d: upgrade spirv-barrier", n, Version)
	} else if n != Version {
		return version.errorf("the file must start with: version = %d", Version)
	}
	known := p.top.keys(root)
	maps.Copy(known, p.flagKeys())
	known["version"] = func(value) error { return nil }
	known["shader"] = forEach(p.readShader)
	known["ignore"] = forEach(p.readIgnore)
	return root.readTable(known)
}

func forEach(read func(value) error) func(value) error {
	return func(v value) error {
		for _, element := range v.elements() {
			if err := read(element); err != nil {
				return err
			}
		}
		return nil
	}
}

// then hands on what a value reads as. An error from that is about the value.
func then(read func(value) (string, error), use func(text string) error) func(value) error {
	return func(v value) error {
		text, err := read(v)
		if err != nil {
			return err
		}
		return v.check(use(text))
	}
}

func store(to *string) func(value) error {
	return then(value.text, func(text string) error {
		*to = strings.TrimSpace(text)
		return nil
	})
}

// SetRun is [barrier.RunOptions.Set] for a flag or a key, in which a size may have a unit.
func SetRun(options *barrier.RunOptions, name, text string) error {
	if name == "max-shared" {
		size, err := batch.ParseSize(text)
		if err != nil {
			return err
		}
		text = strconv.FormatInt(int64(size), 10)
	}
	return options.Set(name, text)
}

// keys returns those that any table of settings may have.
func (s *Settings) keys(table value) keys {
	s.Line = table.line
	run := func(name string) func(string) error {
		return func(text string) error { return SetRun(&s.Run, name, text) }
	}
	return keys{
		"spec":          func(v value) error { return readNamed(v, "", value.number, run("spec")) },
		"input":         func(v value) error { return readNamed(v, "", value.integer, run("input")) },
		"assume":        forEach(then(value.text, run("assume"))),
		"local-size":    then(value.vector, run("local-size")),
		"dispatch":      then(value.vector, run("dispatch")),
		"subgroup-size": then(value.integer, run("subgroup-size")),
		"max-shared":    then(value.textOrInteger, run("max-shared")),
		"workgroup":     then(value.vector, run("workgroup")),
		"uniforms":      then(value.integer, run("uniforms")),
		"buffers":       then(value.textOrInteger, run("buffers")),
		"steps":         then(value.integer, run("steps")),
		"disable":       rules(&s.Disable),
		"profile": then(value.text, func(text string) error {
			profile, err := barrier.ParseProfile(text)
			s.Profile = &profile
			return err
		}),
		"target-env": then(value.text, func(text string) error {
			env, err := spirv.ParseEnv(text)
			s.Env = &env
			return err
		}),
		"schedule": then(value.text, func(text string) error {
			s.Scheduled = true
			return s.Run.Set("schedule", text)
		}),
		"races": then(value.boolean, func(text string) error {
			s.Races = new(text == "true")
			return nil
		}),
	}
}

// readNamed reads a table of numbers. To TOML, a name such as pc.width is a table within it.
func readNamed(table value, prefix string, read func(value) (string, error), set func(string) error) error {
	entries, err := table.entries()
	for i := 0; err == nil && i < len(entries); i++ {
		entry, name := entries[i], prefix+entries[i].name
		if _, nested := entry.decoded.(map[string]any); nested && strings.Count(name, ".") < 16 {
			err = readNamed(entry, name+".", read, set)
		} else {
			err = then(read, func(text string) error { return set(name + "=" + text) })(entry)
		}
	}
	return err
}

func rules(to *[]validate.RuleID) func(value) error {
	return forEach(then(value.text, func(text string) error {
		id := validate.RuleID(text)
		switch {
		case id == "malformed":
			return errors.New("malformed cannot be left out: a file that was never checked would read as clean")
		case !slices.ContainsFunc(validate.Rules(), func(rule validate.Rule) bool { return rule.ID == id }):
			return fmt.Errorf("there is no rule %q", text)
		}
		*to = append(*to, id)
		return nil
	}))
}

func globs(to *[]string) func(value) error {
	return forEach(then(value.text, func(glob string) error {
		*to = append(*to, strings.TrimPrefix(glob, "./"))
		return CheckGlob(glob)
	}))
}

// CheckGlob returns why a pattern can match nothing.
func CheckGlob(glob string) error {
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is no glob", glob)
	}
	return nil
}

// flagKeys returns those that only the top of the file may have.
func (p *Project) flagKeys() keys {
	known := keys{}
	add := func(name string, read func(value) (string, error), check func(string) error) {
		known[name] = then(read, func(text string) error {
			p.Flags = append(p.Flags, Flag{name, text})
			return check(text)
		})
	}
	anything := func(string) error { return nil }
	for _, name := range []string{"prune", "promote", "allow-weaken", "fix-races", "partial"} {
		add(name, value.boolean, anything)
	}
	add("fail-on", value.text, oneOf("error", "warning", "note"))
	add("format", value.text, oneOf("text", "json", "sarif"))
	add("jobs", value.integer, func(text string) error {
		if n, err := strconv.Atoi(text); err != nil || n < 1 {
			return errors.New("want 1 or more")
		}
		return nil
	})
	add("max-size", value.textOrInteger, func(text string) error {
		_, err := batch.ParseSize(text)
		return err
	})
	add("baseline", p.path, anything)
	add("include", p.includeGlob, CheckGlob)
	known["include"] = forEach(known["include"])
	return known
}

// path reads one that starts from the file's folder.
func (p *Project) path(v value) (string, error) {
	text, err := v.text()
	if !filepath.IsAbs(text) {
		text = batch.Join(filepath.Dir(p.Path), filepath.FromSlash(text))
	}
	return text, err
}

// globQuoter has a folder's name match only itself.
var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`)

// includeGlob reads one that starts from the file's folder, unless it is only a name.
func (p *Project) includeGlob(v value) (string, error) {
	glob, err := v.text()
	if err != nil || !strings.Contains(glob, "/") || filepath.IsAbs(glob) {
		return glob, err
	}
	folder, err := filepath.Abs(filepath.Dir(p.Path))
	return path.Join(globQuoter.Replace(filepath.ToSlash(folder)), glob), err
}

func oneOf(choices ...string) func(string) error {
	return func(text string) error {
		if !slices.Contains(choices, text) {
			return errors.New("want one of " + strings.Join(choices, ", "))
		}
		return nil
	}
}

func (p *Project) readShader(table value) error {
	s := new(shader)
	p.shaders = append(p.shaders, s)
	names := map[string]bool{}
	known := s.keys(table)
	known["match"] = globs(&s.match)
	known["variant"] = forEach(func(table value) error {
		v, err := readVariant(table)
		if err == nil && names[v.name] {
			return table.errorf("this shader already has a variant called %q", v.name)
		}
		names[v.name], s.variants = true, append(s.variants, v)
		return err
	})
	err := table.readTable(known)
	if err == nil && s.match == nil {
		return table.errorf("a shader needs a match")
	}
	return err
}

func readVariant(table value) (*variant, error) {
	v := new(variant)
	known := v.keys(table)
	known["name"] = store(&v.name)
	err := table.readTable(known)
	if err == nil && v.name == "" {
		err = table.errorf("a variant needs a name")
	}
	return v, err
}

func (p *Project) readIgnore(table value) error {
	entry := &ignore{line: table.line}
	p.ignores = append(p.ignores, entry)
	err := table.readTable(keys{
		"rule":    rules(&entry.rules),
		"module":  globs(&entry.modules),
		"match":   globs(&entry.modules),
		"variant": globs(&entry.variants),
		"source":  then(value.text, entry.setSource),
		"reason":  store(&entry.reason),
	})
	switch {
	case err != nil:
		return err
	case entry.rules == nil && entry.modules == nil && entry.sourceFile == "":
		return table.errorf("an ignore needs a rule, a module or a source")
	case entry.reason == "":
		return table.errorf("an ignore needs a reason")
	}
	return nil
}

func (entry *ignore) setSource(text string) error {
	entry.sourceFile = text
	at := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[at+1:])
	if at >= 0 && err == nil {
		entry.sourceFile, entry.sourceLine = text[:at], line
	}
	if entry.sourceFile == "" || at >= 0 && err == nil && line < 1 {
		return errors.New("want FILE or FILE:LINE")
	}
	return nil
}
