package barrier

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Parse reads a barrier as SPIR-V, the WebGPU proposal, WGSL, MSL, HLSL or GLSL
// spells it: "2/1/72", "M 1/72", "workgroupBarrier<storage>()", "barrier();".
// Several in a row are read as the weakest one barrier that covers them all.
//
// The remark, if there is one, says what the operands alone do not. The error
// for an unknown name gives the nearest known one.
func Parse(text string) (s Sync, remark string, err error) {
	calls, err := splitCalls(text)
	if err != nil {
		return Sync{}, "", err
	}
	s, remark, err = calls[0].readWithRemark()
	if err != nil || len(calls) == 1 {
		return s, remark, err
	}
	for _, c := range calls[1:] {
		next, _, err := c.readWithRemark()
		if err != nil {
			return Sync{}, "", err
		}
		s, err = together(s, next)
		if err != nil {
			return Sync{}, "", err
		}
	}
	const several = "These %d barriers are read as the one that covers them all, " +
		"which may order more than they do in a row."
	return s, fmt.Sprintf(several, len(calls)), nil
}

// together returns the weakest barrier that covers two.
func together(a, b Sync) (Sync, error) {
	if a.Fence || !b.Fence && order.Includes(b.Execution, a.Execution) {
		a, b = b, a
	}
	joined := a.join(b)
	if joined.Semantics == 0 {
		joined = a
	}
	if !joined.Covers(a) || !joined.Covers(b) {
		return Sync{}, fmt.Errorf("no one barrier covers both %v and %v", a, b)
	}
	return joined, nil
}

// A call is one barrier as it was written.
type call struct {
	name string     // empty before bare operands
	args [][]string // each holds the words that "|" joined
}

// splitCalls cuts text at semicolons and before the name of each barrier. The
// brackets and commas between words say nothing more, so any or none will do.
func splitCalls(text string) ([]call, error) {
	var calls []call
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		if code, comment, _ := strings.Cut(line, ";"); strings.Contains(code, "Op") && !strings.Contains(comment, "Barrier") {
			line = code // as spirv-dis --offsets prints it
		}
		calls = append(calls, splitLine(line)...)
	}
	// Arguments may run over several lines.
	var whole []call
	open := false
	for _, c := range calls {
		switch {
		case c.name == ";":
			open = false
		case c.name == "" && open:
			whole[len(whole)-1].args = append(whole[len(whole)-1].args, c.args...)
		default:
			whole, open = append(whole, c), c.name != ""
		}
	}
	if len(whole) == 0 {
		return nil, errors.New("no barrier is given: write one such as 2/2/264 or workgroupBarrier()")
	}
	return whole, nil
}

func splitLine(line string) (calls []call) {
	line = strings.NewReplacer("|", " | ", ";", " ; ", "::", " :: ").Replace(line)
	joining := false
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()<>,/`", r) }) {
		switch {
		case word == "::" || word == "metal" || word == "mem_flags" || word == "memory_order" || word == "thread_scope":
			continue
		case word == "|":
			joining = true
			continue
		case word == ";" || isBarrierName(word):
			calls = append(calls, call{name: word})
		case len(calls) == 0 || calls[len(calls)-1].name == ";":
			calls = append(calls, call{args: [][]string{{word}}})
		default:
			c := &calls[len(calls)-1]
			if last := len(c.args) - 1; joining && last >= 0 {
				c.args[last] = append(c.args[last], word)
			} else {
				c.args = append(c.args, []string{word})
			}
		}
		joining = false
	}
	return calls
}

// namesWithArguments are the barriers whose meaning depends on what follows.
var namesWithArguments = [...]string{
	"C", "M", "OpControlBarrier", "OpMemoryBarrier", "controlBarrier", "Barrier",
	"threadgroup_barrier", "simdgroup_barrier", "atomic_thread_fence",
}

func isBarrierName(word string) bool {
	_, fixed := findBuiltIn(word)
	return fixed || slices.Contains(namesWithArguments[:], word)
}

func (c call) readWithRemark() (s Sync, remark string, err error) {
	if c.name == "Barrier" {
		return c.readHLSL()
	}
	s, err = c.read()
	if err != nil {
		return Sync{}, "", err
	}
	words := slices.Concat(c.args...)
	for _, flag := range mslStageFlags {
		if slices.Contains(words, flag.name) {
			remark = flag.name + " is read as workgroup memory, though in Metal mem_threadgroup does not replace it."
			return s, remark, nil
		}
	}
	fixed, _ := findBuiltIn(c.name)
	return s, fixed.remark, nil
}

func (c call) read() (Sync, error) {
	fixed, isFixed := findBuiltIn(c.name)
	switch {
	case isFixed && (len(c.args) == 0 || c.name == "workgroupUniformLoad"):
		return fixed.Sync, nil
	case c.name == "workgroupBarrier":
		return c.readProposal()
	case c.name == "controlBarrier" || c.name == "memoryBarrier":
		return c.readGLSL()
	case isFixed:
		if _, err := c.bare(); err != nil && strings.Contains(strings.ToLower(c.args[0][0]), "barrier") {
			return Sync{}, err
		}
		return Sync{}, fmt.Errorf("%s takes no arguments, but %q follows it", c.name, c.args[0][0])
	case strings.Contains(c.name, "_"):
		return c.readMSL()
	case c.name == "":
		return c.bare()
	}
	return c.readSPIRV()
}

// bare reads operands that no name stands before, unless the first is a
// misspelled name.
func (c call) bare() (Sync, error) {
	first := c.args[0][0]
	if _, err := scopeOperand(first); err != nil && unicode.IsLetter(rune(first[0])) {
		names := slices.Clone(namesWithArguments[2:])
		for _, b := range builtIns {
			names = append(names, b.name)
		}
		if len(c.args) > 1 {
			names = append(names, scopeNames()...)
		}
		return Sync{}, unknownName("barrier", first, names)
	}
	return c.readSPIRV()
}

func (c call) readProposal() (Sync, error) {
	var form Form
	for _, word := range slices.Concat(c.args...) {
		class, err := lookUp("storage class", word, []named[Form]{{"storage", StorageForm}, {"workgroup", WorkgroupForm}})
		if err != nil {
			return Sync{}, err
		}
		form |= class
	}
	return form.Sync(), nil
}

// named is a value with its name in some language.
type named[T any] struct {
	name  string
	value T
}

func lookUp[T any](what, word string, table []named[T]) (value T, err error) {
	names := make([]string, len(table))
	for i, entry := range table {
		names[i] = entry.name
		if entry.name == word {
			return entry.value, nil
		}
	}
	return value, unknownName(what, word, names)
}

func unknownName(what, word string, names []string) error {
	const longest = 64 // more than any name
	word = strings.ToValidUTF8(word[:min(len(word), longest)], "")
	distance := func(name string) int {
		return 2*smetrics.WagnerFischer(strings.ToLower(word), strings.ToLower(name), 1, 1, 2) + smetrics.WagnerFischer(word, name, 1, 1, 1)/2
	}
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Errorf("unknown %s %q; the nearest is %s", what, word, nearest)
}
