package doctor

import (
	"strings"

	"onrecord/installer"
	"onrecord/installer/githook"
	"onrecord/installer/githook/oldgit"
	"onrecord/installer/reconcile"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/settings"
)

// checkGit is about the kind of hook that this git runs. The other kind only matters to a second git that shares the clone.
func (r *Report) checkGit(repo *gitrepo.Repo, plan *reconcile.Plan, decision settings.Decision) error {
	files, err := oldgit.Find(repo)
	if err != nil {
		return err
	}
	inConfig, inFiles := splitGitDrift(repo, driftOf(plan, installer.GitSide))
	kind, used := "config hooks", inConfig
	otherGit, spare := "git before 2.54, if also used here", inFiles
	var limits []oldgit.Limit
	before := len(r.Findings)
	if files.Needed() {
		kind, used = "hook files", inFiles
		otherGit, spare = "git 2.54 or later, if also used here", inConfig
		limits = files.Limits()
		if why, fix := files.Unreachable(); why != "" {
			r.add(Fail, fix, "git will not run onrecord's hooks: %s", why)
		}
	} else if err := r.checkSwitches(repo); err != nil {
		return err
	}
	// The user's settings promise that no step is needed in each repository.
	if decision.Layer == settings.User && installer.IsNew(repo) && len(used.problems) == 0 {
		r.add(Note, "", "git: this clone has no hooks yet; the first agent session adds them")
		return nil
	}
	r.addDrift(used, "git", Fail)
	if len(r.Findings) > before {
		return nil
	}
	r.add(OK, "", "git: %s are in place; %s", kind, lastFired(repo, journal.GitSide))
	r.addDrift(spare, otherGit, Note)
	for _, limit := range limits {
		r.add(Note, limit.Fix, "git: %s", limit.Text)
	}
	return nil
}

func splitGitDrift(repo *gitrepo.Repo, all drift) (inConfig, inFiles drift) {
	config := githook.ConfigPath(repo)
	for _, c := range all.changes {
		if c.FullPath() == config {
			inConfig.changes = append(inConfig.changes, c)
		} else {
			inFiles.changes = append(inFiles.changes, c)
		}
	}
	inFiles.problems = all.problems // git has just read its config
	return inConfig, inFiles
}

func (r *Report) checkSwitches(repo *gitrepo.Repo) error {
	keys, err := githook.SwitchedOff(repo)
	if keys != nil {
		r.add(Fail, "remove that with 'git config --unset'",
			"git: %s is false, which switches onrecord's hook off", strings.Join(keys, ", "))
	}
	return err
}
