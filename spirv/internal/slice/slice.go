// Package slice finds the part of a module that some instructions depend on:
// the values that they use, and the control flow that leads to them. An
// analysis can skip all else, which in a real shader is most of the arithmetic.
//
// A variable counts as a whole, and a function is the same for all its calls.
package slice

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Slice is a part of a sound module without recursion. A nil one is all of it.
type Slice struct {
	needs      []Need // by instruction
	constructs []bool
	functions  []bool
}

// Shader is an entry point under some settings, with the part of it that matters.
type Shader struct {
	Program  *program.Program
	Graph    *cfg.Graph
	Memory   *memory.Table
	Pipeline *pipeline.Pipeline
	Entry    program.Entry
	Slice    *Slice
}

// Need says how much of an instruction is wanted. Each includes those before it.
type Need uint8

// The needs.
const (
	None Need = iota
	// Reach: who gets to it.
	Reach
	// Place: also the memory that it touches.
	Place
	// All: also its result, or what it writes.
	All
)

// Criterion says what to keep.
type Criterion struct {
	// Wants returns the need for an instruction in a block, apart from what depends on it.
	Wants func(spirv.Inst) Need
	// ThroughMemory also keeps what is written to the shared memory and the buffers that are read.
	ThroughMemory bool
	// Within, unless it is nil, confines the slice to some blocks. What the others do is taken as given.
	Within func(cfg.BlockID) bool
}

// Need returns that for an instruction.
func (s *Slice) Need(at spirv.Index) Need {
	if s == nil {
		return All
	}
	return s.needs[at]
}

// Enters reports whether anything in a function is needed.
func (s *Slice) Enters(f program.FuncID) bool { return s == nil || s.functions[f] }

// Skips reports whether all who come to a construct's header may go straight to its merge block.
func (s *Slice) Skips(c cfg.ConstructID) bool {
	return s != nil && c != cfg.NoConstruct && !s.constructs[c]
}

// builder works off a list of the instructions whose need has grown.
type builder struct {
	*Slice
	Criterion
	p     *program.Program
	g     *cfg.Graph
	table *memory.Table
	form  *ssa.Form
	work  []spirv.Index

	// along holds, for a construct or a function, the branches and the inner
	// constructs that cannot be skipped once it is entered.
	along   map[region]*members
	periods []period // by block
	// writers holds the instructions that write each part of memory and are not yet needed, the latest first.
	writers map[storage][]spirv.Index
	returns [][]spirv.Index // by function
	// callsBack holds the instructions other than calls that run each function.
	callsBack map[program.FuncID][]spirv.Index
}

// region is a construct, or for NoConstruct the top level of a function.
type region struct {
	construct cfg.ConstructID
	f         program.FuncID
}

type members struct {
	branches []spirv.Index
	inner    []cfg.ConstructID
}

// storage is a class of private variables, or an object in common memory. 0 is any.
type storage struct {
	own    spirv.Index
	common spirv.ID
	shared bool
}

// Of returns the slice of a module for a criterion.
func Of(p *program.Program, g *cfg.Graph, table *memory.Table, form *ssa.Form, criterion Criterion) *Slice {
	b := &builder{
		Slice: &Slice{
			needs: make([]Need, p.Len()), constructs: make([]bool, len(g.Constructs)),
			functions: make([]bool, len(p.Functions)),
		},
		Criterion: criterion, p: p, g: g, table: table, form: form,
		along: map[region]*members{}, writers: map[storage][]spirv.Index{},
		returns: make([][]spirv.Index, len(p.Functions)), callsBack: map[program.FuncID][]spirv.Index{},
	}
	b.periods = timetable(p, g)
	b.surveyControl()
	b.surveyInstructions()
	for _, writers := range b.writers {
		slices.SortFunc(writers, func(x, y spirv.Index) int { return cmp.Compare(b.period(y).first, b.period(x).first) })
	}
	for len(b.work) > 0 {
		in := p.Inst(b.work[len(b.work)-1])
		b.work = b.work[:len(b.work)-1]
		b.follow(in)
	}
	return b.Slice
}

