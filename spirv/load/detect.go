package load

import (
	"bytes"
	"cmp"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// plainModule returns the module of a file that is one small, sound binary, or nil.
func plainModule(in *input) *spirv.Module {
	if !in.whole || int64(len(in.head)) > in.limit || !hasMagic(in.head) {
		return nil
	}
	m, _ := decode(in.head)
	if m == nil || findHeader(in.head[wordSize:]) < 0 {
		return m
	}
	// Joined modules can decode as one by chance, and one module can have a header among its literals.
	models := 0
	for inst := range m.All() {
		switch inst.Op() {
		case grammar.OpMemoryModel:
			models++
		case magic & 0xFFFF:
			return nil
		}
	}
	if models != 1 {
		return nil
	}
	return m
}

// detect reads a file in the form that its head shows.
func detect(in *input, env spirv.Env) iter.Seq[Member] {
	switch head := in.head; {
	case hasMagic(head):
		return binaryMembers(in)
	case hasPrefix(head, fossilizeMagic):
		return indexed(in, Fossilize, fossilizeMembers,
			"no SPIR-V to check: this Fossilize archive has no compute, task or mesh pipeline")
	case hasPrefix(head, thinArchiveMagic):
		return only(noModules(Object, "no SPIR-V: a thin archive only lists its object files; give those instead"))
	case isObject(head):
		return indexed(in, Object, objectMembers, "no SPIR-V: this object file, library or executable holds no module")
	}
	if reason := foreignBinary(in.head); reason != "" {
		return only(noModules(Binary, reason))
	}
	head, text, err := asText(in)
	if err != nil || !isText(head) {
		return binaryMembers(in)
	}
	if startsAsAssembly(head) {
		return only(assemblyMember(text, in.limit, env))
	}
	return oneOrMany(arrayCandidates(text, in.limit), func() Member { return otherText(head, env) })
}

// asText returns a file's head, and a reader of all of it, in UTF-8 if it has a byte-order mark.
func asText(in *input) (head []byte, text io.Reader, err error) {
	if !hasPrefix(in.head, "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF") {
		return in.head, in.fromStart(), nil
	}
	head, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), in.head)
	return head, transform.NewReader(in.fromStart(), unicode.BOMOverride(transform.Nop)), err
}

func assemblyMember(file io.Reader, limit int64, env spirv.Env) Member {
	text, err := readUpTo(file, limit)
	if err != nil {
		return Member{Err: err}
	}
	m, err := assembly(text, env)
	return newMember("", Assembly, m, err)
}

// otherText says what is wrong with a text that holds no array, going by its head.
func otherText(head []byte, env spirv.Env) Member {
	reason := foreignText(head)
	if reason == "" && containsAny(head, "OpCapability", "OpMemoryModel") { // with a slip above its first instruction
		if _, err := assembly(head, env); err != nil {
			return Member{Form: Assembly, Err: err}
		}
	}
	return noModules(Binary, cmp.Or(reason,
		"not SPIR-V: this is text, but neither assembly nor a C array that starts with the magic number 0x07230203"))
}

// isText tells text from a binary with a damaged magic number, whose header is
// sure to hold control bytes.
func isText(data []byte) bool {
	header := data[:min(len(data), headerSize)]
	return len(data) > 0 && !bytes.ContainsFunc(header, func(r rune) bool { return r < '\t' })
}

func hasPrefix(data []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

func containsAny(text []byte, marks ...string) bool {
	for _, mark := range marks {
		if bytes.Contains(text, []byte(mark)) {
			return true
		}
	}
	return false
}
