package settings

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// A Decision says whether a repository is recorded, and why.
type Decision struct {
	On    bool
	Layer Layer  // whose settings decided, if any did
	File  string // the file that decided

	reason reason
	folder string // the entry of enabled_under that decided
}

type reason int

const (
	notInstalled reason = iota
	stated              // a file has the key "enabled"
	under               // the user's enabled_under has a folder above the repository
	unreadable          // a file is broken, which commits have to report
	hooksInClone        // no file says, but git has our hooks: wiping the state must not silence them
)

// The texts in a clone's git config that bear on the decision.
const (
	// HookSection starts each of our sections.
	HookSection = `[hook "onrecord-`
	// ForUser is a line in sections that only the user's settings asked for. Such hooks go quiet
	// when those settings change, or when the clone moves elsewhere.
	ForUser = "\tenabledBy = user\n"
)

// Why gives the reason in words.
func (d Decision) Why() string {
	switch d.reason {
	case stated:
		return fmt.Sprintf("enabled is %t in %s", d.On, d.File)
	case under:
		return fmt.Sprintf("enabled_under has %s in %s", d.folder, d.File)
	case unreadable:
		return d.File + " cannot be read"
	case hooksInClone:
		return "no setting says, but onrecord's hooks are in " + d.File
	}
	return "no setting turns it on"
}

func decide(repo *gitrepo.Repo, sources []Source, read Reader) Decision {
	for _, source := range slices.Backward(sources) {
		if folder := folderAbove(repo, source.EnabledUnder); folder != "" {
			return Decision{On: true, reason: under, Layer: source.Layer, File: source.Path, folder: folder}
		}
		if source.Enabled != nil {
			return Decision{On: *source.Enabled, reason: stated, Layer: source.Layer, File: source.Path}
		}
	}
	configPath := filepath.Join(repo.CommonDir, "config")
	config, _ := read(configPath)
	hooked := bytes.Contains(config, []byte(HookSection))
	for _, source := range slices.Backward(sources) {
		// The user's file is read in every repository, so a slip in it must not turn them all on.
		if source.Err != nil && (hooked || source.Layer != User) {
			return Decision{On: true, reason: unreadable, Layer: source.Layer, File: source.Path}
		}
	}
	if hooked && !bytes.Contains(config, []byte(ForUser)) {
		return Decision{On: true, reason: hooksInClone, File: configPath}
	}
	return Decision{}
}

// folderAbove returns the first of folders that holds the repository, or "". A linked worktree
// goes by where its clone is, since that is where hooks and checkpoints are written.
func folderAbove(repo *gitrepo.Repo, folders []string) string {
	place := repo.Root
	if repo.GitDir != repo.CommonDir {
		place = repo.CommonDir
	}
	for _, folder := range folders {
		if _, below := disk.Below(disk.Real(ExpandHome(folder)), place); below {
			return folder
		}
	}
	return ""
}
