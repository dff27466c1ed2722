package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
)

func checkpointCommand() *cobra.Command {
	return group("checkpoint", "List and read the sessions behind commits",
		"  onrecord checkpoint list\n  onrecord checkpoint show HEAD",
		checkpointListCommand(), checkpointShowCommand())
}

// Without --full, JSON keeps this much of each output and diff.
const briefOutput, briefDiff = 4000, 4000

func checkpointShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [REV|ID|RANGE|SESSION]",
		Short: "Show the conversation that led to a commit, to a range or to all of a session's commits",
		Example: "  onrecord checkpoint show\n  onrecord checkpoint show main..HEAD --full\n" +
			"  onrecord checkpoint show HEAD~2 --transcript > session.jsonl",
		Args: cobra.MaximumNArgs(1),
	}
	native := cmd.Flags().Bool("transcript", false, "print the agent's own transcripts, redacted, from the session's start")
	full := cmd.Flags().Bool("full", false, "fold and cut nothing, and show diffs and outputs")
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		commits, err := resolveAll(repo, history, c.arg("HEAD"))
		if err != nil {
			return err
		}
		var problems error
		for _, commit := range commits {
			problems = errors.Join(problems, unreadable(commit))
		}
		if *native {
			return errors.Join(problems, c.showTranscripts(history, joined(commits)))
		}
		return errors.Join(problems, c.showConversations(history, commits, *full))
	})
}

func (c *call) showConversations(history *query.Reader, commits []query.Commit, full bool) error {
	limits := query.Limits{Output: briefOutput, Diff: briefDiff}
	if full {
		limits = query.Limits{}
	}
	whole := joined(commits)
	conversations, failures := history.Conversations(commits, limits)
	all := query.Shown{Commit: whole.Hash, Subject: whole.Subject, Checkpoints: conversations}
	err := c.report(all, func() { c.printShown(all, full) })
	return errors.Join(advised(failures), err)
}

// joined returns a lone commit, or else a stand-in that has all of their checkpoints once.
func joined(commits []query.Commit) (all query.Commit) {
	if len(commits) == 1 {
		return commits[0]
	}
	seen := map[string]bool{}
	for _, commit := range commits {
		for _, k := range commit.Checkpoints {
			if !seen[k.ID] {
				seen[k.ID] = true
				all.Checkpoints = append(all.Checkpoints, k)
			}
		}
	}
	return all
}

// showTranscripts prints as it reads, unless the result is to be one JSON document.
func (c *call) showTranscripts(history *query.Reader, commit query.Commit) error {
	if !c.json {
		return history.EachTranscriptLine(commit, c.Raw)
	}
	shown, err := history.Transcripts(commit)
	return errors.Join(err, c.JSON(shown))
}
