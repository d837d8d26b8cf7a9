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
	m.editor.Delete(m.at)
	m.editor.InsertBefore(to, m.at.Op(), m.at.Args()...)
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
	label, end := m.blockAround(m.at)
	if !m.divisible(label, end) {
		return false
	}
	e := m.editor
	after := uint32(e.NewID())
	last, ok := m.keepLoopHeader(label, end, after)
	if !ok {
		return false
	}
	condition, words := m.condition()
	if condition == 0 {
		return false
	}
	then := uint32(e.NewID())
	e.InsertBefore(m.at, grammar.OpSelectionMerge, after, 0)
	e.InsertBefore(m.at, grammar.OpBranchConditional, condition, then, after)
	e.InsertBefore(m.at, grammar.OpLabel, then)
	e.InsertAfter(m.at, grammar.OpBranch, after)
	e.InsertAfter(m.at, grammar.OpLabel, after)

	// The block's successors now come from its last part.
	function, functionEnd := m.around(m.at, grammar.OpFunction, grammar.OpFunctionEnd)
	for in := range m.module.Range(function.Index(), functionEnd.Index()) {
		if in.Op() != grammar.OpPhi {
			continue
		}
		for i := 3; i < len(in.Args()); i += 2 {
			if in.ID(i) == label.Result() {
				e.Replace(in, grammar.OpPhi, slices.Replace(slices.Clone(in.Args()), i, i+1, last)...)
			}
		}
	}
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

// keepLoopHeader moves the block's OpLoopMerge, if it has one, ahead of the cut,
// since the back edge leads there. It returns the label of the part that will
// hold the terminator, given that of the part behind the barrier.
func (m *mutation) keepLoopHeader(label, end spirv.Inst, after id) (last id, ok bool) {
	_, merge := m.around(m.at, grammar.OpLabel, grammar.OpLoopMerge, end.Op())
	if merge.Op() != grammar.OpLoopMerge {
		return after, true
	}
	e, args, branch := m.editor, slices.Clone(merge.Args()), m.module.Inst(merge.Index()+1)
	leaves := func(target id) bool { return target == args[0] || target == args[1] }
	if branch.Op() == grammar.OpBranchConditional && !leaves(branch.Arg(1)) && !leaves(branch.Arg(2)) {
		return 0, false // Only a header may branch so without a merge of its own.
	}
	last = after
	if merge.ID(1) == label.Result() { // A loop of one block needs a continue target now.
		if !slices.Contains(branch.Args(), args[1]) {
			return 0, false
		}
		last = uint32(e.NewID())
		args[1] = last
		e.InsertAfter(merge, grammar.OpBranch, last)
		e.InsertAfter(merge, grammar.OpLabel, last)
	}
	body := uint32(e.NewID())
	e.Delete(merge)
	e.InsertBefore(m.at, grammar.OpLoopMerge, args...)
	e.InsertBefore(m.at, grammar.OpBranch, body)
	e.InsertBefore(m.at, grammar.OpLabel, body)
	return last, true
}
