// This program is built in a module of its own.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for member := range load.Members(file, load.Options{}) {
		if member.Err != nil {
			log.Fatal(member.Err)
		}
		checkAndRewrite(member.Module)
	}
}

func checkAndRewrite(module *spirv.Module) {
	analysis := barrier.Analyze(module, spirv.Env{})
	before := validate.Check(analysis, validate.Options{})
	result, err := rewrite.Apply(analysis, rewrite.Options{})
	if err != nil {
		log.Fatal(err)
	}
	after := validate.Check(barrier.Analyze(result.Module, spirv.Env{}), validate.Options{})
	fmt.Printf("%d findings, %d changed, %d findings\n", len(before), result.Changed, len(after))
}
