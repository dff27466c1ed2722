// Package integrations holds all that onrecord knows about particular agents: one
// declarative value each. No other package names an agent.
package integrations

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/internal/disk"
)

// All lists the supported agents.
var All = []*Integration{&Claude, &Codex, &Copilot, &Gemini, &Pi, &OpenCode}

// Env looks up an environment variable, as os.Getenv does.
type Env func(name string) string

// Integration describes one agent.
type Integration struct {
	Name  string // as in --agent, and the name of its program
	Title string

	Markers  Markers
	Home     Home
	Wiring   Wiring
	Protocol Protocol
	Layout   Layout
	Format   Format

	// CoAuthors are lower-case parts of the Co-authored-by trailers that the agent writes.
	CoAuthors []string
	// Resume is the command that continues a session, with {id} in place of its id.
	Resume []string
}

// Named returns the agent of that name, or nil.
func Named(name string) *Integration {
	if i := slices.IndexFunc(All, func(a *Integration) bool { return a.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Names lists the agents' names.
func Names() []string {
	var names []string
	for _, agent := range All {
		names = append(names, agent.Name)
	}
	return names
}

// Title returns an agent's display name, also for one that only a later release knows.
func Title(name string) string {
	if agent := Named(name); agent != nil {
		return agent.Title
	}
	return name
}

// Markers are the variables by which an agent's commands can be told. Empty counts as unset.
type Markers struct {
	// Sure marks the agent if every variable of any one set is there.
	Sure [][]string
	// Shared is also put in people's terminals, by the agent's IDE extension.
	Shared string
	// Session holds the session's id; the first that is set counts.
	Session []string
}

// A Sighting is an agent whose markers are set.
type Sighting struct {
	Agent   *Integration
	Session string
	Sure    bool
}

// Sight returns the agents whose markers are in env.
func Sight(env Env) []Sighting {
	set := func(name string) bool { return name != "" && env(name) != "" }
	unset := func(name string) bool { return !set(name) }
	var seen []Sighting
	for _, agent := range All {
		m := agent.Markers
		sure := slices.ContainsFunc(m.Sure, func(all []string) bool { return !slices.ContainsFunc(all, unset) })
		if !sure && !set(m.Shared) {
			continue
		}
		sighting := Sighting{Agent: agent, Sure: sure}
		if i := slices.IndexFunc(m.Session, set); i >= 0 {
			sighting.Session = env(m.Session[i])
		}
		seen = append(seen, sighting)
	}
	return seen
}

// Home says where an agent keeps its settings and sessions.
type Home struct {
	Default string // below the user's home
	Env     string // the variable that relocates it
	Below   string // what the agent appends to that variable
	Tilde   bool   // the agent expands ~ in it
}

// Active returns the home that an agent started in dir with env would use.
func (h Home) Active(env Env, dir string) string {
	if value := env(h.Env); value != "" {
		return filepath.Join(h.expand(value, dir), h.Below)
	}
	return filepath.Join(userHome(), h.Default)
}

func (h Home) expand(path, dir string) string {
	if h.Tilde && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(userHome(), path[1:])
	}
	return disk.Resolve(dir, path)
}

func userHome() string {
	home, _ := os.UserHomeDir()
	return home
}
