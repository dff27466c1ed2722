package oldgit

import (
	"fmt"
	"slices"
	"strings"

	"onrecord/installer/githook"
)

// A hook is an event that gets a hook file.
type hook struct {
	githook.Event
	watchOnly bool // it is a watchdog: it only puts back the other hook files
}

// The watchdogs. Hook managers leave the first two of these names alone.
var (
	// It runs before post-commit, and after a push.
	transactionWatchdog = hook{githook.Event{Name: "reference-transaction", Wanted: githook.Committed}, true}
	// It runs before prepare-commit-msg, if the index changed.
	indexWatchdog = hook{githook.Event{Name: "post-index-change"}, true}
	// It runs in a new worktree, which has no .husky/_ yet.
	checkoutWatchdog = hook{githook.Event{Name: "post-checkout"}, true}
)

func hooksFor(events []githook.Event) (hooks []hook) {
	for _, e := range events {
		hooks = append(hooks, hook{Event: e})
	}
	return hooks
}

func withWatchdogs(hooks []hook) []hook {
	for _, watchdog := range []hook{transactionWatchdog, indexWatchdog, checkoutWatchdog} {
		if !slices.ContainsFunc(hooks, watchdog.sameName) {
			hooks = append(hooks, watchdog)
		}
	}
	return hooks
}

func (h hook) sameName(other hook) bool { return h.Name == other.Name }

// lfsWants reports whether git-lfs installs a hook file of this name.
func (h hook) lfsWants() bool {
	return slices.Contains([]string{"post-checkout", "post-commit", "post-merge", "pre-push"}, h.Name)
}

// stampName is a file in the hooks folder, written whenever onrecord is asked to look at that folder.
const stampName = ".onrecord-seen"

// watch returns shell code that has onrecord renew the hook files if one of them, or a sign of a
// manager, has changed since the stamp. Otherwise it starts no process.
func watch(binary string) string {
	return `for onrecord_file in "${0%/*}" "${0%/*}"/* ` + managerSigns + `; do
	[ -e "$onrecord_file" ] && [ ! "$onrecord_file" -ot "${0%/*}/` + stampName + `" ] || continue
	onrecord_bin=` + githook.Quote(binary) + `
	[ -x "$onrecord_bin" ] || onrecord_bin=onrecord
	{ echo >"${0%/*}/` + stampName + `" && "$onrecord_bin" hook git watch; } </dev/null 2>/dev/null || :
	break
done
`
}

const oldGitTest = "onrecord_old_git"

// defineOldGitTest is a shell function that succeeds under a git that ignores config hooks. To save a process it looks
// for git-history, which came in the same release. Only a build that has no such files is asked with "git hook list".
const defineOldGitTest = oldGitTest + `() {
	[ -n "${GIT_EXEC_PATH-}" ] || return 0
	[ ! -e "$GIT_EXEC_PATH/git-history" ] || return 1
	[ -e "$GIT_EXEC_PATH/git-commit" ] || ! git hook list %s >/dev/null 2>&1
}
`

// script is the hook as a part of a hook file. It leaves the arguments and the input for
// what follows. Without a binary it is fit for a folder that other clones use too: it then
// runs whatever the repository at hand has in its config.
func (h hook) script(binary string) string {
	if h.watchOnly {
		return h.ifWanted(watch(binary))
	}
	var s strings.Builder
	fmt.Fprintf(&s, defineOldGitTest, h.Name)
	run := `eval "$(git config hook.` + h.ConfigName() + `.command || echo :)" '"$@"'`
	if binary != "" {
		s.WriteString(strings.Join(h.Function(binary), "\n") + "\n")
		run = `onrecord_hook "$@"`
	}
	// Another hook may be a link to this file.
	fmt.Fprintf(&s, "if case $0 in *%[1]s | *%[1]s%[2]s) %[3]s ;; *) false ;; esac; then\n", h.Name, preCommitSuffix, oldGitTest)
	if binary != "" {
		s.WriteString(indent(h.ifWanted(watch(binary))))
	}
	s.WriteString("\t" + run + " || exit 1\n")
	if h.Input {
		s.WriteString("\t[ -z \"${onrecord_input-}\" ] || exec <<-EOF\n\t\t$onrecord_input\n\tEOF\n")
	}
	return s.String() + "fi\n"
}

func (h hook) ifWanted(code string) string {
	if h.Wanted == "" {
		return code
	}
	return "if " + h.Wanted + "; then\n" + indent(code) + "fi\n"
}

func indent(code string) string {
	return "\t" + strings.ReplaceAll(strings.TrimSuffix(code, "\n"), "\n", "\n\t") + "\n"
}
