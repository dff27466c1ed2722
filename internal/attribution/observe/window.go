package observe

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/state"
)

// A Window is the time in which one command ran in a checkout, and what it could change there.
// It holds digests, since a command's text may be secret.
type Window struct {
	disk.Format
	Step Step `json:"step"`
	// Start is by the file system's clock, which stamps what the command writes.
	Start time.Time `json:"start,omitzero"`

	Named    []string          `json:"named,omitempty"`    // the files and folders that it names
	Patterns []string          `json:"patterns,omitempty"` // for new files whose names it computes
	Text     attribution.Lines `json:"text,omitempty"`     // the lines that it holds
	Anywhere bool              `json:"anywhere,omitempty"` // it may write any file
	Restores bool              `json:"restores,omitempty"` // it also has git bring back what others wrote

	Targets []string `json:"targets,omitempty"` // those of Named that it is sure to write
	// Background is when the agent stopped waiting for the command, if it did.
	Background time.Time `json:"background,omitzero"`
}

// FormatVersion makes it a disk.Document.
func (*Window) FormatVersion() int { return state.WindowVersion }

func (win *Window) names(name string) bool { return slices.Contains(win.Named, disk.Key(name)) }

// covers reports whether a file lies in a folder that the command names, or fits one of its patterns.
func (win *Window) covers(name string) bool {
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if win.names(dir) {
			return true
		}
	}
	return slices.ContainsFunc(win.Patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name)
		return fits
	})
}

// author returns the command as the author of a change to a file, which it may have named.
func (win *Window) author(named bool) author {
	if named && !win.Restores {
		return author{step: &win.Step, sure: true, copies: true}
	}
	text := map[attribution.Key]bool{}
	for _, line := range win.Text {
		text[line.Key] = true
	}
	holds := func(_ string, key attribution.Key) bool { return text[key] }
	return author{step: &win.Step, wrote: holds, others: attribution.Unknown}
}

// authorOf says who left a file as it is now. open has the commands that are still running, and can have done it.
func (w worktree) authorOf(name string, now file, open []*Window) author {
	if i := slices.IndexFunc(open, func(win *Window) bool { return win.names(name) }); i >= 0 {
		return open[i].author(true)
	}
	if now.Modified == 0 {
		return author{}
	}
	during := slices.DeleteFunc(slices.Clone(open), func(win *Window) bool { return now.time().Before(win.Start) })
	closed := w.windowsAt(now.time())
	during = append(during, slices.DeleteFunc(slices.Clone(closed), (*Window).inBackground)...)
	if i := slices.IndexFunc(during, func(win *Window) bool { return win.names(name) || win.covers(name) }); i >= 0 {
		return during[i].author(true)
	}
	if by, found := w.backgroundAuthor(name, now, closed); found {
		return by
	}
	during = slices.DeleteFunc(during, func(win *Window) bool { return !win.Anywhere })
	if len(during) == 0 {
		return author{}
	}
	return during[max(0, slices.IndexFunc(during, holdsSomeOf(now)))].author(false)
}

// holdsSomeOf returns a test for the commands that hold a line of a file which is not short.
func holdsSomeOf(now file) func(*Window) bool {
	keys := attribution.Keys(attribution.Split(string(now.content)))
	return func(win *Window) bool {
		return slices.ContainsFunc(win.Text, func(line attribution.Line) bool {
			return !line.Key.Short() && slices.Contains(keys, line.Key)
		})
	}
}

// A closed window's name has its times, so that finding those around a moment reads no others.
const windowName = "%12s-%d-%d"

func (w worktree) close(win *Window, end time.Time) error {
	return w.Windows.Save(win.name(end), win)
}

func (win *Window) name(end time.Time) string {
	return fmt.Sprintf(windowName, win.Step.Session, win.Start.UnixNano(), end.UnixNano())
}

func spans(name string, t time.Time) bool {
	var session string
	var start, end int64
	_, err := fmt.Sscanf(name, windowName, &session, &start, &end)
	return err == nil && start <= t.UnixNano() && t.UnixNano() <= end
}

func (w worktree) windowsAt(t time.Time) (windows []*Window) {
	for _, name := range w.Windows.Names() {
		win := new(Window)
		if spans(name, t) && w.Windows.Load(name, win) == nil {
			windows = append(windows, win)
		}
	}
	return windows
}

// CloseWindows looks at the files that changed while a session's commands ran, before anyone changes them again.
// It takes one git status for each checkout, which is why it waits for the end of the turn.
func CloseWindows(repo *gitrepo.Repo, session string) (err error) {
	for _, checkout := range observed(repo) {
		err = errors.Join(err, closeWindows(checkout, func(name string) bool { return strings.HasPrefix(name, session) }))
	}
	return err
}

func closeWindows(repo *gitrepo.Repo, wanted func(window string) bool) error {
	all := repo.State().Edits(repo.WorktreeKey()).Windows.Names()
	windows := slices.DeleteFunc(all, func(name string) bool { return !wanted(name) })
	if len(windows) == 0 {
		return nil
	}
	dirty, err := repo.Dirty()
	if err != nil {
		return err
	}
	return withLock(repo, func(w worktree) (err error) {
		for _, name := range dirty {
			modified := disk.ModTime(path.Join(repo.Root, name))
			if slices.ContainsFunc(windows, func(window string) bool { return spans(window, modified) }) {
				err = errors.Join(err, w.change(name, func(l *ledger) bool { return w.catchUp(l, w.look(name)) }))
			}
		}
		for _, window := range slices.DeleteFunc(windows, w.stillRunning) {
			err = errors.Join(err, w.Windows.Remove(window))
		}
		return err
	})
}
