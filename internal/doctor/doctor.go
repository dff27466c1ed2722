// Package doctor checks the whole chain from an agent's start to a linked commit. It never writes.
package doctor

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"onrecord/integrations"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/miss"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

// Level says how a finding bears on recording.
type Level string

// The levels.
const (
	OK   Level = "ok"
	Note Level = "note" // cannot be known from here, or does not stop recording
	Fail Level = "fail"
)

// Finding is the outcome of one check.
type Finding struct {
	Level Level  `json:"level" jsonschema:"ok, note or fail"`
	Text  string `json:"text"`
	Fix   string `json:"fix,omitempty" jsonschema:"what to do about it"`
}

// Report is all that doctor found.
type Report struct {
	Healthy   bool      `json:"healthy" jsonschema:"no finding is a failure"`
	Findings  []Finding `json:"findings"`
	Worktrees []string  `json:"worktrees,omitempty" jsonschema:"the enabled checkouts below, when run outside one"`
}

func (r *Report) add(level Level, fix, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{level, fmt.Sprintf(format, args...), fix})
	r.Healthy = r.Healthy && level != Fail
}

// Check examines what would happen to the commits of an agent started in dir.
func Check(dir string) (Report, error) {
	r := Report{Healthy: true}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return r, err
	}
	dir = disk.Real(dir)
	repo, err := gitrepo.Find(dir)
	switch {
	case errors.Is(err, gitrepo.ErrNotFound):
		r.failOutside(dir, "change to a repository, or name it with -C", "you're not inside a git repository.")
		return r, nil
	case err != nil:
		return r, err
	case repo.Bare:
		r.checkLayoutRoot(repo, dir)
		return r, nil
	}
	s := settings.Load(repo)
	if !s.Recording.On {
		r.failOutside(dir, "run 'onrecord install'", "onrecord is not enabled in this repository: "+s.Recording.Why())
		r.checkSettings(s)
		return r, nil
	}
	if s.Err == nil {
		r.add(OK, "", "recording is enabled: %s", s.Recording.Why())
	}
	r.checkSettings(s)
	r.checkBinary()
	if err := r.checkHooks(repo, dir, s.Recording); err != nil {
		return r, err
	}
	r.checkState(repo)
	r.checkMisses(repo)
	r.checkTranscripts(repo)
	return r, nil
}

func (r *Report) checkSettings(s settings.Settings) {
	if s.Err != nil {
		r.add(Fail, "correct the file; nothing is stored until then", "the settings cannot be read: %v", s.Err)
	}
	for _, ignored := range s.Ignored {
		r.add(Note, "correct or remove it; it has no effect", "%s", ignored)
	}
	for _, name := range s.Agents {
		if integrations.Named(name) == nil {
			r.add(Note, "correct the name, or upgrade onrecord", "the settings list an unknown agent, %q", name)
		}
	}
}

// checkState reports where hooks cannot keep their notes, and what has failed them.
func (r *Report) checkState(repo *gitrepo.Repo) {
	for _, problem := range repo.State().Unusable() {
		r.add(Fail, "give yourself access to it, or move it out of the way",
			"hooks cannot use %s: %v", shorten(repo, problem.Path), problem.Err)
	}
	for _, failure := range journal.Open(repo) {
		r.add(Fail, "this goes when it works again, or with 'onrecord recover --dismiss'",
			"onrecord could not %s, %s:\n  %s", failure.Task, ui.Ago(failure.Time), ui.Line(failure.Cause))
	}
}

func (r *Report) checkMisses(repo *gitrepo.Repo) {
	var recordable, others []miss.Miss
	for _, m := range miss.Open(repo) {
		if m.Subject == "" { // it could not be redacted, so it was not noted
			commit, _ := repo.Commit(m.Commit)
			m.Subject = commit.Subject()
		}
		if miss.Recordable(m.Suspects) {
			recordable = append(recordable, m)
		} else {
			others = append(others, m)
		}
	}
	r.addMisses(recordable, Fail, "run 'onrecord recover' to save the sessions, or 'onrecord recover --dismiss' to let them go")
	r.addMisses(others, Note, miss.NothingToRecover+"; 'onrecord recover --dismiss' lets them go")
}

func (r *Report) addMisses(open []miss.Miss, level Level, fix string) {
	const shown = 5
	if len(open) == 0 {
		return
	}
	lines := []string{ui.Count(len(open), "agent commit") + " went unrecorded:"}
	for _, m := range open[max(0, len(open)-shown):] {
		commits := m.Commits()
		lines = append(lines,
			fmt.Sprintf("  %s %s, %s", ui.Short(commits[len(commits)-1]), ui.Line(m.Subject), ui.Ago(m.Time)),
			"    "+miss.Who(m.Suspects))
		if m.Cause != "" {
			lines = append(lines, "    "+ui.Line(m.Cause))
		}
	}
	if len(open) > shown {
		lines = append(lines, fmt.Sprintf("  and %d earlier; 'onrecord recover --dry-run' lists them all", len(open)-shown))
	}
	r.add(level, fix, "%s", strings.Join(lines, "\n"))
}
