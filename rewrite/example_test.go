package rewrite_test

import (
	"fmt"
	"log"
	"os"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func ExampleApply() {
	data, err := os.ReadFile("../fixtures/blur.spv")
	if err != nil {
		log.Fatal(err)
	}
	module, err := spirv.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	result, err := rewrite.Apply(barrier.Analyze(module, spirv.Env{}), rewrite.Options{Profile: barrier.Portable})
	if err != nil {
		log.Fatal(err)
	}
	for _, refusal := range result.Refusals {
		fmt.Println("left as it is:", refusal.Reason)
	}
	for change := range result.Changes() {
		fmt.Printf("%v becomes %v: %s\n", change.Before, change.After, change.Reason)
	}
	// result.Module.Encode() gives the bytes to write.

	// Output:
	// 2/2/72 becomes 2/1/72: the weakest portable form that covers it
}
