package corpus

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// id is an id, or any other word of an instruction under construction.
type id = uint32

// text packs a string into words.
func text(s string) []uint32 {
	words := make([]uint32, len(s)/4+1)
	for i := range len(s) {
		words[i/4] |= uint32(s[i]) << (i % 4 * 8)
	}
	return words
}

// builder is the generator's shorthand for an editor.
type builder struct {
	version grammar.Version
	editor  *edit.Editor

	functions []*function
	current   *function

	word, boolean, void id         // types
	variables           []spirv.ID // those at module scope
}

// function is one under construction.
type function struct {
	edit.Function
	id       id
	end      edit.Place
	barriers []barrier.Sync
}

func (b *builder) start() {
	b.editor = edit.New(edit.Header{Version: b.version})
	b.void = b.typ(grammar.OpTypeVoid)
	b.boolean = b.typ(grammar.OpTypeBool)
	b.word = b.typ(grammar.OpTypeInt, 32, 0)
}

func (b *builder) newID() id { return id(b.editor.NewID()) }

func (b *builder) require(c grammar.Capability, extension string) {
	b.editor.Add(grammar.OpCapability, uint32(c))
	if extension != "" {
		b.editor.Add(grammar.OpExtension, text(extension)...)
	}
}

func (b *builder) typ(op grammar.Op, args ...uint32) id { return id(b.editor.Type(op, args...)) }

func (b *builder) pointer(class grammar.StorageClass) id {
	return id(b.editor.Pointer(class, spirv.ID(b.word)))
}

func (b *builder) constant(value uint32) id { return id(b.editor.ConstantOf(spirv.ID(b.word), value)) }

func (b *builder) local() id { return id(b.current.AddLocal(spirv.ID(b.word))) }

func (b *builder) variable(name string, class grammar.StorageClass, typ id) id {
	v := b.editor.AddGlobal(class, spirv.ID(typ))
	b.name(id(v), name)
	b.variables = append(b.variables, v)
	return id(v)
}

func (b *builder) name(target id, name string) {
	b.editor.Add(grammar.OpName, append([]uint32{target}, text(name)...)...)
}

func (b *builder) decorate(target id, d grammar.Decoration, args ...uint32) {
	b.editor.Add(grammar.OpDecorate, append([]uint32{target, uint32(d)}, args...)...)
}

// openFunction adds an empty function, and goes on within it.
func (b *builder) openFunction(name string, signature id) *function {
	const noControl = 0
	f := &function{id: b.newID()}
	b.name(f.id, name)
	f.Def = b.editor.End().Add(grammar.OpFunction, b.void, f.id, noControl, signature)
	f.end = b.editor.End().Add(grammar.OpFunctionEnd).Before()
	b.functions, b.current = append(b.functions, f), f
	return f
}

func (b *builder) emit(op grammar.Op, args ...uint32) { b.current.end.Add(op, args...) }

func (b *builder) value(op grammar.Op, typ id, args ...uint32) id {
	return id(b.current.end.Define(op, spirv.ID(typ), args...))
}

// arithmetic emits an operation on unsigned integers, and test one that compares them.
func (b *builder) arithmetic(op grammar.Op, x, y id) id { return b.value(op, b.word, x, y) }
func (b *builder) test(op grammar.Op, x, y id) id       { return b.value(op, b.boolean, x, y) }

func (b *builder) load(pointer id) id { return b.value(grammar.OpLoad, b.word, pointer) }

// element points to an unsigned integer within a variable.
func (b *builder) element(class grammar.StorageClass, variable id, indexes ...id) id {
	return b.value(grammar.OpAccessChain, b.pointer(class), append([]id{variable}, indexes...)...)
}

// jump ends the current block with a branch, and starts another.
func (b *builder) jump(to, next id) {
	b.emit(grammar.OpBranch, to)
	b.emit(grammar.OpLabel, next)
}
