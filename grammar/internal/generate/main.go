// Command generate turns Khronos's JSON grammars into the static tables and
// the constants of package grammar. It runs in that package's folder.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"os"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run() error {
	g, err := load("khronos")
	if err != nil {
		return err
	}
	released, err := releasedConstants("names_gen.go")
	if err != nil {
		return err
	}
	if err := names(g, released).save("names_gen.go"); err != nil {
		return err
	}
	return tables(g).save("tables_gen.go")
}

// file is a Go source file under construction.
type file struct{ bytes.Buffer }

func newFile() *file {
	f := new(file)
	f.line("// Code generated from Khronos's grammar by internal/generate. DO NOT EDIT.\n\npackage grammar\n")
	return f
}

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

func (f *file) save(path string) error {
	source, err := format.Source(f.Bytes())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, source, 0o666)
}
