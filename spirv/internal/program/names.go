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
func (p *Program) Label(id spirv.ID) string { return cmp.Or(p.Name(id), numbered(id)) }

func numbered(id spirv.ID) string { return "%" + strconv.FormatUint(uint64(id), 10) }

// FuncName returns a function's label, without the parameter types that
// glslang appends to it, or "" for NoFunc.
func (p *Program) FuncName(f FuncID) string {
	if f == NoFunc {
		return ""
	}
	// Nearly every module is asked for these, and few for any other name.
	if p.funcNames == nil {
		p.funcNames = p.findNames(func(t target) bool { return p.Def(t.id).Op() == grammar.OpFunction })
	}
	id := p.Inst(p.Functions[f].First).Result()
	name, _, _ := strings.Cut(p.funcNames[target{id, whole}], "(")
	if name == "" {
		name = numbered(id)
	}
	return name
}

// EntryName returns the name by which a pipeline asks for an entry point.
func (p *Program) EntryName(entry Entry) string { return clipped(p.Inst(entry.At).Text(2)) }

func (p *Program) name(t target) string {
	if p.names == nil {
		p.names = p.findNames(func(target) bool { return true })
	}
	return p.names[t]
}

func (p *Program) findNames(wanted func(target) bool) map[target]string {
	names := map[target]string{}
	for in := range p.Range(0, p.Globals) {
		t, arg := target{in.ID(0), whole}, 1
		switch in.Op() {
		case grammar.OpEntryPoint:
			t.id, arg = in.ID(1), 2
		case grammar.OpMemberName:
			t.member, arg = in.Arg(1), 2
		case grammar.OpName:
		default:
			continue
		}
		if !wanted(t) {
			continue
		}
		if name := in.Text(arg); name != "" {
			names[t] = clipped(name)
		}
	}
	return names
}

func clipped(name string) string {
	if len(name) > maxName {
		return strings.ToValidUTF8(name[:maxName], "") + "..."
	}
	return name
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

// VariableName returns a variable's label or, for a block without a name, that of its first member.
func (p *Program) VariableName(variable spirv.Inst) string {
	member := strings.TrimPrefix(p.Selector(variable, []int{0}), ".")
	if p.Name(variable.Result()) == "" && member != "" && member[0] > '9' && member[0] != '[' {
		return "the block of " + member
	}
	return p.Label(variable.Result())
}
