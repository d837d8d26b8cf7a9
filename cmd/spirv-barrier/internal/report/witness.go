package report

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// jsonWitness is a witness in JSON Lines and in SARIF's properties.
type jsonWitness struct {
	Invocations [2][3]uint32 `json:"invocations"`
	Workgroups  [2][3]uint32 `json:"workgroups,omitzero"`
	Offsets     [2]int       `json:"offsets,omitzero"`
	Variable    string       `json:"variable,omitempty"`
	Element     string       `json:"element,omitempty"`
	Flags       []string     `json:"flags"`
}

func witnessJSON(w *validate.Witness) *jsonWitness {
	if w == nil {
		return nil
	}
	return &jsonWitness{w.Invocations, w.Workgroups, w.Offsets, w.Variable, w.Element, replayFlags(w)}
}

func replayFlags(w *validate.Witness) []string { return append([]string{"--races"}, w.Flags...) }

func replayCommand(w *validate.Witness) string { return "check " + shellWords(replayFlags(w)) }

// shellWords is for pasting into a POSIX shell, and an input's name comes from the module.
func shellWords(flags []string) string {
	return strings.Join(convert(flags, func(flag string) string {
		const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-=.,+%:"
		if strings.Trim(flag, harmless) == "" {
			return flag
		}
		return "'" + strings.ReplaceAll(flag, "'", `'\''`) + "'"
	}), " ")
}
