package record

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/disk"
	"onrecord/internal/session"
)

// step describes the tool call that the event belongs to.
func (v *event) step(s *site) observe.Step {
	const maxCallID = 256
	id := v.Tool.ID[:min(len(v.Tool.ID), maxCallID)]
	step := attribution.Step{Prompt: session.Prompt(s.Repo, v.key), Call: id, Time: time.Now().UTC()}
	return observe.Step{Session: v.key, Step: step}
}

// editedFiles returns the files that an edit call names, with links resolved, by the site that observes them.
func (v *event) editedFiles() map[*site][]string {
	files := map[*site][]string{}
	for _, file := range v.Tool.Files {
		file = disk.Real(file)
		if s := v.siteAt(filepath.Dir(file)); v.observes(s) {
			files[s] = append(files[s], file)
		}
	}
	return files
}

func (v *event) beforeEdit() {
	for s, files := range v.editedFiles() {
		v.observed(s, observe.BeforeEdit(s.Repo, v.key, files))
	}
}

func (v *event) afterEdit() {
	if v.Tool.Failed {
		return
	}
	edits := slices.Clone(v.Tool.Edits)
	for i := range edits {
		edits[i].Path = disk.Real(edits[i].Path)
	}
	var scriptsErr error
	if v.base != nil {
		scriptsErr = observe.NoteScripts(v.base.Repo, v.key, v.Tool.Files)
	}
	for s, files := range v.editedFiles() {
		v.observed(s, errors.Join(scriptsErr, observe.AfterEdit(s.Repo, v.step(s), files, edits)))
	}
}
