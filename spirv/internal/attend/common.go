package attend

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A value is common if a formula gives what any invocation that is not idle
// has for it, and if computing that is harmless even when all are idle. The
// formula reads nothing that a guard may have skipped: only what was uniform
// before the region, memory that cannot change, and copies of loop counters.
// The original instructions stay behind their guards.

// valueKind says how the workgroup comes by a value.
type valueKind uint8

const (
	copied    valueKind = iota // by repeating def on the operands
	given                      // def is from before the region
	input                      // by loading through the operand where the region starts
	alias                      // it is the operand
	part                       // it is the operand's part at index
	counter                    // it is the first operand when a loop starts, and the second on the next trip
	parameter                  // each caller passes one of the operands
)

type value struct {
	kind     valueKind
	def, typ spirv.Inst
	store    spirv.Inst // that gives a variable this value
	index    uint32
	operands []*value
	region   *region
	loop     cfg.ConstructID // a counter's

	users  []*value
	varies bool
	needed bool
	id     spirv.ID // of a counter's variable, an input or a parameter, once it is built
}

func (v *value) first() *value { return v.operands[0] }
func (v *value) next() *value  { return v.operands[1] }

// valueKey names the result of an instruction, or a version of a variable.
type valueKey struct {
	region  *region
	def     spirv.Index
	cell    ssa.CellID
	version ssa.VersionID
}

// common is the graph of the values that conditions depend on.
type common struct {
	byKey      map[valueKey]*value
	values     []*value
	queue      []func() // what is yet to be traced, so that nothing recurses
	asked      questions
	varying    *value
	conditions map[spirv.Index]*value // by branch
	loops      map[cfg.ConstructID]*loop
}

func newCommon() common {
	return common{
		byKey: map[valueKey]*value{}, varying: &value{varies: true},
		conditions: map[spirv.Index]*value{}, loops: map[cfg.ConstructID]*loop{},
	}
}

// maxFormula bounds the steps of a formula, since it is repeated wherever it is needed.
const maxFormula = 128

// findCommonConditions takes all to be common until something that they depend on is not.
func (p *planner) findCommonConditions() {
	for _, f := range p.functions {
		for _, r := range f.regions {
			for at := r.first; at < r.end; at++ {
				if branch := p.p.Inst(p.block(at).Last); p.block(at).Reachable() && len(p.g.Succs(p.order[at])) > 1 {
					p.conditions[branch.Index()] = p.valueOf(r, branch.Def(0), branch)
				}
			}
		}
	}
	for i := 0; i < len(p.queue); i++ {
		p.queue[i]()
	}
	p.asked.answer(p.in)
	work := []*value{p.varying}
	for _, v := range p.values {
		if v.varies || v.stepsLeft(maxFormula) < 0 {
			v.varies, work = true, append(work, v)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, user := range work[i].users {
			if !user.varies {
				user.varies, work = true, append(work, user)
			}
		}
	}
}

// stepsLeft takes those of a value's formula from a budget.
func (v *value) stepsLeft(budget int) int {
	budget--
	if v.kind == counter || v.kind == parameter {
		return budget
	}
	for _, operand := range v.operands {
		if budget >= 0 {
			budget = operand.stepsLeft(budget)
		}
	}
	return budget
}

// need notes that a common value will be computed, so that what it reads is provided.
func (p *planner) need(root *value) {
	for work := []*value{root}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.needed {
			continue
		}
		v.needed, work = true, append(work, v.operands...)
		if v.kind != given && v.kind != input {
			v.region.shared = append(v.region.shared, v.def, v.store)
		}
		switch v.kind {
		case input:
			v.region.inputs = append(v.region.inputs, v)
		case parameter:
			v.region.function.parameters = append(v.region.function.parameters, v)
		case counter:
			l := p.loopNamed(v.loop)
			l.counters = append(l.counters, v)
		}
	}
}

func (c *common) once(key valueKey, typ spirv.Inst, trace func(*value)) *value {
	v := c.byKey[key]
	if v == nil {
		v = &value{typ: typ, region: key.region}
		c.byKey[key], c.values = v, append(c.values, v)
		c.queue = append(c.queue, func() { trace(v) })
	}
	return v
}

// questions holds values that are common only if something of the original is uniform.
type questions struct {
	values []*value
	about  []uniform.Value
}

