package validate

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
	{Rule{"barrier-operands", SeverityError, "scopes and semantics must be legal in the target environment"}, barrierOperands},
	{Rule{"barrier-stage", SeverityError, "a barrier must be reached only from stages that allow it"}, barrierStage},
	{Rule{"barrier-form", SeverityError, "a barrier must be one that the profile allows"}, barrierForm},
}
