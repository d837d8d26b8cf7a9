package validate_test

import (
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// findings checks a module for an environment, or for its default if that is "".
func findings(t testing.TB, data []byte, envName string, opts validate.Options) []validate.Finding {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	var env spirv.Env
	if envName != "" {
		if env, err = spirv.ParseEnv(envName); err != nil {
			t.Fatal(err)
		}
	}
	return validate.Check(barrier.Analyze(m, env), opts)
}

var native = validate.Options{Profile: barrier.Native}

func wantRules(t *testing.T, got []validate.Finding, want ...validate.RuleID) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(f validate.Finding, id validate.RuleID) bool { return f.Rule == id }) {
		t.Fatalf("got %+v, want %v", got, want)
	}
}
