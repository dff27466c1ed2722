package installer

import (
	"path/filepath"
	"slices"
	"strings"

	"onrecord/installer/githook/oldgit"
	"onrecord/installer/jsonedit"
	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// The user's settings can turn on repositories that no command was ever run in. The first session in
// each adds git's hooks, and leaves a visit: a file among the user's that says where the clone is.
// Uninstall follows the visits, as searching a home folder for repositories could take minutes.

const enabledUnder = "enabled_under"

func (p planner) enableUnder(folders []string) {
	p.editSettings(settings.User, func(d *jsonedit.Document) error {
		for _, folder := range folders {
			addItem(d, enabledUnder, folder)
		}
		return nil
	})
}

func (p planner) disableUnder() {
	p.editSettings(settings.User, func(d *jsonedit.Document) error {
		removeKey(d, routeOf(d, enabledUnder))
		return nil
	})
}

func visitsDir() string {
	dir, _ := settings.UserDir()
	return disk.Real(filepath.Join(dir, "visits"))
}

func visitPath(repo *gitrepo.Repo) string {
	return filepath.Join(visitsDir(), disk.Key(repo.CommonDir))
}

func (p planner) setVisit(path, text string) {
	target := reconcile.Target{Side: SettingsSide, Path: path, Private: true}
	p.Rewrite(target, func(string) (string, error) { return text, nil })
}

// noteVisit plans the clone's visit, if it is the user's settings that ask for git's hooks.
func (p planner) noteVisit(decision settings.Decision) {
	if decision.Layer != settings.User {
		return
	}
	root := p.repo.Root
	if main := p.repo.Main(); main != nil {
		root = main.Root
	}
	p.setVisit(visitPath(p.repo), root+"\n")
}

// leaveVisited plans to take git's hooks from each visited clone that will no longer be recorded.
func (p planner) leaveVisited() error {
	for _, name := range disk.Names(visitsDir(), "") {
		path := filepath.Join(visitsDir(), name)
		root, _ := disk.Read(path)
		repo := gitrepo.At(strings.TrimSuffix(string(root), "\n"))
		switch {
		case repo == nil || visitPath(repo) != path: // deleted, or moved with hooks that do nothing
		case p.staysOnForUser(repo):
			continue
		case !p.staysOn(repo):
			other := newPlanner(repo)
			if err := other.removeGitHooks(oldgit.ThisClone); err != nil {
				return err
			}
			p.Include(other.Plan)
		}
		p.setVisit(path, "")
	}
	return nil
}

// staysOn reports whether any worktree of a clone will be recorded after the changes planned so far.
func (p planner) staysOn(repo *gitrepo.Repo) bool {
	return slices.ContainsFunc(p.decisionsAfter(repo), func(d settings.Decision) bool { return d.On })
}

func (p planner) staysOnForUser(repo *gitrepo.Repo) bool {
	return slices.ContainsFunc(p.decisionsAfter(repo), func(d settings.Decision) bool { return d.On && d.Layer == settings.User })
}

func (p planner) decisionsAfter(repo *gitrepo.Repo) (all []settings.Decision) {
	for _, worktree := range append(repo.Worktrees(), repo) {
		all = append(all, p.settingsAfter(worktree).Recording)
	}
	return all
}
