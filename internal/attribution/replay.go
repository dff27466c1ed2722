package attribution

import (
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/redact"
)

// Describe works out from deeds which parts of a commit are their session's.
// Those before since had an earlier commit's turn, so only the lines that they spell out still count.
func Describe(deeds []Deed, commit Commit, since time.Time) *Description {
	d := &Description{Replayed: true}
	names := commit.names()
	for _, diff := range commit.Diffs {
		d.replay(slices.Values(deeds), names.target(diff.Path), diff, since)
	}
	if generates(deeds, since) {
		d.doubtOthers(commit.Diffs)
	}
	return d
}

// FromTranscript reports whether the description was worked out afterwards, and not observed.
func (d *Description) FromTranscript() bool { return d.Replayed }

// Explains reports whether the description names a writer for each telling line that a commit adds.
func (d *Description) Explains(commit Commit) bool {
	for diff, writers := range Attribute(commit, d).Writers {
		for at, w := range writers {
			if diff.Added[at] && w.Step == nil && !diff.After[at].Short() {
				return false
			}
		}
	}
	return true
}

// generates reports whether a program that may write any file was run since a time.
func generates(deeds []Deed, since time.Time) bool {
	return slices.ContainsFunc(deeds, func(deed Deed) bool {
		return deed.Command != nil && deed.Command.Generates && !deed.Time.Before(since)
	})
}

// doubtOthers notes that the session may have written the files that it is not known to have touched.
func (d *Description) doubtOthers(diffs []*Diff) {
	touched := map[string]bool{}
	for _, file := range d.Files {
		touched[file.Path] = true
	}
	for _, diff := range diffs {
		if key := PathKey(diff.Path); !touched[key] {
			d.Files = append(d.Files, File{Path: key, Vague: true})
		}
	}
}

// replay adds the deeds' part of one file, if they touched it.
func (d *Description) replay(deeds iter.Seq[Deed], file target, diff *Diff, since time.Time) {
	r := replay{Description: d, target: file, diff: diff, text: diff.textBefore, file: File{Path: PathKey(diff.Path)}}
	for deed := range deeds {
		r.recent = !deed.Time.Before(since)
		r.apply(deed)
	}
	if r.touched || r.file.Passages != nil {
		d.Files = append(d.Files, r.file)
	}
}

// A replay applies deeds to the text that a file had before a commit. That turns parts of lines into whole ones.
type replay struct {
	*Description
	target  target
	diff    *Diff
	text    string
	file    File
	recent  bool // the deed that is being applied is
	touched bool // by a recent deed
}

func (r *replay) apply(deed Deed) {
	if deed.Command != nil {
		r.command(deed)
	}
	for _, edit := range deed.Edits {
		switch here := r.target.is(edit.Path); {
		case here && edit.Deleted, !here && edit.From != "" && r.target.is(edit.From):
			r.deleted(deed.Step)
		case here:
			r.edit(deed.Step, edit)
		}
	}
}

func (r *replay) touch(vague bool) {
	r.touched = r.touched || r.recent
	r.file.Vague = r.file.Vague || r.recent && vague
}

func (r *replay) deleted(step Step) {
	r.touch(false)
	r.text = ""
	if r.recent && r.diff.New == "" {
		r.Number(step)
		r.file.Result = r.diff.Result()
	}
}

func (r *replay) edit(step Step, edit agent.Edit) {
	r.touch(r.diff.Opaque || strings.Contains(edit.New, redact.Mask))
	old, replacement := strings.ReplaceAll(edit.Old, "\r\n", "\n"), strings.ReplaceAll(edit.New, "\r\n", "\n")
	switch {
	case !r.recent && !r.mayBePending(edit.Whole, old, replacement):
	case edit.Whole:
		if !edit.Known {
			old = r.text
		}
		before, after := keysOfBoth(old, replacement)
		r.compare(step, withEdges(before), withEdges(after))
		r.text = replacement
	case old == "" || search(r.text, old) < 0: // the file had changes that we cannot see
		r.compare(step, Keys(Split(old)), Keys(Split(replacement)))
	default:
		r.replace(step, old, replacement, edit.All)
	}
}

