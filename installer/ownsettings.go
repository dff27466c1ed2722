package installer

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/installer/jsonedit"
	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// agentLists are the agents that a repository's two settings files name. One that only the
// clone's file names is installed locally.
type agentLists struct{ project, clone []string }

func readAgentLists(repo *gitrepo.Repo) agentLists { return agentListsWith(repo, disk.Read) }

func agentListsWith(repo *gitrepo.Repo, read settings.Reader) agentLists {
	return agentLists{settings.Project.ReadWith(repo, read).Agents, settings.Clone.ReadWith(repo, read).Agents}
}

// scope returns the scope at which the lists want an agent, if they do.
func (l agentLists) scope(name string) Scope {
	switch {
	case slices.Contains(l.project, name):
		return Project
	case slices.Contains(l.clone, name):
		return Local
	}
	return ""
}

func (l *agentLists) add(w Wire) {
	switch listed := l.scope(w.Agent.Name); {
	case w.Scope == Project && listed != Project:
		l.clone = slices.DeleteFunc(l.clone, func(name string) bool { return name == w.Agent.Name })
		l.project = append(l.project, w.Agent.Name)
	case w.Scope == Local && listed == "":
		l.clone = append(l.clone, w.Agent.Name)
	}
}

func settingsTarget(repo *gitrepo.Repo, layer settings.Layer) reconcile.Target {
	t := reconcile.Target{Side: SettingsSide, Path: layer.Path(repo), Private: layer != settings.Project}
	if layer == settings.Project {
		t.Within = repo.Root
	}
	return t
}

func projectSettingsName(repo *gitrepo.Repo) string {
	name, _ := disk.Below(repo.Root, settings.Project.Path(repo))
	return name
}

func projectSettings(repo *gitrepo.Repo, agents []string) reconcile.Target {
	t := settingsTarget(repo, settings.Project)
	t.Edit = installEditor("agents", true, agents)
	return t
}

func cloneSettings(repo *gitrepo.Repo, enabled bool, agents []string) reconcile.Target {
	t := settingsTarget(repo, settings.Clone)
	t.Edit = installEditor("enabled", enabled, agents)
	return t
}

// installEditor sets and removes the keys that install owns. Install always writes the key named by sign,
// so a file without it was written by hand, and keeps its keys.
func installEditor(sign string, enabled bool, agents []string) reconcile.Editor {
	versionKey, enabledKey, agentsKey := jsonedit.Route{"version"}, jsonedit.Route{"enabled"}, jsonedit.Route{"agents"}
	set := func(d *jsonedit.Document) error {
		if !d.Has(versionKey) {
			d.Set(versionKey, settings.Version)
		}
		d.Set(enabledKey, enabled)
		if len(agents) > 0 {
			d.Set(agentsKey, agents)
		} else {
			removeKey(d, agentsKey)
		}
		return nil
	}
	remove := func(d *jsonedit.Document) error {
		if d.Has(jsonedit.Route{sign}) {
			removeKey(d, versionKey)
			removeKey(d, enabledKey)
			removeKey(d, agentsKey)
		}
		return nil
	}
	return func(text string, want bool) (string, error) {
		if want {
			return jsonedit.Edit(text, "{}", set)
		}
		return jsonedit.Edit(text, "{}", remove)
	}
}

// editSettings plans an edit of one layer's file. It is false if it cannot.
func (p planner) editSettings(layer settings.Layer, edit func(*jsonedit.Document) error) bool {
	t := settingsTarget(p.repo, layer)
	if t.Path == "" {
		p.Refuse(SettingsSide, "the user's settings.json", errNoHome)
		return false
	}
	return p.Rewrite(t, func(text string) (string, error) { return jsonedit.Edit(text, "{}", edit) })
}

// removeKey removes a key, however often it is given.
func removeKey(d *jsonedit.Document, key jsonedit.Route) {
	for d.Has(key) {
		d.Prune(key)
	}
}

// addItem adds an item to the list of the setting key, unless the list has it.
func addItem(d *jsonedit.Document, key, item string) {
	if findItem(d, key, item) == nil {
		d.Append(routeOf(d, key), item)
	}
}

func removeItem(d *jsonedit.Document, key, item string) {
	for _, route := range slices.Backward(findItem(d, key, item)) {
		d.Prune(route)
	}
}

func findItem(d *jsonedit.Document, key, item string) (found []jsonedit.Route) {
	list := routeOf(d, key)
	for i := range d.Len(list) {
		var listed string
		err := json.Unmarshal(d.JSON(list.To(i)), &listed)
		if err == nil && settings.SameItem(key, listed, item) {
			found = append(found, list.To(i))
		}
	}
	return found
}

// routeOf returns where a setting belongs: in nested objects, unless the file spells it with dots.
func routeOf(d *jsonedit.Document, key string) (route jsonedit.Route) {
	if dotted := route.To(key); d.Has(dotted) {
		return dotted
	}
	for name := range strings.SplitSeq(key, ".") {
		route = route.To(name)
	}
	return route
}

func excludePath(repo *gitrepo.Repo) string { return filepath.Join(repo.CommonDir, "info", "exclude") }

// hide plans for git to ignore the files of exactly the local wires and skills.
func (p planner) hide(wires []Wire, skills skillFiles) {
	var patterns []string
	for name, scope := range skills {
		if scope == Local {
			patterns = append(patterns, "/"+name+"\n")
		}
	}
	for _, w := range wires {
		if w.Scope == Local {
			patterns = append(patterns, "/"+w.name(p.repo.Root)+"\n")
		}
	}
	slices.Sort(patterns)
	ours := reconcile.Block(strings.Join(slices.Compact(patterns), ""))
	p.Reconcile(reconcile.Target{
		Side: SettingsSide,
		Path: excludePath(p.repo),
		Edit: reconcile.AppendEditor(ours, reconcile.WithoutBlocks),
	}, patterns != nil)
}
