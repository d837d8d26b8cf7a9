// Package facts is the lazy cache of every analysis of one module, so that
// rules and passes ask for what they need and nothing is computed twice.
package facts

import (
	"errors"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/crossing"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/divergence"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/misuse"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/source"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/structure"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Cache holds the analyses of a module that have been asked for. It is for
// one goroutine. Its fields stay unexported because the public
// barrier.Analysis is this same type under another name.
type Cache struct {
	*common
	settings  settings.Options
	pipeline  *pipeline.Pipeline
	proof     *divergence.Proof
	confirmed *divergence.Result
	races     *races.Result
	misuses   *misuse.Result
	crossings *crossing.Result
	relied    bool // on the settings
}

// common holds what no setting changes.
type common struct {
	module *spirv.Module
	env    spirv.Env

	program    *program.Program
	graph      *cfg.Graph
	memory     *memory.Table
	ssa        *ssa.Form
	source     *source.Map
	broken     *structure.Problem
	problems   *[]structure.Problem
	syncs      []order.Sync
	syncFaults *[]syncrules.Fault
	wgsl, naga *uniform.Result
	// latest is the cache for the settings that were last asked for.
	latest *Cache
}

// New returns an empty cache. A zero env stands for the module's default.
func New(m *spirv.Module, env spirv.Env) *Cache {
	return &Cache{common: &common{module: m, env: env.For(m)}}
}

// With returns the cache of the same module under other settings, or c itself if they say nothing.
func (c *Cache) With(opts settings.Options) *Cache {
	flags := opts.Flags()
	if len(flags) == 0 || slices.Equal(flags, c.settings.Flags()) {
		return c
	}
	if c.latest == nil || !slices.Equal(flags, c.latest.settings.Flags()) {
		c.latest = &Cache{common: c.common, settings: opts.Clone()}
	}
	return c.latest
}

// Settings returns what the user has said.
func (c *Cache) Settings() settings.Options { return c.settings }

// Pipeline returns the module under its settings. It must be [Cache.Analyzable].
func (c *Cache) Pipeline() *pipeline.Pipeline {
	if c.pipeline == nil {
		c.pipeline = pipeline.New(c.Program(), c.settings)
	}
	return c.pipeline
}

// Module returns the module.
func (c *Cache) Module() *spirv.Module { return c.module }

// Env returns the target environment, which is never zero.
func (c *Cache) Env() spirv.Env { return c.env }

// Program returns the index of the module's declarations.
func (c *Cache) Program() *program.Program {
	if c.program == nil {
		c.program = program.New(c.module)
	}
	return c.program
}

// Memory returns where each pointer points, and what each instruction does to shared memory.
func (c *Cache) Memory() *memory.Table {
	if c.memory == nil {
		c.memory = memory.New(c.Program())
	}
	return c.memory
}

// SSA returns the definitions of private variables. The module must be [Cache.Analyzable].
func (c *Cache) SSA() *ssa.Form {
	if c.ssa == nil {
		c.ssa = ssa.New(c.Program(), c.Graph(), c.Memory())
	}
	return c.ssa
}

// Graph returns the control flow.
func (c *Cache) Graph() *cfg.Graph {
	if c.graph == nil {
		c.graph = cfg.Build(c.Program())
	}
	return c.graph
}

// Source returns the map from instructions to source lines.
func (c *Cache) Source() *source.Map {
	if c.source == nil {
		c.source = source.New(c.module)
	}
	return c.source
}

// Syncs returns the operands of each of [program.Program.Barriers]. Do not modify the slice.
func (c *Cache) Syncs() []order.Sync {
	if c.syncs == nil {
		p := c.Program()
		c.syncs = make([]order.Sync, len(p.Barriers))
		for i, site := range p.Barriers {
			c.syncs[i] = order.Read(p.Inst(site.At))
		}
	}
	return c.syncs
}

// SyncFaults returns the scopes and semantics that the environment forbids, in module order.
func (c *Cache) SyncFaults() []syncrules.Fault {
	if c.syncFaults == nil {
		syncs := c.Syncs()
		operands := func(i int) (spirv.Scope, spirv.Scope, spirv.Semantics, bool) {
			return syncs[i].Execution, syncs[i].Memory, syncs[i].Semantics, syncs[i].Unknown == 0
		}
		c.syncFaults = new(syncrules.New(c.Program(), c.env).Module(operands))
	}
	return *c.syncFaults
}

// Problems returns what is wrong with the module's structure.
func (c *Cache) Problems() []structure.Problem {
	if c.problems == nil {
		c.problems = new(structure.Check(c.Program(), c.env, c.Graph()))
	}
	return *c.problems
}

// Broken returns the first problem that leaves the module unfit to be analysed
// or rewritten. Without one, its ids, types and control flow can be trusted.
func (c *Cache) Broken() (first structure.Problem, broken bool) {
	if c.broken == nil {
		c.broken = new(structure.Problem)
		for _, p := range c.Problems() {
			if p.Breaks() && (!c.broken.Breaks() || p.Offset < c.broken.Offset) {
				*c.broken = p
			}
		}
	}
	return *c.broken, c.broken.Breaks()
}

// Invalid is like Broken, but also counts the errors that leave the module's
// meaning clear, such as a missing capability, unless another environment would allow them.
func (c *Cache) Invalid() (first structure.Problem, invalid bool) {
	if first, invalid = c.Broken(); invalid {
		return first, true
	}
	grave := func(p structure.Problem) bool { return !p.Warning && p.Kind != structure.Unknown }
	if !slices.ContainsFunc(c.Problems(), grave) {
		return first, false
	}
	universal, _ := spirv.ParseEnv("spv1.6")
	problems := structure.Check(c.Program(), universal, c.Graph())
	if i := slices.IndexFunc(problems, grave); i >= 0 {
		return problems[i], true
	}
	return first, false
}

// Uniformity returns whether the whole workgroup is proved to reach each
// instruction at which it has to meet. The module must be [Cache.Analyzable].
func (c *Cache) Uniformity() *divergence.Proof {
	if c.proof == nil {
		c.proof = c.Prove(uniform.Rendezvous(c.Program(), c.Pipeline().Constants))
	}
	return c.proof
}

// Prove asks the same of other barriers, fences or labels, and keeps nothing. Values say nothing of other instructions.
func (c *Cache) Prove(sites []spirv.Index) *divergence.Proof {
	proof := divergence.Prove(c.Inputs(), c.Pipeline(), sites)
	c.relied = c.relied || proof.ByValues || proof.ClearedByGraph() && c.Pipeline().Narrows()
	return proof
}

// Divergence adds to [Cache.Uniformity] what runs show.
func (c *Cache) Divergence() *divergence.Result {
	if c.confirmed == nil {
		c.confirmed = c.Uniformity().Confirm()
	}
	return c.confirmed
}

// Rely notes that a proof made elsewhere may rest on the settings.
func (c *Cache) Rely() { c.relied = true }

// ReliedOn returns the settings on which anything that has been proved so far may rest.
func (c *Cache) ReliedOn() settings.Options {
	if !c.relied {
		return settings.Options{}
	}
	return c.Pipeline().Applied
}

// Widened returns the cache of a module that declares workgroups of one
// invocation, with another size. It is nil for any other, and if the user has given a size.
func (c *Cache) Widened(size [3]uint32) *Cache {
	entries := uniform.WorkgroupEntries(c.Program())
	wide := func(entry program.Entry) bool { return !c.Pipeline().DeclaresOne(entry) }
	if entries == nil || slices.ContainsFunc(entries, wide) {
		return nil
	}
	opts := c.settings
	opts.LocalSize = size
	return &Cache{common: c.common, settings: opts}
}

// BarrierVerdict returns whether the whole workgroup reaches a barrier or a fence of any module.
func (c *Cache) BarrierVerdict(in spirv.Inst) uniform.Verdict {
	s := order.Read(in)
	switch {
	case s.Fence || s.WaitsFor(spirv.Subgroup) || s.WaitsFor(spirv.Invocation):
		return uniform.Exempt
	case c.Analyzable() != nil: // Not even its stages can be trusted.
		return uniform.NotAnalyzed
	case !uniform.InWorkgroups(c.Program(), c.Program().FuncAt(in.Index())):
		return uniform.Exempt
	}
	return c.Divergence().Verdict(in.Index())
}

// AskUniform answers any other question of uniformity, and keeps nothing.
func (c *Cache) AskUniform(q uniform.Question, sites []spirv.Index) *uniform.Result {
	return uniform.Analyze(c.Inputs(), q, sites)
}

// Inputs returns what the analyses of values and memory build on.
func (c *Cache) Inputs() uniform.Input {
	return uniform.Input{
		Program: c.Program(), Graph: c.Graph(), Constants: c.Pipeline().Constants,
		Memory: c.Memory, SSA: c.SSA,
	}
}

// Analyzable returns why the analyses of values and memory cannot run, or nil.
func (c *Cache) Analyzable() error {
	if _, broken := c.Broken(); broken {
		return errors.New("the module is structurally broken")
	}
	if p := c.Program(); len(p.CallersFirst()) < len(p.Functions) {
		return errors.New("the module has recursive calls")
	}
	return nil
}

// Races returns what running the module shows. It must be [Cache.Analyzable].
func (c *Cache) Races() *races.Result {
	if c.races == nil {
		unsure := func(at spirv.Index) bool { return c.Divergence().Verdict(at) > uniform.Unproven }
		c.races = races.Find(c.Inputs(), c.Pipeline(), slices.ContainsFunc(c.Divergence().Sites, unsure))
	}
	return c.races
}

// Crossings returns what running several workgroups shows. The module must be [Cache.Analyzable].
func (c *Cache) Crossings() *crossing.Result {
	if c.crossings == nil {
		c.crossings = crossing.Find(c.Inputs(), c.Pipeline())
	}
	return c.crossings
}

// Separations returns the accesses that each barrier keeps apart, and keeps nothing. The module must be [Cache.Analyzable].
func (c *Cache) Separations() races.Separations { return races.Separate(c.Inputs(), c.Pipeline()) }

// Deciding returns what the verdicts that are no proofs may depend on. The module must be [Cache.Analyzable].
func (c *Cache) Deciding() pipeline.Unknowns {
	unknowns := pipeline.NewUnknowns()
	c.Uniformity().AddDeciding(&unknowns)
	c.Races().AddDeciding(&unknowns, c.Inputs(), c.Pipeline())
	return unknowns
}
