// Package load reads the modules in a file, whichever form they come in.
package load

import (
	"errors"
	"io"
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
	// MaxSize is how many bytes each module may take once it is unpacked, and
	// assembly as text. Unless it is above 0, that is 256 MiB. It also bounds an
	// object file or an archive that comes from a stream, which is read whole.
	MaxSize int64
}

// ErrTooLarge is the error of a member that exceeds [Options.MaxSize].
var ErrTooLarge = errors.New("the module is larger than the size limit")

// ErrNoModules matches, by [errors.Is], the error of a file in which nothing
// looks like a module. That error is a [*spirv.FormatError] too, by [errors.As].
var ErrNoModules = errors.New("the file holds no module")

// Member is one module of a file, or why that cannot be had.
type Member struct {
	// Name tells the members of a container apart, and is empty if the file is
	// just one module. It comes from the file, so it is no safe path.
	Name string
	// Variable is the Name that the only array of a source file would have among several.
	Variable string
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
// There is always at least one member, and a damaged one does not end the
// sequence. Members that differ only in their Pipeline share their Module.
func Members(file io.Reader, opts Options) iter.Seq[Member] {
	if opts.MaxSize <= 0 {
		opts.MaxSize = 256 << 20
	}
	opts.MaxSize = min(opts.MaxSize, math.MaxInt/4) // so that sums of sizes cannot overflow
	return func(yield func(Member) bool) {
		in, err := open(file, opts.MaxSize)
		if err != nil {
			yield(Member{Err: err})
			return
		}
		if m := plainModule(in); m != nil {
			yield(Member{Form: Binary, Module: m})
			return
		}
		for member := range detect(in, opts.Env) {
			if member.Module != nil {
				in.renewPatience()
			}
			if !yield(member) {
				return
			}
		}
	}
}
