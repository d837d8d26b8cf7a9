package edit

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A location is the instructions in force that tie code to its source. The end of a block ends them.
type location struct{ scope, debugLine, line spirv.Inst }

// pass brings the location up to an instruction, given the one before it.
func (l *location) pass(in, previous spirv.Inst) {
	extended, _ := in.ExtSet().Instruction(in.Arg(3))
	inHead := previous.Op() == grammar.OpFunction || previous.Op() == grammar.OpFunctionParameter
	switch op := in.Op(); {
	case op == grammar.OpLabel && previous.Op() == grammar.OpLine:
		*l = location{line: previous}
	case op == grammar.OpLabel && !inHead, op == grammar.OpFunctionEnd:
		*l = location{}
	case op == grammar.OpLine:
		l.line = in
	case op == grammar.OpNoLine:
		l.line = spirv.Inst{}
	case extended.Name == "DebugScope":
		l.scope = in
	case extended.Name == "DebugNoScope":
		l.scope = spirv.Inst{}
	case extended.Name == "DebugLine":
		l.debugLine = in
	case extended.Name == "DebugNoLine":
		l.debugLine = spirv.Inst{}
	}
}

// carryLocations starts each block that a split made with the location that its first old instruction had.
func (e *Editor) carryLocations() {
	starts := map[Inst]Place{}
	for n := range e.splits {
		label := e.inst(n)
		start := label.After()
		for in := range (Block{label}).All() {
			if in.Is(grammar.OpPhi) {
				start = in.After()
			} else if label.present() && in.Source().Exists() {
				starts[in] = start
				break
			}
		}
	}
	var current location
	var previous spirv.Inst
	for in := range e.from.Module.All() {
		current.pass(in, previous)
		previous = in
		start, ok := starts[e.Inst(in)]
		for _, marker := range [...]spirv.Inst{current.scope, current.debugLine, current.line} {
			switch {
			case !ok || marker == in || !e.Inst(marker).present():
			case marker.Op() == grammar.OpLine:
				start.Add(grammar.OpLine, marker.Args()...)
			default:
				start.Define(marker.Op(), marker.ID(0), marker.Args()[2:]...)
			}
		}
	}
}
