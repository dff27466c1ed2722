package observe

import (
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/gitrepo"
)

// A Commit is one that is being made in a checkout, or has just been.
type Commit struct {
	Patches func(visit func(gitrepo.Patch)) error
	// Running has the commands of the committer's that are still open, one of which makes the commit.
	Running []*Window
	// Replayed is when git wrote the commit's files itself, as in a revert or a merge. Earlier work is not in them.
	Replayed time.Time
}

// Work is one session's part of a commit.
type Work struct {
	attribution.Description
	Paths []string // in which the commit holds its work; none if it only has short lines there
}

// Found is what a commit holds.
type Found struct {
	// Sessions has, by key, the sessions that own any of the commit.
	Sessions map[string]*Work
	// Next has the sessions that were promised the checkout's next commit.
	Next []string
	// Unexplained describes the lines that changed during some command, by nobody knows whom.
	Unexplained attribution.Description
	Spent       Spent
}

// Owners returns the keys of the sessions that the commit has to be linked to.
func (f Found) Owners() []string {
	owners := slices.Clone(f.Next)
	for session, work := range f.Sessions {
		if work.Paths != nil {
			owners = append(owners, session)
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// Of returns a session's part of the commit, which may be nothing.
func (f Found) Of(session string) *Work {
	work := &Work{}
	if own := f.Sessions[session]; own != nil {
		*work = *own
	}
	work.Unwatched = work.Unwatched || slices.Contains(f.Next, session)
	work.Files = slices.Concat(work.Files, f.Unexplained.Files)
	return work
}

// an examination matches one commit with the ledgers, which it changes in memory only.
type examination struct {
	worktree
	Commit
	Found
	ledgers    map[string]*ledger // by path
	stamps     map[string]snapshot
	departures map[attribution.Key][]departure
	touched    map[string]bool
}

// Examine finds the sessions' work in a commit. Once the commit is made, Spend has to follow.
func Examine(repo *gitrepo.Repo, commit Commit) (Found, error) {
	if commit.Running == nil && !Pending(repo) {
		return Found{}, nil
	}
	e := examination{
		Commit: commit, ledgers: map[string]*ledger{}, stamps: map[string]snapshot{}, touched: map[string]bool{},
		Sessions: map[string]*Work{}, departures: map[attribution.Key][]departure{},
	}
	err := withLock(repo, func(w worktree) error {
		e.worktree = w
		e.Next = w.NextCommit.Names()
		return e.run()
	})
	e.Spent.Next = e.Next
	for _, name := range slices.Sorted(maps.Keys(e.touched)) {
		e.Spent.Ledgers = append(e.Spent.Ledgers, spentLedger{e.stamps[name], e.ledgers[name]})
	}
	return e.Found, err
}

func (e *examination) run() error {
	pending, err := e.allPending()
	for _, l := range pending {
		e.admit(l)
	}
	for _, win := range e.Running {
		for _, key := range win.Named {
			if l, loadErr := loadLedger(e.Watched, key); loadErr == nil {
				e.admit(l)
			}
		}
	}
	anyWindow := e.Running != nil || !e.Windows.Empty()
	return errors.Join(err, e.Patches(func(patch gitrepo.Patch) {
		if e.ledgers[patch.Path] == nil && (anyWindow || len(e.departures) > 0) {
			l, loadErr := e.load(patch.Path)
			if loadErr != nil {
				l = &ledger{Path: patch.Path}
			}
			e.admit(l)
		}
		e.examine(patch)
	}))
}

// admit brings a ledger up to date. One whose work git has since written over is left out.
func (e *examination) admit(l *ledger) {
	if e.ledgers[l.Path] != nil {
		return
	}
	e.stamps[l.Path] = l.Seen
	now := e.look(l.Path)
	if now.snapshot != l.Seen && !e.Replayed.IsZero() && e.unmodifiedSince(l.Path, e.Replayed) {
		e.ledgers[l.Path] = &ledger{}
		return
	}
	e.catchUp(l, now, e.Running...)
	e.ledgers[l.Path] = l
	e.noteDepartures(l)
}

// A writer is an owner and the ledger that numbers it. Its zero value is a person.
type writer struct {
	ledger *ledger
	owner  attribution.Owner
}

func (w writer) session() string {
	if w.ledger == nil {
		return ""
	}
	return w.ledger.session(w.owner)
}

func (e *examination) examine(patch gitrepo.Patch) {
	l := e.ledgers[patch.Path]
	if patch.New == "" {
		e.examineFolders(patch)
	}
	if l == nil || l.Path == "" {
		return
	}
	diff := attribution.NewDiff(patch)
	wasPending := l.pending() || e.stamps[l.Path] != l.Seen && e.Running != nil
	asInWorktree := e.asInWorktree(patch, l)
	writers := e.findWriters(diff, l)
	e.findMoved(diff, l, writers)
	for _, swap := range diff.Reconcile(writers) { // the description keeps what was seen
		writers[swap.Kept] = writers[swap.Added]
		writers[swap.Added] = writer{}
	}

	e.describeLines(diff, writers)
	e.describeDeletions(diff, l)
	if l.ModeBy.IsStep() && patch.OldMode != patch.NewMode && patch.New != "" {
		e.describeResult(diff, l.step(l.ModeBy))
		l.ModeBy = attribution.Person
	}
	if asInWorktree && l.ContentBy.IsStep() && patch.Old != patch.New && !showsInLines(diff, l) {
		e.describeResult(diff, l.step(l.ContentBy))
	}
	if asInWorktree || slices.Equal(diff.After, l.Lines.Keys()) {
		l.committed()
	}
	if wasPending {
		e.touched[l.Path] = true
	}
}

// showsInLines reports whether the lines of a diff say all that there is to say about who made it.
func showsInLines(diff *attribution.Diff, l *ledger) bool {
	return l.Seen.Kind == text && !diff.Opaque && !diff.OnlyRearranges()
}

// asInWorktree reports whether the commit has the file just as it was last seen.
func (e *examination) asInWorktree(patch gitrepo.Patch, l *ledger) bool {
	switch {
	case patch.New == "" || l.Seen.Kind == absent:
		return patch.New == "" && l.Seen.Kind == absent
	case l.Seen.Digest == "" || patch.InLFS(): // there is nothing to compare
		return true
	}
	return gitrepo.IsBlob(patch.New, e.look(l.Path).content)
}

// examineFolders credits a deletion to the step that removed a folder above the file.
func (e *examination) examineFolders(patch gitrepo.Patch) {
	for dir := path.Dir(patch.Path); dir != "."; dir = path.Dir(dir) {
		if l := e.ledgers[dir]; l != nil && l.Seen.Kind == absent && l.ContentBy.IsStep() {
			e.describeResult(attribution.NewDiff(patch), l.step(l.ContentBy))
			return
		}
	}
}

// findWriters matches the committed version with the file's own ledger, which it spends.
func (e *examination) findWriters(diff *attribution.Diff, l *ledger) []writer {
	m := attribution.NewMatcher(diff.After)
	current := attribution.NewSource(attribution.Passage{Lines: l.Lines})
	m.Follow(current)
	var staged []*attribution.Source // the index may have an earlier version
	for _, g := range l.Gone {
		staged = append(staged, attribution.NewSource(g.Passage))
	}
	m.Find(attribution.InPlace, staged...)

	writers := make([]writer, len(diff.After))
	for at, origin := range m.Origins {
		if origin.Found() && origin.Owner() != attribution.Person {
			writers[at] = writer{l, origin.Owner()}
		}
	}
	e.findInCommands(diff, l, m.Origins, writers)
	for i, at := range current.Placed {
		if at != attribution.Nowhere {
			l.Lines[i].Owner = attribution.Person
		}
	}
	for i, source := range staged {
		if !l.Gone[i].Deleted || hasAgentLine(source.Lines) {
			spend(source)
		}
	}
	return writers
}

// findInCommands credits lines that no look has seen: a command can write a file, commit it and change it again.
func (e *examination) findInCommands(diff *attribution.Diff, l *ledger, origins []attribution.Origin, writers []writer) {
	i := slices.IndexFunc(e.Running, func(win *Window) bool { return win.names(l.Path) })
	if i < 0 {
		return
	}
	by := e.Running[i].author(false)
	for at, key := range diff.After {
		if diff.Added[at] && !origins[at].Found() && by.wrote("", key) {
			writers[at] = writer{l, l.number(*by.step)}
		}
	}
}

// committed drops what a commit of the whole file has made needless. Lines that a person took away stay: they may be in a stash.
func (l *ledger) committed() {
	l.ContentBy = attribution.Person
	l.ModeBy = attribution.Person
	l.Claims = nil
	l.Gone = slices.DeleteFunc(slices.Clone(l.Gone), func(g gone) bool { return g.By.IsStep() })
}
