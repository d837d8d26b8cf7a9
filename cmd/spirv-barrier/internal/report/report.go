// Package report presents what a command found, one input at a time.
package report

import (
	"errors"
	"io/fs"
	"iter"
	"os"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A File is everything there is to say about one module, in one variant.
type File struct {
	Path        string
	Member      string // Its name in a container.
	Variant     string
	StartsInput bool   // The file before it, if any, was of another input.
	Match       string // The glob that names it in a project file, if the format shows that.
	Binary      bool   // Offsets count the input's own bytes, as they do not in a text form or a container.
	Result
	Failure *Failure // Nil unless the input could not be read or its output written.

	Fingerprints []string  // One for each finding, if the format has use for them.
	Contexts     []Context // Likewise, if other modules may be built from its source.
	Suppressed   int       // How many findings a baseline took out.
	Ignored      []Ignored
}

// A Result is what a command makes of a module, wherever that came from.
type Result struct {
	Barriers []Barrier // Only if the format shows them.
	Drawing  []byte    // Likewise.
	Tunables []barrier.Tunable
	Shared   []barrier.SharedMemory // Only under list.
	Findings []validate.Finding
	Advisory int                      // How many of those, at the end, have no bearing on the exit code.
	Changes  iter.Seq[rewrite.Change] // May be nil.
	ReliedOn barrier.RunOptions       // The settings behind a proof or a change.
	Races    *barrier.Races           // Nil unless they were looked for.
	Outcome  string                   // A closing remark for people, such as where the result went.

	Translate bool // Show the barriers in other languages.
}

// An Ignored is a finding that the project accepts.
type Ignored struct {
	validate.Finding
	Reason string
}

// Name is how text names it: path(member[variant]).
func (f *File) Name() string { return f.origin().String() }

func (f *File) origin() origin { return origin{f.Path, f.Member, f.Variant} }

// reliedOn returns the flags on which any of its proofs rest.
func (f *File) reliedOn() []string {
	if f.Races != nil && f.Races.ProvedFor.Flags() != nil {
		return f.Races.ProvedFor.Flags()
	}
	return f.ReliedOn.Flags()
}

// A Barrier is one that a report lists.
type Barrier struct {
	barrier.Barrier
	Verdict *Verdict // Nil under rewrite, which does not work it out.
}

// A Verdict is what list and check add to a barrier.
type Verdict struct {
	Uniformity barrier.Uniformity
	Source     barrier.Source
	Separates  *Separation // Nil unless it was asked for.
}

// A Separation is the accesses that one barrier alone keeps apart.
type Separation struct {
	Pairs    []barrier.Separated
	Complete bool // If not, there may be more.
}

// A Format writes reports as they come, or keeps a bounded part of them.
type Format interface {
	Write(file *File) error
	// Close ends the report, after the last file.
	Close() error
}

// A Failure is trouble with a file, as opposed to a fault in a module.
type Failure struct {
	Rule    validate.RuleID // Under which formats for programs list it.
	Message string
}

const ruleUnreadable validate.RuleID = "unreadable"

// finding is how formats for programs list a failure, so that no script takes
// the file for clean.
func (f *Failure) finding() validate.Finding {
	return validate.Finding{Rule: f.Rule, Severity: validate.SeverityError, Message: f.Message}
}

// Unreadable is the failure to read an input.
func Unreadable(err error) *Failure {
	return &Failure{Rule: ruleUnreadable, Message: "cannot read: " + Cause(err)}
}

// Unwritable is the failure to write an input's result to path.
func Unwritable(path string, err error) *Failure {
	return &Failure{Rule: "unwritable", Message: "cannot write " + path + ": " + Cause(err)}
}

// Unsuited is the failure of the settings to hold of an input.
func Unsuited(err error) *Failure {
	return &Failure{Rule: "unsuited-settings", Message: "the settings cannot hold: " + err.Error()}
}

// Cause drops the system call and its path, which may be a temporary file's.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err.Error()
	}
	return err.Error()
}
