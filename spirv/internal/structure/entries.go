package structure

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// use is a function's first use of a global variable.
type use struct {
	f        program.FuncID
	variable spirv.Index
}

// listed reports whether entry points must list the variables of a storage class.
func (c *checker) listed(class grammar.StorageClass) bool {
	return class == grammar.StorageClassInput || class == grammar.StorageClassOutput || c.p.Version() >= grammar.V1_4 && class != grammar.StorageClassFunction
}

func (c *checker) noteUse(variable spirv.Inst) {
	if g := &c.globals[variable.Index()]; g.lastUser != c.fn.id+1 {
		g.lastUser = c.fn.id + 1
		if c.listed(grammar.StorageClass(variable.Arg(2))) && !c.suspect[variable.Index()] {
			c.uses = append(c.uses, use{c.fn.id, variable.Index()})
		}
	}
}

// entryFacts is what is known of a function that is an entry point.
type entryFacts struct {
	stages uint32 // a bit for each stage of core SPIR-V, and one for all others
	origin bool
	sized  bool
}

const otherStage = 1 << 31

func stageBit(stage grammar.ExecutionModel) uint32 {
	if stage > grammar.ExecutionModelKernel {
		return otherStage
	}
	return 1 << stage
}

func (c *checker) entryPoints() {
	if len(c.p.Entries) == 0 && len(c.p.Unknown) == 0 && !c.hasAny(grammar.CapabilityLinkage, grammar.CapabilityGraphARM, grammar.CapabilitySpecConditionalINTEL) {
		c.add(Problem{Kind: EntryPoint, Offset: c.p.Inst(0).Offset(), sound: true}, "the module has no entry point, and does not declare the capability Linkage")
	}
	facts := make([]entryFacts, len(c.p.Functions))
	for _, entry := range c.p.Entries {
		if entry.Func != program.NoFunc {
			facts[entry.Func].stages |= stageBit(entry.Stage)
		}
	}
	for _, at := range c.modes {
		c.in = c.p.Inst(at)
		c.executionMode(facts)
	}
	type identity struct {
		stage grammar.ExecutionModel
		name  string
	}
	seen := map[identity]bool{}
	for _, entry := range c.p.Entries {
		c.in = c.p.Inst(entry.At)
		if len(c.p.Entries) > 1 {
			id := identity{entry.Stage, c.in.Text(2)}
			if seen[id] {
				c.forbid(EntryPoint, "", "repeats the name %q for the stage %v", clip(id.name), id.stage)
			}
			seen[id] = true
		}
		if entry.Func != program.NoFunc {
			c.entryFunction(entry, facts[entry.Func])
		} else if def := c.in.Def(1); def.Exists() {
			c.fail(EntryPoint, "needs a function, but %v is an %v", def.Result(), def.Op())
		}
	}
	c.interfaces()
}

func (c *checker) entryFunction(entry program.Entry, facts entryFacts) {
	f := c.in.Def(1)
	switch {
	case c.suspect[f.Index()]:
	case f.Type().Op() != grammar.OpTypeVoid:
		c.fail(EntryPoint, "names %v, which must return void", f.Result())
	case entry.Stage != grammar.ExecutionModelKernel && len(f.Def(3).Args()) > 2:
		c.fail(EntryPoint, "names %v, which must have no parameters", f.Result())
	case len(c.p.Functions[entry.Func].Callers) > 0:
		c.fail(EntryPoint, "names %v, which is also called as a function", f.Result())
	case entry.Stage == grammar.ExecutionModelFragment && !facts.origin:
		c.forbid(EntryPoint, "", "of a fragment shader needs the execution mode OriginUpperLeft or OriginLowerLeft")
	case entry.Stage == grammar.ExecutionModelGLCompute && c.vulkan && !facts.sized && !c.workgroupSize:
		c.forbid(EntryPoint, "None-10685", "of a compute shader needs a workgroup size: LocalSize, LocalSizeId or the WorkgroupSize built-in")
	}
}

