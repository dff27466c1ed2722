package installer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// Git is how a repository's git is set up to run hooks.
type Git struct {
	// HooksDir is the folder of hook files for this worktree.
	HooksDir string
	// Off lists the config keys that switch our config hooks off.
	Off []string

	repo *gitrepo.Repo
	// hooksPath is core.hooksPath; inherited is set if it is not the repository's own.
	hooksPath string
	inherited bool
	version   string // once it has been asked for
}

// ReadGit starts one git process. It ignores settings made for a single command, by which an
// agent's shell may point git away from the real hooks folder.
func ReadGit(repo *gitrepo.Repo) (*Git, error) {
	out, err := repo.Git("config", "-z", "--show-scope", "--type=path", "--get-regexp", `^(core\.hookspath|hook\..*\.enabled)$`)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return nil, err
	}
	g := &Git{repo: repo}
	for entry := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), 2) {
		key, value, _ := strings.Cut(entry[len(entry)-1], "\n")
		switch scope := entry[0]; {
		case scope == "command":
		case key == "core.hookspath":
			g.hooksPath, g.inherited = cmp.Or(value, os.DevNull), scope != "local" && scope != "worktree"
		case slices.ContainsFunc(gitEvents, func(e gitEvent) bool { return "hook."+e.name+".enabled" == strings.Replace(key, "onrecord-", "", 1) }):
			g.Off = slices.DeleteFunc(g.Off, func(earlier string) bool { return earlier == key })
			if slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value)) {
				g.Off = append(g.Off, key)
			}
		}
	}
	g.HooksDir = g.hooksDir(repo)
	return g, nil
}

func (g *Git) hooksDir(worktree *gitrepo.Repo) string {
	if g.hooksPath == "" {
		return defaultHooksDir(worktree)
	}
	return disk.Real(disk.Resolve(worktree.Root, g.hooksPath))
}

func defaultHooksDir(repo *gitrepo.Repo) string {
	return disk.Real(filepath.Join(repo.CommonDir, "hooks"))
}
func configPath(repo *gitrepo.Repo) string { return disk.Real(filepath.Join(repo.CommonDir, "config")) }

// private reports whether the hooks folder belongs to this clone alone: it is in the git
// folder, or in a worktree where git ignores it.
func (g *Git) private() bool {
	if _, ok := disk.Below(g.repo.CommonDir, g.HooksDir); ok {
		return true
	}
	if g.HooksDir == g.huskyDir() {
		return g.mayWriteHusky()
	}
	rel, ok := disk.Below(g.repo.Root, g.HooksDir)
	if !ok || g.inherited && filepath.IsAbs(g.hooksPath) || tracked(g.repo, rel) {
		return false
	}
	_, err := g.repo.Git("check-ignore", "-q", rel+"/post-commit")
	return err == nil
}

func tracked(repo *gitrepo.Repo, rel string) bool {
	out, _ := repo.Git("ls-files", "--", ":(literal)"+rel)
	return out != ""
}

// RunsConfigHooks reports whether the git on PATH is 2.54 or later.
func (g *Git) RunsConfigHooks() bool {
	if g.version == "" {
		g.version, _ = g.repo.Git("version")
	}
	var major, minor int
	_, _ = fmt.Sscanf(g.version, "git version %d.%d", &major, &minor)
	return major > 2 || major == 2 && minor >= 54
}

// Unreachable says why hook files cannot be installed, and what to do. Both are empty if they can.
func (g *Git) Unreachable() (why, fix string) {
	if hasAll(hookFolder{dir: g.HooksDir}.has, wantedEvents(false)) || g.private() {
		return "", ""
	}
	if info, err := os.Stat(g.HooksDir); err == nil && !info.IsDir() {
		return "core.hooksPath switches hook files off", "unset it, or use git 2.54 or later"
	}
	return fmt.Sprintf("git's hook files are in %s, which is tracked or shared, so onrecord left it alone", g.HooksDir),
		"run 'onrecord install --shared-hooks' to add to it, or use git 2.54 or later"
}

func wantedEvents(pushing bool) []gitEvent {
	return slices.DeleteFunc(slices.Clone(gitEvents), func(e gitEvent) bool { return e.pushOnly && !pushing })
}

func hasAll(has func(gitEvent) bool, events []gitEvent) bool {
	return !slices.ContainsFunc(events, func(e gitEvent) bool { return !has(e) })
}

