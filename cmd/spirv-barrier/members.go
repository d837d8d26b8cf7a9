package main

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
)

// memberOutputs says where the members of containers go. It is safe for concurrent use.
type memberOutputs struct {
	to      destination
	inputs  []batch.Input
	outputs []output // One for each input, as if it were one module.

	mutex sync.Mutex
	// taken holds the inputs and all outputs so far, by their identities in lower case.
	taken map[string]bool
}

var errContainer = errors.New("a container is never changed; -o with a folder writes its modules out")

// of returns the output for a member of an input.
func (m *memberOutputs) of(index int, member string) output {
	folder := m.folder(index)
	switch {
	case m.to == destination{}:
		return output{}
	case m.to.inPlace:
		return output{path: m.inputs[index].Path, isInput: true, inContainer: true}
	case folder == "":
		return output{path: m.to.file, err: errContainer}
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.taken == nil {
		m.taken = map[string]bool{}
		for i, input := range m.inputs {
			m.take(input.Path)
			m.take(m.outputs[i].path)
		}
	}
	out := output{inContainer: true, err: m.outputs[index].err}
	for _, name := range fileNames(member) {
		if out.path = batch.Join(folder, name); m.take(out.path) {
			return out
		}
	}
	out.err = errors.New("another module goes there, or an input is there")
	return out
}

// folder returns the one for an input's members, or "" if -o names a file.
// Among several inputs, each container has one of its own.
func (m *memberOutputs) folder(index int) string {
	path := m.outputs[index].path
	switch {
	case m.to.folder != "" && len(m.inputs) > 1:
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if strings.Trim(stem, ".") == "" { // That would be no folder below.
			return path
		}
		return strings.TrimSuffix(path, filepath.Ext(path))
	case m.to.folder != "":
		return m.to.folder
	case path == batch.Stream || exists(path) && !batch.IsFolder(path) || batch.HasModuleName(path):
		return ""
	}
	return path
}

// take reports whether a path was free, on a file system that ignores case too.
func (m *memberOutputs) take(path string) bool {
	key := strings.ToLower(identity(path))
	free := !m.taken[key]
	m.taken[key] = true
	return free
}

var unsafeInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.-]|[^A-Za-z0-9_.-]`) })

// fileNames returns those that a member may have, the best first. None leaves its folder, or names a device.
func fileNames(member string) []string {
	const longest = 200
	name := unsafeInName().ReplaceAllString(strings.TrimSuffix(member, batch.BinaryExtension), "_")
	name = name[:min(len(name), longest)]
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(member))
	names := []string{name + batch.BinaryExtension, fmt.Sprintf("_%s-%08x%s", name, hash.Sum32(), batch.BinaryExtension)}
	if name == "" || !filepath.IsLocal(name) {
		return names[1:]
	}
	return names
}
