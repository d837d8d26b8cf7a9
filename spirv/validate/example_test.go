package validate_test

import (
	"fmt"
	"log"
	"os"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func ExampleCheck() {
	data, err := os.ReadFile("../../fixtures/blur.spv")
	if err != nil {
		log.Fatal(err)
	}
	module, err := spirv.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	// The zero Env and Options mean the module's own Vulkan version and the portable profile.
	for _, f := range validate.Check(barrier.Analyze(module, spirv.Env{}), validate.Options{Races: true}) {
		fmt.Printf("%s in %s: %s [%s]\n", f.Source.File, f.Function, f.Severity, f.Rule)
	}
	// Output: fixtures/blur.comp in main: error [barrier-form]
}
