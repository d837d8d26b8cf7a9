package rewrite

import (
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/rewrite/internal/guard"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// attendance is a draft in which all invocations are proved to attend every barrier that was divergent or uniform.
type attendance struct {
	draft
	account []Change
	// rejoins is set if an invocation that skipped one barrier may have come to another.
	rejoins bool
	votes   int // how many loops have been given one
}

// maxAttendRounds allows for a guard that hides a uniform value from the proof of some later barrier.
const maxAttendRounds = 3

// fixDivergence has all invocations attend every barrier, or records why it cannot.
func (w *work) fixDivergence() {
	repaired, refusal := w.attend(w.draft)
	if refusal != nil {
		w.unrepaired = append(w.unrepaired, *refusal)
	} else if repaired.account != nil {
		w.adopt(repaired.draft, repaired.account)
		w.rejoins = repaired.rejoins
	}
}

// attend repairs a draft's divergent barriers, all of them or none, and proves
// the result. spirv/internal/attend says why that is sound. The account is nil if there are none.
func (w *work) attend(d draft) (attendance, *Refusal) {
	a := attendance{draft: d}
	plan := d.analysis.Attendance(w.opts.Profile, nil)
	spared := map[spirv.Inst]bool{}
	for _, in := range plan.Spared {
		spared[d.revision.Origin(in)] = d.revision.Origin(in).Exists()
	}
	mustBeProved := func(in spirv.Inst) bool { return !spared[a.revision.Origin(in)] }
	for round := 0; ; round++ {
		switch {
		case plan.Refusal != nil:
			return a, w.unrepairable(a.draft, plan.Refusal.Barrier, plan.Refusal.Reason)
		case plan.Reports == nil:
			return a, nil
		case round == maxAttendRounds:
			return a, w.unrepairable(a.draft, plan.Accused, "even with guards, not all invocations are proved to reach it")
		}
		editor := a.revision.Edit()
		voteBarrier := a.analysis.Strengthened(barrier.Sync{}, spirv.AcquireRelease|spirv.WorkgroupMemory, w.opts.Profile)
		builder := guard.New(editor, a.revision.Module, voteBarrier)
		plan.Build(builder)
		next, err := draft{}, builder.Err()
		if err == nil {
			next, err = a.finish(editor)
		}
		if err != nil {
			return a, w.unrepairable(a.draft, plan.Accused, err.Error())
		}
		for _, report := range plan.Reports {
			change := w.repairAt(a.draft, report.At, report.Barrier, report.Message)
			for _, note := range report.Notes {
				change.Account.Notes = append(change.Account.Notes, w.note(a.draft, note.At, note.Message))
			}
			for _, warning := range report.Warnings {
				change.Account.Warnings = append(change.Account.Warnings, w.note(a.draft, warning.At, warning.Message))
			}
			a.account = append(a.account, change)
		}
		a.draft, a.rejoins, a.votes = next, a.rejoins || plan.Rejoins, a.votes+plan.Votes
		plan = a.analysis.Attendance(w.opts.Profile, mustBeProved)
	}
}

func (w *work) note(d draft, at spirv.Inst, message string) validate.Note {
	return validate.Note{Location: w.original.Locate(d.originalOffset(at.Offset())), Message: message}
}

func (w *work) repairAt(d draft, at, attended spirv.Inst, message string) Change {
	sync := w.syncAt(d.originalOffset(attended.Offset()))
	return Change{
		Location: w.note(d, at, "").Location, Pass: "fix-divergence",
		Before: sync, After: sync, Reason: message, Account: &Account{},
	}
}

func (w *work) unrepairable(d draft, at spirv.Inst, reason string) *Refusal {
	where := w.note(d, at, "").Location
	return divergenceRefusal(where, w.syncAt(where.Offset), reason)
}

func divergenceRefusal(at barrier.Location, s barrier.Sync, reason string) *Refusal {
	return &Refusal{at, s, "barrier-divergent", cannotRepair + reason}
}

const cannotRepair = "--fix-divergence cannot repair this: "

// newRace refuses a repair in which a run shows a race that the original does not.
//
// A GPU pairs whichever barriers its invocations wait at, and an author may have
// relied on that. If none that skips a barrier ever comes to another, there is no
// need to look: the repair then adds no access, and takes no ordering away.
func (w *work) newRace() *Refusal {
	if !w.rejoins {
		return nil
	}
	// Lesser findings take made-up inputs, or may be harmless.
	isLesser := func(f validate.Finding) bool { return f.Severity < validate.SeverityError }
	certain := slices.DeleteFunc(w.briefly(w.draft).races(), isLesser)
	if len(certain) == 0 {
		return nil
	}
	had := w.briefly(draftOf(w.original)).racingPairs()
	for _, race := range certain {
		if had[pairOf(race)] {
			continue
		}
		first := w.repairs[0]
		name := func(side int) string { return placeName(w.original.Locate(race.Witness.Offsets[side]), first.Location) }
		const format = "with all invocations at the same barriers, %s would race with %s on %s"
		reason := fmt.Sprintf(format, name(0), name(1), race.Witness.Variable)
		return divergenceRefusal(first.Location, first.Before, reason)
	}
	return nil
}

// briefSteps is enough for the first trips, in which barriers pair up as they do in the rest. check pays for it too.
const briefSteps = 500_000

// briefly returns a draft whose runs are short, unless the user has set their length or has asked for races anyway.
func (w *work) briefly(d draft) draft {
	if opts := d.analysis.Options(); opts.Steps == 0 && !w.opts.FixRaces {
		opts.Steps = briefSteps
		d.analysis = d.analysis.With(opts)
	}
	return d
}
