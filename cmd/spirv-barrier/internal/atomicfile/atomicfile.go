// Package atomicfile replaces files so that a reader, a crash or an interrupt
// finds either the old contents or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"
)

// maxLinks is Linux's limit on the symbolic links in one path.
const maxLinks = 40

var errLinkLoop = errors.New("too many levels of symbolic links")

// IsStream reports whether path leads to something that Write cannot replace,
// such as a device or a FIFO. Writing to that may block for ever.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Write gives the file at path new contents, keeping its mode, its owner and any
// symbolic links to it. A device or a FIFO is written to, not replaced.
func Write(path string, data []byte) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return os.WriteFile(path, data, 0o666)
	}
	if path, err = Resolve(path); err != nil {
		return err
	}
	return replace(path, data, old)
}

func replace(path string, data []byte, old fs.FileInfo) error {
	// os.CreateTemp would give a new file mode 0600 whatever the umask.
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(path), ".spirv-barrier-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && old != nil {
		keepOwner(file, old)
		// The new contents must be on disk before the old ones go.
		err = errors.Join(file.Chmod(old.Mode()), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = robustio.Rename(name, path) // Retries while a Windows scanner holds the file.
	}
	if err != nil {
		_ = os.Remove(name) // The first failure is the one to report.
	}
	return err
}

// Resolve returns the absolute path, free of symbolic links, of the file that
// Write would replace or create. Neither the file nor its folders need exist.
func Resolve(path string) (string, error) {
	path, err := resolve(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	if filepath.VolumeName(path) != "" || os.IsPathSeparator(path[0]) {
		return filepath.Abs(path) // Windows's C:name and \name.
	}
	// filepath.Abs would build on $PWD, which may itself run through a link.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

// resolve is filepath.EvalSymlinks for a path whose end may be missing.
func resolve(path string) (string, error) {
	missing := ""
	for links := 0; links <= maxLinks; {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(resolved, missing), nil
		}
		if !errors.Is(err, fs.ErrNotExist) || path == "." {
			return "", err
		}
		folder, name := filepath.Split(path)
		if target, err := os.Readlink(path); err == nil {
			if path = target; !filepath.IsAbs(target) {
				path = folder + target
			}
			links++
			continue
		}
		missing = filepath.Join(name, missing)
		switch {
		case folder == "":
			path = "."
		case folder == filepath.VolumeName(folder):
			return "", err
		case name == "":
			path = folder[:len(folder)-1]
		default:
			path = folder
		}
	}
	return "", errLinkLoop
}
