package installer

import (
	"errors"
	"fmt"
	"slices"

	"onrecord/installer/githook/oldgit"
	"onrecord/installer/jsonedit"
	"onrecord/installer/reconcile"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// A Setting is a change to one key in one layer's file.
type Setting struct {
	Layer settings.Layer
	Key   settings.Key
	// Values holds the key's value, or the items to add to its list. With Unset, it holds the items
	// to take from the list, and is empty to remove the whole key.
	Values []any
	Unset  bool
}

// Configure plans a change of settings, and what it means for the hooks. repo may be nil for the user's layer.
func Configure(repo *gitrepo.Repo, s Setting) (*reconcile.Plan, error) {
	if repo != nil && repo.Bare && s.Layer == settings.Project {
		return nil, errBare
	}
	p := newPlanner(repo)
	planned := p.editSettings(s.Layer, s.edit)
	if !planned {
		return p.Plan, nil
	}
	if repo != nil {
		if err := p.alignHooks(s); err != nil {
			return nil, err
		}
	}
	if s.Layer != settings.User {
		return p.Plan, nil
	}
	if s.Key.Name == enabledUnder && !s.Unset && UserWires() == nil {
		p.Notef("no agent has onrecord's hooks in its home; run 'onrecord install --user' outside a repository")
	}
	return p.Plan, p.leaveVisited()
}

func (s Setting) edit(d *jsonedit.Document) error {
	key := s.Key.Name
	route := routeOf(d, key)
	if s.Unset && s.Values == nil {
		removeKey(d, route)
	}
	for _, value := range s.Values {
		switch {
		case s.Unset:
			removeItem(d, key, fmt.Sprint(value))
		case d.Has(route.Parent()) && !d.IsObject(route.Parent()):
			return d.Errorf(route.Parent(), "%s is not an object; correct it first", route[0])
		case !s.Key.IsList():
			d.Set(route, value)
		case d.Has(route) && !d.IsList(route):
			return errors.New(key + " is not a list; correct it, or remove it with --unset")
		default:
			addItem(d, key, fmt.Sprint(value))
		}
	}
	return nil
}

// alignHooks plans the hooks that the new settings call for in the repository.
func (p planner) alignHooks(s Setting) error {
	after := p.settingsAfter(p.repo)
	if !after.Recording.On {
		if settings.Load(p.repo).Recording.On && !p.staysOn(p.repo) {
			return p.removeGitHooks(oldgit.ThisClone)
		}
		return nil
	}
	if s.Key.Name == "agents" && !p.repo.Bare {
		p.alignAgents(s)
	}
	return p.addGitHooks(false)
}

// alignAgents plans for the agents that a setting names to get their hooks, or lose them.
func (p planner) alignAgents(s Setting) {
	scope := Local
	if s.Layer == settings.Project {
		scope = Project
	}
	named := func(w Wire) bool {
		same := func(value any) bool { return settings.SameItem(s.Key.Name, fmt.Sprint(value), w.Agent.Name) }
		return w.Scope == scope && (s.Values == nil || slices.ContainsFunc(s.Values, same))
	}
	if s.Unset {
		before := Wires(p.repo)
		for _, w := range before {
			if named(w) {
				p.unwire(w)
			}
		}
		p.hide(slices.DeleteFunc(before, named), p.installedSkills())
		return
	}
	after := wiresWith(p.repo, agentListsWith(p.repo, p.Preview))
	for _, w := range after {
		if named(w) {
			p.wire(w)
		}
	}
	p.hide(after, p.installedSkills())
}
