package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/installer"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

const startInside = "agent sessions started here are not recorded. start them inside a %s."

func (r *Report) checkLayoutRoot(repo *gitrepo.Repo, dir string) {
	const where = "you're at the root of a bare-clone worktree layout, not inside a worktree."
	r.Worktrees = enabledBelow(dir, repo.Worktrees())
	if r.Worktrees == nil {
		r.add(Fail, "change to a worktree and run 'onrecord install' there.",
			"%s\nonrecord is not enabled in any worktree below this directory.", where)
		return
	}
	r.add(Fail, fmt.Sprintf(startInside, "worktree"), "%s\n%s", where, r.listing(ui.Count(len(r.Worktrees), "worktree")))
	for _, w := range installer.UserWires() {
		r.add(Note, "", "%s is an exception, as it has onrecord's hooks in its home", w.Agent.Title)
	}
	r.checkState(repo)
}

// failOutside adds the failure for a folder that is not recorded. If repositories just below it are, it lists those instead.
func (r *Report) failOutside(dir, fix, text string) {
	var below []*gitrepo.Repo
	for _, name := range disk.Names(dir, "") {
		if repo := gitrepo.At(filepath.Join(dir, name)); repo != nil && repo.Bare {
			below = append(below, repo.Worktrees()...)
		} else if repo != nil {
			below = append(below, repo)
		}
	}
	r.Worktrees = enabledBelow(dir, below)
	if r.Worktrees == nil {
		r.add(Fail, fix, "%s", text)
		return
	}
	count := fmt.Sprintf("%d repositories", len(r.Worktrees))
	if len(r.Worktrees) == 1 {
		count = "1 repository"
	}
	r.add(Fail, fmt.Sprintf(startInside, "repository"),
		"you're in a folder above your repositories, not inside one.\n%s", r.listing(count))
}

func enabledBelow(dir string, checkouts []*gitrepo.Repo) (names []string) {
	for _, checkout := range checkouts {
		if name, ok := disk.Below(dir, checkout.Root); ok && settings.Load(checkout).Recording.On {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r *Report) listing(count string) string {
	return fmt.Sprintf("onrecord is enabled in %s below this directory:\n  %s/", count, strings.Join(r.Worktrees, "/  "))
}
