package doctor

import (
	"slices"
	"strings"

	"onrecord/installer"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/miss"
	"onrecord/internal/recovery"
)

func (r *Report) checkAgents(repo *gitrepo.Repo, plan *reconcile.Plan, wires []installer.Wire) {
	if len(wires) == 0 {
		r.add(Fail, "run 'onrecord install' here", "no agent has onrecord's hooks in this worktree")
	}
	anyFired := slices.ContainsFunc(wires, func(w installer.Wire) bool { return hasFired(repo, w.Agent) })
	for _, integration := range integrations.All {
		own := slices.DeleteFunc(slices.Clone(wires), func(w installer.Wire) bool { return w.Agent != integration })
		if len(own) > 0 {
			r.checkAgentFiles(repo, driftOf(plan, integration.Name), own)
			r.checkGates(repo, own, anyFired)
		} else if installer.OnMachine(integration) {
			r.add(Note, "run 'onrecord install --agent "+integration.Name+"' if you use it here",
				"%s is on this machine but has no hooks here", integration.Title)
		}
	}
}

func (r *Report) checkAgentFiles(repo *gitrepo.Repo, d drift, wires []installer.Wire) {
	integration := wires[0].Agent
	if !d.none() {
		r.addDrift(d, integration.Title, Fail)
		return
	}
	var files []string
	for _, w := range wires {
		files = append(files, shorten(repo, w.File(repo)))
	}
	r.add(OK, "", "%s: hooks are in %s; %s", integration.Title, strings.Join(files, " and "), lastFired(repo, integration.Name))
}

// checkGates reports what keeps one agent from running its wires.
func (r *Report) checkGates(repo *gitrepo.Repo, wires []installer.Wire, anyFired bool) {
	integration := wires[0].Agent
	gates := installer.Gates(repo, integration, wires)
	shut := slices.ContainsFunc(gates, func(gate agent.Gate) bool { return gate.Shut })
	used := shut && usedHere(repo, wires)
	for _, gate := range gates {
		r.add(gateLevel(gate, used, anyFired), gate.Fix, "%s: %s", integration.Title, gate.Text)
	}
}

// gateLevel says how much a gate matters. An agent's hooks may be there only for teammates, so a shut gate is a failure
// only if the agent is used here. Until some agent has run here, all count as used, except for a question
// that the agent will ask by itself.
func gateLevel(gate agent.Gate, used, anyFired bool) Level {
	switch {
	case !gate.Shut:
		return Note
	case used, !anyFired && !gate.Consent:
		return Fail
	}
	return Note
}

// usedHere reports whether the user has run an agent in this clone, or has it and installed its hooks just here.
func usedHere(repo *gitrepo.Repo, wires []installer.Wire) bool {
	integration := wires[0].Agent
	if hasFired(repo, integration) || suspected(repo, integration) {
		return true
	}
	if !installer.OnMachine(integration) {
		return false
	}
	own := slices.ContainsFunc(wires, func(w installer.Wire) bool { return w.OnlyHere(repo) })
	return own || recovery.BeganHere(repo, integration)
}

func hasFired(repo *gitrepo.Repo, integration *agent.Integration) bool {
	return !journal.LastFired(repo, integration.Name).IsZero()
}

func suspected(repo *gitrepo.Repo, integration *agent.Integration) bool {
	return slices.ContainsFunc(miss.Open(repo), func(m miss.Miss) bool {
		return slices.ContainsFunc(m.Suspects, func(s miss.Suspect) bool { return s.Agent == integration.Name })
	})
}
