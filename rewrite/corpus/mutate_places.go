package corpus

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// around returns the nearest instruction of one opcode before in, and the nearest of some others after it.
func (m *mutation) around(in spirv.Inst, opens grammar.Op, closes ...grammar.Op) (first, end spirv.Inst) {
	for first = in; first.Exists() && first.Op() != opens; {
		first = m.module.Inst(first.Index() - 1)
	}
	for end = in; end.Exists() && !slices.Contains(closes, end.Op()); {
		end = m.module.Inst(end.Index() + 1)
	}
	return first, end
}

// blockAround returns the label of an instruction's block, and what follows the block.
func (m *mutation) blockAround(in spirv.Inst) (label, end spirv.Inst) {
	return m.around(in, grammar.OpLabel, grammar.OpLabel, grammar.OpFunctionEnd)
}

// openings returns the instructions of some whole blocks that a barrier may
// precede: those behind the phis and variables, up to the merge or the terminator.
func (m *mutation) openings(first, end spirv.Inst) (found []spirv.Inst) {
	start, open := 0, false
	for in := range m.module.Range(first.Index(), end.Index()) {
		switch op := in.Op(); op {
		case grammar.OpLabel:
			start, open = len(found), true
		case grammar.OpPhi, grammar.OpVariable, grammar.OpUntypedVariableKHR:
			found = found[:start]
		case grammar.OpLine, grammar.OpNoLine: // These may also follow a terminator.
		default:
			if open {
				found = append(found, in)
			}
			open = open && op != grammar.OpSelectionMerge && op != grammar.OpLoopMerge && op != grammar.OpLoopControlINTEL
		}
	}
	return found
}

// move puts the barrier a few instructions away, or anywhere in its function.
//
// That preserves behaviour if it passes only private work, which no other
// invocation can tell the time of. A label or a branch is not such work.
func (m *mutation) move() bool {
	places := m.openings(m.around(m.at, grammar.OpFunction, grammar.OpFunctionEnd))
	here := slices.IndexFunc(places, func(in spirv.Inst) bool { return in.Index() == m.at.Index() })
	there := here + pick(m.random, -3, -2, -1, 2, 3, 4)
	if m.oneIn(2) {
		there = m.below(len(places))
	}
	if there < 0 || there >= len(places) {
		return false
	}
	to := places[there]
	m.editor.Inst(to).Before().Move(m.editor.Inst(m.at))
	preserves := m.onlyPrivateWork(to.Index(), m.at.Index()) && m.onlyPrivateWork(m.at.Index()+1, to.Index())
	return m.done(preserves, "moved %v ahead of the %v at offset %d", m.old.Sync, to.Op(), to.Offset())
}

// onlyPrivateWork reports whether the instructions from first up to end only
// compute, and use the invocation's own variables.
func (m *mutation) onlyPrivateWork(first, end spirv.Index) bool {
	for i := first; i < end; i++ {
		in := m.module.Inst(i)
		var pointer spirv.Inst
		switch in.Op() {
		case grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpLine, grammar.OpNoLine:
			continue
		case grammar.OpLoad:
			pointer = in.Def(2)
		case grammar.OpStore:
			pointer = in.Def(0)
		default:
			switch in.Op().Class() {
			case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassRelationalAndLogical, grammar.ClassConversion, grammar.ClassComposite:
				continue
			}
			return false
		}
		if class := grammar.StorageClass(pointer.Type().Arg(1)); class != grammar.StorageClassFunction && class != grammar.StorageClassPrivate {
			return false
		}
	}
	return true
}

// guard puts the barrier into an if of its own.
//
// A condition that is always true preserves behaviour: every invocation takes
// the same side, so the same ones meet at the barrier and behind it.
func (m *mutation) guard() bool {
	if !m.divisible(m.blockAround(m.at)) {
		return false
	}
	at := m.editor.Inst(m.at)
	head := at.Block()
	after := m.editor.NewID()
	if head.Merge().Is(grammar.OpLoopMerge) { // One block cannot head both the loop and the if.
		body, ok := head.Split(at, 0)
		if !ok {
			return false
		}
		head = body
	}
	condition, words := m.condition()
	if condition == 0 {
		return false
	}
	then, _ := head.Split(at, 0) // Only a loop's header can refuse.
	then.Split(at.Next(), after)
	const noControl = 0
	branch := head.Exit()
	branch.Before().Add(grammar.OpSelectionMerge, uint32(after), noControl)
	branch.Set(grammar.OpBranchConditional, uint32(condition), uint32(then.ID()), uint32(after))
	return m.done(m.Edit == TrueCondition, "put %v under if (%s)", m.old.Sync, words)
}

// divisible reports whether the block can be cut at the barrier. A sampled
// image must stay in the block of its uses, and a function's debug definition in its first block.
func (m *mutation) divisible(label, end spirv.Inst) bool {
	const debugFunctionDefinition = 101
	for in := range m.module.Range(label.Index(), end.Index()) {
		if in.Index() < m.at.Index() && in.Op() == grammar.OpSampledImage ||
			in.Index() > m.at.Index() && in.NonSemantic() && in.Arg(3) == debugFunctionDefinition {
			return false
		}
	}
	return true
}
