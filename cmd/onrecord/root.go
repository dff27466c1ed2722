package main

import (
	"os"

	"github.com/spf13/cobra"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "onrecord",
		Short:         "Link the commits of coding agents to the sessions that made them",
		Example:       "  onrecord install\n  onrecord checkpoint show HEAD",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	dir := root.PersistentFlags().StringP("directory", "C", ".", "run as if started in `DIR`")
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return os.Chdir(*dir) }
	root.AddCommand(setupCommands()...)
	return root
}