// mayBePending reports whether an old edit can be in the commit. Most were committed long ago, and need no replay.
func (r *replay) mayBePending(whole bool, old, replacement string) bool {
	if slices.ContainsFunc(Split(replacement), func(line string) bool { return r.diff.adds(KeyOf(line)) }) {
		return true
	}
	return !whole && search(r.text, old) >= 0 && search(r.text, replacement) < 0
}

func (r *replay) replace(step Step, old, replacement string, all bool) {
	at := search(r.text, old)
	replaced := r.text[:at] + replacement + r.text[at+len(old):]
	if all {
		replaced = strings.ReplaceAll(r.text, old, replacement)
	}
	before, after := differingPart(r.text, replaced)
	r.compare(step, Keys(Split(before)), Keys(Split(after)))
	r.text = replaced
}

// differingPart cuts two texts down to the whole lines in which they differ, and a few around.
func differingPart(a, b string) (string, string) {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for range contextLines + 1 {
		head = max(0, strings.LastIndexByte(a[:head], '\n'))
		if next := strings.IndexByte(a[len(a)-tail:], '\n'); next >= 0 {
			tail -= next + 1
		} else {
			tail = 0
		}
	}
	if head > 0 {
		head++
	}
	return a[head : len(a)-tail], b[head : len(b)-tail]
}

func withEdges(keys []Key) []Key { return slices.Concat([]Key{Start}, keys, []Key{End}) }

// compare gives a step the lines that are new in after, or else those that it drops.
func (r *replay) compare(step Step, before, after []Key) {
	// The edges make what lies between them line up.
	before = withEdges(before)
	after = withEdges(after)
	m := NewMatcher(after)
	earlier := NewSource(Passage{Lines: Owned(before, Person)})
	m.Follow(earlier)
	fresh := func(at int) bool { return !m.Origins[at+1].Found() }
	after = after[1 : len(after)-1]

	step.Slight = true
	for at, key := range after {
		step.Slight = step.Slight && (key.Short() || !fresh(at))
	}
	passages := Owned(after, r.Number(step)).Passages(fresh)
	for _, passage := range passages {
		if r.recent || r.diff.addsAny(passage) {
			r.file.Passages = append(r.file.Passages, passage)
		}
	}
	for i, line := range earlier.Lines {
		if r.recent && passages == nil && earlier.Placed[i] == Nowhere && !line.Key.Short() {
			r.file.Dropped = append(r.file.Dropped, line)
		}
	}
}

func (r *replay) command(deed Deed) {
	effects := deed.Command
	if r.diff.New == "" && slices.ContainsFunc(effects.Unlinks, r.target.within) {
		r.deleted(deed.Step)
	}
	name := path.Base(r.diff.Path)
	mentions := func(text string) bool { return strings.Contains(text, name) }
	written := slices.ContainsFunc(effects.Writes, r.target.is)
	if !written && (!effects.Generates || !slices.ContainsFunc(effects.Texts, mentions)) {
		return
	}
	explained := false
	for _, keys := range commandPieces(effects.Texts) {
		if slices.ContainsFunc(keys, r.diff.adds) {
			explained = true
			r.file.Passages = append(r.file.Passages, Passage{Lines: Owned(keys, r.Number(deed.Step))})
		}
	}
	// A program that is given a file may only have read it.
	if explained || written {
		masked := slices.ContainsFunc(effects.Texts, func(text string) bool { return strings.Contains(text, redact.Mask) })
		r.touch(!explained || masked)
	}
}

// adds reports whether the diff adds a line that is not short.
func (d *Diff) adds(key Key) bool {
	return slices.ContainsFunc(d.places(key), func(at int) bool { return d.Added[at] })
}

// addsAny reports whether the diff adds one of the lines that steps wrote in a passage.
func (d *Diff) addsAny(p Passage) bool {
	return slices.ContainsFunc(p.Lines, func(line Line) bool { return line.Owner.IsStep() && d.adds(line.Key) })
}
