package main

import (
	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/integrations/adapter"
)

func newPluginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "plugin",
		Short: "Answer one request of the DeepSeek Harness plugin or the pi extension",
		Long: `Plugin is what the adapters in integrations/ run. It reads one JSON request from
standard input and answers in JSON Lines. A request that it cannot meet is answered
with {"error": ...}, and the exit status is still 0.`,
		Example: `  echo '{"op": "describe", "host": "dsh", "config": {"minKeep": 20}}' | continuum plugin`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return adapter.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), version())
		},
	}
}
