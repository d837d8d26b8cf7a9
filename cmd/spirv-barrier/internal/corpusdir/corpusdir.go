// Package corpusdir writes a fuzzing corpus: a flat folder of modules, and their manifest.
package corpusdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/atomicfile"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
)

// Format is the way in which a file holds its module.
type Format string

// The formats.
const (
	Binary Format = "spv"
	Go     Format = "go" // for a fuzz target that takes one []byte
)

const (
	manifestName = "manifest.jsonl"
	// goManifestFolder hides the manifest from go test, which rejects a foreign file but skips folders.
	goManifestFolder = "manifest"

	generatedPrefix, mutantPrefix = "generated-", "mutant-"
	numberWidth                   = 6
)

// ErrNotEmpty means that the folder may hold a corpus already.
var ErrNotEmpty = errors.New("the folder is not empty; --force replaces the corpus in it, and keeps other files")

// Folder is a corpus that is being written. After each call of Add, failed or
// not, its manifest lists exactly its modules.
type Folder struct {
	path     string
	format   Format
	manifest *os.File
	size     int64 // of the manifest's whole lines
	count    int
}

// Create starts a corpus in a folder that is new or empty. With force it takes
// any folder, and first removes the files that have a corpus's names.
func Create(path string, format Format, force bool) (*Folder, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	if err == nil && len(entries) > 0 {
		if !force {
			return nil, ErrNotEmpty
		}
		err = removeCorpus(path, entries)
	}
	home := path
	if err == nil && format == Go {
		home = batch.Join(path, goManifestFolder)
		err = os.MkdirAll(home, 0o777)
	}
	if err != nil {
		return nil, err
	}
	manifest, err := os.OpenFile(batch.Join(home, manifestName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &Folder{path: path, format: format, manifest: manifest}, nil
}

// removeCorpus goes by names alone, so that no manifest can lead it to another file.
func removeCorpus(path string, entries []fs.DirEntry) error {
	for _, home := range []string{path, batch.Join(path, goManifestFolder)} {
		if manifest := batch.Join(home, manifestName); isForeign(manifest) {
			return fmt.Errorf("%s is no manifest of a corpus, so --force will not remove it", manifest)
		}
	}
	for _, entry := range entries {
		var err error
		switch name := batch.Join(path, entry.Name()); {
		case entry.IsDir() && entry.Name() == goManifestFolder:
			if err = os.Remove(batch.Join(name, manifestName)); err == nil {
				_ = os.Remove(name) // It stays if it holds anything else.
			}
		case !entry.IsDir() && (entry.Name() == manifestName || isModuleName(entry.Name())):
			err = os.Remove(name)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func isModuleName(name string) bool {
	prefix, number, _ := strings.Cut(strings.TrimSuffix(name, batch.BinaryExtension), "-")
	return (prefix+"-" == generatedPrefix || prefix+"-" == mutantPrefix) &&
		len(number) >= numberWidth && strings.Trim(number, "0123456789") == ""
}

// Replaces reports whether a new corpus in folder would remove a file.
func Replaces(folder, file string) bool {
	resolved, _ := atomicfile.Resolve(file) // A path that leads nowhere has nothing to lose.
	if !isModuleName(filepath.Base(resolved)) {
		return false
	}
	home, homeErr := os.Stat(filepath.Dir(resolved))
	target, targetErr := os.Stat(folder)
	return homeErr == nil && targetErr == nil && os.SameFile(home, target)
}

// Add writes the next module and its line of the manifest.
func (f *Folder) Add(e Entry) error {
	prefix, data := generatedPrefix, e.Binary
	if e.Edit != "" {
		prefix = mutantPrefix
	}
	name := fmt.Sprintf("%s%0*d", prefix, numberWidth, f.count)
	if f.format == Go {
		data = fmt.Appendf(nil, "go test fuzz v1\n[]byte(%+q)\n", data)
	} else {
		name += batch.BinaryExtension
	}
	line, err := e.line(name)
	if err != nil {
		return err
	}
	path := batch.Join(f.path, name)
	if err := atomicfile.Write(path, data); err != nil {
		return err
	}
	if _, err := f.manifest.WriteAt(line, f.size); err != nil {
		return errors.Join(err, f.manifest.Truncate(f.size), os.Remove(path))
	}
	f.size += int64(len(line))
	f.count++
	return nil
}

// Len returns the number of modules so far.
func (f *Folder) Len() int { return f.count }

// Manifest returns the manifest's path.
func (f *Folder) Manifest() string { return f.manifest.Name() }

// Close ends the corpus.
func (f *Folder) Close() error { return f.manifest.Close() }
