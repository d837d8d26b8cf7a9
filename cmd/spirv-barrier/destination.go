package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/atomicfile"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

// A destination is where rewritten modules go. At most one field is set, and
// none only in a dry run.
type destination struct {
	inPlace bool
	file    string
	folder  string
}

// An output is where one input's result goes.
type output struct {
	path        string
	isInput     bool  // Writing it replaces its own input.
	inContainer bool  // It is for a member.
	err         error // Why it must not be written.
}

func (o output) name() string {
	if o.path == batch.Stream {
		return "standard output"
	}
	return o.path
}

func readDestination(c *cli.Context, paths []string) (destination, error) {
	target, inPlace := c.String("output"), c.Bool("in-place")
	if target == "/dev/stdout" {
		target = batch.Stream // Or the report would end up inside the module.
	}
	fromStdin := slices.Contains(paths, batch.Stream)
	several := len(paths) > 1 || batch.IsFolder(paths[0])

	problem := ""
	switch {
	case inPlace && c.IsSet("output"):
		problem = "-o and --in-place exclude each other"
	case inPlace && fromStdin:
		problem = "standard input cannot be rewritten in place: use -o"
	case inPlace:
		return destination{inPlace: true}, nil
	case target == "" && c.Bool("dry-run"):
		return destination{}, nil
	case target == "":
		problem = "say where the result goes: -o FILE_OR_DIR, --in-place or --dry-run"
	case target == batch.Stream && several:
		problem = "standard output takes one module: give -o a folder"
	case target == batch.Stream && terminal.Is(os.Stdout) && !c.Bool("dry-run"):
		problem = "standard output is a terminal: redirect it, or give -o a file"
	case !several && !batch.IsFolder(target) && !os.IsPathSeparator(target[len(target)-1]):
		return destination{file: target}, nil
	case fromStdin:
		problem = "standard input has no name to take in a folder: rewrite it alone, with -o FILE"
	case exists(target) && !batch.IsFolder(target):
		problem = "-o must be a folder for several modules, and " + target + " is not one"
	default:
		return destination{folder: target}, nil
	}
	return destination{}, usageError(c, "%s", problem)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// plan gives each input its output, before anything is written.
func (d destination) plan(inputs []batch.Input) []output {
	outputs := make([]output, len(inputs))
	for i, input := range inputs {
		switch {
		case d.inPlace:
			outputs[i] = output{path: input.Path, isInput: true, err: batch.RequireRegular(input.Path)}
		case d.folder != "":
			outputs[i].path = batch.Join(d.folder, binaryName(input))
		default:
			outputs[i].path = d.file
		}
		if !d.inPlace {
			outputs[i].isInput = replaces(outputs[i].path, input)
		}
		if !outputs[i].isInput {
			outputs[i].err = replaceable(outputs[i].path)
		}
	}
	if d.folder != "" {
		forbidClashes(inputs, outputs)
	}
	return outputs
}

// binaryName is an input's name in an output folder. A binary keeps its own.
func binaryName(input batch.Input) string {
	name := input.Relative
	if batch.HasExtension(name, batch.BinaryExtension) || input.StartsAsBinary() {
		return name
	}
	name = strings.TrimSuffix(name, filepath.Ext(name))
	if batch.HasExtension(name, batch.BinaryExtension) { // As in blur.spv.h.
		return name
	}
	return name + batch.BinaryExtension
}

// replaces reports whether writing to path would replace the input.
func replaces(path string, input batch.Input) bool {
	if path == batch.Stream {
		return false
	}
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	if input.Path == batch.Stream {
		source, err := os.Stdin.Stat()
		return err == nil && os.SameFile(source, target)
	}
	return identity(path) == identity(input.Path)
}

var errForeignFile = errors.New("it holds something other than a binary or a disassembly, which would be lost: " +
	"name another file, or remove it")

// replaceable refuses a file that no earlier run can have written, as is the
// first one after -o *.h.
func replaceable(path string) error {
	if path == batch.Stream || batch.HasExtension(path, batch.BinaryExtension) {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	old := batch.Input{Path: path}
	if old.StartsAsBinary() || batch.HasExtension(path, batch.AssemblyExtension) && old.StartsWith("; SPIR-V") {
		return nil
	}
	return errForeignFile
}

// forbidClashes marks each output that is also another input, or the output of
// another input. Writing it would lose one of the two.
func forbidClashes(inputs []batch.Input, outputs []output) {
	sources := make([]string, len(inputs))
	readers := make(map[string]int, len(inputs))
	for i, input := range inputs {
		sources[i] = identity(input.Path)
		readers[sources[i]] = i
	}
	writers := make(map[string]int, len(inputs))
	for i, input := range inputs {
		if input.Err != nil {
			continue
		}
		target := identity(outputs[i].path)
		if other, taken := writers[target]; !taken {
			writers[target] = i
		} else if sources[other] != sources[i] {
			outputs[i].err = fmt.Errorf("%s would go there too", inputs[other].Path)
			outputs[other].err = fmt.Errorf("%s would go there too", input.Path)
		}
		if other, taken := readers[target]; taken && target != sources[i] {
			outputs[i].err = fmt.Errorf("it would replace the input %s", inputs[other].Path)
		}
	}
}

// identity is the same for all paths that lead to one folder entry.
func identity(path string) string {
	if resolved, err := atomicfile.Resolve(path); err == nil { // If not, using the path fails too.
		path = resolved
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(path)
	}
	return path
}

func (d destination) encode(module *spirv.Module) []byte {
	if batch.HasExtension(d.file, batch.AssemblyExtension) {
		return asm.Disassemble(module)
	}
	return module.Encode()
}

func (d destination) write(out output, module *spirv.Module) error {
	data := d.encode(module)
	if d.file == batch.Stream {
		_, err := os.Stdout.Write(data)
		return err
	}
	if folder, _ := filepath.Split(out.path); (d.folder != "" || out.inContainer) && folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
	}
	return atomicfile.Write(out.path, data)
}