func (c *checker) executionMode(facts []entryFacts) {
	in, mode := c.in, grammar.ExecutionMode(c.in.Arg(1))
	f := c.p.Func(in.ID(0))
	if f == program.NoFunc || facts[f].stages == 0 {
		if !c.p.Has(grammar.CapabilitySpecConditionalINTEL) && c.count[EntryPoint] == 0 {
			c.forbid(EntryPoint, "", "is for %v, which is not an entry point", in.ID(0))
		}
		return
	}
	e, known := grammar.KindExecutionMode.Enumerant(uint32(mode))
	takesIDs := len(e.Parameters) > 0 && e.Parameters[0].Kind.Category() == grammar.CategoryID
	switch {
	case known && takesIDs != (in.Op() == grammar.OpExecutionModeId):
		c.forbid(EntryPoint, "", "cannot set %v, which needs %v", mode, choose(takesIDs, grammar.OpExecutionModeId, grammar.OpExecutionMode))
	case facts[f].stages&^stagesOf(mode) != 0:
		c.forbid(EntryPoint, "", "%v is not for the stage of %v", mode, in.ID(0))
	case c.vulkan && mode == grammar.ExecutionModeOriginLowerLeft:
		c.forbid(EntryPoint, "OriginLowerLeft-04653", "%v is not allowed in %v", mode, c.env)
	}
	switch mode {
	case grammar.ExecutionModeOriginUpperLeft, grammar.ExecutionModeOriginLowerLeft:
		facts[f].origin = true
	case grammar.ExecutionModeLocalSize:
		facts[f].sized = true
		if (in.Arg(2) == 0 || in.Arg(3) == 0 || in.Arg(4) == 0) && !c.workgroupSize {
			c.forbid(EntryPoint, "", "LocalSize cannot be 0 in any dimension")
		}
	case grammar.ExecutionModeLocalSizeId:
		facts[f].sized = true
		for arg := 2; arg < len(in.Args()); arg++ {
			if size := in.Def(arg); size.Exists() && !isConstant(size.Op()) {
				c.fail(EntryPoint, "LocalSizeId needs constants, but %v is an %v", size.Result(), size.Op())
			}
		}
	case grammar.ExecutionModeTileShadingRateQCOM:
		facts[f].sized = true
	}
}

// onlyIn checks that no other stage reaches the instruction.
func (c *checker) onlyIn(allowed grammar.ExecutionModel) {
	for _, stage := range c.p.Stages(c.fn.id) {
		if stage != allowed {
			c.forbid(EntryPoint, "", "is for %v shaders, but a %v shader reaches it", allowed, stage)
			return
		}
	}
}

// stagesOf returns the stages that may have an execution mode.
func stagesOf(mode grammar.ExecutionMode) uint32 {
	const tessellation = 1<<grammar.ExecutionModelTessellationControl | 1<<grammar.ExecutionModelTessellationEvaluation
	switch mode {
	case grammar.ExecutionModeInvocations, grammar.ExecutionModeInputPoints, grammar.ExecutionModeInputLines, grammar.ExecutionModeInputLinesAdjacency,
		grammar.ExecutionModeInputTrianglesAdjacency, grammar.ExecutionModeOutputLineStrip, grammar.ExecutionModeOutputTriangleStrip:
		return 1 << grammar.ExecutionModelGeometry
	case grammar.ExecutionModeSpacingEqual, grammar.ExecutionModeSpacingFractionalEven, grammar.ExecutionModeSpacingFractionalOdd,
		grammar.ExecutionModeVertexOrderCw, grammar.ExecutionModeVertexOrderCcw, grammar.ExecutionModePointMode, grammar.ExecutionModeQuads, grammar.ExecutionModeIsolines:
		return tessellation
	case grammar.ExecutionModeTriangles, grammar.ExecutionModeOutputVertices, grammar.ExecutionModeOutputPoints:
		return tessellation | 1<<grammar.ExecutionModelGeometry | otherStage
	case grammar.ExecutionModePixelCenterInteger, grammar.ExecutionModeOriginUpperLeft, grammar.ExecutionModeOriginLowerLeft, grammar.ExecutionModeEarlyFragmentTests,
		grammar.ExecutionModeDepthReplacing, grammar.ExecutionModeDepthGreater, grammar.ExecutionModeDepthLess, grammar.ExecutionModeDepthUnchanged:
		return 1 << grammar.ExecutionModelFragment
	case grammar.ExecutionModeLocalSize, grammar.ExecutionModeLocalSizeId:
		return 1<<grammar.ExecutionModelGLCompute | 1<<grammar.ExecutionModelKernel | otherStage
	}
	return ^uint32(0)
}

