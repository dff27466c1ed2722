package state

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Edits is what is known of the uncommitted changes in one worktree.
type Edits struct {
	Pending    Folder // the ledgers of files that hold a session's work, by the key of their path
	Watched    Folder // the ledgers of other files that a call has named
	Windows    Folder // the commands that may have written files which nobody has looked at yet
	NextCommit Folder // marks the sessions that the next commit is linked to, whatever it holds
	Claims     Folder // pending work as the first release kept it
}

// Edits returns the folders of the worktree with that key.
func (d Dir) Edits(worktree string) Edits {
	own := Dir(filepath.Join(d.file("edits"), worktree))
	return Edits{
		Pending: own.documents("pending"), Watched: own.documents("watched"), Windows: own.documents("windows"),
		NextCommit: own.markers("next"), Claims: Dir(d.file("claims")).markers(worktree),
	}
}

// EditedWorktrees returns the keys of the worktrees that have Edits.
func (d Dir) EditedWorktrees() []string {
	keys := slices.Concat(d.markers("edits").Names(), d.markers("claims").Names())
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Clear deletes all of the folders.
func (e Edits) Clear() error {
	return errors.Join(os.RemoveAll(filepath.Dir(e.Pending.dir)), e.Claims.Clear())
}

// Scripts marks the files that a session wrote and may run.
func (d Dir) Scripts() Folder { return d.markers("scripts") }

// Unexplained describes, by commit, the lines that changed during an agent's command and linked no session.
func (d Dir) Unexplained() Folder { return d.documents("unexplained") }
