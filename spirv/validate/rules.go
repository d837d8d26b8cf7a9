package validate

// rule is a row of the table. It reads facts, reports all it finds and never edits.
type rule struct {
	id       RuleID
	severity Severity
	check    func(*checker) // nil for a rule that is reported outside Check
}

var rules = []rule{
	{id: "malformed", severity: SeverityError},
	{id: "barrier-stage", severity: SeverityError, check: barrierStage},
	{id: "barrier-form", severity: SeverityError, check: barrierForm},
}
