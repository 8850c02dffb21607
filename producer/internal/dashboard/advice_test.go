package dashboard

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func TestOnlyTheOperatorIsToldOfSettingsAndCommands(t *testing.T) {
	const operators = "HOOKQUEUE_|`hookqueue |consumer"
	for reason := range reasons {
		require.NotRegexp(t, operators, failure(reason, "shop", false))
	}
	tenant := &visit{locale: inEnglish, caller: manage.Caller{Tenant: "shop", Scope: manage.ScopeAdmin}}
	for cause := range causes {
		require.NotRegexp(t, operators, tenant.webhookVerdict(webhook.Webhook{Verdict: webhook.Verdict{Cause: cause, Action: webhook.AskOperator}}))
	}
	missing := &store.MissingTableError{Table: "wp_webhook_links", Grant: "GRANT SELECT"}
	require.Contains(t, (&visit{locale: inEnglish}).installationsProblem(missing).Cure, "GRANT SELECT")
	require.Equal(t, askTheOperator, tenant.installationsProblem(missing).Cure)

	for text, want := range map[string]string{
		"HTTP 500; try later": "HTTP 500; try later",
		"10.0.0.1 is a private address; to deliver there, add 10.0.0.1 to HOOKQUEUE_ALLOW_NETWORKS": "10.0.0.1 is a private address",
		"the proxy squid:3128 cannot be reached; check HOOKQUEUE_PROXY":                             "The sending service had an internal problem.",
	} {
		require.Equal(t, want, english.withoutAdvice(text))
	}
}
