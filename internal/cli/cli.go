// Package cli has the flags of each command, and prints its results.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/internal/derived"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/query"
	"onrecord/internal/record"
	"onrecord/internal/session"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

// errFound ends a command with status 1 after it has reported what it found.
var errFound = errors.New("found something")

// failure is an error from a command's work; any other error is wrong usage.
type failure struct{ error }

// usageError is wrong usage that only the command itself can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run carries out a command line and returns the exit status.
func Run(args []string) int {
	root := RootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if failed, ok := errors.AsType[failure](err); ok {
		if !errors.Is(failed.error, errFound) {
			ui.Warnf("%v", failed.error)
		}
		return 1
	}
	ui.Warnf("%v\nrun '%s --help' for usage", err, cmd.CommandPath())
	return 2
}

// call is one run of a command.
type call struct {
	*ui.Output
	args  []string
	json  bool
	cache *derived.Cache // nil unless history is read
}

// define gives cmd its work and the --json flag.
func define(cmd *cobra.Command, work func(*call) error) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c := &call{Output: ui.Stdout(), args: args, json: *asJSON}
		ui.StartProgress()
		err := errors.Join(work(c), c.Close())
		if _, usage := errors.AsType[usageError](err); usage || err == nil {
			return err
		}
		return failure{err}
	}
	return cmd
}

// inRepo is define for a command that needs a repository.
func inRepo(cmd *cobra.Command, work func(*call, *gitrepo.Repo) error) *cobra.Command {
	return define(cmd, func(c *call) error {
		repo, err := gitrepo.Find(".")
		if err != nil {
			return fmt.Errorf("%w; change to one, or name it with -C", err)
		}
		return work(c, repo)
	})
}

func recorder(repo *gitrepo.Repo) session.Recorder {
	return session.Recorder{Repo: repo, Settings: settings.Load(repo)}
}

// catchUp stores the ends of turns that agents wrote after their last hook. If that fails, what is stored can still be read.
func catchUp(repo *gitrepo.Repo) {
	record.FollowClients(repo)
	journal.Note(repo, journal.StoreTurn, recorder(repo).CatchUp())
}

// openHistory returns a reader that the caller has to close.
func (c *call) openHistory(ctx context.Context, repo *gitrepo.Repo) *query.Reader {
	if repo.Partial() { // git may download
		ui.ProgressAtOnce("reading history")
	}
	c.cache = derived.Open(repo.State())
	history := query.Open(ctx, repo)
	history.Cache = c.cache
	history.Progress = ui.Progress
	window := settings.Load(repo).LiveWindow
	history.Live = func(key string) bool { return session.Live(repo, key, window) }
	return history
}

// reading is inRepo for a command that shows history. It catches up first, and pages the output.
func reading(cmd *cobra.Command, work func(*call, *gitrepo.Repo, *query.Reader) error) *cobra.Command {
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		catchUp(repo)
		if c.Terminal {
			pager, _ := repo.Git("var", "GIT_PAGER")
			c.Page(strings.TrimSpace(pager))
		}
		history := c.openHistory(cmd.Context(), repo)
		defer history.Close()
		return work(c, repo, history)
	})
}

// report prints result as JSON if that was asked for, and otherwise calls text.
func (c *call) report(result any, text func()) error {
	c.cache.Save() // now, since a closed pipe ends the command
	if c.json {
		return c.JSON(result)
	}
	text()
	return nil
}

// arg returns the command's first argument, or fallback.
func (c *call) arg(fallback string) string {
	if len(c.args) > 0 {
		return c.args[0]
	}
	return fallback
}
