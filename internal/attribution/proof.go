package attribution

import (
	"slices"

	"onrecord/internal/gitrepo"
)

// Where no hook saw a commit being made, a line or two in common may be chance. Lines with this many letters are not.
const substance = 60

// proofWeight is capped, so that it takes three lines to have substance.
func (k Key) proofWeight() int { return min(k.weight(), substance/2-1) }

// A tally weighs the lines of one description that a commit holds, by the step that wrote them.
type tally struct {
	total   int
	bySteps map[*Step]int
}

// tally leaves out the lines that known names a writer for.
func (v Verdict) tally(d *Description, known Verdict, diffs ...*Diff) tally {
	t := tally{bySteps: map[*Step]int{}}
	for _, diff := range diffs {
		for at, w := range v.Writers[diff] {
			if key := diff.After[at]; w.Description == d && w.Step != nil && w.Step.Proves(key) && !known.names(diff, at) {
				t.total += max(1, key.proofWeight())
				t.bySteps[w.Step] += max(1, key.proofWeight())
			}
		}
	}
	return t
}

func (v Verdict) names(diff *Diff, at int) bool {
	return v.Writers[diff] != nil && v.Writers[diff][at].Step != nil
}

func (v Verdict) holds(file string) bool {
	for _, files := range v.Holds {
		if slices.Contains(files, file) {
			return true
		}
	}
	return false
}

// weight weighs the lines of the file whose owners are wanted.
func (f File) weight(wanted func(Owner) bool) (weight int) {
	for _, passage := range f.Passages {
		for _, line := range passage.Lines {
			if wanted(line.Owner) {
				weight += line.Key.proofWeight()
			}
		}
	}
	return weight
}

func (d *Description) file(path string) File {
	key := PathKey(path)
	if i := slices.IndexFunc(d.Files, func(f File) bool { return f.Path == key }); i >= 0 {
		return d.Files[i]
	}
	return File{}
}

// removes reports whether a diff holds a deletion of the file's, or another change that adds no line.
func (f File) removes(diff *Diff) bool {
	return f.Result == diff.Result() || f.Dropped != nil && dropsAny(diff, f.Dropped)
}

// Blank reports whether the description claims no work, as that of a session which only ran the commit.
func (d *Description) Blank() bool {
	return !slices.ContainsFunc(d.Files, func(f File) bool { return f.Passages != nil || f.Dropped != nil || f.Result != "" })
}

// Recognise returns those of some other commits' descriptions whose work a commit holds: much of it, or most.
// The lines that known names a writer for do not count.
func Recognise(commit Commit, known Verdict, descriptions ...*Description) (held []*Description) {
	verdict := Attribute(commit, descriptions...)
	for _, d := range descriptions {
		whole := 0
		for _, file := range d.Files {
			whole += file.weight(Owner.IsStep)
		}
		found := verdict.tally(d, known, commit.Diffs...).total
		if verdict.Holds[d] != nil && (found >= substance || 2*found >= whole) {
			held = append(held, d)
		}
	}
	return held
}

// proves reports whether a commit holds enough of a session's deeds to be linked by that alone.
func (h *History) proves(d *Description, commit Past, verdict Verdict) bool {
	total := 0
	for _, diff := range commit.Diffs {
		if !slices.Contains(verdict.Holds[d], diff.Path) {
			continue
		}
		file := d.file(diff.Path)
		since := h.since(diff.Path, commit)
		// Whoever settles a conflict in the commit deletes its lines again, so later steps prove no deletion.
		inTime := func(step Step) bool { return !step.Time.Before(since) && step.Time.Unix() <= commit.Authored.Unix() }
		if file.removes(diff) && slices.ContainsFunc(d.Steps, inTime) {
			return true
		}
		for step, found := range verdict.tally(d, Verdict{}, diff).bySteps {
			whole := file.weight(func(o Owner) bool { return o.IsStep() && &d.Steps[o-1] == step })
			recent := !step.Time.Before(since)
			// A small change is enough if the commit holds most of it, and is the first to change its file since.
			if recent && 2*found >= whole {
				return true
			}
			// Scraps of an old edit are only what such code has in common.
			if recent || 4*found >= whole {
				total += found
			}
		}
	}
	return total >= substance
}

// share narrows a description down to what a commit holds of it, and no checkpoint has yet.
func (h *History) share(session string, d *Description, commit Past, verdict Verdict) Share {
	s := Share{Session: session, Description: &Description{Replayed: true}}
	deeds := h.before(session, commit)
	for _, diff := range commit.Diffs {
		claimed := d.file(diff.Path)
		file := File{Path: PathKey(diff.Path), Passages: s.lines(d, diff, verdict, commit.Known)}
		removes := claimed.removes(diff) && !commit.Known.holds(diff.Path)
		if removes {
			dropped := diff.Drops()
			file.Dropped = slices.DeleteFunc(claimed.Dropped, func(line Line) bool { return !dropped[line.Key] })
			file.Result = claimed.Result
		}
		if removes || verdict.tally(d, commit.Known, diff).total > 0 {
			s.Files = append(s.Files, diff.Path)
		}
		untouched := claimed.Path == ""
		file.Vague = claimed.Vague || untouched && generates(deeds, h.since(diff.Path, commit))
		if removes || file.Vague || file.Passages != nil {
			file.From = diff.excerpt(file.keys())
			s.Description.Files = append(s.Description.Files, file)
		}
	}
	return s
}

// excerpt returns as much of the diff as Encode needs. The shares of a whole history are kept until they are stored.
func (d *Diff) excerpt(keys map[Key]bool) *Diff {
	var lines []gitrepo.PatchLine
	before, after := 0, 0 // where the line is on each side, whose keys need not be worked out again
	for _, line := range d.lines {
		key := Start
		if line.Op != '+' {
			before++
			key = d.Before[before]
		}
		if line.Op != '-' {
			after++
			key = d.After[after]
		}
		if keys[key] {
			lines = append(lines, line)
		}
	}
	return &Diff{lines: slices.Clone(lines)} // without the room to grow
}

// lines returns the passages of a diff that d's steps wrote, and adds those steps to the share.
func (s *Share) lines(d *Description, diff *Diff, verdict, known Verdict) []Passage {
	lines := Owned(diff.After, Context)
	for at, w := range verdict.Writers[diff] {
		if w.Description != d || w.Step == nil || known.names(diff, at) {
			continue
		}
		lines[at].Owner = s.Description.Number(*w.Step)
		if w.Step.Time.After(s.Last) {
			s.Last = w.Step.Time
		}
	}
	return lines.Passages(func(at int) bool { return lines[at].Owner.IsStep() })
}