// Binary returns the path by which git's hooks call this program. The one it was started by,
// or one on PATH, is preferred to the file behind it, which an upgrade may move.
func Binary() string {
	self, _ := os.Executable()
	for _, name := range []string{"onrecord", os.Args[0]} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) && disk.Same(path, self) {
			return filepath.ToSlash(path)
		}
	}
	return filepath.ToSlash(self)
}

// gitHooks plans both kinds of git hook. A folder that other clones use is written only
// with shared, or if it has our hooks already.
func (p *Plan) gitHooks(g *Git, pushing, shared bool) {
	events := wantedEvents(pushing)
	p.reconcile(configTarget(p.repo, events), true)
	if h, ok := g.folder(shared); ok {
		p.hookFiles(g, h, events)
	}
}

// fileEvents returns the events that need a hook file. A git that runs config hooks gets
// none under git-lfs's names, and no watchdogs: an older git adds them at its first commit.
func (g *Git) fileEvents(h hookFolder, events []gitEvent) []gitEvent {
	if g.rivals().overwrite || h.has(watchdogs[1]) { // it may be another worktree that has the manager
		events = withWatchdogs(events)
	}
	return slices.DeleteFunc(slices.Clone(events), func(e gitEvent) bool {
		return (e.lfs || e.watchOnly) && !h.has(e) && g.RunsConfigHooks()
	})
}

func withWatchdogs(events []gitEvent) []gitEvent {
	for _, dog := range watchdogs {
		if !slices.ContainsFunc(events, dog.sameName) {
			events = append(slices.Clip(events), dog)
		}
	}
	return events
}

func (p *Plan) hookFiles(g *Git, h hookFolder, events []gitEvent) {
	if h.binary == "" {
		for _, e := range events { // none is removed: another clone may need what this one does not
			p.hookFile(h, e, true)
		}
		return
	}
	r := g.rivals()
	if h.dir == g.huskyDir() {
		p.reconcile(selfIgnore(h.dir), true)
	} else if r.husky && !g.RunsConfigHooks() && g.mayWriteHusky() {
		p.reconcile(selfIgnore(g.huskyDir()), true)
		p.exactly(hookFolder{dir: g.huskyDir(), binary: h.binary}, watchdogs)
	}
	h.yield = r.lfs
	p.exactly(h, g.fileEvents(h, events))
}

// exactly plans for a folder to have our block for these events and no others.
func (p *Plan) exactly(h hookFolder, events []gitEvent) {
	for _, e := range withWatchdogs(gitEvents) {
		i := slices.IndexFunc(events, e.sameName)
		if i >= 0 {
			e = events[i]
		}
		p.hookFile(h, e, i >= 0)
	}
}

func (g *Git) folder(shared bool) (hookFolder, bool) {
	h := hookFolder{dir: g.HooksDir}
	if g.private() {
		h.binary = Binary()
		return h, true
	}
	info, err := os.Stat(h.dir)
	return h, (shared || slices.ContainsFunc(gitEvents, h.has)) && (err != nil || info.IsDir())
}

// noGitHooks plans their removal from every folder that a worktree uses or once used.
func (p *Plan) noGitHooks(g *Git, shared bool) {
	p.reconcile(configTarget(p.repo, nil), false)
	dirs := []string{defaultHooksDir(p.repo)}
	for _, worktree := range append(p.repo.Worktrees(), p.repo) {
		if dir := (&Git{repo: worktree}).huskyDir(); disk.Real(dir) == dir && exists(dir) {
			p.reconcile(selfIgnore(dir), false)
			dirs = append(dirs, dir)
		}
	}
	if _, inside := disk.Below(p.repo.Root, g.HooksDir); shared || inside || g.private() {
		for _, worktree := range append(p.repo.Worktrees(), p.repo) {
			dirs = append(dirs, g.hooksDir(worktree))
		}
	} else if slices.ContainsFunc(gitEvents, hookFolder{dir: g.HooksDir}.has) {
		p.Notef("the hooks in %s stay for other repositories; 'onrecord uninstall --shared-hooks' removes them", g.HooksDir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		stamp := filepath.Join(dir, stampName)
		found, _ := read(stamp)
		p.add(Change{Side: GitSide, path: stamp, before: found})
		p.dropNeighbourLinks(hookFolder{dir: dir})
		p.exactly(hookFolder{dir: dir}, nil)
	}
}
