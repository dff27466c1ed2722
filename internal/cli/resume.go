package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/briefing"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/resume"
	"onrecord/internal/ui"
)

func resumeCommand() *cobra.Command {
	cmd := oneSession("resume ID|REV", "Put a recorded session back, or brief another agent, and print the command to go on",
		"  onrecord session resume HEAD\n  onrecord session resume 27ff6e0c\n  onrecord session resume HEAD --agent NAME")
	names := integrations.Names()
	name := cmd.Flags().String("agent", "", "continue in the agent `NAME`, from a briefing: "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		to := integrations.Named(*name)
		if to == nil && cmd.Flags().Changed("agent") {
			return usagef("unknown agent %q; choose from %s", *name, strings.Join(names, ", "))
		}
		catchUp(repo)
		history := c.openHistory(cmd.Context(), repo)
		defer history.Close()
		result, err := resumeIn(to, repo, history, c.args[0])
		if err != nil {
			return err
		}
		return c.report(result, func() {
			ui.Warnf("%s", describeResumed(result))
			c.Printf("%s\n", commandFor(result.Copy))
			if result.Limit != "" {
				ui.Warnf("%s", result.Limit)
			}
		})
	})
}

// resumeIn continues the named session in an agent, which is nil for the session's own.
func resumeIn(to *agent.Integration, repo *gitrepo.Repo, history *query.Reader, name string) (*resume.Result, error) {
	commit, err := resolveToResume(repo, history, name)
	if err != nil {
		return nil, err
	}
	latest, err := latestOfOneSession(commit)
	if err != nil {
		return nil, err
	}
	if to == nil || to.Name == latest.Agent {
		return resume.Resume(recorder(repo), latest.Checkpoint)
	}
	if to.Start == nil {
		return nil, fmt.Errorf("onrecord knows no command that starts %s on a briefing; name another agent", to.Title)
	}
	path, err := briefing.Write(repo, history, latest, commit.Hash)
	if err != nil {
		return nil, err
	}
	return resume.HandOver(to, latest.Session, repo.Root, path), nil
}

func describeResumed(r *resume.Result) string {
	const goOn = "\ncontinue the session with:"
	switch r.Outcome {
	case resume.Briefed:
		return fmt.Sprintf("wrote a briefing to %s\nstart %s on it with:", r.Briefing, integrations.Title(r.Agent))
	case resume.Restored:
		return "restored the redacted transcript to " + r.Transcript + goOn
	case resume.Updated:
		return "brought " + r.Transcript + " up to date with the recorded turns\nif the session is open, close it first" + goOn
	case resume.Ahead:
		return "the transcript here has later turns than the record, and was left as it is: " + r.Transcript + goOn
	case resume.Unchanged:
		return "the transcript is still there, and its conversation was left as it is: " + r.Transcript + goOn
	}
	text := "the session here and the recorded one have diverged, so both are kept\n"
	if r.Local != nil {
		text += fmt.Sprintf("yours is %s\ncontinue it with:\n  %s\n", r.Local.Transcript, commandFor(*r.Local))
	}
	return text + fmt.Sprintf("the recorded one is now session %s, in %s\ncontinue that with:", r.Session, r.Transcript)
}

// commandFor returns the shell command that continues a copy, from the current folder.
func commandFor(c resume.Copy) string {
	command := ui.Command(c.Command...)
	if here, _ := os.Getwd(); disk.Same(here, c.Directory) {
		return command
	}
	return "cd " + ui.Quote(c.Directory) + " && " + command
}

// resolveToResume is resolve, except that a session's whole id wins over a branch that is named after it.
func resolveToResume(repo *gitrepo.Repo, history *query.Reader, name string) (query.Commit, error) {
	s, err := findSession(repo, name)
	if err == nil && s.Session == name {
		return checkpointsOf(history, s)
	}
	return resolve(repo, history, name)
}

// latestOfOneSession returns the latest checkpoint that can be read, if all of those are one session's.
func latestOfOneSession(commit query.Commit) (query.Summary, error) {
	readable := commit.Readable()
	if len(readable) == 0 {
		return query.Summary{}, unreadable(commit)
	}
	latest := readable[len(readable)-1]
	if !slices.ContainsFunc(readable, func(s query.Summary) bool { return s.Session != latest.Session }) {
		return latest, nil
	}
	var choices strings.Builder
	for _, s := range readable {
		fmt.Fprintf(&choices, "\n  %s  %s  %s", s.ID, s.Agent, ui.Fit(s.Prompt, 40))
	}
	return query.Summary{}, fmt.Errorf("several sessions made that commit; name one's checkpoint:%s", choices.String())
}