func (b *builder) members(c cfg.ConstructID, f program.FuncID) *members {
	key := region{c, f}
	if b.along[key] == nil {
		b.along[key] = new(members)
	}
	return b.along[key]
}

func (b *builder) surveyControl() {
	for id := range cfg.BlockID(len(b.g.Blocks)) {
		block := &b.g.Blocks[id]
		if len(b.g.Succs(id)) > 1 {
			m := b.members(b.g.Inside(id), block.Func)
			m.branches = append(m.branches, block.Last)
		}
		if id != cfg.NoBlock && b.p.Inst(block.Last).Op() == grammar.OpReturnValue {
			b.returns[block.Func] = append(b.returns[block.Func], block.Last)
		}
	}
	for id := cfg.NoConstruct + 1; int(id) < len(b.g.Constructs); id++ {
		c := &b.g.Constructs[id]
		header := &b.g.Blocks[c.Header]
		if c.Kind == cfg.Continuing || !b.g.Sealed()[id] || !b.g.Blocks[header.Merge].Reachable() {
			m := b.members(c.Parent, header.Func)
			m.inner = append(m.inner, id)
		}
	}
}

func (b *builder) surveyInstructions() {
	for _, w := range b.form.Writes() {
		// What a call writes, its callee does.
		if b.p.Inst(w.At).Op() != grammar.OpFunctionCall {
			key := storage{own: b.form.Class(w.Root)}
			b.writers[key] = append(b.writers[key], w.At)
		}
	}
	var list []memory.Access
	for in := range b.p.Range(b.p.Globals, spirv.Index(b.p.Len())) {
		if !b.g.Blocks[b.g.BlockOf(in)].Reachable() {
			continue
		}
		b.need(in, b.Wants(in))
		if !program.Understood(in) {
			b.need(in, All)
		}
		for _, f := range memory.Callbacks(b.p, in) {
			b.callsBack[f] = append(b.callsBack[f], in.Index())
		}
		if !b.ThroughMemory {
			continue
		}
		list = b.table.AppendOwn(list[:0], in)
		for _, a := range list {
			if a.Mode.Is(memory.Write) {
				key := storage{common: b.table.Object(a.Root), shared: true}
				b.writers[key] = append(b.writers[key], in.Index())
			}
		}
	}
}

func (b *builder) need(in spirv.Inst, need Need) {
	if in.Exists() && b.needs[in.Index()] < need && b.admits(in) {
		b.needs[in.Index()] = need
		b.work = append(b.work, in.Index())
	}
}

func (b *builder) admits(in spirv.Inst) bool {
	return b.Within == nil || b.g.BlockOf(in) == cfg.NoBlock || b.Within(b.g.BlockOf(in))
}

func (b *builder) follow(in spirv.Inst) {
	if block := b.g.BlockOf(in); block != cfg.NoBlock {
		b.enter(b.g.Blocks[block].Construct, b.g.Blocks[block].Func)
	}
	switch need := b.needs[in.Index()]; {
	case need == Reach:
	case need == Place:
		b.needPlace(in)
	case in.Op() == grammar.OpFunctionParameter:
		f := b.p.FuncAt(in.Index())
		number, _ := slices.BinarySearch(b.p.Parameters(f), in.Index())
		for _, call := range b.p.Functions[f].Callers {
			b.need(view.Call(b.p.Inst(call.At)).Argument(number), All)
		}
	case in.Op() == grammar.OpFunctionCall:
		if callee := b.p.Func(view.Call(in).Callee()); callee != program.NoFunc {
			for _, at := range b.returns[callee] {
				b.need(b.p.Inst(at), All)
			}
			b.returns[callee] = nil
		}
	default:
		b.needOperands(in)
	}
}

