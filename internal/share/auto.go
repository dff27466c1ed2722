package share

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/process"
	"onrecord/internal/session"
	"onrecord/internal/state"
	"onrecord/internal/ui"
)

// Git has no hook for after a push, and pre-push runs for a dry run or a rejected push too. So pre-push
// only leaves a note, and checkpoints go when git then moves a remote-tracking ref. A push that comes to nothing
// leaves its note behind, so the git that moves the ref has to be a push that ran pre-push itself.

const (
	unattendedTime = 10 * time.Second
	longestPush    = time.Hour
)

type note struct {
	disk.Format
	Time     time.Time `json:"time"`
	Commits  []string  `json:"commits"`
	Deadline time.Time `json:"deadline,omitzero"` // for all the sending that this push leads to
}

// FormatVersion makes it a disk.Document.
func (*note) FormatVersion() int { return state.PushingVersion }

// BeforePush notes the commits that git is about to push, given pre-push's input.
func BeforePush(repo *gitrepo.Repo, updates string) error {
	n := note{Time: time.Now()}
	for line := range strings.Lines(updates) {
		if f := strings.Fields(line); len(f) == 4 && strings.HasPrefix(f[2], "refs/heads/") {
			n.Commits = append(n.Commits, f[1])
		}
	}
	return disk.Save(repo.State().Pushing(), &n)
}

// AfterPush sends checkpoints if a reference transaction, with this input, ends a push. It returns what to tell the user.
func AfterPush(r session.Recorder, updates string) string {
	var n note
	err := disk.Load(r.Repo.State().Pushing(), &n)
	if err != nil || r.Settings.PushRemote == "" || !n.awaits(updates) {
		return ""
	}
	if args, known := process.RunningGit(); known && !isVerifiedPush(args) {
		return ""
	}
	_ = os.Remove(r.Repo.State().Pushing())
	if n.Deadline.IsZero() {
		n.Deadline = time.Now().Add(unattendedTime)
	}
	journal.Note(r.Repo, journal.StoreTurn, r.CatchUp())
	pushed, err := pushUnattended(r.Repo, r.Settings.PushRemote, n.Deadline)
	journal.Note(r.Repo, journal.SendRecords, err)
	if err != nil {
		return fmt.Sprintf("[onrecord] checkpoints were not sent (%s); the next push tries again, or run 'onrecord push'.",
			ui.Line(journal.Redacted(err)))
	}
	n.Commits = slices.DeleteFunc(n.Commits, func(commit string) bool { return strings.Contains(updates, commit) })
	if len(n.Commits) > 0 { // git moves the refs of a push one at a time, and the next may be what a checkpoint waits for
		_ = disk.Save(r.Repo.State().Pushing(), &n)
		return ""
	}
	return waitingNotice(pushed.Waiting)
}

// awaits reports whether updates may be those of the noted push. One that had nothing to send names no commit.
func (n *note) awaits(updates string) bool {
	moved := slices.ContainsFunc(n.Commits, func(commit string) bool { return strings.Contains(updates, commit) })
	return time.Since(n.Time) <= longestPush && (moved || len(n.Commits) == 0)
}

func pushUnattended(repo *gitrepo.Repo, remote string, deadline time.Time) (*Pushed, error) {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	pushed, err := Remote{Repo: repo.WithContext(ctx), Name: remote, unattended: true}.Push(PushOptions{recentOnly: true})
	if err != nil && ctx.Err() != nil {
		return nil, errors.New("no answer within " + unattendedTime.String())
	}
	return pushed, err
}

func waitingNotice(waiting []Waiting) string {
	if len(waiting) == 0 {
		return ""
	}
	text := "[onrecord] " + waiting[len(waiting)-1].String()
	if len(waiting) > 1 {
		text += fmt.Sprintf(" (%d checkpoints wait in all)", len(waiting))
	}
	return text + "; 'onrecord push --include-unpushed' sends it anyway."
}

// isVerifiedPush reports whether git, with these arguments, pushes and runs its pre-push hook.
func isVerifiedPush(args []string) bool {
	verified := true
	for _, arg := range args {
		switch { // git takes any start of an option that is unique, and the last one wins
		case strings.HasPrefix(arg, "--no-veri"):
			verified = false
		case strings.HasPrefix(arg, "--veri"):
			verified = true
		}
	}
	return verified && gitrepo.Verb(args) == "push"
}
