package observe

import (
	"errors"
	"slices"
	"strings"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// observed returns the checkouts that have any ledgers.
func observed(repo *gitrepo.Repo) (checkouts []*gitrepo.Repo) {
	keys := repo.State().EditedWorktrees()
	if len(keys) == 1 && keys[0] == repo.WorktreeKey() {
		return []*gitrepo.Repo{repo}
	}
	for _, checkout := range append(repo.Worktrees(), repo) {
		if i := slices.Index(keys, checkout.WorktreeKey()); i >= 0 {
			keys[i] = ""
			checkouts = append(checkouts, checkout)
		}
	}
	return checkouts
}

func eachWorktree(repo *gitrepo.Repo, work func(worktree) error) (err error) {
	for _, checkout := range observed(repo) {
		err = errors.Join(err, withLock(checkout, work))
	}
	return err
}

// Holders returns the keys of the sessions that have uncommitted work in any checkout.
func Holders(repo *gitrepo.Repo) (map[string]bool, error) {
	holders := map[string]bool{}
	return holders, eachWorktree(repo, func(w worktree) error {
		ledgers, err := w.allPending()
		for _, l := range ledgers {
			for _, step := range l.Steps {
				holders[step.Session] = true
			}
			for _, c := range l.Claims {
				holders[c.Session] = true
			}
		}
		for _, name := range slices.Concat(w.Windows.Names(), w.NextCommit.Names()) {
			session, _, _ := strings.Cut(name, "-")
			holders[session] = true
		}
		return err
	})
}

// Forget drops a session's uncommitted work in every checkout.
func Forget(repo *gitrepo.Repo, session string) error {
	return eachWorktree(repo, func(w worktree) error {
		ledgers, err := w.allPending()
		for _, l := range ledgers {
			l.disown(session)
			err = errors.Join(err, w.save(l))
		}
		for _, name := range w.Windows.Names() {
			if strings.HasPrefix(name, session) {
				err = errors.Join(err, w.Windows.Remove(name))
			}
		}
		return errors.Join(err, w.NextCommit.Remove(session))
	})
}

// Prune drops what was last touched before a time and can no longer be committed.
func Prune(repo *gitrepo.Repo, before time.Time) (err error) {
	checkouts := observed(repo)
	for _, key := range repo.State().EditedWorktrees() {
		if !slices.ContainsFunc(checkouts, func(c *gitrepo.Repo) bool { return c.WorktreeKey() == key }) {
			err = errors.Join(err, repo.State().Edits(key).Clear())
		}
	}
	for _, checkout := range checkouts {
		windows := repo.State().Edits(checkout.WorktreeKey()).Windows
		err = errors.Join(err, closeWindows(checkout, func(name string) bool { return windows.ModTime(name).Before(before) }))
		err = errors.Join(err, withLock(checkout, func(w worktree) error { return w.prune(before) }))
	}
	return err
}

// prune drops the old ledgers of files with no uncommitted change. It keeps those whose change may come back from a stash.
func (w worktree) prune(before time.Time) error {
	old := slices.DeleteFunc(w.Pending.Names(), func(key string) bool { return w.Pending.ModTime(key).After(before) })
	if len(old) == 0 {
		return nil
	}
	_, noStash := w.repo.Commit("refs/stash")
	dirty, err := w.repo.Dirty()
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, name := range dirty {
		for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '/'))] { // a folder can have a ledger too
			changed[disk.Key(name)] = true
		}
	}
	for _, key := range old {
		if !changed[key] && (noStash != nil || !w.mayBeStashed(key)) {
			err = errors.Join(err, w.Pending.Remove(key))
		}
	}
	return err
}

// mayBeStashed reports whether any of a session's work has left a file.
func (w worktree) mayBeStashed(key string) bool {
	l, err := loadLedger(w.Pending, key)
	return err != nil || l.Gone != nil || l.Claims != nil || w.look(l.Path).snapshot != l.Seen
}
