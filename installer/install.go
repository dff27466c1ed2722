// Package installer puts onrecord's hooks into agents and git, and takes them out again.
//
// Each command describes the state it wants and gets a plan: the files that differ from it.
// Install, repair and uninstall apply the plan; a dry run, a check and doctor only read it.
package installer

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"onrecord/installer/githook"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// Request is what the user asked install or uninstall for.
type Request struct {
	Agents []*agent.Integration // none means all that are found
	Scope  Scope
	// Under lists full paths of folders whose repositories are all to be recorded. It goes with the user's scope.
	Under []string
	// SharedHooks allows edits to a hooks folder that is tracked or serves other repositories.
	SharedHooks bool
	// Skill has install add the skill too, and uninstall remove only that.
	Skill bool
}

var (
	errBare   = errors.New("this is the root of a bare-clone layout, not a worktree; run this inside one of its worktrees")
	errNoHome = errors.New("HOME is not set, or XDG_CONFIG_HOME is not a full path")
)

// checkHome refuses the user's scope where its files would land in the current folder.
func (req Request) checkHome() error {
	_, homeErr := os.UserHomeDir()
	_, configErr := settings.UserDir()
	if req.Scope == User && (homeErr != nil || configErr != nil) {
		return errNoHome
	}
	return nil
}

// A planner builds the plan of one command.
type planner struct {
	*reconcile.Plan
	repo *gitrepo.Repo // nil outside a repository
}

func newPlanner(repo *gitrepo.Repo) planner { return planner{reconcile.New(repo), repo} }

// settingsAfter returns the settings that will be in force in a worktree after the changes planned so far.
func (p planner) settingsAfter(worktree *gitrepo.Repo) settings.Settings {
	return settings.LoadWith(worktree, p.Preview)
}

// Install plans to turn recording on, and returns the wires that it covers. repo may be nil for the user's scope.
func Install(repo *gitrepo.Repo, req Request) (*reconcile.Plan, []Wire, error) {
	if repo != nil && repo.Bare && req.Scope != User {
		return nil, nil, errBare
	}
	if err := req.checkHome(); err != nil {
		return nil, nil, err
	}
	if req.Agents == nil {
		req.Agents = detect(repo)
	}
	if len(req.Agents) == 0 {
		return nil, nil, fmt.Errorf("found no coding agent on this machine or in this repository; name one with --agent (%s)",
			strings.Join(integrations.Names(), ", "))
	}
	p := newPlanner(repo)
	var added []Wire
	for _, integration := range req.Agents {
		w := Wire{integration, req.Scope}
		planned := p.wire(w)
		if planned {
			added = append(added, w)
		}
	}
	if req.Skill && req.Scope == User {
		p.addUserSkills(added)
	}
	if added != nil && req.Under != nil {
		p.enableUnder(req.Under)
	}
	if added == nil || repo == nil {
		return p.Plan, added, nil
	}
	return p.Plan, added, p.turnOn(added, req)
}

// turnOn plans the settings and git's hooks that go with new wires.
func (p planner) turnOn(added []Wire, req Request) error {
	lists, wires := readAgentLists(p.repo), Wires(p.repo)
	for _, w := range added {
		if w.sharesProjectFile() && slices.Contains(lists.project, w.Agent.Name) {
			continue // the project has these hooks already
		}
		if local := (Wire{w.Agent, Local}); w.Scope == Project && local.sharesProjectFile() {
			wires = slices.DeleteFunc(wires, func(old Wire) bool { return old == local })
		}
		lists.add(w)
		wires = append(wires, w)
	}
	if req.Scope == Project {
		p.Reconcile(projectSettings(p.repo, lists.project), true)
	}
	p.Reconcile(cloneSettings(p.repo, true, lists.clone), true)
	skills := p.installedSkills()
	if req.Skill && req.Scope != User {
		p.addSkills(skills, added)
	}
	p.hide(wires, skills)
	return p.addGitHooks(req.SharedHooks)
}

// wire plans one wire's files. It is false, and plans nothing, if one of them has a problem.
func (p planner) wire(w Wire) bool {
	first := len(p.Changes)
	for i, t := range w.targets(p.repo) {
		planned := len(p.Changes)
		ok := p.Reconcile(t, true)
		changed := len(p.Changes) > planned
		if changed && w.Scope == Local && w.checkouts(p.repo)[i].Tracks(w.name(t.Within)) {
			p.Refuse(t.Side, t.Path, fmt.Errorf("git tracks it, and %s has no other file for a personal install; use --user",
				w.Agent.Title))
			ok = false
		}
		if !ok {
			p.Changes = p.Changes[:first]
			return false
		}
	}
	// An agent may want changed hooks approved again. For new ones in a repository, Gates tells whether it does.
	if slices.ContainsFunc(p.Changes[first:], func(c reconcile.Change) bool { return !c.Missing || p.repo == nil }) {
		p.noteChange(w)
	}
	return true
}

func (p planner) noteChange(w Wire) {
	if note := w.Agent.Wiring.OnChange; note != "" {
		p.Notef("%s: %s", w.Agent.Title, note)
	}
}

// Repair plans to make every hook that repo should have current.
func Repair(repo *gitrepo.Repo) (*reconcile.Plan, error) {
	if repo.Bare {
		return nil, errBare
	}
	if decision := settings.Load(repo).Recording; !decision.On {
		return nil, fmt.Errorf("onrecord is not enabled in this repository (%s); run 'onrecord install'", decision.Why())
	}
	p := newPlanner(repo)
	wires := Wires(repo)
	for _, w := range wires {
		p.wire(w)
	}
	skills := p.installedSkills()
	p.repairSkills(skills, wires)
	p.hide(wires, skills)
	return p.Plan, p.addGitHooks(false)
}

// Drift is Repair without the changes that recording does not need.
func Drift(repo *gitrepo.Repo) (*reconcile.Plan, error) {
	plan, err := Repair(repo)
	if err != nil {
		return nil, err
	}
	plan.Drop(func(c reconcile.Change) bool {
		if c.Side == GitSide {
			return c.Before.Mode == c.After.Mode && githook.Equivalent(c.Before.Text, c.After.Text)
		}
		return c.FullPath() == visitPath(repo)
	})
	return plan, nil
}

// Check is Drift, but leaves out git's hooks if onrecord has never run in this clone.
// No clone starts with them, so a check in CI would otherwise always fail.
func Check(repo *gitrepo.Repo) (*reconcile.Plan, error) {
	plan, err := Drift(repo)
	if err == nil && IsNew(repo) {
		plan.Drop(func(c reconcile.Change) bool { return c.Side == GitSide })
		plan.Notes = []string{"this clone is new, so git's hooks were not checked; the first agent session adds them"}
	}
	return plan, err
}

// IsNew reports whether onrecord has never run in this clone.
func IsNew(repo *gitrepo.Repo) bool {
	return !reconcile.Exists(string(repo.State())) && !githook.Any(repo)
}
