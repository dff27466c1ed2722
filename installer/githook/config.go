package githook

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// ConfigPath returns the clone's config file.
func ConfigPath(repo *gitrepo.Repo) string { return disk.Real(filepath.Join(repo.CommonDir, "config")) }

// Target is the clone's config file with the hooks that s calls for. It is edited as text, so
// that all hooks arrive in one step: git dies on a hook that has an event but no command.
func Target(repo *gitrepo.Repo, s settings.Settings) reconcile.Target {
	ours := sections(Events(s), Binary())
	if s.Recording.Layer == settings.User {
		ours += settings.ForUser
	}
	edit := reconcile.AppendEditor(ours, withoutSections)
	return reconcile.Target{Side: Side, Path: ConfigPath(repo), GitLocks: true, Edit: edit}
}

func sections(events []Event, binary string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace
	var text strings.Builder
	for _, e := range events {
		fmt.Fprintf(&text, "[hook %q]\n\tcommand = \"%s\"\n\tevent = %s\n", e.ConfigName(), escape(e.command(binary)), e.Name)
	}
	return text.String()
}

// split parts a config file into our sections and the rest, which has all comments and blank lines.
func split(text string) (ours, rest string) {
	var taken, left strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "[") {
			inside = strings.HasPrefix(trimmed, settings.HookSection)
		}
		if !inside || trimmed == "" || strings.IndexAny(trimmed, "#;") == 0 {
			left.WriteString(line)
		} else {
			taken.WriteString(line)
		}
	}
	return taken.String(), left.String()
}

func withoutSections(text string) (string, error) {
	_, rest := split(text)
	return rest, nil
}

// Equivalent reports whether two versions of a file call onrecord alike. They may name different agents'
// markers, which only matter once onrecord cannot run, and differ in whose settings asked for the hooks.
func Equivalent(a, b string) bool {
	essence := func(text string) string { return withoutMarkers(strings.ReplaceAll(text, settings.ForUser, "")) }
	oursA, restA := split(essence(a))
	oursB, restB := split(essence(b))
	return oursA == oursB && restA == restB
}

// Missing returns those of events for which the clone's config file has no hook of ours.
func Missing(repo *gitrepo.Repo, events []Event) []Event { return MissingIn(OwnConfig(repo), events) }

// MissingIn is Missing for a file that has been parsed.
func MissingIn(own *config.Config, events []Event) []Event {
	hooks := own.Section("hook")
	return slices.DeleteFunc(slices.Clone(events), func(e Event) bool {
		section := hooks.Subsection(e.ConfigName())
		return section.HasOption("command") && section.HasOption("event")
	})
}

// Any reports whether the clone's config file has a hook of ours.
func Any(repo *gitrepo.Repo) bool { return len(Missing(repo, All)) < len(All) }

// OwnConfig parses the clone's config file, without starting git.
func OwnConfig(repo *gitrepo.Repo) *config.Config {
	text, _ := disk.Read(ConfigPath(repo))
	parsed := config.New()
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(parsed) // what it cannot read counts as missing
	return parsed
}

// An Option is the value that a key has in git's config, and the scope that gave it.
type Option struct{ Scope, Value string }

// Options asks git for the keys that match a regular expression. It ignores values given for a single
// command, by which an agent's shell may point git away from the real hooks.
func Options(repo *gitrepo.Repo, pattern string) (map[string]Option, error) {
	out, err := repo.Git("config", "-z", "--show-scope", "--type=path", "--get-regexp", pattern)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil // no key matches
	}
	if err != nil {
		return nil, err
	}
	options := map[string]Option{}
	for entry := range slices.Chunk(strings.Split(out, "\x00"), 2) {
		if scope := entry[0]; len(entry) == 2 && scope != "command" {
			key, value, _ := strings.Cut(entry[1], "\n")
			options[key] = Option{Scope: scope, Value: value}
		}
	}
	return options, nil
}

// SwitchedOff returns the config keys that keep git from running one of our hooks.
func SwitchedOff(repo *gitrepo.Repo) (keys []string, err error) {
	options, err := Options(repo, `^hook\..*\.enabled$`)
	for _, e := range All {
		for _, name := range []string{e.Name, e.ConfigName()} {
			key := "hook." + name + ".enabled"
			if slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(options[key].Value)) {
				keys = append(keys, key)
			}
		}
	}
	return keys, err
}
