package guard

import (
	"fmt"

	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
	"onrecord/internal/ui"
)

// Warning is the text for a commit that no session is recorded for.
func Warning(suspects []miss.Suspect) string {
	next := "did the agent session start outside this worktree? run 'onrecord doctor' to check, 'onrecord recover' to save it"
	if !miss.Recordable(suspects) {
		next = miss.NothingToRecover
	}
	const text = "[onrecord] a coding agent is committing but no session is being recorded (%s).\n%s."
	return fmt.Sprintf(text, miss.Who(suspects), next)
}

// Adoption is the line that Warning gains for a session that is recorded in another repository.
func Adoption(id, from, to string) string {
	const text = "\nto move the session to this repository: onrecord -C %s session adopt %s --from %s"
	return fmt.Sprintf(text, ui.Quote(to), ui.Quote(id), ui.Quote(from))
}

// Unnoted is the line that Warning gains if the miss could not be written down.
func Unnoted(cause string) string {
	return fmt.Sprintf("\nthe miss could not be noted (%s), so it will take 'onrecord recover --scan'.", ui.Line(cause))
}

// Failure is the text for a recording that was lost to cause. noted says whether it is among the misses.
func Failure(suspects []miss.Suspect, cause string, noted bool) string {
	command := "onrecord recover"
	if !noted {
		command += " --scan"
	}
	return fmt.Sprintf("[onrecord] this commit was not recorded (%s): %s\n"+
		"once that is put right, run '%s' to save it; 'onrecord doctor' checks the rest.",
		miss.Who(suspects), ui.Line(cause), command)
}

// MissingHooks is the text for a commit that only the agent's hooks will see.
const MissingHooks = "[onrecord] git's hooks are missing here, so this commit is recorded without a trailer. " +
	"run 'onrecord repair' to put them back."

// Unobserved is the text for an edit that could not be noted.
func Unobserved(cause string) string {
	return fmt.Sprintf("[onrecord] what the agent writes is not being noted: %s\n%s", ui.Line(cause), scanLater)
}

// Unexamined is the text for a commit that could not be compared with the agents' edits.
func Unexamined(cause string) string {
	return fmt.Sprintf("[onrecord] this commit may hold an agent's work that is not linked: %s\n%s", ui.Line(cause), scanLater)
}

const scanLater = "once that is put right, 'onrecord recover --scan' links the commits; 'onrecord doctor' checks the rest."

// Refusal is the text for a commit that on_unrecorded: block stops.
func Refusal(suspects []miss.Suspect, cause string) string {
	next := "run 'onrecord doctor' to see why; an agent has to be started inside a worktree"
	if !miss.Recordable(suspects) {
		next = "onrecord cannot record this agent yet, so leave the commit to a person"
	}
	const text = "[onrecord] commit refused: %s (%s), and on_unrecorded is \"block\".\n%s."
	return fmt.Sprintf(text, ui.Line(cause), miss.Who(suspects), next)
}

// Warned reports whether the worktree has had its warning since a session was last live.
func Warned(repo *gitrepo.Repo) bool { return repo.State().Warned().Has(repo.WorktreeKey()) }

// NoteWarned records that it has. If that fails, the next commit warns again.
func NoteWarned(repo *gitrepo.Repo) { _ = repo.State().Warned().Touch(repo.WorktreeKey()) }

// Rearm lets every worktree be warned again, because a session is live.
func Rearm(repo *gitrepo.Repo) { _ = repo.State().Warned().Clear() }
