package uniform

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
)

// nodeID is a node's place in builder.nodes.
type nodeID int32

const (
	// same is the node of anything that is plainly the same for everyone.
	same nodeID = iota
	// undefined is the node of every undefined value.
	undefined
)

// kind says what a node stands for, and so what its fields at and of mean.
type kind uint8

const (
	leafNode kind = iota // depends on nothing

	// Who gets to a place. at is a block, unless stated.
	blockNode     // its start
	approachNode  // a loop's header, from outside
	branchNode    // one successor rather than another
	arrivalNode   // it by one edge rather than another
	exitNode      // out of its construct, by the escape of
	escapeNode    // out of construct at, by the escape of
	afterCallNode // past the call at
	enteredNode   // into function at
	callSiteNode  // to the call at, counting all the calls that lead there
	siteNode      // to the node of, likewise

	// Values. at is an instruction, and the node is one path of it.
	valueNode
	writeNode       // a cell after a write; at is the version
	phiNode         // a cell at the start of a block, likewise
	pooledWriteNode // what instruction at writes through its argument of
	poolNode        // the contents of every variable that is not followed

	// Calls. at is a function for formals and a call for actuals, whose of is the formal.
	formalInNode  // the parameter or cell on entry; see builder.formalIn
	formalOutNode // the result, a cell or the control flow on return
	actualInNode
	actualOutNode
)

// node is one fact that either is or is not the same for all invocations.
type node struct {
	path  memory.Path
	at    int32
	of    int32
	users int32 // the first of the edges to the nodes that depend on it
	kind  kind
	role  role
	cause cause // set for a source
}

type edge struct {
	to   nodeID
	next int32
}

// key finds the nodes that have no table of their own.
type key struct {
	path   memory.Path
	at, of int32
	kind   kind
	role   role
}

func (n *node) key() key { return key{n.path, n.at, n.of, n.kind, n.role} }

// The budget, in units of about one instruction looked at. Its floor covers
// any ordinary shader, however it is written.
const (
	fuelFloor   = 4 << 20
	fuelPerInst = 48
	nodeCost    = 8
	edgeCost    = 2
)

// builder grows the graph. Asking for a node only queues it, and expandAll
// works the queue off, so nothing recurses.
type builder struct {
	Input
	p           *program.Program
	g           *cfg.Graph
	question    Question
	hasMatrices bool
	// usesAll is set if values are looked at even on the paths that never used them.
	usesAll bool
	fuel    int

	nodes   []node
	edges   []edge
	sources []nodeID
	current nodeID // the one being expanded

	byKey   map[key]nodeID
	values  []nodeID // by instruction, for the whole value
	blocks  []blockNodes
	entered []nodeID // by function
	escapes *escapeIndex

	traits   []traits     // by function
	waits    []uint8      // by function, for Regrouped: 1 if it or a callee has a barrier
	versions []nodeID     // by ssa.VersionID
	shared   []sharedLoad // loads that may turn out to be broadcasts
	buffer   []nodeID     // scratch for a phi's operands
}

type blockNodes struct{ start, approach, branch, arrival, site nodeID }

// traits is what the entry points that reach a function have.
type traits uint8

const (
	spreadX traits = 1 << iota // more than one invocation along this axis
	spreadY
	spreadZ
	live
	// loose: an entry point that does not ask for maximal reconvergence.
	loose

	spreadAll = spreadX | spreadY | spreadZ
)

func newBuilder(in Input, question Question) *builder {
	p := in.Program
	b := &builder{
		p: p, g: in.Graph, Input: in, question: question, hasMatrices: memory.HasMatrices(p),
		fuel:  fuelFloor + fuelPerInst*p.Len(),
		nodes: make([]node, 2, 32), edges: make([]edge, 1, 32), byKey: map[key]nodeID{},
		blocks: make([]blockNodes, len(in.Graph.Blocks)), entered: make([]nodeID, len(p.Functions)),
		traits: make([]traits, len(p.Functions)),
	}
	for _, entry := range p.Entries {
		t := live
		if in.WGSL {
			t |= spreadAll
		}
		for axis, extent := range in.Constants.WorkgroupSize(entry.Func) {
			if extent.Size != 1 || extent.Open || entry.Stage == grammar.ExecutionModelTessellationControl {
				t |= spreadX << axis
			}
		}
		if !p.MaximallyReconverges(entry.Func) {
			t |= loose
		}
		if entry.Func != program.NoFunc {
			b.traits[entry.Func] |= t
		}
	}
	if p.Has(grammar.CapabilityLinkage) {
		for f := range b.traits {
			if b.exported(program.FuncID(f)) {
				b.traits[f] = live | loose | spreadAll
			}
		}
	}
	program.SpreadDown(p, b.traits)
	if question == Regrouped {
		b.waits = waitingFunctions(p)
	}
	return b
}

// exported reports whether code in another module may call a function.
func (b *builder) exported(f program.FuncID) bool {
	return b.p.Has(grammar.CapabilityLinkage) && b.p.Decorations(b.p.Inst(b.p.Functions[f].First).Result()).Is(program.Linked)
}

func (b *builder) funcOf(in spirv.Inst) program.FuncID { return b.g.Blocks[b.g.BlockOf(in)].Func }

