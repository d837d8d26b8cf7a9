package load_test

import (
	"fmt"
	"log"
	"os"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
)

func ExampleMembers() {
	file, err := os.Open("../../fixtures/blur.spv")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	for member := range load.Members(file, load.Options{}) {
		if member.Err != nil {
			fmt.Println(member.Name, member.Err)
			continue
		}
		fmt.Printf("%s with %d barriers\n", member.Form, barrier.Analyze(member.Module, spirv.Env{}).Count())
	}
	// Output: binary with 2 barriers
}
