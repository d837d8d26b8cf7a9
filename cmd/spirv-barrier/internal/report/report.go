// Package report presents what a command found, one input at a time.
package report

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A File is everything there is to say about one input.
type File struct {
	Path     string
	Barriers []barrier.Barrier
	Findings []validate.Finding
	Changes  []rewrite.Change
	Outcome  string   // A closing remark for people, such as where the result went.
	Failure  *Failure // Nil unless the input could not be read or its output written.
}

// A Format writes reports as they come, and keeps none of them.
type Format interface {
	Write(file *File) error
}

// A Failure is trouble with a file, as opposed to a fault in a module.
type Failure struct {
	Rule    validate.RuleID // Under which formats for programs list it.
	Message string
}

// Unreadable is the failure to read an input.
func Unreadable(err error) *Failure {
	return &Failure{Rule: "unreadable", Message: "cannot read: " + cause(err)}
}

// Unwritable is the failure to write an input's result to path.
func Unwritable(path string, err error) *Failure {
	return &Failure{Rule: "unwritable", Message: "cannot write " + path + ": " + cause(err)}
}

// cause drops the system call and its path, which may be a temporary file's.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err.Error()
	}
	return err.Error()
}
