package placement

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/source"
)

// pointID numbers the points in the order of their making.
type pointID int32

// point is where a barrier can stand. One stands for all the places between
// two accesses or calls of a block, since a barrier does the same at each.
type point struct {
	id    pointID
	at    spirv.Index // the instruction behind it
	block cfg.BlockID
	depth
	// fenced is set behind a fence, which is where its author would have waited.
	fenced bool
	// openPairs counts those that it parts, of the pairs which may race but have not been seen to.
	openPairs int

	safety   safety
	obstacle error // why it is barred
}

// depth is how far inside something lies, by the deepest way to call its function.
type depth struct {
	loops   int32
	nesting int32 // constructs of all kinds, and calls
}

func (d depth) plus(other depth) depth {
	return depth{d.loops + other.loops, d.nesting + other.nesting}
}

// layout is the shape of a module's code, as far as it bears on points.
type layout struct {
	program *program.Program
	graph   *cfg.Graph
	memory  *memory.Table
	source  *source.Map

	ranks          []int32       // by block: its place in its function's order
	exits          []cfg.BlockID // by construct: the first merge block that all who are in it come to
	constructDepth []depth
	functionDepth  []depth
	points         map[cfg.BlockID][]*point
	foundBy        []*walk // by point: the last to find it
}

func newLayout(f *facts.Cache) *layout {
	p, g := f.Program(), f.Graph()
	l := &layout{
		program: p, graph: g, memory: f.Memory(), source: f.Source(),
		ranks: make([]int32, len(g.Blocks)), exits: make([]cfg.BlockID, len(g.Constructs)),
		constructDepth: make([]depth, len(g.Constructs)), functionDepth: make([]depth, len(p.Functions)),
		points: map[cfg.BlockID][]*point{},
	}
	for _, function := range g.Functions {
		for rank, block := range function.Order {
			l.ranks[block] = int32(rank)
		}
	}
	for id := cfg.NoConstruct + 1; int(id) < len(g.Constructs); id++ {
		l.addConstruct(id)
	}
	for _, caller := range p.CallersFirst() {
		for _, call := range p.Functions[caller].Calls {
			here, callee := l.depthOf(l.blockOf(call.At)), &l.functionDepth[call.Callee]
			*callee = depth{max(callee.loops, here.loops), max(callee.nesting, here.nesting+1)}
		}
	}
	return l
}

func (l *layout) addConstruct(id cfg.ConstructID) {
	g := l.graph
	c := &g.Constructs[id]
	own := depth{nesting: 1}
	// Compilers wrap code in a loop that never repeats, in order to break out of it.
	if c.Kind == cfg.Loop && g.Blocks[c.Latch].Reachable() {
		own.loops = 1
	}
	l.constructDepth[id] = l.constructDepth[c.Parent].plus(own)
	l.exits[id] = l.exits[c.Parent]
	if c.Kind != cfg.Continuing && g.Sealed()[id] {
		l.exits[id] = g.Blocks[c.Header].Merge
	}
}

func (l *layout) blockOf(at spirv.Index) cfg.BlockID { return l.graph.BlockOf(l.program.Inst(at)) }

func (l *layout) depthOf(id cfg.BlockID) depth {
	block := &l.graph.Blocks[id]
	return l.functionDepth[block.Func].plus(l.constructDepth[block.Construct])
}

// pointsOf returns those of a block, in order.
func (l *layout) pointsOf(id cfg.BlockID) []*point {
	points, known := l.points[id]
	if known {
		return points
	}
	var gap []spirv.Index // the places since the last access, call or barrier
	previous := l.graph.Blocks[id].Label
	first, end := l.body(id)
	lastUses := l.sampledImageUses(first, end)
	var heldUntil spirv.Index
	for in := range l.program.Range(first, end+1) {
		at := in.Index()
		if at > heldUntil && !isDebug(in) {
			gap = append(gap, at)
		}
		heldUntil = max(heldUntil, lastUses[in.Result()])
		if at != end && !l.bearsOnOrder(in) {
			continue
		}
		// What would stand ahead of a barrier can stand behind it, where no later pass takes its landmark away.
		if len(gap) > 0 && !isBarrier(in) {
			points = append(points, l.newPoint(id, gap, previous))
		}
		gap, previous = gap[:0], at
	}
	l.points[id] = points
	return points
}

func (l *layout) newPoint(block cfg.BlockID, gap []spirv.Index, previous spirv.Index) *point {
	p := &point{id: pointID(len(l.foundBy)), at: l.lineStart(gap, previous), block: block, depth: l.depthOf(block)}
	p.fenced = l.program.Inst(previous).Op() == grammar.OpMemoryBarrier
	l.foundBy = append(l.foundBy, nil)
	return p
}

// body returns the first and the last instruction of a block that another may be put ahead of.
func (l *layout) body(id cfg.BlockID) (first, end spirv.Index) {
	block := &l.graph.Blocks[id]
	first, end = block.Label+1, block.Last
	for in := range l.program.Range(first, end) {
		extended, _ := in.ExtSet().Instruction(in.Arg(3))
		switch op := in.Op(); {
		case op == grammar.OpPhi, op == grammar.OpVariable, op == grammar.OpUntypedVariableKHR,
			extended.Name == "DebugFunctionDefinition":
			first = in.Index() + 1
		case op == grammar.OpSelectionMerge, op == grammar.OpLoopMerge:
			return first, in.Index()
		}
	}
	return first, end
}

// sampledImageUses returns the last use of each OpSampledImage, from which no split may part it.
func (l *layout) sampledImageUses(first, end spirv.Index) map[spirv.ID]spirv.Index {
	lastUses := map[spirv.ID]spirv.Index{}
	for in := range l.program.Range(first, end) {
		if in.Op() == grammar.OpSampledImage {
			lastUses[in.Result()] = in.Index()
		}
		if len(lastUses) == 0 {
			continue
		}
		for o := range in.Operands() {
			if id := spirv.ID(o.Word); o.Kind == grammar.KindIdRef && lastUses[id] != 0 {
				lastUses[id] = in.Index()
			}
		}
	}
	return lastUses
}

// bearsOnOrder reports whether it can matter on which side of an instruction a barrier stands.
func (l *layout) bearsOnOrder(in spirv.Inst) bool {
	if in.Op() == grammar.OpFunctionCall || isBarrier(in) {
		return true
	}
	var room [2]memory.Access
	return slices.ContainsFunc(l.memory.Append(room[:0], in), func(a memory.Access) bool { return !a.Constant() })
}

// lineStart picks the place in a gap at which the line of the previous instruction has ended, if it does.
func (l *layout) lineStart(gap []spirv.Index, previous spirv.Index) spirv.Index {
	line := l.source.Position(previous).Line
	for _, at := range gap {
		if other := l.source.Position(at).Line; other != line && other != 0 {
			return at
		}
	}
	return gap[0]
}

func isBarrier(in spirv.Inst) bool {
	return in.Op() == grammar.OpControlBarrier || in.Op() == grammar.OpMemoryBarrier
}

func isDebug(in spirv.Inst) bool { return in.Op().Class() == grammar.ClassDebug || in.NonSemantic() }
