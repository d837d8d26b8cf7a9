package validate

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/structure"

// Rule describes one kind of finding.
type Rule struct {
	ID       RuleID
	Severity Severity // the highest that its findings have
	Summary  string
}

// rule is a row of the table. It reads facts, reports all it finds and never edits.
type rule struct {
	Rule
	check func(*checker) // nil for a rule that is reported outside Check
}

// Rules returns every rule, in the order in which they are checked.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, r := range rules {
		all[i] = r.Rule
	}
	return all
}

var rules = []rule{
	{Rule{"malformed", SeverityError, "the input must decode as SPIR-V"}, nil},
	{Rule{"module-header", SeverityError, "the header must be well formed, with a version that the environment takes"}, structural(structure.Header)},
	{Rule{"unknown-instruction", SeverityError, "opcodes and enumerants must be ones that the grammar has"}, structural(structure.Unknown)},
	{Rule{"capability", SeverityError, "what a module uses must be enabled by its capabilities, extensions and version"}, structural(structure.Capability)},
	{Rule{"module-layout", SeverityError, "instructions must stand in their sections, in order"}, structural(structure.Layout)},
	{Rule{"id-use", SeverityError, "an id must be defined once, and used as what it is where it is available"}, structural(structure.IDs)},
	{Rule{"operand-type", SeverityError, "types must be well formed, and operands must have the types that their instructions need"}, structural(structure.Types)},
	{Rule{"annotation", SeverityError, "names and decorations must suit their targets"}, structural(structure.Annotation)},
	{Rule{"control-flow", SeverityError, "blocks, branches, phis and merges must be well formed"}, structural(structure.ControlFlow)},
	{Rule{"entry-point", SeverityError, "entry points must have fitting functions, interfaces and execution modes"}, structural(structure.EntryPoint)},
	{Rule{"recursion", SeverityError, "a shader's functions must not call themselves"}, structural(structure.Recursion)},
	{Rule{"limit", SeverityError, "a module must keep within SPIR-V's universal limits"}, structural(structure.Limit)},
	{Rule{"barrier-operands", SeverityError, "scopes and semantics must be legal in the target environment"}, barrierOperands},
	{Rule{"barrier-stage", SeverityError, "a barrier must be reached only from stages that allow it"}, barrierStage},
	{Rule{"barrier-form", SeverityError, "a barrier must be one that the profile allows"}, barrierForm},
	{Rule{"barrier-divergent", SeverityError, "a workgroup barrier must be reached by all invocations or by none"}, barrierDivergent},
	{Rule{"barrier-unproven", SeverityWarning, "something should show that all invocations reach a workgroup barrier"}, barrierUnproven},
	{Rule{"barrier-reconvergence", SeverityNote, "a barrier relies on reconvergence that core SPIR-V does not promise"}, barrierReconvergence},
	{Rule{"wgsl-uniformity", SeverityWarning, "WGSL's own rules should find a barrier uniform"}, wgslUniformity},
	{Rule{"single-invocation", SeverityWarning, "a module that declares one invocation should not go wrong with more, unless it is never given more"}, singleInvocation},
	{Rule{"shared-size", SeverityWarning, "an entry point's shared memory should keep within the limit"}, sharedSize},
	{Rule{"data-race", SeverityError, "two invocations must not conflict on memory with no barrier between them"}, dataRace},
	{Rule{"barrier-too-weak", SeverityError, "a barrier between two conflicting accesses must order them"}, barrierTooWeak},
	{Rule{"workgroup-race", SeverityError, "two workgroups must not conflict unless one hands over"}, workgroupRace},
	{Rule{"race-unproven", SeverityNote, "two accesses should be proved never to meet"}, raceUnproven},
	{Rule{uninitializedReadID, SeverityError, "a value that nothing has written must not matter"}, uninitializedRead},
	{Rule{outOfBoundsID, SeverityError, "an index must lie within its shared array"}, outOfBounds},
	{Rule{"not-analyzed", SeverityWarning, "an analysis gave up, so its silence means nothing"}, gaveUp},
}

func gaveUp(c *checker) {
	notAnalyzed(c)
	notAnalyzedInWGSL(c)
	notRun(c)
	notRunTogether(c)
}
