package uniform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Note is one step from an instruction to the cause of its verdict.
type Note struct {
	At      spirv.Index
	Message string
}

// Trail explains a verdict.
type Trail struct {
	// Cause names the source, as in "gl_LocalInvocationID.x".
	Cause string
	// Notes has the calls that lead to the instruction, where invocations
	// part, and where the condition comes from, in that order.
	Notes []Note
	Cure  string // the usual one, if there is one
	// Branches holds those on the way at which invocations part, the nearest to the instruction first.
	Branches []spirv.Index
}

// The most notes that a trail has, of calls and of other steps.
const maxCalls, maxSteps = 6, 8

// Trail explains the verdict of site number i, which must not be Uniform.
func (r *Result) Trail(i int) Trail {
	b, s := r.b, r.searches[r.Verdicts[i]]
	if !s.reached(r.roots[i]) { // The verdict has been limited.
		s = r.searches[Divergent]
	}
	visits := s.visits[r.roots[i]]
	last := visits[mayAscend]
	if last == 0 {
		last = visits[descended]
	}
	t := teller{builder: b, site: b.p.Inst(r.Sites[i])}
	t.outermost = b.funcOf(t.site)
	// The work is bounded even where most steps make no note.
	for at, left := last-1, 256; s.steps[at].previous >= 0 && left > 0; at, left = s.steps[at].previous, left-1 {
		t.tell(b.nodes[s.steps[at].node])
	}
	t.finishCalls()

	source := b.nodes[s.steps[last-1].source]
	if source.kind == branchNode {
		t.tell(source)
	}
	cause, note := t.describe(source)
	return Trail{cause, append(slices.Concat(t.calls, t.steps), note), t.cure(source.cause), t.branches}
}

// teller turns steps into notes, from the instruction backwards.
type teller struct {
	*builder
	site         spirv.Inst
	calls, steps []Note
	outermost    program.FuncID // the function that holds the last of the calls
	exit         string         // how the others get away from the instruction, if they do
	branches     []spirv.Index  // that have been told
	loop         bool           // the first of those decides how long a loop runs
	mixed        bool           // it has been told that WGSL does not keep parts apart
}

func (t *teller) note(at spirv.Index, message string) {
	if len(t.steps) < maxSteps && (len(t.steps) == 0 || t.steps[len(t.steps)-1].At != at) {
		t.steps = append(t.steps, Note{at, message})
	}
}

func (t *teller) addCall(call spirv.Inst) {
	if len(t.calls) < maxCalls {
		t.calls = append(t.calls, Note{call.Index(), t.p.FuncName(t.outermost) + " is called here"})
	}
	t.outermost = t.funcOf(call)
}

// finishCalls goes on to an entry point by any callers, where the trail did not depend on which.
func (t *teller) finishCalls() {
	for len(t.calls) < maxCalls {
		callers := t.p.Functions[t.outermost].Callers
		i := slices.IndexFunc(callers[:min(len(callers), 64)], func(c program.Call) bool { return t.runs(t.p.Inst(c.At)) })
		if i < 0 {
			return
		}
		t.addCall(t.p.Inst(callers[i].At))
	}
}

func (t *teller) tell(n node) {
	switch n.kind {
	case callSiteNode, actualInNode:
		if call := t.inst(n); t.p.Func(call.ID(2)) == t.outermost && t.outermost != program.NoFunc && !t.returnedFrom(call) {
			t.addCall(call)
		}
	case actualOutNode:
		call := t.inst(n)
		if callee := t.p.FuncName(t.p.Func(call.ID(2))); t.nodes[n.of].role == controlRole {
			t.note(call.Index(), "invocations may come back apart from this call of "+callee)
		} else {
			t.note(call.Index(), "the value comes out of this call of "+callee)
		}
	case exitNode:
		t.tellExit(cfg.BlockID(n.at), escape(n.of))
	case branchNode:
		t.tellBranch(cfg.BlockID(n.at))
	case valueNode, writeNode:
		t.tellMixing(n)
	}
}

// returnedFrom reports whether the last note is of a value out of this call.
func (t *teller) returnedFrom(call spirv.Inst) bool {
	return len(t.steps) > 0 && t.steps[len(t.steps)-1].At == call.Index()
}

func (t *teller) tellExit(id cfg.BlockID, e escape) {
	// Optimisers turn returns into breaks from a switch that has one target.
	if around := t.g.Constructs[t.g.Inside(id)].Switch; e == bySwitchBreak && len(t.g.Succs(t.g.Constructs[around].Header)) == 1 {
		e = byReturn
	}
	block := &t.g.Blocks[id]
	how := [...]string{bySwitchBreak: "break", byLoopBreak: "leave the loop", byContinue: "continue", byReturn: "return"}[e]
	if t.branches == nil && t.exit == "" {
		t.exit, t.loop = how, e == byLoopBreak
	}
	// A conditional exit is told as the branch that it is.
	if t.p.Inst(block.Last).Op() != grammar.OpBranchConditional {
		t.note(block.Last, t.byRules("some invocations "+how+" here"))
	}
}

// byRules qualifies a statement that need not be true in fact.
func (t *teller) byRules(message string) string {
	if t.WGSL {
		return "as WGSL sees it, " + message
	}
	return message
}

