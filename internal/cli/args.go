package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// needs accepts exactly one argument, and says what that is.
func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usagef("name %s", what)
		}
		return nil
	}
}

// notBoth refuses two flags together.
func notBoth(cmd *cobra.Command, one, other string) {
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
			return usagef("use --%s or --%s, not both", one, other)
		}
		return nil
	}
}

// rangeAndPaths splits a command's arguments as git log does: at most one range, and paths after a dash.
func rangeAndPaths(cmd *cobra.Command, args []string) (revisions string, paths []string, err error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		paths = args[dash:]
		args = args[:dash]
	}
	if len(args) > 1 {
		return "", nil, usagef("it takes one range; paths go after --")
	}
	return cmp.Or(args...), paths, nil
}

// hintPath adds to git's complaint about a range, if that is the name of a file.
func hintPath(err error, revisions string) error {
	if _, statErr := os.Lstat(revisions); statErr == nil {
		return fmt.Errorf("%w\nif you mean the path, put -- before it", err)
	}
	return err
}
