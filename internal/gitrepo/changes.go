package gitrepo

import (
	"strings"
)

// A Change is one file's blobs and modes before and after. An absent blob is empty.
type Change struct{ Path, Old, New, OldMode, NewMode string }

// newChange reads an entry of git's raw diff format.
func newChange(entry, path string) Change {
	f := append(strings.Fields(strings.TrimPrefix(entry, ":")), "", "", "", "")
	return Change{Path: path, OldMode: f[0], NewMode: f[1], Old: present(f[2]), New: present(f[3])}
}

var rawDiff = []string{"--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=all"}

// Dirty lists the files with uncommitted changes, without ignored files and nested checkouts.
func (r *Repo) Dirty() (paths []string, err error) {
	out, err := r.Git("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 && !strings.HasSuffix(entry, "/") {
			paths = append(paths, entry[3:])
		}
	}
	return paths, err
}
