// Package oldgit has all that exists only for git before 2.54.
//
// A later git takes hooks from its config, where every tool has a section of its own. An older one
// runs one file for each event, in a folder that the user's scripts, hook managers and git-lfs
// also write. So this package shares those files with their owners, and watches for their being replaced.
//
// When git 2.54 can be required, delete it, with the calls in installer/git.go and internal/doctor/git.go,
// the flag --shared-hooks and the hook "git watch".
package oldgit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"onrecord/installer/githook"
	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// Files is where a worktree's git looks for hook files.
type Files struct {
	repo *gitrepo.Repo
	dir  string
	// hooksPath is core.hooksPath; inherited is set if it is not the repository's own.
	hooksPath string
	inherited bool
	version   string // git's, once it has been asked for
}

// Find starts one git process.
func Find(repo *gitrepo.Repo) (*Files, error) {
	options, err := githook.Options(repo, `^core\.hookspath$`)
	if err != nil {
		return nil, err
	}
	f := &Files{repo: repo}
	if option, set := options["core.hookspath"]; set {
		f.hooksPath = cmp.Or(option.Value, os.DevNull)
		f.inherited = option.Scope != "local" && option.Scope != "worktree"
	}
	f.dir = f.dirIn(repo)
	return f, nil
}

func (f *Files) dirIn(worktree *gitrepo.Repo) string {
	if f.hooksPath == "" {
		return defaultDir(worktree)
	}
	return disk.Real(disk.Resolve(worktree.Root, f.hooksPath))
}

func defaultDir(repo *gitrepo.Repo) string { return disk.Real(filepath.Join(repo.CommonDir, "hooks")) }

// Needed reports whether the git on PATH is older than 2.54.
func (f *Files) Needed() bool {
	if f.version == "" {
		f.version, _ = f.repo.Git("version")
	}
	return isOld(f.version)
}

func isOld(version string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor)
	return major < 2 || major == 2 && minor < 54
}

// Reach says who runs the hook files in a folder. Each includes those before it.
type Reach int

// The reaches.
const (
	ThisClone   Reach = iota // the folder is in the git folder, or git ignores it
	ThisProject              // it is tracked, or would be
	Anywhere                 // it may serve other repositories
)

// reachOf tells who runs the hook files in dir, which has no links in its path.
func (f *Files) reachOf(worktree *gitrepo.Repo, dir string) Reach {
	_, inGitFolder := disk.Below(worktree.CommonDir, dir)
	rel, inWorktree := disk.Below(worktree.Root, dir)
	global := dir == f.dir && f.inherited && filepath.IsAbs(f.hooksPath)
	switch {
	case inGitFolder:
		return ThisClone
	case !inWorktree:
		return Anywhere
	case worktree.Tracks(rel):
		return ThisProject
	case dir == huskyDir(worktree): // it is made to ignore itself
		return ThisClone
	case global || !ignores(worktree, rel+"/post-commit"):
		return ThisProject
	}
	return ThisClone
}

func ignores(worktree *gitrepo.Repo, name string) bool {
	_, err := worktree.Git("check-ignore", "-q", name)
	return err == nil
}

// private reports whether the hooks folder belongs to this clone alone.
func (f *Files) private() bool { return f.reachOf(f.repo, f.dir) == ThisClone }

// switchedOff reports whether core.hooksPath names something other than a folder, such as /dev/null.
func (f *Files) switchedOff() bool {
	info, err := os.Stat(f.dir)
	return err == nil && !info.IsDir()
}

// Unreachable says why hook files cannot be installed, and what to do. Both are empty if they can.
func (f *Files) Unreachable() (why, fix string) {
	switch {
	case folder{dir: f.dir}.hasAll(hooksFor(githook.Events(settings.Settings{}))), f.private():
		return "", ""
	case f.switchedOff():
		return "core.hooksPath switches hook files off", "unset it, or use git 2.54 or later"
	}
	return fmt.Sprintf("git's hook files are in %s, which is tracked or shared, so onrecord left it alone", f.dir),
		"run 'onrecord install --shared-hooks' to add to it, or use git 2.54 or later"
}

// Complete reports whether every hook file that s calls for has our block, current or not.
func (f *Files) Complete(s settings.Settings) bool { return folder{dir: f.dir}.hasAll(f.wanted(s)) }

