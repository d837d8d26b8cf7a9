package interp

import "github.com/spirv-barrier/spirv-barrier/grammar"

// Describe returns the instruction behind an access, and the word of its object that it is in.
func (s *Shader) Describe(a *Access) (op grammar.Op, word int) {
	return s.p.Inst(a.At).Op(), int(a.Address.offset() / 4)
}
