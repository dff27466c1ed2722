package oldgit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"onrecord/installer/githook"
	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// huskyFolder is where husky points core.hooksPath. It keeps files there that it does not know.
const huskyFolder = ".husky/_"

// managerSigns are the files in a worktree whose change can announce another owner of hook files.
const managerSigns = "package.json .husky lefthook.yml .gitattributes .lfsconfig .pre-commit-config.yaml"

// managers tells which other tools write a worktree's hook files, or are about to.
type managers struct {
	husky bool
	// overwrite is set for a manager that replaces hook files whenever it installs.
	overwrite bool
	// lfs is set if hook files can and should give way to git-lfs's.
	lfs bool
}

func (f *Files) managers() (m managers) {
	root := f.repo.Root
	mentions := func(name string, words ...string) bool {
		text, _ := disk.Read(filepath.Join(root, name))
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string(text), word) })
	}
	has := func(name string) bool { return reconcile.Exists(filepath.Join(root, name)) }

	m.husky = has(".husky") || mentions("package.json", "husky") || f.dir == huskyDir(f.repo)
	lefthook := hasLefthookConfig(root) || hasLefthookConfig(filepath.Join(root, ".config"))
	fromNPM := mentions("package.json", "lefthook", "simple-git-hooks")
	m.overwrite = m.husky || f.madeByHusky() || lefthook || fromNPM

	usesLFS := mentions(".gitattributes", "filter=lfs") || has(".lfsconfig")
	// Neither pre-commit nor git for Windows can run a script that does not start with "#!".
	m.lfs = usesLFS && !has(".pre-commit-config.yaml") && runtime.GOOS != "windows"
	return m
}

func hasLefthookConfig(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(strings.TrimPrefix(entry.Name(), "."), "lefthook")
	})
}

// madeByHusky reports whether the hooks folder is husky's, under whatever name.
func (f *Files) madeByHusky() bool { return reconcile.Exists(filepath.Join(f.dir, "husky.sh")) }

func huskyDir(worktree *gitrepo.Repo) string { return filepath.Join(worktree.Root, huskyFolder) }

// mayWriteHusky reports whether husky's folder is, or would be, this worktree's alone.
func mayWriteHusky(worktree *gitrepo.Repo) bool {
	dir := huskyDir(worktree)
	return disk.Real(dir) == dir && !worktree.Tracks(huskyFolder)
}

// selfIgnore hides a folder from git until husky replaces the file with its own.
func selfIgnore(dir string) reconcile.Target {
	edit := func(text string, want bool) (string, error) {
		if want && slices.Contains(strings.Fields(text), "*") {
			return text, nil
		}
		return reconcile.AppendEditor(reconcile.Block("*\n"), reconcile.WithoutBlocks)(text, want)
	}
	return reconcile.Target{Side: githook.Side, Path: filepath.Join(dir, ".gitignore"), Edit: edit}
}

// A Limit is a clash with another tool that hook files cannot prevent.
type Limit struct{ Text, Fix string }

// Limits returns those that could come to matter in this worktree.
func (f *Files) Limits() (limits []Limit) {
	readyForHusky := f.dir == huskyDir(f.repo) || f.madeByHusky() || folder{dir: huskyDir(f.repo)}.has(indexWatchdog)
	if !readyForHusky && reconcile.Exists(filepath.Join(f.repo.Root, "package.json")) {
		limits = append(limits, Limit{
			"if husky is added here or first runs, this git runs none of onrecord's hooks until the next agent session",
			"run 'onrecord repair' after that, or use git 2.54 or later",
		})
	}
	prePush, _ := reconcile.Read(filepath.Join(f.dir, "pre-push"))
	inLFSsPlace := strings.HasPrefix(prePush.Text, shebang) && strings.Contains(prePush.Text, forLFS)
	if _, err := exec.LookPath("git-lfs"); err == nil && inLFSsPlace {
		limits = append(limits, Limit{
			"'git lfs install' will not replace onrecord's hook files",
			"run 'git lfs install --force'; the next commit adds onrecord's part again",
		})
	}
	return limits
}