// maxTraced is how many entry points have their interfaces compared with what
// they use. Each 64 of them cost one pass over the call graph.
const maxTraced = 16384

// interfaces checks the variables that entry points list.
func (c *checker) interfaces() {
	var order []program.FuncID
	if len(c.uses) > 0 {
		order = c.p.CallersFirst()
	}
	// A bit for each entry point of a batch: by function those that reach it,
	// and by variable those that list it.
	reach, lists := make([]uint64, len(c.p.Functions)), map[spirv.Index]uint64{}
	for start := 0; start < len(c.p.Entries); start += 64 {
		batch := c.p.Entries[start:min(start+64, len(c.p.Entries))]
		if start > 0 {
			lists = map[spirv.Index]uint64{}
		}
		for bit, entry := range batch {
			c.in = c.p.Inst(entry.At)
			c.interfaceList(lists, 1<<bit)
		}
		switch {
		case len(c.uses) == 0 || start > maxTraced:
		case start == maxTraced:
			c.add(Problem{Kind: Limit, Offset: c.p.Inst(batch[0].At).Offset(), Warning: true},
				"only the first %d entry points are checked for variables that they use but do not list", maxTraced)
		default:
			c.unlisted(batch, order, reach, lists)
		}
	}
}

func (c *checker) interfaceList(lists map[spirv.Index]uint64, bit uint64) {
	for o := range c.in.Operands() {
		if o.Arg < 2 || o.Kind != grammar.KindIdRef {
			continue
		}
		switch v := c.in.Def(o.Arg); {
		case !v.Exists() || c.suspect[v.Index()]:
		case !isVariable(v.Op()):
			c.forbid(EntryPoint, "", "lists %v, which is an %v and not a variable", v.Result(), v.Op())
		case !c.listed(grammar.StorageClass(v.Arg(2))):
			c.forbid(EntryPoint, "", "cannot list %v, a variable of the storage class %v, in SPIR-V %v", v.Result(), grammar.StorageClass(v.Arg(2)), c.p.Version())
		case lists[v.Index()]&bit != 0 && c.p.Version() >= grammar.V1_4:
			c.forbid(EntryPoint, "", "lists %v twice", v.Result())
		default:
			lists[v.Index()] |= bit
		}
	}
}

func (c *checker) unlisted(batch []program.Entry, order []program.FuncID, reach []uint64, lists map[spirv.Index]uint64) {
	clear(reach)
	for bit, entry := range batch {
		if entry.Func != program.NoFunc && !c.suspect[entry.At] {
			reach[entry.Func] |= 1 << bit
		}
	}
	for _, f := range order {
		for _, call := range c.p.Functions[f].Calls {
			reach[call.Callee] |= reach[f]
		}
	}
	for _, u := range c.uses {
		if reach[u.f] == 0 || c.count[EntryPoint] == maxProblems {
			continue
		}
		for missing := reach[u.f] &^ lists[u.variable]; missing != 0; missing &= missing - 1 {
			lists[u.variable] |= missing
			c.in = c.p.Inst(batch[bits.TrailingZeros64(missing)].At)
			c.forbid(EntryPoint, "", "does not list the variable %v, which it uses", c.p.Inst(u.variable).Result())
		}
	}
}
