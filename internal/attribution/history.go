package attribution

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"time"
)

// MaxAge is how many commits to a file may pass before work on it is no longer looked for. It keeps the cost linear.
const MaxAge = 64

// A History matches the deeds of many sessions with a repository's commits, which it is given oldest first.
type History struct {
	deeds   map[string][]Deed      // by session
	leads   map[string][]lead      // by a file's name, oldest first once sorted is set
	changed map[string][]time.Time // when the latest commits to a path were written
	taken   map[writtenLine]int
	spent   map[writtenLine]bool // the calls that a commit has taken lines of, without a key
	pending map[writtenLine]bool // those that have more in the commit at hand
	sorted  bool
}

// A lead says that a deed may have changed a file.
type lead struct {
	session string
	step    *Step
	path    string
	lines   []Key // that it spells out
	age     int
}

// NewHistory returns a history without sessions.
func NewHistory() *History {
	return &History{
		deeds: map[string][]Deed{}, leads: map[string][]lead{}, changed: map[string][]time.Time{},
		taken: map[writtenLine]int{}, spent: map[writtenLine]bool{}, pending: map[writtenLine]bool{},
	}
}

// Add takes a session's deeds, in order of time.
func (h *History) Add(session string, deeds []Deed) {
	h.deeds[session] = deeds
	h.sorted = false
	for i, deed := range deeds {
		for file, lines := range deed.files() {
			name := path.Base(slashed(file))
			h.leads[name] = append(h.leads[name], lead{session: session, step: &deeds[i].Step, path: file, lines: lines})
		}
	}
}

// files returns the paths that a deed names, each with the lines that it may have put there.
func (d Deed) files() map[string][]Key {
	files := map[string][]Key{}
	for _, edit := range d.Edits {
		before, after := keysOfBoth(edit.Old, edit.New)
		old := make(map[Key]bool, len(before))
		for _, key := range before {
			old[key] = true
		}
		fresh := slices.DeleteFunc(after, func(key Key) bool { return key.Short() || old[key] })
		files[edit.Path] = append(files[edit.Path], fresh...)
		if edit.From != "" && edit.From != edit.Path {
			files[edit.From] = nil
		}
	}
	if d.Command != nil {
		lines := CommandLines(d.Command.Texts)
		named := slices.DeleteFunc(d.Command.Mentions(), func(file string) bool { return path.Ext(file) == "" })
		for _, file := range slices.Concat(d.Command.Writes, d.Command.Unlinks, named) {
			files[file] = lines
		}
	}
	return files
}

// Names reports whether a deed may name a file. The lines of any other need not be read.
func (h *History) Names(file string) bool {
	return slices.ContainsFunc(h.leads[path.Base(file)], func(l lead) bool { return sharedEnd(l.path, file) > 0 })
}

// Past is a commit that has been made.
type Past struct {
	Commit
	Authored, Committed time.Time
	// Known is what stored checkpoints say of it. The lines that they name are no session's a second time.
	Known Verdict
	// Linked are the sessions that it is linked to whatever it holds.
	Linked []string
}

// A Share is a session's part of a commit.
type Share struct {
	Session     string
	Description *Description // of only what the commit holds
	Files       []string
	Last        time.Time // of the latest deed that wrote a line
}

// Next returns the shares of the linked sessions, and of those whose work the commit provably holds.
// Their lines are not evidence for any later commit.
func (h *History) Next(commit Past) (shares []Share) {
	h.sort()
	suspects := h.suspects(commit)
	var descriptions []*Description
	for _, session := range suspects {
		descriptions = append(descriptions, h.describe(session, commit))
	}
	dropRetyped(descriptions, commit.Authored)
	verdict := Attribute(commit.Commit, descriptions...)
	// A session that is not proven must not keep lines from one that is.
	proven := slices.DeleteFunc(slices.Clone(descriptions), func(d *Description) bool {
		return !slices.Contains(commit.Linked, suspects[slices.Index(descriptions, d)]) && !h.proves(d, commit, verdict)
	})
	if len(proven) < len(descriptions) {
		verdict = Attribute(commit.Commit, proven...)
	}
	for _, d := range proven {
		shares = append(shares, h.share(suspects[slices.Index(descriptions, d)], d, commit, verdict))
	}
	h.take(verdict)
	for _, diff := range commit.Diffs {
		times := h.changed[diff.Path]
		h.changed[diff.Path] = append(times[max(0, len(times)-MaxAge):], commit.Authored)
	}
	return shares
}

