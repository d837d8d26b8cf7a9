package load

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// embeddedModule reads the module at the start of r, which other data may follow.
// If sized, a symbol says that r is one variable.
func embeddedModule(r *region, sized bool, limit int64) (*spirv.Module, error) {
	// The slack lets the walk see what follows a module of exactly the limit.
	most := min(r.size, limit+signatureSize)
	for size := min(most, chunkSize); ; size = min(most, 4*size) {
		data := r.read(0, size)
		w := walk(data)
		if w.ranOut && size < most {
			continue
		}
		if sized && int64(w.at) == r.size && !w.open { // It need not end with a function.
			w.end = w.at
		}
		cut := w.open || w.end == 0
		switch {
		case int64(w.end) > limit || cut && w.ranOut && size < r.size:
			return nil, ErrTooLarge
		case cut:
			return nil, faultf(int64(w.at), "truncated or damaged: the instructions break off before a function ends")
		}
		m, err := spirv.Decode(data[:w.end])
		if err != nil {
			return nil, err
		}
		if id, missing := missingFunction(m); missing {
			return nil, faultf(int64(w.end), "truncated or damaged: the module ends without its function %%%d", id)
		}
		return m, nil
	}
}

// extent is how far a module's instructions lead.
type extent struct {
	at     int  // where the walk stopped
	end    int  // after the last instruction that can end a module, or 0
	open   bool // it stopped inside a function or a graph
	ranOut bool // more data might have led further
}

// walk finds a module's end from its layout: functions come last, and only
// another function or debug information may follow one.
func walk(data []byte) extent {
	w := extent{at: headerSize}
	for ; w.at+wordSize <= len(data); w.at += wordSize * int(wordAt(data, w.at)>>16) {
		head := wordAt(data, w.at)
		op, length := grammar.Op(head), int(head>>16)
		between := w.end > 0 && !w.open
		if length == 0 || between && !followsFunction(op, length) {
			return w
		}
		next := w.at + wordSize*length
		starts := op == grammar.OpFunction || op == grammar.OpGraphARM
		if starts && w.open {
			return w
		}
		if next > len(data) {
			break
		}
		if between && op.HasResult() && !hasIDs(data, w.at) {
			return w
		}
		switch {
		case starts:
			w.open = true
		case op == grammar.OpFunctionEnd || op == grammar.OpGraphEndARM:
			w.open, w.end = false, next
		case between && op != grammar.OpLine && op != grammar.OpNoLine:
			w.end = next
		}
	}
	w.ranOut = true
	return w
}

func followsFunction(op grammar.Op, length int) bool {
	switch op {
	case grammar.OpFunction:
		return length == 5
	case grammar.OpLine:
		return length == 4
	case grammar.OpNoLine:
		return length == 1
	case grammar.OpGraphARM:
		return length == 3
	case grammar.OpGraphEntryPointARM:
		return length >= 3
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return length >= 5
	}
	return false
}

// hasIDs reports whether the type and the result of an instruction are within the module's bound.
func hasIDs(data []byte, at int) bool {
	bound := wordAt(data, 3*wordSize)
	typ, result := wordAt(data, at+wordSize), wordAt(data, at+2*wordSize)
	return 0 < min(typ, result) && max(typ, result) < bound && typ != result
}

// missingFunction finds what shows that a module was cut between two functions.
func missingFunction(m *spirv.Module) (spirv.ID, bool) {
	for in := range m.All() {
		var id spirv.ID
		switch in.Op() {
		case grammar.OpEntryPoint:
			id = spirv.ID(in.Arg(1))
		case grammar.OpFunctionCall:
			id = spirv.ID(in.Arg(2))
		default:
			continue
		}
		if m.Def(id).Op() != grammar.OpFunction {
			return id, true
		}
	}
	return 0, false
}