func (q *questions) add(v *value, about uniform.Value) {
	q.values, q.about = append(q.values, v), append(q.about, about)
}

func (q *questions) answer(in uniform.Input) {
	for i, same := range uniform.Same(in, q.about) {
		q.values[i].varies = q.values[i].varies || !same
	}
}

func (v *value) become(kind valueKind, operands ...*value) {
	v.kind, v.operands = kind, operands
	for _, operand := range operands {
		operand.users = append(operand.users, v)
	}
}

// stale reports whether something is used after the loop that defines it. An
// invocation that left early keeps an older value than the workgroup has by then.
func (p *planner) stale(r *region, def, user spirv.Inst) bool {
	if !p.within(r, def) {
		return false
	}
	loop := p.loopOf(p.g.BlockOf(def))
	return loop != cfg.NoConstruct && !p.holds(loop, p.placeOf(user))
}

// valueOf returns what an instruction yields, as another one sees it.
func (p *planner) valueOf(r *region, def, user spirv.Inst) *value {
	if def.Op() == grammar.OpUndef || p.stale(r, def, user) {
		return p.varying
	}
	return p.once(valueKey{region: r, def: def.Index()}, def.Type(), func(v *value) {
		v.def = def
		_, isPointer := program.ClassOf(def)
		switch op := def.Op(); {
		case op == grammar.OpFunctionParameter && r.function.flagged:
			p.traceParameter(v, def, func(site *callSite, argument spirv.Inst) *value {
				return p.valueOf(site.region, argument, site.in)
			})
		case def.Index() < p.p.Globals || op == grammar.OpVariable:
			v.become(given)
		case !p.within(r, def):
			v.become(given)
			if !isPointer { // Those who take a pointer see to it that its indexes are constants.
				p.asked.add(v, uniform.Value{Def: def})
			}
		case op == grammar.OpPhi:
			p.tracePhi(v, def)
		case op == grammar.OpLoad && memory.SpaceOf(view.Load(def).Pointer()) == memory.Own:
			v.become(alias, p.contents(r, view.Load(def).Pointer(), def))
		case p.harmless(def):
			p.traceOperands(v, def)
		default:
			v.varies = true
		}
	})
}

func (p *planner) traceOperands(v *value, def spirv.Inst) {
	var operands []*value
	for o := range def.Operands() {
		if o.Kind == grammar.KindIdRef {
			operands = append(operands, p.valueOf(v.region, def.Def(o.Arg), def))
		}
	}
	v.become(copied, operands...)
	if def.Op() == grammar.OpLoad {
		p.asked.add(v, uniform.Value{Def: def, Anywhere: true})
	}
}

// maxParameters bounds those that a function gains, and the work for each of its calls.
const maxParameters = 32

// traceParameter is for a parameter or a Private variable, which each caller has under some name.
func (p *planner) traceParameter(v *value, root spirv.Inst, actual func(*callSite, spirv.Inst) *value) {
	f := v.region.function
	f.traced++
	if f.traced > maxParameters {
		v.varies = true
		return
	}
	number := -1
	for i, at := range p.p.Parameters(f.id) {
		if at == root.Index() {
			number = i
		}
	}
	var operands []*value
	for _, site := range f.callers {
		name := root
		if number >= 0 {
			name = view.Call(site.in).Argument(number)
		}
		operands = append(operands, actual(site, name))
	}
	v.become(parameter, operands...)
	v.varies = !isPlain(v.typ)
}

func (p *planner) tracePhi(v *value, phi spirv.Inst) {
	incoming := map[cfg.BlockID]spirv.Inst{}
	for def, label := range view.Phi(phi).Incoming() {
		incoming[p.g.BlockOf(label)] = def
	}
	p.traceChoice(v, p.g.BlockOf(phi), func(from cfg.BlockID, last spirv.Inst) *value {
		return p.valueOf(v.region, incoming[from], last)
	})
}

