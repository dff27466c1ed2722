package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"onrecord/internal/disk"
)

// Unusable returns the places in the state folder where hooks would fail, each with its cause. It writes nothing.
func (d Dir) Unusable() []*fs.PathError {
	folders := []string{string(d)}
	for _, f := range []Folder{
		d.Sessions(), d.Live(), d.Tails(), d.Spool(), d.Calls(), d.Handovers(), d.Seen(),
		d.markers("edits"), d.Scripts(), d.Unexplained(), d.Working(), d.Unwatched(), d.Tips(), d.Subagents(""), d.Committers(),
		d.Misses(), d.Warned(), d.Failures(), d.Fired(), d.Receipts(), d.ReflogEnds(), d.markers("locks"),
	} {
		folders = append(folders, f.dir)
	}
	return unusable(string(d), folders)
}

// unusable checks path and all below it. What is missing is fine, as hooks make it.
func unusable(path string, folders []string) (found []*fs.PathError) {
	if disk.ModTime(path).IsZero() {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = errors.Unwrap(err)
	case !info.IsDir() && slices.Contains(folders, path):
		err = errors.New("it is not a folder")
	default:
		err = disk.Usable(path, info)
	}
	if err != nil && !disk.ModTime(path).IsZero() { // a hook may have removed it meanwhile
		return []*fs.PathError{{Op: "use", Path: path, Err: err}}
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		found = append(found, unusable(filepath.Join(path, entry.Name()), folders)...)
	}
	return found
}
