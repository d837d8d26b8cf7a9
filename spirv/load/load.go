// Package load reads the modules in a file, whichever form they come in.
package load

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Form is the way in which a file holds a module. Later releases may add more.
type Form string

// The forms.
const (
	Binary   Form = "binary"
	Assembly Form = "assembly"
	CArray   Form = "C array"
	// Object is an object file, a library or an executable.
	Object    Form = "object file"
	Fossilize Form = "Fossilize archive"
)

// Options configures [Members].
type Options struct {
	// Env gives its version to assembly that states none. With the zero Env,
	// such text gets the version that it implies.
	Env spirv.Env
	// MaxSize is how many bytes each member may take, in the form that it has.
	// Unless it is above 0, that is 256 MiB.
	MaxSize int64
}

// ErrTooLarge is the error of a member that exceeds [Options.MaxSize].
var ErrTooLarge = errors.New("the module is larger than the size limit")

// Member is one module of a file, or why that cannot be had.
type Member struct {
	// Name tells the members of a container apart, and is empty if the file is
	// just one module. It comes from the file, so it is no safe path.
	Name string
	// Form is empty if the member was not read, and Binary if no form fits it.
	Form Form
	// Pipeline is what an archive has recorded of one use of the module, or nil.
	// A module is a member once for each.
	Pipeline *Pipeline
	// Module is nil exactly if Err is not.
	Module *spirv.Module
	// Err is a [*spirv.FormatError] if the member is damaged or is no SPIR-V;
	// for text, its reason names the line and column. Any other error, such as
	// [ErrTooLarge] or the reader's own, means that the member was not read.
	Err error
}

// Pipeline is how an application has set up a shader.
type Pipeline struct {
	// Hash names it in its archive.
	Hash string
	// Spec holds the bits of each specialization constant that was given, by its id.
	Spec map[uint32]uint64
	// SubgroupSize is 0 unless one was required.
	SubgroupSize uint32
}

// Members iterates over the modules of a file, telling its form from its
// content. It reads as it goes, so the sequence can be used only once.
//
// There is always at least one member, and an error in one does not end the
// sequence. Each of the forms above gives exactly one, but a later release may
// give several for a file that this one refuses.
func Members(file io.Reader, opts Options) iter.Seq[Member] {
	if opts.MaxSize <= 0 {
		opts.MaxSize = 256 << 20
	}
	return func(yield func(Member) bool) {
		var only Member
		data, err := readUpTo(file, opts.MaxSize)
		if err == nil {
			only.Module, only.Form, err = detect(data, opts.Env)
		}
		only.Err = err
		yield(only)
	}
}

// readUpTo refuses a regular file by its size, and a stream at the first byte too many.
func readUpTo(file io.Reader, limit int64) (data []byte, err error) {
	limited := io.LimitReader(file, min(limit, math.MaxInt64-1)+1)
	switch size, known := regularSize(file); {
	case !known:
		data, err = io.ReadAll(limited)
	case size > limit:
		return nil, ErrTooLarge
	default:
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(limited)
		data = buffer.Bytes()
	}
	if int64(len(data)) > limit {
		return nil, ErrTooLarge
	}
	return data, err
}

func regularSize(r io.Reader) (size int64, known bool) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size(), true
		}
	}
	return 0, false
}
