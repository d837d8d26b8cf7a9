package baseline

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// A Key describes a finding within its module, without the offsets, ids and
// source lines that a recompile moves.
type Key struct {
	Rule        validate.RuleID `json:"rule"`
	Function    string          `json:"function,omitempty"`
	Instruction string          `json:"instruction,omitempty"` // The opcode, and a barrier's operands.
	VUID        string          `json:"vuid,omitempty"`
	Message     string          `json:"message"`

	overflow bool // Never accepted, as it stands for findings that nobody has seen.
}

// Keys returns each finding's key. The module is nil if it is malformed, and
// barriers are in its order.
func Keys(findings []validate.Finding, module *spirv.Module, barriers []barrier.Barrier) []Key {
	keys := make([]Key, len(findings))
	for i, f := range findings {
		key := Key{
			Rule: f.Rule, Function: storable(f.Function), VUID: f.VUID, Message: blankIDs(storable(f.Message)),
			overflow: f.Overflow,
		}
		if blankIDs(key.Function) == "%" {
			key.Function = ""
		}
		at, isBarrier := slices.BinarySearchFunc(barriers, f.Offset, func(b barrier.Barrier, offset int) int {
			return cmp.Compare(b.Offset, offset)
		})
		if isBarrier {
			key.Instruction = barriers[at].Op().String() + " " + barriers[at].String()
		} else if module != nil && module.At(f.Offset).Exists() {
			key.Instruction = module.At(f.Offset).Op().String()
		}
		keys[i] = key
	}
	return keys
}

// stable drops the message, which a later release may reword, unless there is
// no instruction to say what the finding is about.
func (k Key) stable() Key {
	k.overflow = false // It takes its rank among the findings that it follows.
	if k.Instruction != "" {
		k.Message = ""
	}
	return k
}

// graver is [Key.stable] for the finding that this one is the lesser form of. Who accepts that accepts this.
func (k Key) graver() Key {
	if k.Rule == "barrier-unproven" {
		k.Rule = "barrier-divergent"
	}
	return k.stable()
}

func (k Key) compare(other Key) int {
	return cmp.Or(
		cmp.Compare(k.Rule, other.Rule), cmp.Compare(k.Function, other.Function),
		cmp.Compare(k.Instruction, other.Instruction), cmp.Compare(k.VUID, other.VUID),
		cmp.Compare(k.Message, other.Message))
}

// Fingerprints returns a distinct, lasting name for each finding of a
// module: a hash of its stable parts, and its rank among those that share them.
func Fingerprints(m Module, keys []Key) []string {
	if len(keys) == 0 {
		return nil
	}
	name, seen := relative(".", m.Path), map[Key]int{}
	if m.Member != "" || m.Variant != "" {
		name += "\x00" + m.Member + "\x00" + m.Variant
	}
	fingerprints := make([]string, len(keys))
	for i, key := range keys {
		key = key.stable()
		seen[key]++
		hash := fnv.New64a()
		fmt.Fprintf(hash, "%q%q%q%q%q%q", name, key.Rule, key.Function, key.Instruction, key.VUID, key.Message)
		fingerprints[i] = fmt.Sprintf("%016x:%d", hash.Sum64(), seen[key])
	}
	return fingerprints
}

// blankIDs turns every %N into %.
func blankIDs(text string) string {
	parts := strings.Split(text, "%")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789")
	}
	return strings.Join(parts, "%")
}

// storable returns text that JSON gives back unchanged.
func storable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// relative names the input at path as seen from folder, with forward slashes.
// A path that stays below folder keeps its links, because a build folder often
// links to a place that differs between machines.
func relative(folder, path string) string {
	if path == batch.Stream {
		return path
	}
	folder, path = absolute(folder), absolute(path)
	name, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(name) {
		direct, err := filepath.Rel(withoutLinks(folder), filepath.Join(withoutLinks(filepath.Dir(path)), filepath.Base(path)))
		if name == "" || err == nil && filepath.IsLocal(direct) {
			name = cmp.Or(direct, path) // No relative path leads to another drive.
		}
	}
	return storable(filepath.ToSlash(name))
}

func absolute(path string) string {
	resolved, _ := filepath.Abs(path) // Fails only where the path cannot be opened either.
	return cmp.Or(resolved, path)
}

func withoutLinks(path string) string {
	resolved, _ := filepath.EvalSymlinks(path) // As above.
	return cmp.Or(resolved, path)
}
