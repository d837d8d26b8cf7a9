package structure

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Kind is the family of rules that a problem belongs to.
type Kind uint8

// The kinds.
const (
	Header      Kind = iota
	Unknown          // an opcode, enumerant or extended instruction that the grammar lacks
	Capability       // a capability, extension or version that is missing or not allowed
	Layout           // an instruction in the wrong place
	IDs              // an id that is undefined, defined twice, of the wrong sort or not available
	Types            // a malformed type, or an operand of the wrong type
	ControlFlow      // blocks, branches and merges
	EntryPoint       // entry points, their interfaces and their execution modes
	Recursion
	Limit // one of SPIR-V's universal limits
	Annotation
	kinds
)

// Problem is one broken rule.
type Problem struct {
	Kind    Kind
	Offset  int // in bytes, of an instruction or a word of the header
	Message string
	VUID    string // Vulkan's name for the rule, if it has one
	Warning bool

	sound bool // the module still means something definite
}

// Breaks reports whether the problem leaves the module's ids, types or control
// flow unfit to be analysed or rewritten.
func (p Problem) Breaks() bool {
	switch p.Kind {
	case Layout, IDs, Types, ControlFlow, EntryPoint, Recursion:
		return !p.sound
	}
	return false
}

// maxProblems is how many problems of one kind are kept.
const maxProblems = 1001

// problems collects what the rules find.
type problems struct {
	found []Problem
	count [kinds]int
	broke [kinds]bool
}

// add keeps a problem, with format and args as its message, unless its kind is full.
func (ps *problems) add(p Problem, format string, args ...any) {
	full := ps.count[p.Kind] == maxProblems
	if full && (ps.broke[p.Kind] || !p.Breaks()) {
		return
	}
	for i, arg := range args {
		if id, ok := arg.(spirv.ID); ok {
			args[i] = fmt.Sprintf("%%%d", uint32(id))
		}
	}
	p.Message = fmt.Sprintf(format, args...)
	ps.broke[p.Kind] = ps.broke[p.Kind] || p.Breaks()
	if !full {
		ps.found = append(ps.found, p)
		ps.count[p.Kind]++
		return
	}
	// Lesser problems must not hide that the module is broken.
	last := len(ps.found) - 1
	for ps.found[last].Kind != p.Kind {
		last--
	}
	ps.found[last] = p
}
