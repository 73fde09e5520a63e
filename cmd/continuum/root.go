package main

import (
	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "continuum",
		Short:         "Compact agent conversations into cited, certified checkpoints",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		newCompactCommand(),
		newVerifyCommand(),
		newInstructionCommand(),
		newRecallCommand(),
		newReportCommand(),
		newMCPCommand(),
		newHookCommand(),
		newPluginCommand(),
		newSelectCommand(),
		newCondenseCommand(),
		newSolveCommand(),
		newExportCommand(),
		newSweepCommand(), newFitCommand(),
		newExplainCommand(),
	)
	markFailures(root)
	return root
}
