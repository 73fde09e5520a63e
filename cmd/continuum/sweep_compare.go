package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/experiments/report"
)

func newSweepCompareCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "compare FIRST SECOND",
		Short: "Compare the results of two sweeps, with paired intervals",
		Long: `Compare reads two folders that sweep wrote, and prints by how much the second exceeds the
first: for their recommended settings, the default one, and their own configurations at each
budget. Only the cuts that both runs have count.`,
		Example: `  continuum sweep logs --out before
  continuum sweep logs --out after --config mine.json
  continuum sweep compare before after`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var runs [2]*report.Run
			for i, dir := range args {
				if runs[i], err = report.Open(os.DirFS(dir)); err != nil {
					return fmt.Errorf("%s: %w", dir, err)
				}
			}
			table, err := report.Compare(runs[0], runs[1], all)
			if err != nil {
				return err
			}
			return printTable(cmd.OutOrStdout(), table.Note, table.Cells, "")
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also compare every setting of the grid that both ran")
	return cmd
}
