package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/ui"
)

func blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame FILE",
		Short: "Show who wrote each line of a file",
		Long: "Show who wrote each line of a file. Between git's commit and author stands the agent and its checkpoint,\n" +
			"'unknown' if an agent was involved and the record cannot tell, or nothing if the line is the author's own.",
		Example: "  onrecord blame src/main.go\n  onrecord blame src/main.go -L 40,60",
		Args:    needs("one file"),
	}
	ranges := cmd.Flags().StringArrayP("lines", "L", nil, "only the lines `FROM,TO`, as for git blame; may be repeated")
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		file, err := inWorktree(repo, c.args[0])
		if err != nil {
			return err
		}
		blamed, err := history.Blame(file, *ranges...)
		if err != nil {
			return err
		}
		return c.report(blamed, func() { c.printBlame(blamed.Lines) })
	})
}

// inWorktree returns git's name for a path that the user gave.
func inWorktree(repo *gitrepo.Repo, given string) (string, error) {
	path, _ := filepath.Abs(given)
	file, inside := disk.Below(repo.Root, filepath.Join(disk.Real(filepath.Dir(path)), filepath.Base(path)))
	if !inside {
		return "", fmt.Errorf("%s is outside this worktree", given)
	}
	return file, nil
}

func (c *call) printBlame(lines []query.Line) {
	const longestAuthor = 20
	authorWidth, writerWidth, numberWidth := 0, 0, 0
	for _, line := range lines {
		label, _ := writerLabel(line.Writer)
		authorWidth = max(authorWidth, utf8.RuneCountInString(ui.Fit(line.Author, longestAuthor)))
		writerWidth = max(writerWidth, utf8.RuneCountInString(label))
		numberWidth = max(numberWidth, len(strconv.Itoa(line.Number)))
	}
	for _, line := range lines {
		label, style := writerLabel(line.Writer)
		commit := c.Paint(ui.Yellow, ui.Short(line.Commit))
		author := c.Paint(ui.Dim, fmt.Sprintf("%-*s", authorWidth, ui.Fit(line.Author, longestAuthor)))
		writer := c.Paint(style, fmt.Sprintf("%-*s", writerWidth, label))
		c.Printf("%s %s%s %*d) %s\n", commit, writer, author, numberWidth, line.Number, line.Text)
	}
}

func writerLabel(w query.Writer) (string, ui.Style) {
	switch w.By {
	case query.ByAgent:
		const longestAgent = 20
		return ui.Fit(w.Agent, longestAgent) + " " + cmp.Or(w.Checkpoint, "(git-ai)") + " ", ui.Cyan
	case query.ByUnknown:
		return "unknown ", ui.Red
	}
	return "", ui.Dim
}
