//go:build unix

package main

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
)

const (
	folderCount = 1000
	manyCount   = 100_000
	// Each shape comes in this many sizes, each ten times the last, up to
	// largest or to what SPIR-V's limits allow it.
	sizeSteps = 4
	largest   = 20_000_000
)

func shapeFile(name string, step int) string { return inWork(fmt.Sprintf("%s-%d.spv", name, step)) }

func write(path string, data []byte) {
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, data, 0o666))
}

// stamped returns a module with a number in its header's generator word, so
// that no two inputs are the same and each has to be analysed.
func stamped(module []byte, number int) []byte {
	const generatorOffset = 8
	module = slices.Clone(module)
	binary.LittleEndian.PutUint32(module[generatorOffset:], uint32(number))
	return module
}

func makeInputs() {
	modules := compileCases()
	for i := range folderCount {
		write(inWork(fmt.Sprintf("folder/%04d.spv", i)), stamped(modules[i%len(modules)], i))
	}
	write(inWork("straight.spv"), shapes.OfSize("straight", 2_000_000))
	for _, shape := range shapes.All {
		size := len(shapes.OfSize(shape.Name, largest))
		for step := sizeSteps - 1; step >= 0; step, size = step-1, size/10 {
			write(shapeFile(shape.Name, step), shapes.OfSize(shape.Name, size))
		}
	}
	writeMany("many-small", shapes.OfSize("straight", 2_000))
	writeMany("many-large", shapes.OfSize("straight", 20_000))
}

// compileCases builds each correct shader of the fixtures as people do: plain,
// with debug information, and optimised.
func compileCases() (modules [][]byte) {
	sources, err := filepath.Glob(filepath.Join(*fixtures, "cases", "*.good.comp"))
	must(err)
	out := inWork("compiled.spv")
	for _, source := range sources {
		for _, step := range []command{
			{"glslangValidator", "-V", "-g", "--target-env", "vulkan1.2", source, "-o", out},
			{"glslangValidator", "-V", "--target-env", "vulkan1.2", source, "-o", out},
			{"spirv-opt", "-O", out, "-o", out},
		} {
			step.mustSucceed()
			data, err := os.ReadFile(out)
			must(err)
			modules = append(modules, data)
		}
	}
	return modules
}

// writeMany fills a folder with copies of a module that all differ.
func writeMany(name string, module []byte) {
	write(inWork(name+".spv"), module)
	for i := range manyCount {
		write(inWork(fmt.Sprintf("%s/%03d/%03d.spv", name, i/1000, i%1000)), stamped(module, i))
	}
}

func fileSize(path string) float64 {
	info, err := os.Stat(path)
	must(err)
	return float64(info.Size())
}

func modulesIn(folder string) (files []string, bytes int) {
	must(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".spv") {
			files, bytes = append(files, path), bytes+int(fileSize(path))
		}
		return err
	}))
	return files, bytes
}
