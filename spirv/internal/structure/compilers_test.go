package structure_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestCompilerOutputIsClean(t *testing.T) {
	judge.NeedPinned(t)
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		source, err := os.ReadFile(filepath.Join("testdata", file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		for _, debug := range []string{"-g0", "-g", "-gVS"} {
			// glslang writes invalid debug information for heaps and long vectors.
			if debug == "-gVS" && (file.Name() == "heap.frag" || file.Name() == "matrices.comp") {
				continue
			}
			t.Run(file.Name()+debug, func(t *testing.T) {
				data := judge.Compile(t, filepath.Ext(file.Name())[1:], string(source), debug, "--target-env", "vulkan1.3")
				wantClean(t, data, "vulkan1.3")
				if debug == "-g0" {
					wantClean(t, judge.Optimize(t, data), "vulkan1.3")
				}
			})
		}
	}
}
