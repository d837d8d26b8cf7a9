// Package api_test holds the library to its promise: what is exported stays.
package api_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

const (
	module  = "github.com/spirv-barrier/spirv-barrier"
	listing = "api.txt"
)

var update = flag.Bool("update", false, "add new names to "+listing)

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v", args, err)
	}
	return string(out)
}

// exported lists every name that another module can use, one a line.
func exported(t *testing.T) (lines []string) {
	archives := map[string]string{}
	var public []string
	for line := range strings.Lines(goCommand(t, judge.Root(), "list", "-export", "-deps", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", "./...")) {
		fields := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 3)
		name, path := fields[0], fields[1]
		if archives[path] = fields[2]; strings.HasPrefix(path, module) && fields[2] != "" && name != "main" &&
			!strings.Contains(path, "/internal") && !strings.Contains(path, "/testdata") {
			public = append(public, path)
		}
	}
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			// The generator itself keeps every constant that it has ever written.
			if object := pkg.Scope().Lookup(name); object.Exported() && !isKhronosConstant(object, files) {
				lines = append(lines, describe(object)...)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func isKhronosConstant(object types.Object, files *token.FileSet) bool {
	c, ok := object.(*types.Const)
	return ok && filepath.Base(files.Position(c.Pos()).Filename) == "names_gen.go" &&
		!strings.HasPrefix(c.Name(), "Kind") && !strings.HasPrefix(c.Name(), "Class")
}

func describe(object types.Object) []string {
	short := func(pkg *types.Package) string { return pkg.Name() }
	name := object.Pkg().Name() + "." + object.Name()
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + types.TypeString(object.Type(), short)}
	}
	fields, isStruct := object.Type().Underlying().(*types.Struct)
	lines := []string{name + " is a type: " + types.TypeString(object.Type().Underlying(), short)}
	if isStruct {
		lines[0] = name + " is a type: struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s %s", name, field.Name(), types.TypeString(field.Type(), short)))
			}
		}
	}
	if named, ok := object.Type().(*types.Named); ok {
		for method := range named.Methods() {
			if method.Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s %s", name, method.Name(), types.TypeString(method.Type(), short)))
			}
		}
	}
	return lines
}

func TestExportedNamesAreThoseListed(t *testing.T) {
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	promised, current := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), exported(t)
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("programs may rely on this, and it is gone: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(listing, []byte(strings.Join(current, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if !slices.Contains(promised, line) {
			t.Errorf("this is a new promise; if it is meant, run the test with -update: %s", line)
		}
	}
}

func TestLibraryWorksFromAnotherModule(t *testing.T) {
	dir := t.TempDir()
	program, err := os.ReadFile(filepath.Join("testdata", "outside.go"))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "main.go"), program, 0o666); err != nil {
		t.Fatal(err)
	}
	goCommand(t, dir, "mod", "init", "example.com/outside")
	goCommand(t, dir, "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+judge.Root())
	got := goCommand(t, dir, "run", "-mod=mod", ".", filepath.Join(judge.Root(), "fixtures", "blur.spv"))
	if want := "1 findings, 1 changed, 0 findings\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
