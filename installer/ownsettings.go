package installer

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/integrations"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// agentLists are the agents that the two settings files name. One that only the personal
// file names is installed locally. A nil list is one that its file does not have.
type agentLists struct{ project, personal []string }

func readAgentLists(repo *gitrepo.Repo) agentLists {
	return agentLists{readSettings(settings.ProjectPath(repo)).Agents, readSettings(settings.PersonalPath(repo)).Agents}
}

func readSettings(path string) (f settings.File) {
	text, _ := disk.Read(path)
	if d, err := parseDocument(string(text)); err == nil {
		_ = json.Unmarshal(d.json(d.root), &f) // settings.Load reports what is wrong with it
	}
	return f
}

// scope returns the scope at which the lists want an agent, if they do.
func (l agentLists) scope(name string) Scope {
	switch {
	case l.personal != nil && !slices.Contains(l.personal, name):
		return ""
	case slices.Contains(l.project, name):
		return Project
	case l.personal != nil:
		return Local
	}
	return ""
}

func (l *agentLists) add(w Wire) {
	with := func(names []string) []string {
		if slices.Contains(names, w.Agent.Name) {
			return names
		}
		return append(slices.Clone(names), w.Agent.Name)
	}
	switch {
	case w.Scope == User:
	case l.personal != nil:
		l.personal = with(l.personal)
	case w.Scope == Local:
		l.personal = with(l.project)
	}
	if w.Scope == Project {
		l.project = with(l.project)
	}
}

func (l *agentLists) remove(agent *integrations.Integration) {
	same := func(name string) bool { return name == agent.Name }
	l.project, l.personal = slices.DeleteFunc(l.project, same), slices.DeleteFunc(l.personal, same)
}

// settingsEditor sets the keys that install owns, or removes them.
func settingsEditor(enabled bool, agents []string) editor {
	return func(text string, want bool) (string, error) {
		d, err := parseDocument(text)
		if err != nil || !want && d.at(route{"version"}) == nil && d.at(route{"agents"}) == nil {
			return text, err
		}
		before := d.String()
		if want {
			if d.at(route{"version"}) == nil {
				d.set(nil, "version", disk.Version)
			}
			d.set(nil, "enabled", enabled)
		} else {
			d.remove(route{"version"})
			d.remove(route{"enabled"})
		}
		if want && agents != nil {
			d.set(nil, "agents", agents)
		} else {
			d.remove(route{"agents"})
		}
		switch {
		case d.String() == before:
			return text, nil
		case strings.Join(strings.Fields(d.text), "") == "{}":
			return "", nil
		}
		return d.String(), nil
	}
}

func projectSettings(repo *gitrepo.Repo, agents []string) target {
	return target{side: SettingsSide, path: settings.ProjectPath(repo), within: repo.Root, edit: settingsEditor(true, agents)}
}

func personalSettings(repo *gitrepo.Repo, enabled bool, agents []string) target {
	return target{side: SettingsSide, path: settings.PersonalPath(repo), edit: settingsEditor(enabled, agents)}
}

// hide plans for git to ignore the files of exactly the local wires.
func (p *Plan) hide(wires []Wire) {
	var patterns []string
	for _, w := range wires {
		if w.Scope == Local {
			patterns = append(patterns, "/"+w.name()+"\n")
		}
	}
	slices.Sort(patterns)
	edit := appendEditor(block(strings.Join(slices.Compact(patterns), "")), withoutBlocks)
	p.reconcile(target{side: SettingsSide, path: filepath.Join(p.repo.CommonDir, "info", "exclude"), edit: edit}, patterns != nil)
}