func (t *teller) tellBranch(block cfg.BlockID) {
	what := "this branch"
	if t.p.Inst(t.g.Blocks[block].Last).Op() == grammar.OpSwitch {
		what = "this switch"
	} else if slices.ContainsFunc(t.g.Succs(block), func(to cfg.BlockID) bool { return t.g.Exit(block, to) == cfg.LoopBreak }) {
		what, t.loop = "this loop's test", t.loop || t.branches == nil
	}
	t.branches = append(t.branches, t.g.Blocks[block].Last)
	if len(t.branches) > 1 {
		t.note(t.g.Blocks[block].Last, "that condition is decided by "+what)
		return
	}
	t.note(t.g.Blocks[block].Last, t.byRules(what+" can split the workgroup"))
}

// describe names a source, and makes the trail's last note.
func (t *teller) describe(n node) (name string, note Note) {
	in := t.sourceInst(n)
	note.At = in.Index()
	from := func(name, rest string) (string, Note) {
		note.Message = "the condition depends on " + name + rest
		return name, note
	}
	gaveUp := func(why string) (string, Note) {
		note.Message = "the analysis stops here"
		return why, note
	}
	switch n.cause {
	case input:
		return from(t.nameLoaded(in, n.path, "an input"), ", which differs between invocations")
	case atomic:
		return from("an atomic operation on "+t.nameLoaded(in, memory.Whole, "memory"), ", whose result differs between invocations")
	case perInvocation:
		return from(operationName(in), ", whose result "+t.differs()+" within a workgroup")
	case matrixElement:
		return from("an element of a cooperative matrix", ", of which each invocation has its own")
	case deviceMemory:
		return from(t.nameLoaded(in, n.path, "writable memory"), ", which is writable and so may change between two invocations' reads")
	case sharedMemory:
		return from(t.nameLoaded(in, n.path, "shared memory"), ", which may be written with no barrier between that and this read")
	case undefinedValue:
		return from("an undefined value", ", such as a variable that has not been set")
	case wgslInput, wgslShared, wgslWritable, wgslPrivate, nagaBuiltIn, nagaWritable:
		return from(t.describeInWGSL(in, n.cause))
	case unstructured:
		return gaveUp("function " + t.p.FuncName(t.p.FuncAt(in.Index())) + " has unstructured control flow")
	case unknownInstruction:
		return gaveUp("it depends on an instruction whose result the analysis does not know")
	case linkedCode:
		return gaveUp("it depends on code in another module")
	}
	return gaveUp("the analysis used up its budget for a module of this size")
}

func (t *teller) differs() string {
	if t.WGSL {
		return "WGSL takes to differ"
	}
	return "differs"
}

func operationName(in spirv.Inst) string {
	if in.Op() == grammar.OpExtInst {
		return view.ExtendedName(in)
	}
	return in.Op().String()
}

// sourceInst returns the instruction that best stands for a node.
func (t *teller) sourceInst(n node) spirv.Inst {
	switch n.kind {
	case valueNode, pooledWriteNode, actualInNode, actualOutNode:
		if in := t.inst(n); in.Exists() {
			return in
		}
	case writeNode:
		return t.p.Inst(t.SSA().Version(ssa.VersionID(n.at)).At)
	case blockNode, arrivalNode, branchNode:
		return t.p.Inst(t.g.Blocks[n.at].Last)
	case formalInNode, formalOutNode:
		return t.p.Inst(t.p.Functions[n.at].First)
	}
	return t.site
}

// nameLoaded names what an instruction reads, as its author would: "pc.size.x".
func (t *teller) nameLoaded(in spirv.Inst, part memory.Path, otherwise string) string {
	def := in.Def(2)
	switch in.Op() {
	case grammar.OpCopyMemory:
		def = in.Def(1)
	case grammar.OpImageRead, grammar.OpImageSparseRead:
		def, part = def.Def(2), memory.Whole
	}
	at := t.Memory().Pointer(def)
	variable := t.p.Inst(at.Root)
	if variable.Op() != grammar.OpVariable {
		return otherwise
	}
	name := t.p.Name(variable.Result())
	if d := t.p.Decorations(variable.Result()); name == "" && d.Is(program.HasBuiltIn) {
		name = d.BuiltIn.String()
	}
	var indexes []int
	for p := at.Part(part); p != memory.Whole; p = p.Rest() {
		if indexes = append(indexes, p.First().Number()); p.First() == memory.AnyIndex {
			indexes[len(indexes)-1] = -1
		}
	}
	if name = strings.TrimPrefix(name+t.p.Selector(variable, indexes), "."); name == "" || name[0] == '[' || name[0] <= '9' {
		return fmt.Sprintf("%s (%%%d)", otherwise, variable.Result())
	}
	return name
}

func (t *teller) cure(c cause) string {
	switch {
	case t.WGSL:
		return cureInWGSL(c)
	case c == deviceMemory:
		return "declare it read-only if nothing writes it; otherwise let one invocation copy it to shared memory, and read that after a barrier"
	case c == sharedMemory:
		return "put a barrier between the write and this read, and another before the next write"
	case c == undefinedValue:
		return "set the variable before it is tested"
	case c.verdict() != Divergent:
		return ""
	case t.site.Op() == grammar.OpEmitMeshTasksEXT:
		return "let every invocation reach one call, with counts of zero to emit nothing"
	case t.site.Op() == grammar.OpSetMeshOutputsEXT:
		return "let every invocation reach one call, with the same counts"
	case t.site.Op().Class() != grammar.ClassBarrier:
		return "let every invocation take part: a matrix of Workgroup scope is spread over them all"
	case t.loop:
		return "give the loop a bound that is the same for the whole workgroup, and guard the work inside it instead"
	case t.exit != "":
		return "do not " + t.exit + " ahead of the barrier: guard the work with the condition, and let every invocation reach the barrier"
	}
	return "move the barrier out of the branch, and keep only the work inside it"
}
