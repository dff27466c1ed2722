// Package guard decides what to do about a commit, for git's hooks and the agents' alike.
package guard

// Facts is what is known about a commit and who makes it.
type Facts struct {
	Enabled   bool
	Replaying bool

	Marked   bool // an agent's marker is set
	Doubtful bool // people's terminals have such markers too, or it may have leaked into one
	Terminal bool // standard error is a terminal

	Known  bool // the committer's session is being recorded in this repository
	Failed bool // a recording was lost to an internal failure

	OtherLive bool // some session is live in this repository
	Elsewhere bool // the committer's session is being recorded in another repository
	Muted     bool // warnings are turned off
	Warned    bool // this worktree has had its warning, and no session has been live since
}

// Verdict is the outcome.
type Verdict int

// The verdicts.
const (
	Quiet    Verdict = iota // not an agent's commit, or none of our business
	Recorded                // linked to its session
	Missed                  // noted as a miss, with no word
	Warn                    // noted as a miss, with a warning
)

// Unrecorded reports whether an agent's commit goes without its session.
func (v Verdict) Unrecorded() bool { return v >= Missed }

// Judge decides.
func Judge(f Facts) Verdict {
	switch {
	case !f.Enabled || f.Replaying:
		return Quiet
	case f.Failed:
		return Warn
	case !f.Marked || f.Doubtful && f.Terminal:
		return Quiet
	case f.Known:
		return Recorded
	case f.Muted:
		return Missed
	case f.Elsewhere:
		return Warn
	case f.OtherLive || f.Warned:
		return Missed
	}
	return Warn
}
