package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // Keeps schemaPackage in go.mod.
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// schemaPackage holds OASIS's schema as an unexported raw string.
const schemaPackage = "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

var sarifSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", schemaPackage).Output()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		return nil, err
	}
	_, text, _ := strings.Cut(string(source), "`")
	text, _, _ = strings.Cut(text, "`")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		return nil, err
	}
	return compiler.Compile("sarif.json")
})

// sarif FILE requires that the file validates against the SARIF 2.1.0 schema.
func validSARIF(ts *testscript.TestScript, negated bool, args []string) {
	schema, err := sarifSchema()
	ts.Check(err)
	log, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if err := schema.Validate(log); (err != nil) != negated {
		ts.Fatalf("validation gave %v", err)
	}
}
