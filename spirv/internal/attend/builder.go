package attend

import "github.com/spirv-barrier/spirv-barrier/spirv"

// Builder makes the edits of a plan. Its instructions are those of the planned
// module. A piece is a block, or the part of one from a cut on, and goes by its
// first instruction.
type Builder interface {
	// AddFlag gives a function a parameter that says whether its caller is idle.
	AddFlag(function spirv.Inst)
	// AddParameter gives it another, behind that.
	AddParameter(function, typ spirv.Inst) spirv.ID
	// Begin starts on a function. It cuts blocks ahead of some instructions,
	// and deletes the blocks of some labels, which nothing leads to.
	Begin(function spirv.Inst, cuts, dead []spirv.Inst)
	// End finishes it.
	End()

	// Enter starts a region, ahead of a piece.
	Enter(piece spirv.Inst)
	// Leave ends it with a branch to a label or, for the zero Inst, with a return.
	Leave(label spirv.Inst)
	// Guard lays out pieces that idle invocations skip. Whoever leaves them by an edge
	// for which idles is true becomes idle until its target. So does whoever returns.
	Guard(pieces []spirv.Inst, idles func(branch spirv.Inst, target spirv.ID) bool)
	// Attend lays out a piece that all run.
	Attend(piece spirv.Inst)
	// Wake ends the idleness of those who were bound for a label.
	Wake(label spirv.Inst)
	// Call passes the flag and some more arguments, or nulls for nil. Within a region it follows Attend.
	Call(call spirv.Inst, arguments func() []spirv.ID)

	// Control flow that the whole workgroup takes together.
	If(condition spirv.ID, then, otherwise func())
	// Loop takes the place of an OpLoopMerge.
	Loop(merge spirv.Inst, body func())
	Break()
	Return()
	// StartVoting prepares for votes, each of which tells all whether anyone is not idle.
	StartVoting(entries []spirv.Inst) (vote func() spirv.ID)

	// Values that the whole workgroup computes.
	Use(def spirv.Inst) spirv.ID
	// Copy repeats an instruction with other id operands.
	Copy(in spirv.Inst, operands []spirv.ID) spirv.ID
	Extract(typ spirv.Inst, composite spirv.ID, index uint32) spirv.ID
	Local(typ spirv.Inst) spirv.ID
	Load(typ spirv.Inst, pointer spirv.ID) spirv.ID
	Store(pointer, value spirv.ID)
}

// Build has a builder make the edits.
func (p *Plan) Build(b Builder) {
	for _, f := range p.functions {
		if f.flagged {
			b.AddFlag(f.def)
		}
		for _, v := range f.parameters {
			v.id = b.AddParameter(f.def, v.typ)
		}
	}
	for _, f := range p.functions {
		b.Begin(f.def, f.cuts, f.dead)
		for _, r := range f.regions {
			b.Enter(r.start)
			r.loadInputs(b)
			r.build(b, r.steps)
			b.Leave(r.exit)
		}
		for _, site := range f.plainCalls {
			site.call(b)
		}
		b.End()
	}
}

// step is a piece to guard, or else something for all to do. The zero step is nothing.
type step struct {
	guarded spirv.Inst
	all     func(Builder)
}

// build puts as many pieces behind one guard as it can.
func (r *region) build(b Builder, steps []step) {
	var pieces []spirv.Inst
	flush := func() {
		if pieces != nil {
			b.Guard(pieces, func(branch spirv.Inst, target spirv.ID) bool { return r.idles[edge{branch, target}] })
		}
		pieces = nil
	}
	for _, s := range steps {
		if s.guarded.Exists() {
			pieces = append(pieces, s.guarded)
		} else if s.all != nil {
			flush()
			s.all(b)
		}
	}
	flush()
}

func (r *region) loadInputs(b Builder) {
	for _, v := range r.inputs {
		v.id = b.Load(v.typ, v.operands[0].compute(b))
	}
}

// callSite is a call of a function that takes the flag.
type callSite struct {
	in     spirv.Inst
	callee *function
	// region is the one that holds it or, for a plain call, an empty one at it.
	region *region
	plain  bool
	// number is its place among the callee's calls that can run, or -1.
	number int
}

func (s *callSite) call(b Builder) {
	if s.number < 0 {
		b.Call(s.in, nil)
		return
	}
	b.Call(s.in, func() []spirv.ID {
		if s.plain {
			s.region.loadInputs(b)
		}
		var arguments []spirv.ID
		for _, v := range s.callee.parameters {
			arguments = append(arguments, v.operands[s.number].compute(b))
		}
		return arguments
	})
}

// compute has the workgroup compute a value here. It recurses at most maxFormula deep.
func (v *value) compute(b Builder) spirv.ID {
	switch v.kind {
	case given:
		return b.Use(v.def)
	case alias:
		return v.operands[0].compute(b)
	case part:
		return b.Extract(v.typ, v.operands[0].compute(b), v.index)
	case counter:
		return b.Load(v.typ, v.id)
	case input, parameter:
		return v.id
	}
	operands := make([]spirv.ID, len(v.operands))
	for i, operand := range v.operands {
		operands[i] = operand.compute(b)
	}
	return b.Copy(v.def, operands)
}

func (l *loop) startCounters(b Builder) {
	for _, v := range l.counters {
		v.id = b.Local(v.typ)
		b.Store(v.id, v.first().compute(b))
	}
}

// advanceCounters computes all before it stores any, as phis do.
func (l *loop) advanceCounters(b Builder) {
	next := make([]spirv.ID, len(l.counters))
	for i, v := range l.counters {
		next[i] = v.next().compute(b)
	}
	for i, v := range l.counters {
		b.Store(v.id, next[i])
	}
}
