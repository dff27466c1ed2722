package installer

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"onrecord/installer/agentfile"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
)

// Scope says whose files hold an agent's hooks.
type Scope string

// The scopes.
const (
	Project Scope = "project" // the project's, fit to commit
	Local   Scope = "local"   // in the worktree, hidden from git
	User    Scope = "user"    // in the agent's home
)

var scopes = []Scope{Project, Local, User}

// Wire is one agent's hooks at one scope.
type Wire struct {
	Agent *agent.Integration
	Scope Scope
}

// name returns the wire's file below a worktree or, for the user's scope, the agent's home.
func (w Wire) name(dir string) string {
	wiring := &w.Agent.Wiring
	name := wiring.Project
	switch {
	case w.Scope == User:
		name = wiring.User
	case w.usesLocalFile():
		name = wiring.Local
	}
	if wiring.Instead != nil {
		return wiring.Instead(dir, name)
	}
	return name
}

func (w Wire) usesLocalFile() bool { return w.Scope == Local && w.Agent.Wiring.Local != "" }

// sharesProjectFile reports whether a local wire has to make do with the project's file.
func (w Wire) sharesProjectFile() bool { return w.Scope == Local && w.Agent.Wiring.Local == "" }

// checkouts returns where the wire's file belongs. The agent loads it from the last one.
func (w Wire) checkouts(repo *gitrepo.Repo) []*gitrepo.Repo {
	main := repo.Main()
	switch local := w.usesLocalFile(); {
	case main == nil || main.Root == repo.Root:
	case local && w.Agent.Wiring.LocalFromMain && !main.Bare:
		return []*gitrepo.Repo{main}
	case !local && w.Agent.Wiring.ProjectFromMain:
		return []*gitrepo.Repo{repo, main}
	}
	return []*gitrepo.Repo{repo}
}

// targets returns the wire's files. repo may be nil for the user's scope.
func (w Wire) targets(repo *gitrepo.Repo) (all []reconcile.Target) {
	if w.Scope == User {
		home := activeHome(*cmp.Or(w.Agent.Wiring.UserHome, &w.Agent.Home))
		path := filepath.Join(home, w.name(home))
		return []reconcile.Target{{Side: w.Agent.Name, Path: path, InHome: true, Edit: agentfile.Editor(w.Agent, path)}}
	}
	for _, checkout := range w.checkouts(repo) {
		all = append(all, w.targetIn(checkout))
	}
	return all
}

func (w Wire) targetIn(checkout *gitrepo.Repo) reconcile.Target {
	path := filepath.Join(checkout.Root, w.name(checkout.Root))
	return reconcile.Target{Side: w.Agent.Name, Path: path, Within: checkout.Root, Edit: agentfile.Editor(w.Agent, path)}
}

// personalTargets returns the files of a local wire that are not the team's. It looks in
// every worktree, as git is about to stop hiding them in all.
func (w Wire) personalTargets(repo *gitrepo.Repo) (all []reconcile.Target) {
	if w.sharesProjectFile() && readAgentLists(repo).scope(w.Agent.Name) != Local {
		return nil
	}
	for _, worktree := range append(repo.Worktrees(), repo) {
		for _, checkout := range w.checkouts(worktree) {
			if t := w.targetIn(checkout); t.MayHoldOurs() && !checkout.Tracks(w.name(checkout.Root)) {
				all = append(all, t)
			}
		}
	}
	return all
}

// OnlyHere reports whether the wire was installed for this clone, and not for the team or for all of the user's repositories.
func (w Wire) OnlyHere(repo *gitrepo.Repo) bool {
	return w.Scope == Local || w.Scope == Project && !repo.Tracks(w.name(repo.Root))
}

// present reports whether the wire has been installed. repo may be nil for the user's scope.
func (w Wire) present(repo *gitrepo.Repo) bool {
	if w.Scope == User && reconcile.InstalledInHome(w.File(repo)) {
		return true
	}
	return slices.ContainsFunc(w.targets(repo), reconcile.Target.HoldsOurs)
}

// File returns the file from which the agent, started in repo, loads the wire.
func (w Wire) File(repo *gitrepo.Repo) string {
	targets := w.targets(repo)
	return targets[len(targets)-1].Path
}

func activeHome(home agent.Home) string {
	dir, _ := os.Getwd()
	return home.Active(os.Getenv, dir)
}

// Wires returns the hooks that repo should have: those its settings list, and any others that are there.
func Wires(repo *gitrepo.Repo) []Wire { return wiresWith(repo, readAgentLists(repo)) }

func wiresWith(repo *gitrepo.Repo, lists agentLists) (wires []Wire) {
	for _, integration := range integrations.All {
		listed := lists.scope(integration.Name)
		for _, scope := range scopes {
			w := Wire{integration, scope}
			if scope == listed || w.claimsFile(listed) && w.present(repo) {
				wires = append(wires, w)
			}
		}
	}
	return wires
}

// claimsFile is false if the wire's file counts for another scope. Where an agent has one file for the
// project's hooks and for local ones, it is the project's unless the agent is listed as local.
func (w Wire) claimsFile(listed Scope) bool {
	if w.Scope == User || w.Agent.Wiring.Local != "" {
		return true
	}
	return w.Scope == cmp.Or(listed, Project)
}

// UserWires returns the hooks in the agents' homes.
func UserWires() (wires []Wire) {
	for _, integration := range integrations.All {
		if w := (Wire{integration, User}); w.present(nil) {
			wires = append(wires, w)
		}
	}
	return wires
}

// Gates returns what can keep an agent, started in repo, from running its wires.
func Gates(repo *gitrepo.Repo, integration *agent.Integration, wires []Wire) []agent.Gate {
	site := agent.Site{Env: os.Getenv, Root: repo.Root, Main: repo.Root, Home: activeHome(integration.Home)}
	if main := repo.Main(); main != nil {
		site.Main = main.Root
	}
	for _, w := range wires {
		switch file := w.File(repo); {
		case w.Agent != integration || !reconcile.Exists(file):
		case w.Scope == User:
			site.User = file
		default:
			site.Project = append(site.Project, file)
		}
	}
	if integration.Wiring.Gates == nil || site.User == "" && site.Project == nil {
		return nil
	}
	return integration.Wiring.Gates(site)
}

// OnMachine reports whether an agent is installed here or has been used here.
func OnMachine(integration *agent.Integration) bool {
	_, err := exec.LookPath(integration.Name)
	return err == nil || reconcile.Exists(activeHome(integration.Home))
}

// detect returns the agents that are on this machine or that repo, which may be nil, shows signs of.
func detect(repo *gitrepo.Repo) (found []*agent.Integration) {
	for _, integration := range integrations.All {
		if OnMachine(integration) || repo != nil && inRepository(repo, integration) {
			found = append(found, integration)
		}
	}
	return found
}

func inRepository(repo *gitrepo.Repo, integration *agent.Integration) bool {
	if readAgentLists(repo).scope(integration.Name) != "" {
		return true
	}
	return slices.ContainsFunc(integration.Wiring.Signs, func(sign string) bool {
		return reconcile.Exists(filepath.Join(repo.Root, sign))
	})
}
