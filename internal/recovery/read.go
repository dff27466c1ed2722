package recovery

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/transcript"
)

// readFile returns the subagents that a transcript names. One that cannot be read has no entries.
func (f *found) readFile(file agent.File, last int64, visit func(agent.Entry)) (children []string) {
	opened, err := transcript.Open(file)
	if err != nil {
		return nil
	}
	defer opened.Close()
	var offset int64
	if last > 0 {
		offset = max(0, opened.Size()-last)
	}
	var reader agent.Reader
	for line := range transcript.Readable(opened.Lines(offset)) {
		entries := reader.Read(f.Integration(), string(line.Text))
		children = append(children, transcript.ChildIDs(entries)...)
		for _, e := range entries {
			e.Subagent = e.Subagent || file.Subagent
			if e.Kind == agent.Call {
				e.Dir = strings.Clone(disk.Resolve(f.start, e.Dir))
			}
			visit(e)
		}
	}
	return children
}

// A reading is what a session's transcripts say that it did.
type reading struct {
	attempts []attempt
	deeds    []attribution.Deed // in order of time
	prompts  []attribution.Step
}

// A prompt is kept longer than it will be stored, since a secret that is cut in two would not be recognised.
const promptLength = 8 << 10

// read reads a session's transcripts, or only the last bytes of each if last is not 0.
func (f *found) read(last int64) (r reading) {
	for files := f.Files(); len(files) > 0; files = files[1:] {
		tries := attempts{by: f, running: map[string]int{}}
		var deeds attribution.Deeds
		children := f.readFile(files[0], last, func(e agent.Entry) {
			tries.add(e)
			deeds.Add(e)
			if e.Kind == agent.Prompt && !e.Subagent {
				deeds.Prompt = strings.Clone(e.Text[:min(len(e.Text), promptLength)])
				r.prompts = append(r.prompts, attribution.Step{Prompt: deeds.Prompt, Time: e.Time})
			}
		})
		r.attempts = append(r.attempts, tries.all...)
		r.deeds = append(r.deeds, deeds.All...)
		files = append(files, f.AddChildren(children)...)
	}
	slices.SortStableFunc(r.deeds, func(a, b attribution.Deed) int { return a.Time.Compare(b.Time) })
	for i, deed := range r.deeds {
		if deed.Prompt == "" { // a subagent's
			r.deeds[i].Prompt = r.promptAt(deed.Time)
		}
	}
	return r
}

func (r reading) promptAt(t time.Time) string {
	for _, step := range slices.Backward(r.prompts) {
		if !step.Time.After(t) {
			return step.Prompt
		}
	}
	return ""
}

// deedsHere drops what deeds did to files that are known not to be the repository's.
func (s *search) deedsHere(deeds []attribution.Deed) []attribution.Deed {
	outside := func(file string) bool { return filepath.IsAbs(file) && s.outside(filepath.Dir(file)) }
	for i, deed := range deeds {
		deeds[i].Edits = slices.DeleteFunc(deed.Edits, func(edit agent.Edit) bool { return outside(edit.Path) })
		if c := deed.Command; c != nil {
			c.Writes = slices.DeleteFunc(c.Writes, outside)
			c.Unlinks = slices.DeleteFunc(c.Unlinks, outside)
			c.Dirs = slices.DeleteFunc(c.Dirs, s.outside)
			c.Generates = c.Generates && len(c.Dirs) > 0
		}
	}
	return slices.DeleteFunc(deeds, func(deed attribution.Deed) bool {
		c := deed.Command
		return len(deed.Edits) == 0 && (c == nil || !c.Generates && len(c.Writes)+len(c.Unlinks) == 0)
	})
}

// outside is false for a folder that is gone, which may have been a worktree.
func (s *search) outside(dir string) bool {
	if _, known := s.elsewhere[dir]; !known {
		_, err := gitrepo.Find(dir)
		s.elsewhere[dir] = !s.holds(dir) && (err == nil || !disk.ModTime(dir).IsZero())
	}
	return s.elsewhere[dir]
}
