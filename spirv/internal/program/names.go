package program

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// target is what a name or a decoration is attached to.
type target struct {
	id     spirv.ID
	member uint32
}

// whole is the member number of a target that is an id itself.
const whole = ^uint32(0)

// maxName bounds a name, in bytes. One name may be repeated in many findings.
const maxName = 200

// Name returns the author's name for an id, or "" if the module keeps none. An
// entry point's name stands in for its function's.
func (p *Program) Name(id spirv.ID) string { return p.name(target{id, whole}) }

// MemberName returns the author's name for a member of a struct type, or "".
func (p *Program) MemberName(structType spirv.ID, member uint32) string {
	return p.name(target{structType, member})
}

// Label returns an id's name, or failing that its number as assembly writes it.
func (p *Program) Label(id spirv.ID) string {
	if name := p.Name(id); name != "" {
		return name
	}
	return "%" + strconv.FormatUint(uint64(id), 10)
}

// FuncName returns a function's label, without the parameter types that
// glslang appends to it, or "" for NoFunc.
func (p *Program) FuncName(f FuncID) string {
	if f == NoFunc {
		return ""
	}
	label := p.Label(p.Inst(p.Functions[f].First).Result())
	if i := strings.IndexByte(label, '('); i > 0 {
		return label[:i]
	}
	return label
}

func (p *Program) name(t target) string {
	if p.names == nil {
		p.findNames()
	}
	return p.names[t]
}

func (p *Program) findNames() {
	p.names = map[target]string{}
	add := func(t target, name string) {
		if len(name) > maxName {
			name = strings.ToValidUTF8(name[:maxName], "") + "..."
		}
		if name != "" {
			p.names[t] = name
		}
	}
	for in := range p.Range(0, p.Globals) {
		switch in.Op() {
		case grammar.OpEntryPoint:
			add(target{in.ID(1), whole}, in.Text(2))
		case grammar.OpName:
			add(target{in.ID(0), whole}, in.Text(1))
		case grammar.OpMemberName:
			add(target{in.ID(0), in.Arg(1)}, in.Text(2))
		}
	}
}

// Selector writes the way to a part of a variable as source code would, as in
// ".lights[2].x". A negative index is one that is not known.
func (p *Program) Selector(variable spirv.Inst, indexes []int) string {
	var text strings.Builder
	_, typ, _ := Pointee(variable)
	for _, i := range indexes {
		switch op := typ.Op(); {
		case i < 0:
			text.WriteString("[...]")
		case op == grammar.OpTypeStruct:
			text.WriteString("." + cmp.Or(p.MemberName(typ.Result(), uint32(i)), strconv.Itoa(i)))
			typ = typ.Def(1 + i)
			continue
		case op == grammar.OpTypeVector && i < 4:
			text.WriteString("." + "xyzw"[i:i+1])
		default:
			text.WriteString("[" + strconv.Itoa(i) + "]")
		}
		typ = typ.Def(1)
	}
	return text.String()
}
