package validate_test

import (
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
)

func TestShapesHaveNoFindings(t *testing.T) {
	for _, shape := range shapes.All {
		t.Run(shape.Name, func(t *testing.T) {
			for _, data := range [][]byte{shape.Build(1), shape.Build(10), shapes.OfSize(shape.Name, 1<<20)} {
				if got := findings(t, data, "", native); len(got) > 0 {
					t.Errorf("at %d bytes: %d findings, the first %s: %s", len(data), len(got), got[0].Rule, got[0].Message)
				}
			}
		})
	}
}
