package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

func secretCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "secret",
		Short: "Print the default signing secret",
		Long: `Print the secret that signs the webhooks that have no endpoint.
It is HOOKQUEUE_SIGNING_SECRET. If that is not set, it is the secret that the engine generated and stored.

Each endpoint has its own secret. To see it, use 'hookqueue endpoint show ID --reveal'.`,
		Example: `  hookqueue secret
  hookqueue secret --tenant acme`,
		Args: arguments(0, 0),
	}
	narrow := tenantFlag(cmd, "print the secret of the tenant with this `id`")
	cmd.RunE = configured(func(cmd *cobra.Command, cfg config.Config) error {
		secret, err := secretOf(cmd.Context(), cfg, narrow.tenant())
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), secret)
		}
		return err
	})
	return cmd
}

func defaultSecret(ctx context.Context, cfg config.Config) (string, error) {
	return secretOf(ctx, cfg, "")
}

// secretOf is the default secret of a tenant, or the installation's if none is named.
func secretOf(ctx context.Context, cfg config.Config, tenant string) (string, error) {
	if tenant == "" && cfg.SigningSecret != "" {
		return cfg.SigningSecret, nil
	}
	db, err := store.OpenExisting(cfg)
	if err != nil {
		return "", err
	}
	defer db.Close()
	if err := db.Load(ctx); err != nil {
		return "", fmt.Errorf("reading %s: %w", terminal.DatabaseName(cfg), err)
	}
	if tenant == "" {
		return db.DefaultSecret(ctx)
	}
	switch t, err := db.Tenant(ctx, tenant); {
	case errors.Is(err, store.ErrNotFound):
		return "", noSuchTenant(tenant)
	case err != nil:
		return "", err
	case t.Credentials == nil:
		return "", store.ErrWrongKey
	default:
		return t.Credentials.Secret, nil
	}
}