func (h *History) sort() {
	if h.sorted {
		return
	}
	for _, leads := range h.leads {
		slices.SortStableFunc(leads, func(a, b lead) int { return a.step.Time.Compare(b.step.Time) })
	}
	h.sorted = true
}

// since returns when a file was last committed before a commit was written.
func (h *History) since(file string, commit Past) (last time.Time) {
	for _, t := range h.changed[file] {
		if t.After(last) && !t.After(commit.Authored) {
			last = t
		}
	}
	return last
}

// follows allows for git's keeping only whole seconds.
func (c Past) follows(t time.Time) bool { return t.Unix() <= c.Committed.Unix() }

// suspects returns the sessions that are worth replaying, the one with the latest lead last.
func (h *History) suspects(commit Past) []string {
	latest := map[string]time.Time{}
	for _, session := range commit.Linked {
		latest[session] = commit.Committed.Add(time.Second)
	}
	clear(h.pending)
	for _, diff := range commit.Diffs {
		h.followLeads(commit, diff, latest)
	}
	return slices.SortedFunc(maps.Keys(latest), func(a, b string) int {
		return cmp.Or(latest[a].Compare(latest[b]), cmp.Compare(a, b))
	})
}

// followLeads ages the leads to a file, and notes the time of each session's latest that is likely to be in the diff.
func (h *History) followLeads(commit Past, diff *Diff, latest map[string]time.Time) {
	file := PathKey(diff.Path)
	since := h.since(diff.Path, commit)
	weights := map[string]int{}
	leads := h.leads[path.Base(diff.Path)]
	for i := 0; i < len(leads) && commit.follows(leads[i].step.Time); i++ {
		l := &leads[i]
		if l.age >= MaxAge || sharedEnd(l.path, diff.Path) == 0 {
			continue
		}
		l.age++
		weight := h.weightOf(*l, diff, file)
		h.pending[lineOf(*l.step, file, 0)] = weight > 0
		weights[l.session] += weight
		likely := !l.step.Time.Before(since) || weights[l.session] >= substance
		if likely && l.step.Time.After(latest[l.session]) {
			latest[l.session] = l.step.Time
		}
	}
}

// weightOf weighs those of a lead's lines that a diff adds, and no commit has taken. file is the diff's PathKey.
func (h *History) weightOf(l lead, diff *Diff, file string) (weight int) {
	for _, key := range l.lines {
		if diff.adds(key) && h.taken[lineOf(*l.step, file, key)] == 0 {
			weight += key.proofWeight()
		}
	}
	return weight
}

// describe replays the deeds that came before a commit, and leaves out the lines that earlier ones took.
func (h *History) describe(session string, commit Past) *Description {
	deeds := h.before(session, commit)
	d := &Description{Replayed: true}
	names := commit.names()
	var touched []*Diff // in the order of d.Files
	for _, diff := range commit.Diffs {
		d.replay(h.unspent(deeds, diff), names.target(diff.Path), diff, h.since(diff.Path, commit))
		if len(d.Files) > len(touched) {
			touched = append(touched, diff)
		}
	}
	h.dropTaken(d)
	for i, diff := range touched {
		d.Files[i].dropSpent(d.Steps, diff, h.since(diff.Path, commit))
	}
	return d
}

func (h *History) before(session string, commit Past) []Deed {
	deeds := h.deeds[session]
	if end := slices.IndexFunc(deeds, func(deed Deed) bool { return !commit.follows(deed.Time) }); end >= 0 {
		return deeds[:end]
	}
	return deeds
}
