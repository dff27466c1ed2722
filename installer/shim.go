package installer

import (
	"fmt"
	"slices"
	"strings"

	"onrecord/integrations"
)

// BlockStatus is the exit status by which "onrecord hook git" refuses a commit.
const BlockStatus = 77

// gitEvent is one of git's hooks. Its shell code runs on every commit, so it starts no
// process but onrecord, and cat where there is input to share.
type gitEvent struct {
	name string
	// wanted and relevant are conditions for starting onrecord: before and after input is read.
	wanted, relevant string
	input            bool
	warns            bool // it says so if onrecord cannot run
	pushOnly         bool // only installed while push.remote is set
	lfs              bool // git-lfs wants a hook file of this name
	watchOnly        bool // it is one of the watchdogs
}

func (e gitEvent) sameName(other gitEvent) bool { return e.name == other.name }

var gitEvents = []gitEvent{
	{name: "prepare-commit-msg"},
	{name: "commit-msg", wanted: `[ "${GIT_EDITOR-}" != : ]`},
	{name: "post-commit", warns: true, lfs: true},
	{name: "post-merge", lfs: true},
	{name: "post-rewrite", input: true},
	{name: "pre-push", input: true, lfs: true},
	{
		name: "reference-transaction", input: true, pushOnly: true,
		wanted: committed, relevant: `case $onrecord_input in *refs/remotes/*) ;; *) false ;; esac`,
	},
}

const committed = `[ "$1" = committed ]`

// watchdogs only put back the other hook files. Hook managers leave the first two of these names alone.
var watchdogs = []gitEvent{
	{name: "reference-transaction", watchOnly: true, wanted: committed}, // before post-commit, and after a push
	{name: "post-index-change", watchOnly: true},                        // before prepare-commit-msg, if the index changed
	{name: "post-checkout", watchOnly: true, lfs: true},                 // in a new worktree, which has no .husky/_ yet
}

// stampName is a file in the hooks folder, written whenever onrecord is asked to look at that folder.
const stampName = ".onrecord-seen"

// watch returns shell code that has onrecord renew the hook files if one of them, or a sign of a
// manager, has changed since the stamp. Otherwise it starts no process.
func watch(binary string) string {
	return `for onrecord_file in "${0%/*}" "${0%/*}"/* ` + strings.Join(signs, " ") + `; do
	[ -e "$onrecord_file" ] && [ ! "$onrecord_file" -ot "${0%/*}/` + stampName + `" ] || continue
	onrecord_bin=` + quote(binary) + `
	[ -x "$onrecord_bin" ] || onrecord_bin=onrecord
	{ echo >"${0%/*}/` + stampName + `" && "$onrecord_bin" hook git watch; } </dev/null 2>/dev/null || :
	break
done
`
}

const cannotRun = "[onrecord] a coding agent made this commit, but onrecord could not run, so it was not recorded. " +
	"reinstall onrecord, then run 'onrecord doctor' to check, 'onrecord recover --scan' to save it."

// function returns the lines of a shell function that calls onrecord and fails only to block.
func (e gitEvent) function(binary string) []string {
	lines := []string{"onrecord_hook() {"}
	call := `"$onrecord_bin" hook git ` + e.name + ` "$@"`
	if e.wanted != "" {
		lines = append(lines, "\t"+e.wanted+" || return 0;")
	}
	if e.input {
		lines = append(lines, "\tonrecord_input=$(PATH=$PATH:/usr/bin:/bin cat);")
		call = `printf "${onrecord_input:+%s\\n}" "$onrecord_input" | ` + call
	}
	if e.relevant != "" {
		lines = append(lines, "\t"+e.relevant+" || return 0;")
	}
	lines = append(lines,
		"\tfor onrecord_bin in "+quote(binary)+" onrecord; do",
		"\t\t"+`command -v "$onrecord_bin" >/dev/null || continue;`,
		"\t\t"+call+";",
		fmt.Sprintf("\t\tcase $? in 0) return 0 ;; %d) return 1 ;; esac;", BlockStatus),
		"\tdone;")
	if e.warns {
		lines = append(lines, "\tif "+agentIsCommitting()+`; then echo "`+cannotRun+`" >&2; fi;`)
	}
	return append(lines, "\treturn 0;", "}")
}

// agentIsCommitting is integrations.Sight as a shell condition.
func agentIsCommitting() string {
	var sure, shared string
	for _, agent := range integrations.All {
		for _, set := range agent.Markers.Sure {
			all := "x"
			for _, name := range slices.Backward(set) {
				all = "${" + name + ":+" + all + "}"
			}
			sure += all
		}
		if name := agent.Markers.Shared; name != "" {
			shared += "${" + name + "-}"
		}
	}
	return `[ -n "` + sure + `" ] || { [ -n "` + shared + `" ] && [ ! -t 2 ]; }`
}

// command is the hook as git 2.54 and later take it from config. Git appends the arguments.
func (e gitEvent) command(binary string) string {
	lines := e.function(binary)
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "\t")
	}
	return strings.Join(lines, " ") + "; onrecord_hook"
}

const oldGitTest = "onrecord_old_git"

// needsFiles tells a git that ignores config hooks, without starting it where possible:
// "git history" came in the same release, though some builds leave such files out.
const needsFiles = oldGitTest + `() {
	[ -n "${GIT_EXEC_PATH-}" ] || return 0
	[ ! -e "$GIT_EXEC_PATH/git-history" ] || return 1
	[ -e "$GIT_EXEC_PATH/git-commit" ] || ! git hook list %s >/dev/null 2>&1
}
`

// script is the hook as a part of a hook file. It leaves the arguments and the input for
// what follows. Without a binary it is fit for a folder that other clones use too: it then
// runs whatever the repository at hand has in its config.
func (e gitEvent) script(binary string) string {
	if e.watchOnly {
		return e.when(watch(binary))
	}
	var s strings.Builder
	fmt.Fprintf(&s, needsFiles, e.name)
	run := `eval "$(git config hook.` + e.configName() + `.command || echo :)" '"$@"'`
	if binary != "" {
		s.WriteString(strings.Join(e.function(binary), "\n") + "\n")
		run = `onrecord_hook "$@"`
	}
	// Another hook may be a link to this file.
	fmt.Fprintf(&s, "if case $0 in *%[1]s | *%[1]s%[2]s) %[3]s ;; *) false ;; esac; then\n", e.name, preCommitSuffix, oldGitTest)
	if binary != "" {
		s.WriteString(indent(e.when(watch(binary))))
	}
	s.WriteString("\t" + run + " || exit 1\n")
	if e.input {
		s.WriteString("\t[ -z \"${onrecord_input-}\" ] || exec <<-EOF\n\t\t$onrecord_input\n\tEOF\n")
	}
	return s.String() + "fi\n"
}

// when makes code depend on the event's being wanted.
func (e gitEvent) when(code string) string {
	if e.wanted == "" {
		return code
	}
	return "if " + e.wanted + "; then\n" + indent(code) + "fi\n"
}

func indent(code string) string {
	return "\t" + strings.ReplaceAll(strings.TrimSuffix(code, "\n"), "\n", "\n\t") + "\n"
}

func (e gitEvent) configName() string { return "onrecord-" + e.name }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
