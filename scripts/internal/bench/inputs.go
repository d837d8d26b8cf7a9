//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

func makeInputs() {
	modules := compileCases()
	for i := range folderCount {
		write(inWork(fmt.Sprintf("folder/%04d.spv", i)), modules[i%len(modules)])
	}
	write(inWork("straight.spv"), shapes.OfSize("straight", 2_000_000))
	for _, shape := range shapes.All {
		size := len(shapes.OfSize(shape.Name, largest))
		for step := sizeSteps - 1; step >= 0; step, size = step-1, size/10 {
			write(shapeFile(shape.Name, step), shapes.OfSize(shape.Name, size))
		}
	}
	linkMany("many-small", shapes.OfSize("straight", 2_000))
	linkMany("many-large", shapes.OfSize("straight", 20_000))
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

// linkMany fills a folder with hard links, which take no room.
func linkMany(name string, module []byte) {
	write(inWork(name+".spv"), module)
	var first string
	for i := range manyCount {
		if path := inWork(fmt.Sprintf("%s/%03d/%03d.spv", name, i/1000, i%1000)); i%1000 == 0 {
			first = path
			write(path, module)
		} else {
			must(os.Link(first, path))
		}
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
