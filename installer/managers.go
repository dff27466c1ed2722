package installer

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"onrecord/internal/disk"
)

// huskyFolder is where husky points core.hooksPath. It keeps files there that it does not know.
const huskyFolder = ".husky/_"

// signs are the files in a worktree whose change can announce another owner of hook files.
var signs = []string{"package.json", ".husky", "lefthook.yml", ".gitattributes", ".lfsconfig", ".pre-commit-config.yaml"}

// rivals tells which other tools write a worktree's hook files, or are about to.
type rivals struct {
	husky bool
	// overwrite is set for a manager that replaces hook files whenever it installs.
	overwrite bool
	// lfs is set if hook files can and should give way to git-lfs's.
	lfs bool
}

func (g *Git) rivals() (r rivals) {
	mentions := func(name string, words ...string) bool {
		text, _ := disk.Read(filepath.Join(g.repo.Root, name))
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string(text), word) })
	}
	has := func(name string) bool { return exists(filepath.Join(g.repo.Root, name)) }
	r.husky = has(".husky") || mentions("package.json", "husky") || g.HooksDir == g.huskyDir()
	r.overwrite = r.husky || g.husky() || mentions("package.json", "lefthook", "simple-git-hooks") ||
		hasLefthookConfig(g.repo.Root) || hasLefthookConfig(filepath.Join(g.repo.Root, ".config"))
	// Neither pre-commit nor git for Windows can run a script that does not start with "#!".
	r.lfs = (mentions(".gitattributes", "filter=lfs") || has(".lfsconfig")) && !has(".pre-commit-config.yaml") && runtime.GOOS != "windows"
	return r
}

func hasLefthookConfig(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(strings.TrimPrefix(entry.Name(), "."), "lefthook")
	})
}

// husky reports whether the hooks folder is husky's, under whatever name.
func (g *Git) husky() bool { return exists(filepath.Join(g.HooksDir, "husky.sh")) }

func (g *Git) huskyDir() string { return filepath.Join(g.repo.Root, huskyFolder) }

// mayWriteHusky reports whether husky's folder is, or would be, this worktree's alone.
func (g *Git) mayWriteHusky() bool {
	return disk.Real(g.huskyDir()) == g.huskyDir() && !tracked(g.repo, huskyFolder)
}

// selfIgnore hides a folder from git until husky replaces the file with its own.
func selfIgnore(dir string) target {
	return target{side: GitSide, path: filepath.Join(dir, ".gitignore"), edit: func(text string, want bool) (string, error) {
		if want && slices.Contains(strings.Fields(text), "*") {
			return text, nil
		}
		return appendEditor(block("*\n"), withoutBlocks)(text, want)
	}}
}

// A Limit is a clash with another tool that hook files cannot prevent.
type Limit struct{ Text, Fix string }

// Limits returns those that could come to matter in this worktree, with a git that needs hook files.
func (g *Git) Limits() (limits []Limit) {
	if !g.rivals().husky && !g.husky() && exists(filepath.Join(g.repo.Root, "package.json")) {
		limits = append(limits, Limit{
			"if husky is added here, this git runs none of onrecord's hooks until the next agent session",
			"run 'onrecord repair' after adding it, or use git 2.54 or later",
		})
	}
	hook, _ := read(filepath.Join(g.HooksDir, "pre-push"))
	if _, err := exec.LookPath("git-lfs"); err == nil && strings.HasPrefix(hook.text, shebang) && strings.Contains(hook.text, forLFS) {
		limits = append(limits, Limit{"'git lfs install' will not replace onrecord's hook files", "run 'git lfs install --force'; the next commit adds onrecord's part again"})
	}
	return limits
}
