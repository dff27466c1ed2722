package installer

import (
	"errors"
	"fmt"

	"onrecord/installer/githook"
	"onrecord/installer/githook/oldgit"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// The sides of a plan that are not an agent's name.
const (
	GitSide      = githook.Side
	SettingsSide = "settings"
	SkillSide    = "skill"
)

// BlockStatus is the exit status by which "onrecord hook git" refuses a commit.
const BlockStatus = githook.BlockStatus

// addGitHooks plans both kinds of git hook, since two gits may share a clone.
func (p planner) addGitHooks(sharedHooks bool) error {
	files, err := oldgit.Find(p.repo)
	if err != nil {
		return err
	}
	s := p.settingsAfter(p.repo)
	p.Reconcile(githook.Target(p.repo, s), true)
	files.Install(p.Plan, s, sharedHooks)
	p.noteVisit(s.Recording)
	return nil
}

func (p planner) removeGitHooks(reach oldgit.Reach) error {
	files, err := oldgit.Find(p.repo)
	if err != nil {
		return err
	}
	p.Reconcile(githook.Target(p.repo, settings.Settings{}), false)
	files.Uninstall(p.Plan, reach)
	return nil
}

// reach returns the folders of hook files that an uninstall covers.
func (req Request) reach() oldgit.Reach {
	switch {
	case req.SharedHooks:
		return oldgit.Anywhere
	case req.Scope == Local:
		return oldgit.ThisClone
	}
	return oldgit.ThisProject
}

// HealGit puts back our git hooks if any is missing.
func HealGit(repo *gitrepo.Repo, s settings.Settings) error {
	if !s.Recording.On {
		return nil
	}
	files, err := oldgit.Find(repo)
	if err != nil {
		return err
	}
	if len(githook.Missing(repo, githook.Events(s))) == 0 && files.Complete(s) {
		return nil
	}
	return heal(repo, s, files)
}

// WatchGit makes the hook files current. One of them calls it when a hook manager may have rewritten the others.
// missedPush is set if our pre-push was gone, so that a push may be under way unseen.
func WatchGit(repo *gitrepo.Repo, s settings.Settings) (missedPush bool, err error) {
	files, err := oldgit.Find(repo)
	if err != nil {
		return false, err
	}
	missedPush = s.PushRemote != "" && !files.SeesPushes()
	return missedPush, heal(repo, s, files)
}

func heal(repo *gitrepo.Repo, s settings.Settings, files *oldgit.Files) error {
	unlock, err := repo.State().LockGitHooks() // hooks at two scopes start together
	if err != nil {
		return err
	}
	defer unlock()
	p := newPlanner(repo)
	if len(githook.Missing(repo, githook.Events(s))) > 0 {
		p.Reconcile(githook.Target(repo, s), true)
	}
	files.Heal(p.Plan, s)
	p.noteVisit(s.Recording)
	err = p.Apply()
	for _, problem := range p.Problems {
		err = errors.Join(err, fmt.Errorf("%s: %s", problem.Path, problem.Cause))
	}
	return err
}

// GitHooksMissing reports whether a commit would pass our git hooks by.
func GitHooksMissing(repo *gitrepo.Repo) bool { return !oldgit.CommitHooksRun(repo) }
