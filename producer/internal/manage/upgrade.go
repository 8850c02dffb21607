package manage

import (
	"context"
	"reflect"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// oldConsumers are the live ones of the first release, which would send an endpoint's raw payload whatever its settings say,
// and a tenant's webhooks as the installation's own.
type oldConsumers []store.Consumer

// newerFields are the settings that they do not know. Only producers read name and direct_only, so those are left out.
var newerFields = []string{
	"method", "format", "script", "success", "success_statuses", "final_statuses", "timeout_seconds", "retry_delays_seconds",
	"debounce_seconds", "debounce_by", "oauth2", "tls", "signature",
}

func (m *Manager) oldConsumers(ctx context.Context) (oldConsumers, error) {
	live, err := m.store.Consumers(ctx)
	return batch.Keep(live, store.Consumer.FirstRelease), err
}

// allow refuses a value that they would ignore. Clearing one, or sending it back as it was, makes nothing worse.
func (old oldConsumers) allow(caller Caller, before, after webhook.Endpoint) error {
	if len(old) == 0 {
		return nil
	}
	was, is := declared(before), declared(after)
	for _, field := range newerFields {
		if value, isSet := is[field]; isSet && !reflect.DeepEqual(value, was[field]) {
			return old.refusal(caller, field)
		}
	}
	return nil
}

// refusal names a consumer only to the operator.
func (old oldConsumers) refusal(caller Caller, field string) error {
	which := "a consumer"
	if caller.IsOperator() {
		which = "the consumer on " + old[0].Host
	}
	return refuse(Conflict, field,
		"cannot be used while %s runs an older version, which would ignore it; upgrade or stop that consumer", which)
}