// traceChoice is for a value that depends on the way into a block. Only at a
// loop's header do all who are not idle come the same way.
func (p *planner) traceChoice(v *value, block cfg.BlockID, by func(from cfg.BlockID, last spirv.Inst) *value) {
	v.loop = p.g.Blocks[block].Heads
	var entering, returning []*value
	for _, pred := range p.g.Preds(block) {
		if !p.g.Blocks[pred].Reachable() {
			continue
		}
		operand := by(pred, p.p.Inst(p.g.Blocks[pred].Last))
		if pred == p.g.Constructs[v.loop].Latch {
			returning = append(returning, operand)
		} else {
			entering = append(entering, operand)
		}
	}
	switch {
	case len(entering) != 1 || !isPlain(v.typ):
		v.varies = true
	case returning == nil:
		v.become(alias, entering[0])
	default:
		v.become(counter, entering[0], returning[0])
	}
}

// contents returns what a pointer to a Function or Private variable points to, just before an instruction.
func (p *planner) contents(r *region, pointer, user spirv.Inst) *value {
	cell, ok := p.cellOf(pointer, user)
	if !ok {
		return p.varying
	}
	form := p.facts.SSA()
	id := form.Reaching(cell, p.g.BlockOf(user), user.Index())
	var version ssa.Version
	var at spirv.Inst
	if id != ssa.Initial {
		version = form.Version(id)
		at = p.p.Inst(version.At)
	}
	if p.stale(r, at, user) {
		return p.varying
	}
	_, typ, _ := program.Pointee(pointer)
	return p.once(valueKey{region: r, cell: cell, version: id}, typ, func(v *value) {
		switch {
		case id == ssa.Initial && r.function.flagged:
			p.traceInitial(v, form.Cell(cell))
		case !p.within(r, at):
			v.become(input, p.valueOf(r, pointer, pointer))
			p.asked.add(v, uniform.Value{Def: pointer, Before: user})
			if sources := p.search().stored(pointer, user); len(sources) == 1 {
				v.def = sources[0]
			}
		case version.Kind == ssa.Phi:
			p.traceChoice(v, version.Block, func(_ cfg.BlockID, last spirv.Inst) *value { return p.contents(r, pointer, last) })
		case at.Op() == grammar.OpStore:
			p.traceStore(v, at, form.Cell(cell).Path)
		default:
			v.varies = true
		}
	})
}

func (p *planner) cellOf(pointer, user spirv.Inst) (ssa.CellID, bool) {
	at := p.facts.Memory().Pointer(pointer)
	if memory.SpaceOf(pointer) != memory.Own || !fixed(at) || p.facts.SSA().Pooled(at.Root) {
		return 0, false
	}
	return p.facts.SSA().Find(ssa.Cell{Path: at.Path, Root: at.Root, Func: p.p.FuncAt(user.Index())})
}

// fixed reports whether all the indexes of a pointer are constants.
func fixed(at memory.Pointer) bool {
	overlap, _ := at.Overlap(at.Path)
	return at.Root != 0 && overlap == memory.Total
}

func (p *planner) traceStore(v *value, store spirv.Inst, path memory.Path) {
	v.store = store
	overlap, rest := p.facts.Memory().Pointer(view.Store(store).Pointer()).Overlap(path)
	switch {
	case overlap != memory.Total || rest.Rest() != memory.Whole:
		v.varies = true
	case rest == memory.Whole:
		v.become(alias, p.valueOf(v.region, view.Store(store).Value(), store))
	default:
		v.index = uint32(rest.First().Number())
		v.become(part, p.valueOf(v.region, view.Store(store).Value(), store))
	}
}

// traceInitial is for a variable as a flagged function finds it.
func (p *planner) traceInitial(v *value, cell ssa.Cell) {
	root := p.p.Inst(cell.Root)
	isLocal := root.Op() == grammar.OpVariable && cell.Root >= p.p.Globals
	switch initializer := view.Variable(root).Initializer(); {
	case cell.Path != memory.Whole, isLocal && !initializer.Exists():
		v.varies = true
	case isLocal:
		v.become(alias, p.valueOf(v.region, initializer, root))
	default:
		p.traceParameter(v, root, func(site *callSite, pointer spirv.Inst) *value {
			return p.contents(site.region, pointer, site.in)
		})
	}
}

// isPlain reports whether any function may have a variable of a type, and need not fear that it soon overflows.
func isPlain(typ spirv.Inst) bool {
	if typ.Op() == grammar.OpTypeVector {
		typ = typ.Def(1)
	}
	const width = 1
	isNumber := typ.Op() == grammar.OpTypeInt || typ.Op() == grammar.OpTypeFloat
	return typ.Op() == grammar.OpTypeBool || isNumber && typ.Arg(width) >= 32
}
