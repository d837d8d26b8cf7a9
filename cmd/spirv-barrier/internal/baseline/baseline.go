// Package baseline records the findings that a project has accepted, and knows
// them again after a recompile. docs/ci.md describes the file.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/atomicfile"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/safejson"
)

// Version 2 adds members and variants. A baseline without either is still written as version 1, which earlier releases read.
const firstVersion, version = 1, 2

var errEmpty = errors.New("it is empty")

type (
	document struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	entry struct {
		File    string `json:"file"`
		Member  string `json:"member,omitempty"`
		Variant string `json:"variant,omitempty"`
		Key
		Count int `json:"count"`
	}
)

// A Module is an input, or a member of one, in one variant.
type Module struct{ Path, Member, Variant string }

func (m Module) compare(other Module) int {
	return cmp.Or(cmp.Compare(m.Path, other.Path), cmp.Compare(m.Member, other.Member), cmp.Compare(m.Variant, other.Variant))
}

// A Baseline counts the accepted findings of each module. It is safe for
// concurrent use.
type Baseline struct {
	path  string
	mutex sync.Mutex
	files map[Module]map[Key]int
}

// New returns an empty baseline, to be written to path.
func New(path string) *Baseline {
	return &Baseline{path: path, files: map[Module]map[Key]int{}}
}

// Read loads the baseline at path.
func Read(path string) (*Baseline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	entries, err := decode(file)
	if err != nil {
		return nil, err
	}
	b := New(path)
	for i, e := range entries {
		if e.File == "" || e.Rule == "" || e.Count < 1 {
			return nil, fmt.Errorf("it is damaged: finding %d needs a file, a rule and a count above 0", i+1)
		}
		name := Module{e.File, e.Member, e.Variant}
		if b.files[name] == nil {
			b.files[name] = map[Key]int{}
		}
		b.files[name][e.Key] += e.Count
	}
	return b, nil
}

// Replaceable returns why writing a baseline to path would lose something else,
// or nil if there is no file, an empty one, a baseline or a stream.
func Replaceable(path string) error {
	if atomicfile.IsStream(path) && !batch.IsFolder(path) {
		return nil
	}
	_, err := Read(path)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, errEmpty) {
		return nil
	}
	return err
}

func decode(r io.Reader) ([]entry, error) {
	var doc document
	decoder := json.NewDecoder(r)
	err := decoder.Decode(&doc)
	switch {
	case doc.Version > version: // Before err, as the rest may have another shape.
		return nil, fmt.Errorf("it has version %d, and this release reads up to version %d: upgrade spirv-barrier", doc.Version, version)
	case errors.Is(err, io.EOF):
		return nil, errEmpty
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %w", err)
	case doc.Version < firstVersion || doc.Findings == nil:
		return nil, errors.New(`it is no baseline: it needs "version" and "findings"`)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("it is damaged: text follows its end")
	}
	return doc.Findings, nil
}

func (b *Baseline) nameOf(m Module) Module {
	return Module{relative(filepath.Dir(b.path), m.Path), storable(m.Member), storable(m.Variant)}
}

// Record accepts the findings of a module.
func (b *Baseline) Record(m Module, keys []Key) {
	counts := map[Key]int{}
	for _, key := range keys {
		if !key.overflow {
			counts[key]++
		}
	}
	name := b.nameOf(m)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.files[name] = counts
}

// Accepts says of each finding of a module whether the baseline holds
// it. An entry covers no more findings than its count. Those with its message
// go first, so that of several alike it is the new one that is left.
func (b *Baseline) Accepts(m Module, keys []Key) []bool {
	name := b.nameOf(m)
	b.mutex.Lock()
	if b.files[name] == nil { // It may have been accepted before it had variants.
		name.Variant = ""
	}
	exact := maps.Clone(b.files[name])
	b.mutex.Unlock()

	accepted := make([]bool, len(keys))
	for i, key := range keys {
		if exact[key] > 0 {
			accepted[i] = true
			exact[key]--
		}
	}
	reworded := map[Key]int{}
	for key, count := range exact {
		reworded[key.stable()] += count
	}
	for _, as := range []func(Key) Key{Key.stable, Key.graver} {
		for i, key := range keys {
			if !accepted[i] && reworded[as(key)] > 0 && !key.overflow {
				accepted[i] = true
				reworded[as(key)]--
			}
		}
	}
	return accepted
}

// Write replaces the baseline's file, and returns how many findings it holds.
func (b *Baseline) Write() (findings int, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	doc := document{Version: firstVersion, Findings: []entry{}}
	for _, name := range slices.SortedFunc(maps.Keys(b.files), Module.compare) {
		counts := b.files[name]
		for _, key := range slices.SortedFunc(maps.Keys(counts), Key.compare) {
			doc.Findings = append(doc.Findings, entry{name.Path, name.Member, name.Variant, key, counts[key]})
			if name.Member != "" || name.Variant != "" {
				doc.Version = version
			}
			findings += counts[key]
		}
	}
	text, err := safejson.MarshalIndent(doc, "  ")
	if err != nil {
		return 0, err
	}
	return findings, atomicfile.Write(b.path, append(text, '\n'))
}
