package validate

import (
	"errors"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// RuleID names a rule. Users filter on it, so it never changes.
type RuleID string

// Severity says how sure and how grave a finding is.
type Severity uint8

// The severities, in rising order.
const (
	SeverityNote Severity = iota
	SeverityWarning
	SeverityError
)

func (s Severity) String() string {
	switch s {
	case SeverityNote:
		return "note"
	case SeverityWarning:
		return "warning"
	}
	return "error"
}

// Location is a place in a module.
type Location = barrier.Location

// Finding is one fault. Its strings may hold text from the module.
type Finding struct {
	Rule     RuleID
	Severity Severity
	Location
	Message string
	VUID    string // Vulkan's name for the rule, if it has one
	Notes   []Note // the trail from the fault to its cause
	Help    string // the usual cure, if there is one
	// Witness is set for what was seen in a run.
	Witness *Witness
	// Cause is the offset of the branch that keeps invocations from the
	// instruction, or 0. Findings of one rule with the same cause have one cure.
	Cause int
	// Overflow marks the finding that stands for all those of its rule that are
	// left out, because the module has too many.
	Overflow bool
}

// Witness is how a run showed a fault.
type Witness struct {
	// Invocations holds two values of LocalInvocationId: those of a race's two
	// accesses, or one that reaches a barrier and one that does not.
	// For a misused array, they make the access and use its value.
	Invocations [2][3]uint32
	// Workgroups holds their values of WorkgroupId in a race between workgroups. Otherwise it is zero.
	Workgroups [2][3]uint32
	// Offsets holds those of a race's two accesses, in the order of the program.
	Offsets           [2]int
	Variable, Element string
	// Flags holds the inputs that mattered, as the flags that replay them.
	Flags []string
}

// Note is one step of a finding's trail.
type Note struct {
	Location
	Message string
}

// Malformed turns the error of a module that cannot be decoded into a finding.
func Malformed(err error) Finding {
	f := Finding{Rule: "malformed", Severity: SeverityError, Message: err.Error()}
	if format, ok := errors.AsType[*spirv.FormatError](err); ok {
		f.Offset, f.Message = format.Offset, format.Reason
	}
	return f
}
