package rewrite

import (
	"errors"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// insertion is what insertBarriers keeps for the report.
type insertion struct{}

func (w *work) insertBarriers() error { return errors.ErrUnsupported }

// explainLeft tells the findings of races that no barrier can cure why they are left.
func (insertion) explainLeft([]validate.Finding) {}