// runs reports whether any entry point can get to an instruction.
func (b *builder) runs(in spirv.Inst) bool {
	block := &b.g.Blocks[b.g.BlockOf(in)]
	return block.Reachable() && b.traits[block.Func]&live != 0
}

// edgesHidden reports whether a block ends in an unknown instruction. It may
// branch anywhere, so no block or call can be taken for dead.
func (b *builder) edgesHidden() bool {
	return slices.ContainsFunc(b.p.Unknown, func(site program.Site) bool {
		in := b.p.Inst(site.At)
		block := b.g.BlockOf(in)
		return block != cfg.NoBlock && b.g.Blocks[block].Last == site.At && b.runs(in)
	})
}

// spread returns the axes along which the invocations that run in may differ.
func (b *builder) spread(in spirv.Inst) traits { return b.traits[b.funcOf(in)] & spreadAll }

func (b *builder) add(n node) nodeID {
	b.fuel -= nodeCost
	b.nodes = append(roomy(b.nodes, b.p.Len()), n)
	return nodeID(len(b.nodes) - 1)
}

// roomy gives a list that has proved long all the room that it is likely to
// need. Room that is never used costs no memory, whereas each step of growing
// by append would copy the list and leave the old one behind.
func roomy[T any](list []T, instructions int) []T {
	if len(list) < cap(list) || len(list) < 1<<14 {
		return list
	}
	return append(make([]T, 0, max(2*len(list), 3*instructions)), list...)
}

// once returns the node in a slot, making it if the slot is empty.
func (b *builder) once(slot *nodeID, n node) nodeID {
	if *slot == same {
		*slot = b.add(n)
	}
	return *slot
}

// keyed returns the one node that looks like n.
func (b *builder) keyed(n node) nodeID {
	id, ok := b.byKey[n.key()]
	if !ok {
		id = b.add(n)
		b.byKey[n.key()] = id
	}
	return id
}

func (b *builder) link(from, to nodeID) {
	b.fuel -= edgeCost
	b.edges = append(roomy(b.edges, b.p.Len()), edge{to, b.nodes[from].users})
	b.nodes[from].users = int32(len(b.edges) - 1)
}

// dependOn makes the current node depend on another. An undefined value is
// passed over: it is what compilers give a phi for a path that never uses it.
func (b *builder) dependOn(on nodeID) {
	if on == undefined && b.usesAll {
		b.source(undefinedValue)
	}
	if on != same && on != undefined {
		b.link(on, b.current)
	}
}

// use is dependOn for an operand that is certain to be looked at.
// WGSL has zero where SPIR-V has an undefined value.
func (b *builder) use(on nodeID) {
	if on == undefined && !b.WGSL {
		b.source(undefinedValue)
	}
	b.dependOn(on)
}

// source marks the current node as differing between invocations in its own right.
func (b *builder) source(c cause) { b.markSource(b.current, c) }

func (b *builder) markSource(id nodeID, c cause) {
	n := &b.nodes[id]
	if n.cause == noCause {
		b.sources = append(b.sources, id)
	}
	if c.verdict() > n.cause.verdict() {
		n.cause = c
	}
}

// expandAll gives every node its dependencies, nearest to the question first.
func (b *builder) expandAll() {
	for b.current = undefined + 1; int(b.current) < len(b.nodes); b.current++ {
		if n := b.nodes[b.current]; b.fuel >= 0 {
			b.expand(n)
		} else if n.kind != leafNode {
			b.source(outOfFuel)
		}
	}
}

func (b *builder) expand(n node) {
	switch n.kind {
	case blockNode:
		b.expandBlock(cfg.BlockID(n.at))
	case branchNode:
		b.expandBranch(cfg.BlockID(n.at))
	case arrivalNode:
		b.expandArrival(cfg.BlockID(n.at))
	case approachNode:
		b.expandApproach(cfg.BlockID(n.at))
	case exitNode:
		b.dependOn(b.leaving(cfg.BlockID(n.at)))
	case escapeNode:
		b.expandEscape(cfg.ConstructID(n.at), escape(n.of))
	case afterCallNode:
		b.expandAfterCall(b.inst(n))
	case enteredNode:
		b.expandEntered(program.FuncID(n.at))
	case callSiteNode:
		b.dependOn(b.site(b.inst(n)))
	case siteNode:
		b.dependOn(nodeID(n.of))
		b.dependOn(b.enteredNode(b.g.Blocks[n.at].Func))
	case valueNode:
		b.expandValue(b.inst(n), n.path)
	case writeNode:
		b.expandWrite(b.SSA().Version(ssa.VersionID(n.at)))
	case phiNode:
		b.expandPhi(b.SSA().Version(ssa.VersionID(n.at)))
	case pooledWriteNode:
		b.dependOnWritten(ssa.Write{At: spirv.Index(n.at), Arg: n.of}, memory.Whole)
	case poolNode:
		b.expandPool()
	case formalInNode:
		b.expandFormalIn(n)
	case formalOutNode:
		b.expandFormalOut(n)
	case actualInNode:
		b.expandActualIn(b.inst(n), b.nodes[n.of])
	case actualOutNode:
		b.dependOn(nodeID(n.of))
	}
}

func (b *builder) inst(n node) spirv.Inst { return b.p.Inst(spirv.Index(n.at)) }
