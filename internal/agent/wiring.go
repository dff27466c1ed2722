package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// Wiring says how onrecord's hooks get into an agent and what can keep them from running.
// Paths use forward slashes.
type Wiring struct {
	Project string // the committable file, below a worktree
	Local   string // the personal file, below a worktree; empty if the agent has none
	User    string // the file below the agent's home
	// UserHome holds User instead, for an agent that keeps settings apart from sessions.
	UserHome *Home

	// ProjectFromMain and LocalFromMain are set if a linked worktree gets that file from the
	// main checkout. For the project file, the root of a bare-clone layout counts as one.
	ProjectFromMain, LocalFromMain bool
	// Skills is the folder, below a worktree, whose "skills" the agent reads. SkillsHome is the like for all of a user's
	// repositories. They are left empty for .agents and ~/.agents, which agents share, so that none finds a skill twice.
	Skills     string
	SkillsHome *Home
	// Signs are the files or folders that show that a project uses the agent.
	Signs []string

	// Plugin is the whole file, for an agent that is extended by code. Its first line marks
	// the file as ours, so that line must never change.
	Plugin string
	// Renames are pairs of an old and a new text, for a fork that takes the Plugin of another agent.
	Renames []string

	// Hooks are the entries of a JSON file, each in the list at hooks.<Event>.
	Hooks []Hook
	// TopLevel names the files in which those lists are at <Event> instead.
	TopLevel string
	// Instead returns the file below dir to use in place of name, if creating that would hide the user's own hooks.
	Instead func(dir, name string) string
	// Flat is set if those lists hold handlers, not groups of a matcher and its handlers.
	Flat bool
	// Blank is the JSON that a new file starts from, if that is more than {}.
	Blank string

	// Gates reads, and never changes, what decides whether the agent runs the hooks.
	Gates func(Site) []Gate
	// OnChange is what the user has to know whenever a file that stays in use is edited.
	OnChange string
}

// Hook is one entry in an agent's settings. A function that makes one should be a single return
// statement: the compiler then works it out, and nothing is built at the start of every hook.
type Hook struct {
	Event   string
	Matcher string
	Handler Handler
}

// Handler has the fields of all agents' handlers; each agent fills in its own.
type Handler struct {
	Name           string `json:"name,omitempty"`
	Type           string `json:"type"`
	Matcher        string `json:"matcher,omitempty"`
	Command        string `json:"command,omitempty"`
	CommandWindows string `json:"commandWindows,omitempty"`
	Bash           string `json:"bash,omitempty"`
	PowerShell     string `json:"powershell,omitempty"`
	Timeout        int    `json:"timeout,omitempty"`
	TimeoutSec     int    `json:"timeoutSec,omitempty"`
}

// bareCall matches a call of the hook, by name or path, in any fail-open wrapping, those of earlier releases included.
var bareCall = sync.OnceValue(func() *regexp.Regexp {
	const (
		program = `(?:(?:[^\s;&|"'<>()]*[/\\])?onrecord(?:\.exe)?|["'](?:[^"']*[/\\])?onrecord(?:\.exe)?["'])`
		call    = program + ` hook (\w+)(?: [\w-]+)*`
		before  = `(?:exec 2>/dev/null; |echo \\' >/dev/null; |try \{ |command -v onrecord >/dev/null(?: 2>&1)? && )?`
		after   = `(?: 2>/dev/null| \|\| true| \|\| exit 0|; exit 0|; trap \{ continue \}| \} catch \{\}` +
			`| #' \| Out-Null; try \{ ` + call + `)*`
	)
	return regexp.MustCompile("^" + before + call + after + "$")
})

// Wrote reports whether a handler, given as JSON, does nothing but call onrecord's hook for a.
// A command that also does something else is the user's.
func (a *Integration) Wrote(handler []byte) bool {
	var h Handler
	_ = json.Unmarshal(handler, &h) // a field of the wrong type stays empty
	command := cmp.Or(h.Command, h.Bash, h.PowerShell)
	if !strings.Contains(command, " hook "+a.Name) {
		return false
	}
	match := bareCall().FindStringSubmatch(command)
	return match != nil && match[1] == a.Name
}
