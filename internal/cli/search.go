package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/ui"
)

func checkpointListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [RANGE] [-- PATH...]",
		Short: "List or search the commits that have checkpoints",
		Long: "List the commits that have checkpoints, each with its agent and prompt. The filters are git log's,\n" +
			"except that --grep takes plain text, also searches the conversation, and has to match each time it is given.",
		Example: "  onrecord checkpoint list main..HEAD\n" +
			"  onrecord checkpoint list --all --since '2 weeks ago' --grep 'rate limit' --grep redis\n" +
			"  onrecord checkpoint list -- src/limiter.go",
	}
	var search query.Search
	flags := cmd.Flags()
	flags.BoolVar(&search.All, "all", false, "look on every branch")
	flags.StringArrayVar(&search.Texts, "grep", nil, "only those with `TEXT`, in any case, in what was said, run or printed")
	flags.StringSliceVar(&search.Agents, "agent", nil, "only those of the agent `NAME`")
	flags.StringArrayVar(&search.Authors, "author", nil, "only those whose author matches `TEXT`")
	flags.StringVar(&search.Since, "since", "", "only those committed since `DATE`")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(integrations.Names(), cobra.ShellCompDirectiveNoFileComp))
	return reading(cmd, func(c *call, _ *gitrepo.Repo, history *query.Reader) error {
		if err := completeSearch(&search, cmd, c.args); err != nil {
			return err
		}
		listing, err := history.Search(search)
		if err != nil {
			return hintPath(err, search.Revisions)
		}
		err = c.report(listing, func() { c.printListing(listing) })
		return errors.Join(advised(listing.Unsearched), err)
	})
}

// completeSearch checks the flags, and adds the arguments.
func completeSearch(search *query.Search, cmd *cobra.Command, args []string) (err error) {
	search.Revisions, search.Paths, err = rangeAndPaths(cmd, args)
	if err != nil {
		return usagef("%w, and words to search for after --grep", err)
	}
	for _, name := range search.Agents {
		if integrations.Named(name) == nil {
			return unknownAgent(name)
		}
	}
	search.Texts = slices.DeleteFunc(search.Texts, func(text string) bool { return text == "" })
	search.Dir, err = os.Getwd()
	return err
}

// excerptWidth is where an excerpt is cut if the output is no terminal.
const excerptWidth = 160

func (c *call) printMatches(indent string, matches []query.Match) {
	var printed []string
	for _, match := range matches {
		excerpt := ui.Line(match.Within(cmp.Or(c.room(len(indent+match.In)+2), excerptWidth)))
		if !slices.Contains(printed, excerpt) {
			c.Printf(indent+"%s %s\n", c.Paint(ui.Dim, match.In+":"), c.Paint(ui.Green, excerpt))
		}
		printed = append(printed, excerpt)
	}
}

func (c *call) printListing(listing query.Listing) {
	if len(listing.Commits) == 0 {
		ui.Warnf("no checkpoints found")
	}
	if listing.Absent > 0 {
		ui.Warnf("the checkpoints of %s are not in this clone, and were not searched; try 'onrecord fetch'",
			ui.Count(listing.Absent, "commit"))
	}
	const indent = "        "
	var listed []query.Summary
	for _, commit := range listing.Commits {
		c.Printf("%s %s\n", c.Paint(ui.Yellow, ui.Short(commit.Hash)), c.fit(commit.Subject, len(indent)))
		for _, k := range commit.Checkpoints {
			label, style := stateLabel(k)
			prompt := c.fit(k.Headline, len(indent+k.ID+label)+2)
			c.Printf(indent+"%s %s %s\n", c.Paint(ui.Dim, k.ID), c.Paint(style, label), prompt)
		}
		if commit.Missed != "" {
			c.Printf(indent+"%s %s\n", c.Paint(ui.Red, "unrecorded"), commit.Missed)
		}
		if commit.Branch != "" {
			c.Printf(indent+"%s\n", c.Paint(ui.Dim, c.fit("on "+commit.Branch+", "+ui.Ago(commit.Time), len(indent))))
		}
		c.printMatches(indent, commit.Matches)
		listed = append(listed, commit.Checkpoints...)
	}
	if c.Terminal { // a program that reads the list expects only commits
		c.explainGaps(listed)
	}
}

// explainGaps says why checkpoints are not numbered one after another, if these are not.
func (c *call) explainGaps(checkpoints []query.Summary) {
	if slices.ContainsFunc(checkpoints, query.Summary.FollowsTail) {
		c.Printf("\n%s\n", c.Paint(ui.Dim, "numbers skip where the end of a turn was stored; nothing is missing there."))
	}
}

// stateLabel returns a checkpoint's agent, or its state if it cannot be read.
func stateLabel(k query.Summary) (string, ui.Style) {
	if k.State == query.Absent || k.State == query.Damaged {
		return string(k.State), ui.Red
	}
	return ui.Line(cmp.Or(k.Agent, string(k.State))), ui.Cyan
}
