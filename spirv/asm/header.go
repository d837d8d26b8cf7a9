package asm

import (
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

const (
	magic       = 0x07230203
	headerBytes = 20
)

// header is what the comments above the first instruction say of the module.
type header struct {
	version   grammar.Version
	generator uint32
}

func (h *header) read(l *lexer) error {
	offset, versioned := 0, false
	for line := range strings.Lines(strings.ReplaceAll(l.text[:l.next.offset], "\r", "\n")) {
		key, value, _ := strings.Cut(strings.TrimLeft(line, byteOrderMark+"; \t"), ":")
		value = strings.TrimSpace(value)
		switch {
		case key == "Generator":
			h.generator = parseGenerator(value)
		case key == "Version" && !versioned && strings.HasPrefix(value, "1."):
			digits := value[2 : len(value)-len(strings.TrimLeft(value[2:], "0123456789"))]
			minor, err := strconv.ParseUint(digits, 10, 8)
			h.version, versioned = grammar.V1_0+grammar.Version(minor<<8), true
			if err != nil || h.version > grammar.V1_6 {
				t := token{text: value, offset: offset + strings.Index(line, value)}
				return l.errorAt(t, "the version %v is none of SPIR-V 1.0 to 1.6", t)
			}
		}
		offset += len(line)
	}
	return nil
}

// generators are the common producers, by the number that Khronos gave them.
var generators = [...]string{
	6: "Khronos LLVM/SPIR-V Translator", 7: "Khronos SPIR-V Tools Assembler",
	8: "Khronos Glslang Reference Front End", 13: "Google Shaderc over Glslang",
	14: "Google spiregg", 15: "Google rspirv", 17: "Khronos SPIR-V Tools Linker",
	21: "Google Clspv", 23: "Google Tint Compiler", 24: "Google ANGLE Shader Compiler",
	27: "Embark Studios Rust GPU Compiler Backend", 28: "gfx-rs community Naga",
	40: "Khronos Slang Compiler", 43: "LLVM LLVM SPIR-V Backend",
}

// parseGenerator reads "Google spiregg; 0" or "Unknown(99); 1". Anything else
// gives 0, which names no tool.
func parseGenerator(text string) uint32 {
	name, version, _ := strings.Cut(text, "; ")
	low, errVersion := strconv.ParseUint(version, 10, 16)
	tool, errTool := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "Unknown("), ")"), 10, 16)
	for i, known := range generators {
		if name != "" && name == known {
			tool, errTool = uint64(i), nil
		}
	}
	if errVersion != nil || errTool != nil {
		return 0
	}
	return uint32(tool<<16 | low)
}
