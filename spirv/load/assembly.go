package load

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

// startsAsAssembly reports whether text opens with a comment or an instruction.
func startsAsAssembly(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 2 && (text[0] == ';' || text[0] == '%' || text[0] == '!' || startsAsOpcode(text))
}

// hasInstruction reports whether a line of text starts as an instruction does,
// which prose and code that merely mention one do not.
func hasInstruction(text []byte) bool {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("%")) {
			_, line, _ = bytes.Cut(line, []byte("="))
			line = bytes.TrimSpace(line)
		}
		if startsAsOpcode(line) && !bytes.ContainsAny(line, "=,(") {
			return true
		}
	}
	return false
}

func startsAsOpcode(text []byte) bool {
	return len(text) > 2 && text[0] == 'O' && text[1] == 'p' && 'A' <= text[2] && text[2] <= 'Z'
}

func assembly(text []byte, env spirv.Env) (*spirv.Module, error) {
	const unstated = grammar.Never
	data, err := asm.Assemble(text, asm.Options{Version: cmp.Or(env.Version(), unstated)})
	if syntax, ok := errors.AsType[*asm.SyntaxError](err); ok {
		fault := &spirv.FormatError{Offset: syntax.Offset, Reason: cmp.Or(foreignAssembly(text), syntax.Error())}
		if !startsAsOpcode(bytes.TrimSpace(text)) && !hasInstruction(text) {
			return nil, absence{fault}
		}
		return nil, fault
	}
	version := data[4:8]
	if grammar.Version(binary.LittleEndian.Uint32(version)) == unstated {
		binary.LittleEndian.PutUint32(version, uint32(grammar.V1_6))
		if m, fault := decode(data); fault == nil {
			binary.LittleEndian.PutUint32(version, uint32(impliedVersion(m)))
		}
	}
	m, fault := decode(data)
	if fault != nil { // words that bypass the grammar, such as immediates
		return nil, &spirv.FormatError{Reason: fmt.Sprintf("the text assembles to a broken module, at its %v", fault)}
	}
	return m, nil
}

// impliedVersion returns the lowest version from 1.3 up that has all that m
// uses. Always taking the newest would fault most older text, because 1.4
// changed what an entry point lists and removed BufferBlock.
func impliedVersion(m *spirv.Module) grammar.Version {
	declared := map[string]bool{}
	for in := range m.All() {
		if in.Op() == grammar.OpExtension {
			declared[in.Text(0)] = true
		}
	}
	version := grammar.V1_3
	require := func(needs grammar.Needs) {
		provided := slices.ContainsFunc(needs.Extensions, func(e string) bool { return declared[e] })
		if needs.First != grammar.Never && !provided {
			version = max(version, needs.First)
		}
	}
	for in := range m.All() {
		// Where a capability enables an instruction, an extension may bring both.
		if needs := in.Op().Needs(); len(needs.Extensions) > 0 || len(needs.Capabilities) == 0 {
			require(needs)
		}
		for o := range in.Operands() {
			switch o.Kind.Category() {
			case grammar.CategoryValue:
				e, _ := o.Kind.Enumerant(o.Word)
				require(e.Needs)
			case grammar.CategoryMask:
				for rest := o.Word; rest != 0; rest &= rest - 1 {
					e, _ := o.Kind.Enumerant(rest & -rest)
					require(e.Needs)
				}
			}
		}
		if in.Op() == grammar.OpExtInstImport && strings.HasPrefix(in.Text(1), "NonSemantic.") {
			require(grammar.Needs{First: grammar.V1_6, Extensions: []string{"SPV_KHR_non_semantic_info"}})
		}
		if usesRuleOf14(in) {
			version = max(version, grammar.V1_4)
		}
	}
	return version
}

// usesRuleOf14 reports whether in does something that SPIR-V 1.4 first allowed
// and that the grammar does not record.
func usesRuleOf14(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpEntryPoint:
		for o := range in.Operands() {
			if o.Kind != grammar.KindIdRef {
				continue
			}
			listed := in.Def(o.Arg)
			if isVariable(listed) && !isVariable(listed, grammar.StorageClassInput, grammar.StorageClassOutput) {
				return true
			}
		}
	case grammar.OpExtension:
		switch in.Text(0) {
		case "SPV_KHR_workgroup_memory_explicit_layout", "SPV_KHR_ray_tracing", "SPV_EXT_mesh_shader",
			"SPV_NV_shader_invocation_reorder", "SPV_EXT_shader_invocation_reorder":
			return true
		}
	case grammar.OpSelect:
		switch in.Type().Op() {
		case grammar.OpTypeStruct, grammar.OpTypeArray, grammar.OpTypeMatrix:
			return true
		case grammar.OpTypeVector:
			return in.Def(2).Type().Op() == grammar.OpTypeBool
		}
	case grammar.OpDecorate:
		return grammar.Decoration(in.Arg(1)) == grammar.DecorationNonWritable &&
			isVariable(in.Def(0), grammar.StorageClassPrivate, grammar.StorageClassFunction)
	}
	return false
}

// isVariable reports whether in is a variable, of one of classes if any are given.
func isVariable(in spirv.Inst, classes ...grammar.StorageClass) bool {
	return (in.Op() == grammar.OpVariable || in.Op() == grammar.OpUntypedVariableKHR) &&
		(len(classes) == 0 || slices.Contains(classes, grammar.StorageClass(in.Arg(2))))
}
