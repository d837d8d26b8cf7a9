package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// typedKinds are the enumerations that get a Go type and constants: the ones
// that it takes to reason about synchronisation.
var typedKinds = []string{
	"AddressingModel", "BuiltIn", "Capability", "Decoration", "ExecutionMode", "ExecutionModel",
	"GroupOperation", "ImageOperands", "MemoryAccess", "MemoryModel", "StorageClass",
}

type constant struct {
	name, goType string
	value        uint32
}

// releasedConstants reads the constants that an earlier run wrote. Programs
// may use any of them, so they outlive their place in Khronos's grammar.
func releasedConstants(path string) ([]constant, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var all []constant
	for _, match := range regexp.MustCompile(`(?m)^\t(\w+) +(\w+) += (\d+)$`).FindAllStringSubmatch(string(text), -1) {
		value, err := strconv.ParseUint(match[3], 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, constant{match[1], match[2], uint32(value)})
	}
	return all, nil
}

// names writes the exported constants.
func names(g *grammars, released []constant) *file {
	f := newFile()
	block := func(doc, goType string, current []constant) {
		for _, old := range released {
			if old.goType == goType && !slices.ContainsFunc(current, func(c constant) bool { return c.name == old.name }) {
				current = append(current, old)
			}
		}
		f.line("// %s\nconst (", doc)
		for _, c := range current {
			f.line("%s %s = %d", c.name, goType, c.value)
		}
		f.line(")\n")
	}

	var opcodes []constant
	for _, in := range g.core.Instructions {
		for _, name := range append([]string{in.Opname}, in.Aliases...) {
			opcodes = append(opcodes, constant{name: name, value: in.Opcode})
		}
	}
	block("The opcodes.", "Op", opcodes)

	f.line("// The instruction classes.\nconst (\n_ Class = iota")
	for _, class := range g.core.Classes {
		f.line("%s", className(class.Tag))
	}
	f.line(")\n\n// The operand kinds of the core grammar.\nconst (\n_ Kind = iota")
	for _, k := range g.core.Kinds {
		f.line("%s", kindName(k.Kind))
	}
	f.line(")\n")

	for _, k := range g.core.Kinds {
		if !slices.Contains(typedKinds, k.Kind) {
			continue
		}
		f.line("// %[1]s is an operand of kind Kind%[1]s.\ntype %[1]s uint32\n", k.Kind)
		f.line("func (v %[1]s) String() string { return Kind%[1]s.Format(uint32(v)) }\n", k.Kind)
		var values []constant
		for _, e := range k.Enumerants {
			for _, name := range append([]string{e.Enumerant}, e.Aliases...) {
				values = append(values, constant{name: k.Kind + name, value: uint32(e.Value)})
			}
		}
		block("The values of "+k.Kind+".", k.Kind, values)
	}
	return f
}

func className(tag string) string {
	return "Class" + strings.NewReplacer("@exclude", "Vendor", "_and_", "And", "-", "", "_", "").Replace(tag)
}

// kindName keeps most kinds private: only code that is driven by the grammar
// meets them, and it has no use for their names.
func kindName(kind string) string {
	if slices.Contains(typedKinds, kind) || strings.HasPrefix(kind, "Id") || strings.HasPrefix(kind, "Literal") ||
		strings.HasPrefix(kind, "Pair") || kind == "Scope" || kind == "MemorySemantics" {
		return "Kind" + kind
	}
	return "kind" + kind
}
