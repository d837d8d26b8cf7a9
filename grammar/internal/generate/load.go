package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// importNames gives the name under which each set is imported, which its
// grammar does not record. A final dot stands for any version number.
var importNames = map[string]string{
	"arm.motion-engine.100":                    "Arm.MotionEngine.100",
	"debuginfo":                                "DebugInfo",
	"glsl.std.450":                             "GLSL.std.450",
	"nonsemantic.clspvreflection":              "NonSemantic.ClspvReflection.",
	"nonsemantic.debugbreak":                   "NonSemantic.DebugBreak",
	"nonsemantic.debugprintf":                  "NonSemantic.DebugPrintf",
	"nonsemantic.shader.debuginfo":             "NonSemantic.Shader.DebugInfo.",
	"nonsemantic.shader.debuginfo.100":         "", // the versionless grammar includes it
	"nonsemantic.vkspreflection":               "NonSemantic.VkspReflection.",
	"opencl.debuginfo.100":                     "OpenCL.DebugInfo.100",
	"opencl.std.100":                           "OpenCL.std",
	"spv-amd-gcn-shader":                       "SPV_AMD_gcn_shader",
	"spv-amd-shader-ballot":                    "SPV_AMD_shader_ballot",
	"spv-amd-shader-explicit-vertex-parameter": "SPV_AMD_shader_explicit_vertex_parameter",
	"spv-amd-shader-trinary-minmax":            "SPV_AMD_shader_trinary_minmax",
	"tosa.001000.1":                            "TOSA.001000.1",
}

type grammars struct {
	revision string
	core     *set
	extended []*set
}

// set is one JSON file: the core or an extended instruction set.
type set struct {
	importName   string
	Classes      []struct{ Tag string } `json:"instruction_printing_class"`
	Instructions []instruction
	Kinds        []kind `json:"operand_kinds"`
}

type needs struct {
	Version, LastVersion     string
	Capabilities, Extensions []string
}

type instruction struct {
	needs
	Opname, Class string
	Opcode        uint32
	Aliases       []string
	Operands      []operand
}

type operand struct{ Kind, Quantifier, Name string }

type kind struct {
	Category, Kind string
	Enumerants     []enumerant
	Bases          []string
}

type enumerant struct {
	needs
	Enumerant  string
	Value      number
	Aliases    []string
	Parameters []operand
}

// number is written as 4 in enumerations and as "0x0004" in masks.
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(value)
	return err
}

func load(dir string) (*grammars, error) {
	revision, err := os.ReadFile(filepath.Join(dir, "VERSION"))
	if err != nil {
		return nil, err
	}
	g := &grammars{revision: strings.TrimSpace(string(revision))}
	if g.core, err = loadSet(filepath.Join(dir, "spirv.core.grammar.json")); err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(dir, "extinst.*.grammar.json"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "extinst."), ".grammar.json")
		name, listed := importNames[stem]
		if !listed {
			fmt.Fprintf(os.Stderr, "generate: leaving out %s: add its import name to importNames\n", path)
		}
		if name == "" {
			continue
		}
		s, err := loadSet(path)
		if err != nil {
			return nil, err
		}
		s.importName = name
		g.extended = append(g.extended, s)
	}
	return g, nil
}

func loadSet(path string) (*set, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := new(set)
	if err := json.Unmarshal(text, s); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