// needPlace keeps all that an access is given but the value that it writes.
func (b *builder) needPlace(in spirv.Inst) {
	written := -1
	switch in.Op() {
	case grammar.OpStore, grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixStoreNV,
		grammar.OpCooperativeMatrixStoreTensorNV:
		written = 1
	case grammar.OpImageWrite:
		written = 2
	}
	for o := range in.Operands() {
		def := in.Def(o.Arg)
		isValue := o.Kind == grammar.KindIdRef && def.Op().HasType() && def.Op() != grammar.OpFunction
		if isValue && o.Arg != written && !view.IsMatrix(def.Type()) {
			b.need(def, All)
		}
	}
}

func (b *builder) needOperands(in spirv.Inst) {
	derives := memory.BaseArg(in.Op()) != 0 || in.Op() == grammar.OpVariable
	for o := range in.Operands() {
		if o.Kind != grammar.KindIdRef {
			continue
		}
		switch def := in.Def(o.Arg); {
		case def.Op() == grammar.OpLabel && in.Op() == grammar.OpPhi:
			from := b.g.BlockOf(def)
			b.enter(b.g.Inside(from), b.g.Blocks[from].Func)
		case def.Op().HasType() && def.Op() != grammar.OpFunction:
			b.need(def, All)
			written := o.Arg == 0 && (in.Op() == grammar.OpStore || in.Op() == grammar.OpCopyMemory)
			if !derives && !written && memory.SpaceOf(def).MayBeOwn() {
				b.needWriters(storage{own: b.form.Class(b.table.Pointer(def).Root)}, b.period(in.Index()).last)
			}
		}
	}
	if !b.ThroughMemory || in.Index() < b.p.Globals {
		return
	}
	for _, a := range b.table.AppendOwn(nil, in) {
		if a.Mode.Is(memory.Atomic) || b.table.Signals(a) { // It may be waiting for any of them.
			b.needCommonWriters(a.Root, always.last)
		} else if a.Mode.Is(memory.Read) {
			b.needCommonWriters(a.Root, b.period(in.Index()).last)
		}
	}
}

func (b *builder) needCommonWriters(variable spirv.ID, until int64) {
	b.needWriters(storage{common: b.table.Object(variable), shared: true}, until)
	b.needWriters(storage{shared: true}, until)
	if variable != 0 {
		return
	}
	for key := range b.writers {
		if key.shared {
			b.needWriters(key, until)
		}
	}
}

// needWriters keeps those that may run by some time. What another invocation
// writes later can be seen only through a race.
func (b *builder) needWriters(of storage, until int64) {
	writers := b.writers[of]
	for len(writers) > 0 && b.period(writers[len(writers)-1]).first <= until {
		b.need(b.p.Inst(writers[len(writers)-1]), All)
		writers = writers[:len(writers)-1]
	}
	if len(writers) == 0 {
		delete(b.writers, of)
	} else {
		b.writers[of] = writers
	}
}

func (b *builder) period(at spirv.Index) period {
	if block := b.g.BlockOf(b.p.Inst(at)); block != cfg.NoBlock {
		return b.periods[block]
	}
	return always
}

// enter keeps a construct, those around it, and the calls of its function.
func (b *builder) enter(c cfg.ConstructID, f program.FuncID) {
	for open := []cfg.ConstructID{c}; len(open) > 0; {
		c, open = open[len(open)-1], open[:len(open)-1]
		switch {
		case c != cfg.NoConstruct && !b.constructs[c]:
			b.constructs[c] = true
			open = append(open, b.g.Constructs[c].Parent)
		case c == cfg.NoConstruct && !b.functions[f]:
			b.functions[f] = true
			for _, call := range b.p.Functions[f].Callers {
				b.need(b.p.Inst(call.At), Reach)
			}
			for _, at := range b.callsBack[f] {
				b.need(b.p.Inst(at), Place)
			}
		default:
			continue
		}
		if m := b.along[region{c, f}]; m != nil {
			for _, at := range m.branches {
				b.need(b.p.Inst(at), All)
			}
			open = append(open, m.inner...)
		}
	}
}
