// Package githook has the shell code by which git calls onrecord, and puts it in a clone's config.
package githook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/journal"
	"onrecord/internal/settings"
)

// Side marks the changes to git's hooks in a plan.
const Side = journal.GitSide

// BlockStatus is the exit status by which "onrecord hook git" refuses a commit.
const BlockStatus = 77

// Event is one of git's hooks. Its shell code runs on every commit, so it starts no
// process but onrecord, and cat where there is input to share.
type Event struct {
	Name string
	// Wanted is a shell condition for starting onrecord.
	Wanted string
	// Input is set if git gives the hook something to read.
	Input bool

	relevant string // a second condition, on that input
	warns    bool   // it says so if onrecord cannot run
	pushOnly bool   // only installed while push.remote is set
}

// Committed is the condition for the last step of a reference transaction.
const Committed = `[ "$1" = committed ]`

// All lists the hooks that onrecord can use.
var All = []Event{
	{Name: "prepare-commit-msg"},
	{Name: "commit-msg", Wanted: `[ "${GIT_EDITOR-}" != : ]`},
	{Name: "post-commit", warns: true},
	{Name: "post-merge"},
	{Name: "post-rewrite", Input: true},
	{Name: "pre-push", Input: true},
	{
		Name: "reference-transaction", Input: true, pushOnly: true,
		Wanted: Committed, relevant: `case $onrecord_input in *refs/remotes/*) ;; *) false ;; esac`,
	},
}

// Events returns the hooks that a clone with these settings needs.
func Events(s settings.Settings) []Event {
	return slices.DeleteFunc(slices.Clone(All), func(e Event) bool { return e.pushOnly && s.PushRemote == "" })
}

// ForCommit returns the two hooks without which a commit is not linked.
func ForCommit() []Event {
	return slices.DeleteFunc(slices.Clone(All), func(e Event) bool {
		return e.Name != "prepare-commit-msg" && e.Name != "post-commit"
	})
}

// ConfigName returns the hook's name in git's config.
func (e Event) ConfigName() string { return "onrecord-" + e.Name }

const cannotRun = "[onrecord] a coding agent made this commit, but onrecord could not run, so it was not recorded. " +
	"reinstall onrecord, then run 'onrecord doctor' to check, 'onrecord recover --scan' to save it."

// Function returns the lines of the shell function onrecord_hook, which calls onrecord and fails only to block.
func (e Event) Function(binary string) []string {
	lines := []string{"onrecord_hook() {"}
	call := `"$onrecord_bin" hook git ` + e.Name + ` "$@"`
	if e.Wanted != "" {
		lines = append(lines, "\t"+e.Wanted+" || return 0;")
	}
	if e.Input {
		lines = append(lines, "\tonrecord_input=$(PATH=$PATH:/usr/bin:/bin cat);")
		call = `printf "${onrecord_input:+%s\\n}" "$onrecord_input" | ` + call
	}
	if e.relevant != "" {
		lines = append(lines, "\t"+e.relevant+" || return 0;")
	}
	lines = append(lines,
		"\tfor onrecord_bin in "+Quote(binary)+" onrecord; do",
		"\t\t"+`command -v "$onrecord_bin" >/dev/null || continue;`,
		"\t\t"+call+";",
		fmt.Sprintf("\t\tcase $? in 0) return 0 ;; %d) return 1 ;; esac;", BlockStatus),
		"\tdone;")
	if e.warns {
		lines = append(lines, "\tif "+agentIsCommitting(integrations.All)+`; then echo "`+cannotRun+`" >&2; fi;`)
	}
	return append(lines, "\treturn 0;", "}")
}

// agentIsCommitting returns a shell condition that holds where the markers of one of the agents are set.
func agentIsCommitting(agents []*agent.Integration) string {
	var sure, shared string
	for _, integration := range agents {
		for _, set := range integration.Markers.Sure {
			all := "x"
			for _, name := range slices.Backward(set) {
				all = "${" + name + ":+" + all + "}"
			}
			sure += all
		}
		if name := integration.Markers.Shared; name != "" {
			shared += "${" + name + "-}"
		}
	}
	return `[ -n "` + sure + `" ] || { [ -n "` + shared + `" ] && [ ! -t 2 ]; }`
}

// withoutMarkers cuts agentIsCommitting's variables from a script, or from git's config, where its quotes are escaped.
func withoutMarkers(text string) string {
	const variables = `\[ -n \\?"[\w${}:+-]*\\?" \]`
	return regexp.MustCompile(variables+` \|\| \{ `+variables).ReplaceAllString(text, "")
}

// command is the hook as git takes it from its config. Git appends the arguments.
func (e Event) command(binary string) string {
	lines := e.Function(binary)
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "\t")
	}
	return strings.Join(lines, " ") + "; onrecord_hook"
}

// Quote returns text as one word for the shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Binary returns the path by which git's hooks call this program. The one it was started by,
// or one on PATH, is preferred to the file behind it, which an upgrade may move.
func Binary() string {
	self, _ := os.Executable()
	for _, name := range []string{"onrecord", os.Args[0]} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) && disk.Same(path, self) {
			return filepath.ToSlash(path)
		}
	}
	return filepath.ToSlash(self)
}
