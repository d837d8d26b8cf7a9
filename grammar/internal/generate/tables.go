package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// tableWriter writes the rows of one set.
type tableWriter struct {
	*file
	set *set
	// ownKinds numbers an extended set's kinds. They have no constants, as
	// several sets use one name for different kinds.
	ownKinds map[string]int
}

// tables writes the static tables.
func tables(g *grammars) *file {
	f := newFile()
	f.line("const revision = %q\n", g.revision)
	core := tableWriter{file: f, set: g.core}
	core.opcodes()

	f.line("var kinds = [...]kindInfo{\n{},")
	for _, k := range g.core.Kinds {
		core.kind(k)
	}
	written := slices.Clone(g.core.Kinds)
	var extended []tableWriter
	for _, s := range g.extended {
		w, first := tableWriter{f, s, map[string]int{}}, len(written)
		for _, k := range s.Kinds {
			// The debug sets have many kinds in common, and one row serves them all.
			i := slices.IndexFunc(written, func(other kind) bool { return reflect.DeepEqual(k, other) })
			if i < 0 || slices.ContainsFunc(s.Kinds, k.mentions) {
				i, written = len(written), append(written, k)
			}
			w.ownKinds[k.Kind] = 1 + i
		}
		for _, k := range written[first:] {
			w.kind(k)
		}
		extended = append(extended, w)
	}
	f.line("}\n\nvar extSets = [...]extSetInfo{\n{},")
	for _, w := range extended {
		w.extendedSet()
	}
	f.line("}")
	return f
}

func (w tableWriter) opcodes() {
	w.line("var ops = [...]opInfo{\n{},")
	last := uint32(0)
	for _, in := range w.set.Instructions {
		w.line("{%q, %s, %s},", in.Opname, w.operands(in.Operands), in.literal())
		last = max(last, in.Opcode)
	}
	w.line("}\n\nvar opSummaries = [...]opSummary{")
	for i, in := range w.set.Instructions {
		has := func(kind string) bool {
			return slices.ContainsFunc(in.Operands, func(o operand) bool { return o.Kind == kind })
		}
		fewest, mostIDs := lengths(in.Operands, isID)
		_, mostWords := lengths(in.Operands, w.isWord)
		w.line("%s: {%d, %s, %t, %t, %d, %d, %d},", in.Opname, i+1, className(in.Class),
			has("IdResultType"), has("IdResult"), fewest, mostIDs, mostWords)
	}
	w.line("%d: {},\n}\n\nvar opNames = [...]named%s\n", last+1, w.instructionNames())
}

func isID(kind string) bool { return strings.HasPrefix(kind, "Id") }

func (w tableWriter) isWord(name string) bool {
	i := slices.IndexFunc(w.set.Kinds, func(k kind) bool { return k.Kind == name })
	k := w.set.Kinds[i]
	return isID(name) || name == "LiteralInteger" || strings.HasSuffix(k.Category, "Enum") && !k.hasParameters()
}

func (k kind) hasParameters() bool {
	return slices.ContainsFunc(k.Enumerants, func(e enumerant) bool { return len(e.Parameters) > 0 })
}

// mentions reports whether k is defined in terms of other. Two sets may then
// spell k alike and mean different things.
func (k kind) mentions(other kind) bool {
	return slices.Contains(k.Bases, other.Kind) || slices.ContainsFunc(k.Enumerants, func(e enumerant) bool {
		return slices.ContainsFunc(e.Parameters, func(o operand) bool { return o.Kind == other.Kind })
	})
}

// lengths returns the numbers of arguments with which an instruction is
// complete and has only simple operands. most is 0 if that cannot be.
func lengths(operands []operand, simple func(kind string) bool) (fewest, most int) {
	leading := true
	for _, o := range operands {
		leading = leading && simple(o.Kind)
		switch {
		case o.Quantifier == "" && !leading:
			fewest, most = fewest+1, 0
		case o.Quantifier == "":
			fewest, most = fewest+1, most+1
		case leading && o.Quantifier == "?":
			most++
		case leading:
			return fewest, 0xFFFE
		}
	}
	return fewest, most
}

func (w tableWriter) kind(k kind) {
	category := map[string]string{"Id": "ID", "Literal": "Literal", "ValueEnum": "Value", "BitEnum": "Mask", "Composite": "Pair"}
	var parts []operand
	for _, base := range k.Bases {
		parts = append(parts, operand{Kind: base})
	}
	w.line("{%q, Category%s, %s, []Enumerant{", k.Kind, category[k.Category], w.operands(parts))
	values := map[string]uint32{}
	byValue := func(a, b enumerant) int { return cmp.Compare(a.Value, b.Value) }
	for _, e := range slices.SortedStableFunc(slices.Values(k.Enumerants), byValue) {
		w.line("{%q, %d, %s, %s},", e.Enumerant, e.Value, w.operands(e.Parameters), e.literal())
		for _, name := range append(e.Aliases, e.Enumerant) {
			values[name] = uint32(e.Value)
		}
	}
	w.line("}, []named%s},", nameTable(values))
}

func (w tableWriter) extendedSet() {
	w.line("{%q, []ExtInstruction{", w.set.importName)
	slices.SortStableFunc(w.set.Instructions, func(a, b instruction) int { return cmp.Compare(a.Opcode, b.Opcode) })
	for _, in := range w.set.Instructions {
		in.Version = "" // where a set gives one it is the set's own, not SPIR-V's
		w.line("{%q, %d, %s, %s},", in.Opname, in.Opcode, w.operands(in.Operands), in.literal())
	}
	w.line("}, []named%s},", w.instructionNames())
}

func (w tableWriter) instructionNames() string {
	values := map[string]uint32{}
	for _, in := range w.set.Instructions {
		for _, name := range append(in.Aliases, in.Opname) {
			values[name] = in.Opcode
		}
	}
	return nameTable(values)
}

func nameTable(values map[string]uint32) string {
	var rows strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&rows, "{%q, %d},\n", name, values[name])
	}
	return "{\n" + rows.String() + "}"
}

func (w tableWriter) operands(all []operand) string {
	if len(all) == 0 {
		return "nil"
	}
	quantifier := map[string]string{"": "Once", "?": "Optional", "*": "Repeated"}
	var rows []string
	for _, o := range all {
		name := kindName(o.Kind)
		if number, own := w.ownKinds[o.Kind]; own {
			name = strconv.Itoa(number)
		}
		// A repeated operand is named "Member 0 type, member 1 type, ...".
		label, _, _ := strings.Cut(strings.ReplaceAll(o.Name, "'", ""), ",")
		rows = append(rows, fmt.Sprintf("{%s, %s, %q}", name, quantifier[o.Quantifier], label))
	}
	return "[]Operand{" + strings.Join(rows, ", ") + "}"
}

// literal returns the needs as a Go expression.
func (n needs) literal() string {
	version := func(text, missing string) string {
		switch text {
		case "":
			return missing
		case "None":
			return "Never"
		}
		return "V" + strings.ReplaceAll(text, ".", "_")
	}
	capabilities, extensions := "nil", "nil"
	if len(n.Capabilities) > 0 {
		capabilities = "[]Capability{Capability" + strings.Join(n.Capabilities, ", Capability") + "}"
	}
	if len(n.Extensions) > 0 {
		extensions = fmt.Sprintf("%#v", n.Extensions)
	}
	return fmt.Sprintf("Needs{%s, %s, %s, %s}", version(n.Version, "V1_0"), version(n.LastVersion, "Never"), capabilities, extensions)
}
