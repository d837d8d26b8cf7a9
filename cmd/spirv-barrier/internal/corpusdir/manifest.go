package corpusdir

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/safejson"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/syncjson"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// manifestVersion rises when a field changes its meaning, or a seed its module.
const manifestVersion = 1

// Entry is a module of a corpus. A generated one has only a Sample.
type Entry struct {
	corpus.Mutant
	Parent string // its path
}

// Scripts depend on these field names: add to them, but never rename one.
type (
	jsonLine struct {
		Version      int           `json:"version"`
		File         string        `json:"file"`
		SHA256       string        `json:"sha256"`
		Seed         uint64        `json:"seed"`
		TargetEnv    string        `json:"target_env"`
		Valid        bool          `json:"valid"`
		Rules        []string      `json:"rules"`
		NativeRules  []string      `json:"native_rules"`
		RaceRules    []string      `json:"race_rules"`
		Barriers     []jsonBarrier `json:"barriers"`
		Kind         corpus.Kind   `json:"kind,omitempty"`
		Fault        string        `json:"fault,omitempty"`
		VUID         string        `json:"vuid,omitempty"`
		Stage        string        `json:"stage,omitempty"`
		SPIRVVersion string        `json:"spirv_version"`
		MemoryModel  string        `json:"memory_model"`
		Invocations  int           `json:"invocations,omitempty"`
		Places       []string      `json:"places,omitempty"`
		*jsonMutation
	}
	jsonMutation struct {
		Parent            string      `json:"parent"`
		Edit              corpus.Edit `json:"edit"`
		Offset            int         `json:"offset"`
		Detail            string      `json:"detail"`
		PreservesBehavior bool        `json:"preserves_behavior"`
	}
	jsonBarrier struct {
		Op string `json:"op"`
		syncjson.Operands
	}
)

func (e Entry) line(file string) ([]byte, error) {
	array := func(ids []string) []string { return append([]string{}, ids...) }
	digest := sha256.Sum256(e.Binary)
	line := jsonLine{
		Version: manifestVersion, File: file, SHA256: hex.EncodeToString(digest[:]), Seed: e.Seed, TargetEnv: e.TargetEnv, Valid: e.Valid,
		Rules: array(e.Rules), NativeRules: array(e.NativeRules), RaceRules: array(e.RaceRules), Barriers: make([]jsonBarrier, len(e.Barriers)),
		Kind: e.Kind, Fault: e.Fault, VUID: e.VUID, Stage: e.Stage, SPIRVVersion: e.Version, MemoryModel: e.MemoryModel,
		Invocations: e.Invocations, Places: e.Places,
	}
	for i, s := range e.Barriers {
		line.Barriers[i] = barrierJSON(s)
	}
	if e.Edit != "" {
		line.jsonMutation = &jsonMutation{e.Parent, e.Edit, e.Offset, e.Detail, e.PreservesBehavior}
	}
	data, err := safejson.Marshal(line)
	return append(data, '\n'), err
}

func barrierJSON(s barrier.Sync) jsonBarrier { return jsonBarrier{s.Op().String(), syncjson.Of(s)} }

// isForeign reports whether path holds something other than a manifest. Many
// other tools use the same name.
func isForeign(path string) bool {
	if batch.RequireRegular(path) != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	var first struct {
		Version int
		File    string
	}
	err = json.NewDecoder(file).Decode(&first)
	if errors.Is(err, io.EOF) { // A run was interrupted before its first module.
		return false
	}
	return err != nil || first.Version < 1 || first.File == ""
}
