// Command generate writes the rules' pages, as Markdown, to the file that it is given.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
)

func main() {
	var index, pages bytes.Buffer
	index.WriteString(`<!-- Generated from cmd/spirv-barrier/internal/rulebook/rules by go generate. DO NOT EDIT. -->

# Rules

` + "`spirv-barrier explain RULE` prints the same. Compile a GLSL example with `glslang -V FILE -o shader.spv`." + `

| Rule | Severity, at most | Meaning |
|---|---|---|
`)
	for _, rule := range rulebook.Rules() {
		page, err := rulebook.Explain(rule)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %v | %s%s |\n", rule.ID, rule.Severity, strings.ToUpper(rule.Summary[:1]), rule.Summary[1:])
		fmt.Fprintf(&pages, "\n## %s\n\n%s\n", rule.ID, page.Reason)
		writeExample(&pages, "Bad", page.Bad)
		writeExample(&pages, "Good", page.Good)
	}
	if err := os.WriteFile(os.Args[1], append(index.Bytes(), pages.Bytes()...), 0o666); err != nil {
		log.Fatal(err)
	}
}

func writeExample(w *bytes.Buffer, label string, e rulebook.Example) {
	fmt.Fprintf(w, "\n%s: `%s`\n", label, e.Command)
	if e.File == "" {
		return
	}
	language := "glsl"
	if strings.HasSuffix(e.File, ".spvasm") {
		language = "text"
	}
	fmt.Fprintf(w, "\n```%s\n%s```\n", language, e.Source)
}
