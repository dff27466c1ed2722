// Package adopt moves a session from another worktree's repository to this one.
package adopt

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"onrecord/integrations"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/session"
	"onrecord/internal/settings"
	"onrecord/internal/transcript"
)

// Request says which session to adopt.
type Request struct {
	From     string
	ID       string // may be empty, or only the start of one
	Force    bool   // replace state that this repository has for it
	TakeOver bool   // even if the caller is another session
}

// Result is what was adopted.
type Result struct {
	transcript.Source
	From    string    `json:"from"`
	Files   []string  `json:"files" jsonschema:"uncommitted files; a commit of any of them is linked to the session"`
	Dropped []Dropped `json:"dropped" jsonschema:"subagent transcripts that were refused"`
}

// Adopt moves a session to target. Both sides change, or neither does.
func Adopt(target session.Recorder, req Request) (*Result, error) {
	source, err := gitrepo.Find(req.From)
	switch {
	case err != nil || disk.ModTime(req.From).IsZero():
		return nil, fmt.Errorf("--from %s is not a worktree of a git repository", req.From)
	case target.Repo.Bare:
		return nil, errors.New("this is the root of a bare-clone layout; run this inside the worktree that is to get the session")
	case source.Root == target.Repo.Root:
		return nil, errors.New("--from names this worktree; name the one that the session began in")
	case !target.Settings.Recording.On:
		return nil, errors.New("recording is off here; run 'onrecord install' first")
	}
	sessions := session.Recorder{Repo: source, Settings: settings.Load(source)}.List()
	chosen, err := choose(sessions, source.Root, integrations.Sight(os.Getenv), req)
	if err != nil {
		return nil, err
	}
	files, err := target.Repo.Dirty()
	if err != nil {
		return nil, err
	}
	// Always in one order, so that two adoptions cannot wait for each other.
	repos := []*gitrepo.Repo{source, target.Repo}
	if source.CommonDir > target.Repo.CommonDir {
		slices.Reverse(repos)
	}
	for _, repo := range slices.CompactFunc(repos, func(a, b *gitrepo.Repo) bool { return a.CommonDir == b.CommonDir }) {
		unlock, err := session.Lock(repo, chosen.Key())
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	return move(source, target.Repo, chosen.Key(), files, req.Force)
}

// move needs the session's lock in both repositories. files are the target's uncommitted ones.
func move(source, target *gitrepo.Repo, key string, files []string, force bool) (*Result, error) {
	old := session.Load(source, key)
	replaced := session.Load(target, key)
	sameRepo := source.CommonDir == target.CommonDir
	switch {
	case old.MovedTo != "":
		return nil, fmt.Errorf("session %s has already moved to %s", old.Session, old.MovedTo)
	case !old.Recording() || replaced.Forgotten:
		return nil, errors.New("that session was forgotten")
	case !old.Ended.IsZero():
		return nil, fmt.Errorf("session %s has ended; 'onrecord recover' saves any commit that it made here", old.Session)
	case replaced.Recording() && !sameRepo && !force:
		return nil, fmt.Errorf("this repository already has state for session %s; add --force to replace it", old.Session)
	}
	old.Subagents = old.AllSubagents(source)
	admitted, dropped, err := admit(old, source)
	if err != nil {
		return nil, err
	}
	adopted := old.AdoptedBy(target, source, admitted)
	err = errors.Join(adopted.Save(target), session.Touch(target, key))
	if err == nil {
		err = observe.Credit(target, key, files)
	}
	if err == nil && !sameRepo {
		old.MovedTo = target.Root
		err = old.Save(source)
	}
	switch {
	case err == nil:
		guard.Rearm(target)
		return &Result{admitted, source.Root, append([]string{}, files...), dropped}, nil
	case replaced.Exists():
		return nil, errors.Join(fmt.Errorf("nothing was moved: %w", err), replaced.Save(target))
	}
	_ = observe.Forget(target, key) // it may be what failed
	return nil, errors.Join(fmt.Errorf("nothing was moved: %w", err), session.Remove(target, key))
}
