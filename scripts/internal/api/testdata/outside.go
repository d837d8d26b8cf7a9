// This program is built in a module of its own.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	module, err := spirv.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	analysis := barrier.Analyze(module, spirv.Env{})
	before := validate.Check(analysis, validate.Options{})
	result, err := rewrite.Apply(analysis, rewrite.Options{})
	if err != nil {
		log.Fatal(err)
	}
	after := validate.Check(barrier.Analyze(result.Module, spirv.Env{}), validate.Options{})
	fmt.Printf("%d findings, %d changed, %d findings\n", len(before), result.Changed, len(after))
}
