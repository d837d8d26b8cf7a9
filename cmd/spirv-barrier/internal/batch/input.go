// Package batch finds the modules that a command line names and works through
// them in parallel, handing back the results in order.
package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
)

// Stream is the path that stands for standard input or standard output.
const Stream = "-"

// The extensions that a folder is searched for.
const (
	BinaryExtension   = ".spv"
	AssemblyExtension = ".spvasm"
)

// HasExtension reports whether path ends in extension, in any letter case.
func HasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// HasModuleName reports whether a search would take path for a module.
func HasModuleName(path string) bool {
	return HasExtension(path, BinaryExtension) || HasExtension(path, AssemblyExtension)
}

var (
	errNoModules = errors.New("the folder holds no .spv or .spvasm files; --include picks up others")
	errIrregular = errors.New("not a regular file")
)

// An Input is one file to work on.
type Input struct {
	Path     string // As reports show it.
	Relative string // Below the folder that was searched, or else the base name.
	Err      error  // Why it cannot be read, if the search found that out.
	Included bool   // A glob picked it up, so it need not hold any module.
	regular  bool   // The search saw that it is a regular file.
}

// Members iterates over the input's modules. If one has no Form, its error is a failure to read.
func (in Input) Members(env spirv.Env, limit Size) iter.Seq[load.Member] {
	return func(yield func(load.Member) bool) {
		file, err := in.open()
		if err != nil {
			yield(load.Member{Err: err})
			return
		}
		if in.Path != Stream {
			defer func() { _ = file.Close() }()
		}
		for member := range load.Members(file, load.Options{Env: env, MaxSize: int64(limit)}) {
			// A file that is no container was not read as one module either, if it is too large for that.
			unread := errors.Is(member.Err, load.ErrNoModules) && !in.Included && exceeds(file, limit)
			if unread || errors.Is(member.Err, load.ErrTooLarge) {
				member.Form, member.Err = "", fmt.Errorf("it is larger than the limit of %v; --max-size raises that", limit)
			}
			if !yield(member) {
				return
			}
		}
	}
}

func exceeds(file *os.File, limit Size) bool {
	info, err := file.Stat()
	return err == nil && info.Size() > int64(limit)
}

func (in Input) open() (*os.File, error) {
	switch {
	case in.Err != nil:
		return nil, in.Err
	case in.Path == Stream:
		return os.Stdin, nil
	case in.regular:
		return os.OpenFile(in.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // It means nothing here, but spares os four system calls.
	}
	return os.Open(in.Path)
}

var errContainer = errors.New("it is a container; rewrite -o with a folder writes its modules out")

// Load returns the module of an input that is just one. If the member has no Form, its error is a failure to read.
func (in Input) Load(env spirv.Env, limit Size) (only load.Member) {
	for only = range in.Members(env, limit) {
		if only.Name != "" {
			return load.Member{Err: errContainer}
		}
	}
	return only
}

// StartsAsBinary reports whether the input is a regular file that starts with
// SPIR-V's magic number, in either byte order.
func (in Input) StartsAsBinary() bool {
	return in.StartsWith("\x03\x02\x23\x07", "\x07\x23\x02\x03")
}

// StartsWith reports whether the input is a regular file that starts with one of the prefixes.
func (in Input) StartsWith(prefixes ...string) bool {
	if RequireRegular(in.Path) != nil { // Peeking at a stream would use it up.
		return false
	}
	file, err := os.Open(in.Path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		start := make([]byte, len(prefix))
		_, err := file.ReadAt(start, 0)
		return err == nil && string(start) == prefix
	})
}

// Find expands paths into inputs, searching folders recursively in name order.
// It passes over the subfolder named skip, if there is one. A path that leads
// nowhere is still an input, so that its failure is reported in its turn.
//
// A search also takes the files that match a valid glob: by their paths below
// the folder, by their names if it has no slash, or by their whole paths if it is absolute.
func Find(paths []string, skip string, include ...string) []Input {
	s := search{include: include}
	if skip != "" {
		s.skip, _ = os.Stat(skip) // A folder that is not there needs no skipping.
	}
	for _, path := range paths {
		if !IsFolder(path) {
			s.found = append(s.found, Input{Path: path, Relative: filepath.Base(path)})
			continue
		}
		before := len(s.found)
		s.folder(path, "")
		if len(s.found) == before {
			s.found = append(s.found, Input{Path: path, Err: errNoModules})
		}
	}
	return s.found
}

// IsFolder reports whether path is a folder or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stream && err == nil && info.IsDir()
}

// Join appends name to folder. Unlike filepath.Join it leaves ".." in place,
// because after a symbolic link ".." does not undo the step before it.
func Join(folder, name string) string {
	switch {
	case folder == "" || folder == ".":
		return name
	case os.IsPathSeparator(folder[len(folder)-1]):
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

type search struct {
	skip    fs.FileInfo
	include []string
	found   []Input
}

// folder follows links to files but not links to folders, so it cannot loop.
func (s *search) folder(path, relative string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		s.found = append(s.found, Input{Path: path, Err: err})
	}
	for _, entry := range entries {
		in := Input{Path: Join(path, entry.Name()), Relative: Join(relative, entry.Name())}
		switch {
		case entry.IsDir():
			if !s.skips(in.Path) {
				s.folder(in.Path, in.Relative)
			}
		case HasModuleName(in.Path):
			in.regular = entry.Type().IsRegular()
			if !in.regular {
				in.Err = RequireRegular(in.Path) // Opening a FIFO would wait for ever.
			}
			s.found = append(s.found, in)
		case s.includes(in) && RequireRegular(in.Path) == nil:
			in.Included = true
			s.found = append(s.found, in)
		}
	}
}

func (s *search) includes(in Input) bool {
	return slices.ContainsFunc(s.include, func(glob string) bool {
		name := in.Relative
		if filepath.IsAbs(glob) {
			name, _ = filepath.Abs(in.Path) // Fails only where the path cannot be opened either.
		} else if !strings.Contains(glob, "/") {
			name = filepath.Base(name)
		}
		return doublestar.MatchUnvalidated(glob, filepath.ToSlash(name))
	})
}

func (s *search) skips(path string) bool {
	if s.skip == nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, s.skip)
}

// RequireRegular returns an error unless path leads to a regular file.
func RequireRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return errIrregular
	}
	return err
}
