package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/config"
)

func healthcheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "healthcheck",
		Short: "Exit 0 if the engine on this machine is ready",
		Long: `Exit 0 if the engine on this machine is ready, and 1 if it is not. Use it as a container's health check.
It requests /readyz at HOOKQUEUE_MONITOR_LISTEN or, if that is not set, at HOOKQUEUE_LISTEN.`,
		Example: "  docker compose exec producer hookqueue healthcheck",
		Args:    arguments(0, 0),
		RunE: configured(func(cmd *cobra.Command, cfg config.Config) error {
			url := client.LocalURL(cmp.Or(cfg.MonitorListen, cfg.Listen)) + "/readyz"
			// The default transport would send this request through HTTP_PROXY.
			probe := http.Client{Transport: &http.Transport{}, Timeout: 4 * time.Second}
			answer, err := probe.Get(url)
			if err != nil {
				return err
			}
			defer answer.Body.Close()
			if answer.StatusCode != http.StatusOK {
				return fmt.Errorf("%s answered %d; the engine's log says why", url, answer.StatusCode)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "ready")
			return nil
		}),
	}
}
