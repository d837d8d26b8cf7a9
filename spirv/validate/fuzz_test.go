package validate_test

import (
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func FuzzCheck(f *testing.F) {
	for _, seed := range judge.FuzzSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spirv.Decode(data)
		if err != nil {
			return
		}
		a := barrier.Analyze(m, spirv.Env{})
		gravest := validate.SeverityNote
		for _, finding := range validate.Check(a, validate.Options{}) {
			if gravest = max(gravest, finding.Severity); finding.Message == "" || finding.Offset < 0 || finding.Offset > len(data) {
				t.Errorf("%+v is no usable finding", finding)
			}
		}
		if err := a.Broken(); err != nil && gravest != validate.SeverityError {
			t.Errorf("no error for a broken module: %v", err)
		}
	})
}
