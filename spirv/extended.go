package spirv

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// extImport is what an OpExtInstImport's name means.
type extImport struct {
	set         grammar.ExtSet
	nonSemantic bool
}

func (m *Module) addImport(in Inst) {
	if m.imports == nil {
		m.imports = map[ID]extImport{}
	}
	name := in.Text(1)
	set, _ := grammar.LookupExtSet(name)
	m.imports[in.Result()] = extImport{set, strings.HasPrefix(name, "NonSemantic.")}
}

func (in Inst) extImport() extImport {
	if op := in.Op(); op != grammar.OpExtInst && op != grammar.OpExtInstWithForwardRefsKHR {
		return extImport{}
	}
	return in.m.imports[in.ID(2)]
}

// ExtSet returns the set of an extended instruction. It is zero for any other
// instruction, and for a set that the grammar does not know.
func (in Inst) ExtSet() grammar.ExtSet { return in.extImport().set }

// NonSemantic reports whether in is an extended instruction of a set that has
// no effect on what the module does.
func (in Inst) NonSemantic() bool { return in.extImport().nonSemantic }
