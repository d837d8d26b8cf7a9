package guard

import (
	"encoding/binary"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/edit"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// annotations is what the module says ahead of its types.
type annotations struct {
	capabilities map[grammar.Capability]bool
	about        map[spirv.ID][]edit.Inst // names and decorations
	laidOut      map[spirv.ID]bool        // types with offsets or strides
	lastName     edit.Inst
}

func annotationsOf(e *edit.Editor) annotations {
	a := annotations{
		capabilities: map[grammar.Capability]bool{}, about: map[spirv.ID][]edit.Inst{}, laidOut: map[spirv.ID]bool{},
	}
	for in := range e.Globals() {
		switch target := in.ID(0); in.Op() {
		case grammar.OpCapability:
			a.capabilities[grammar.Capability(in.Arg(0))] = true
		case grammar.OpName:
			a.about[target], a.lastName = append(a.about[target], in), in
		case grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString:
			a.about[target] = append(a.about[target], in)
			a.laidOut[target] = a.laidOut[target] || grammar.Decoration(in.Arg(1)) == grammar.DecorationArrayStride
		case grammar.OpMemberDecorate:
			a.laidOut[target] = a.laidOut[target] || grammar.Decoration(in.Arg(2)) == grammar.DecorationOffset
		}
	}
	return a
}

// forget deletes all that is said of an id.
func (a *annotations) forget(id spirv.ID) {
	for _, in := range a.about[id] {
		in.Delete()
	}
}

// name gives an id one, unless the module has been stripped of them.
func (a *annotations) name(id spirv.ID, name string) {
	if !a.lastName.Exists() {
		return
	}
	args := []uint32{uint32(id)}
	for word := range slices.Chunk([]byte(name+"\x00\x00\x00\x00"[len(name)%4:]), 4) {
		args = append(args, binary.LittleEndian.Uint32(word))
	}
	a.lastName = a.lastName.After().Add(grammar.OpName, args...)
}

func (b *Builder) copyDecorations(from, to spirv.ID, kinds ...grammar.Decoration) {
	for _, in := range b.about[from] {
		if in.Is(grammar.OpDecorate) && slices.Contains(kinds, grammar.Decoration(in.Arg(1))) {
			b.e.Add(grammar.OpDecorate, uint32(to), in.Arg(1))
		}
	}
}
