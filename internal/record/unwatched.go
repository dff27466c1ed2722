package record

import (
	"slices"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/session"
	"onrecord/internal/transcript"
)

// One agent reports its first prompt before its start, by at most this long.
const startsWithin = time.Minute

// noteUnwatched keeps track of whether a session did any work before its hooks first ran.
func (v *event) noteUnwatched(wasRecovered bool) error {
	marks := v.base.Repo.State().Unwatched()
	switch {
	case wasRecovered, v.opened && v.Kind != agent.Began:
		return marks.Touch(v.key)
	case v.Kind != agent.Began:
		return nil
	}
	for _, key := range marks.Names() {
		justPrompted := key == v.key && time.Since(v.state.Began) < startsWithin
		if justPrompted || !v.base.Repo.State().Sessions().Has(key) {
			_ = marks.Remove(key) // if it stays, the transcript is only read needlessly
		}
	}
	return nil
}

// unwatched reports whether a session may have changed files while no hook watched.
func (s *site) unwatched(key string, who committer) bool {
	hookless := who.state.Origin == session.Recovered || who.state.Origin == session.Resumed
	return hookless && who.state.Key() == key || s.Repo.State().Unwatched().Has(key)
}

// The second part of a split commit has its edits in what is stored already, within so many bytes of the end.
const lookBack = 1 << 20

// filesByTranscript returns the files of a commit in which a session's transcript shows its work.
// It is all of them if the transcript shows none and lags behind the call that commits, which may have written any.
func (s *site) filesByTranscript(state *session.State, c changes, commits bool) []string {
	var deeds attribution.Deeds
	running := false
	for _, file := range state.Listed() {
		if !file.Subagent || !disk.ModTime(file.Path).Before(state.Active(s.Repo)) {
			running = readDeeds(state, file, &deeds) || running
		}
	}
	var diffs []*attribution.Diff
	var all []string
	_ = c.Patches(func(patch gitrepo.Patch) { // the list only informs
		diffs = append(diffs, attribution.NewDiff(patch))
		all = append(all, patch.Path)
	})
	commit := attribution.Commit{Diffs: diffs}
	description := attribution.Describe(deeds.All, commit, time.Time{})
	shown := attribution.Attribute(commit, description).Holds[description]
	if shown == nil && commits && !running {
		return all
	}
	return shown
}

// readDeeds adds the latest calls of a transcript to deeds, and reports whether one is still running.
func readDeeds(state *session.State, file agent.File, deeds *attribution.Deeds) (running bool) {
	opened, err := transcript.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close()
	var reader agent.Reader
	calls := transcript.NewCalls(state.Integration(), nil)
	for line := range transcript.Readable(opened.Lines(max(0, state.Bookmark.Cursors[file.Name()].Offset-lookBack))) {
		entries := reader.Read(state.Integration(), transcript.Abridge(line.String()))
		calls.Follow(entries)
		for _, entry := range entries {
			deeds.Add(entry)
		}
	}
	return slices.ContainsFunc(calls.Running(), func(call transcript.Running) bool { return call.Shell })
}