// SeesPushes reports whether our pre-push is in place.
func (f *Files) SeesPushes() bool {
	return folder{dir: f.dir}.has(hook{Name: "pre-push"})
}

// CommitHooksRun reports whether git will run our hooks around a commit.
// It starts git only when the config and the files disagree, as the answer then depends on git's version.
func CommitHooksRun(repo *gitrepo.Repo) bool {
	config := githook.OwnConfig(repo)
	inConfig := len(githook.MissingIn(config, githook.ForCommit())) == 0
	hooks := hooksFor(githook.ForCommit())
	guess := &Files{repo: repo, hooksPath: config.Section("core").Option("hooksPath")}
	inFiles := folder{dir: guess.dirIn(repo)}.hasAll(hooks)
	if inConfig == inFiles || !guess.Needed() {
		return inConfig
	}
	f, err := Find(repo)
	if err != nil {
		return false
	}
	found := folder{dir: f.dir}
	return found.hasAll(hooks) || found.has(transactionWatchdog)
}

// wanted returns the hook files that s calls for. A git that runs config hooks needs none, so it gets only those that
// cost nothing and are in no other tool's way. If an older git is used too, it adds the rest at its first commit.
func (f *Files) wanted(s settings.Settings) []hook {
	found, hooks := folder{dir: f.dir}, hooksFor(githook.Events(s))
	if f.managers().overwrite || found.has(indexWatchdog) { // it may be another worktree that has the manager
		hooks = withWatchdogs(hooks)
	}
	return slices.DeleteFunc(hooks, func(h hook) bool {
		canWait := h.lfsWants() || h.watchOnly || h.Name == "commit-msg"
		return canWait && !found.has(h) && !f.Needed()
	})
}

// Install plans the hook files that s calls for. A folder that other clones use is written only with
// shared, or if it has our hooks already.
func (f *Files) Install(p *reconcile.Plan, s settings.Settings, shared bool) {
	found := folder{dir: f.dir}
	switch {
	case f.private():
		f.installPrivate(p, s)
	case (shared || found.hasAny()) && !f.switchedOff():
		for _, h := range hooksFor(githook.Events(s)) { // none is removed: another clone may need what this one does not
			found.plan(p, h, true)
		}
	case f.Needed():
		why, fix := f.Unreachable()
		p.Notef("git will not run onrecord's hooks: %s; %s", why, fix)
	}
}

// Heal is Install for when nobody asked, so it writes only a folder that is this clone's alone.
func (f *Files) Heal(p *reconcile.Plan, s settings.Settings) {
	if f.private() {
		f.installPrivate(p, s)
	}
}

func (f *Files) installPrivate(p *reconcile.Plan, s settings.Settings) {
	binary, husky, others := githook.Binary(), huskyDir(f.repo), f.managers()
	// The user's settings turn on repositories wholesale, so they get no files that git does not run yet.
	prepareHusky := others.husky && s.Recording.Layer != settings.User
	if f.dir == husky {
		p.Reconcile(selfIgnore(husky), true)
	} else if prepareHusky && f.Needed() && mayWriteHusky(f.repo) {
		// Husky is about to point git at its own folder, where the watchdogs will bring the rest.
		p.Reconcile(selfIgnore(husky), true)
		folder{dir: husky, binary: binary}.planExactly(p, withWatchdogs(nil))
	}
	folder{dir: f.dir, binary: binary, yieldsToLFS: others.lfs}.planExactly(p, f.wanted(s))
}

// Uninstall plans to take our blocks from every folder within reach that a worktree uses or once used.
func (f *Files) Uninstall(p *reconcile.Plan, reach Reach) {
	var dirs []string
	for _, worktree := range append(f.repo.Worktrees(), f.repo) {
		husky := huskyDir(worktree)
		if reconcile.Exists(husky) && mayWriteHusky(worktree) {
			p.Reconcile(selfIgnore(husky), false)
			dirs = append(dirs, husky)
		}
		for _, dir := range []string{defaultDir(worktree), f.dirIn(worktree)} {
			if f.reachOf(worktree, dir) <= reach {
				dirs = append(dirs, dir)
			}
		}
	}
	if reach == ThisProject && !slices.Contains(dirs, f.dir) && (folder{dir: f.dir}).hasAny() {
		p.Notef("the hooks in %s stay for other repositories; 'onrecord uninstall --shared-hooks' removes them", f.dir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		folder{dir: dir}.planEmpty(p)
	}
}
