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

func (m *Manager) oldConsumers(ctx context.Context) (oldConsumers, error) {
	live, err := m.store.Consumers(ctx)
	return batch.Keep(live, store.Consumer.FirstRelease), err
}

// allow refuses a value that they would ignore. Clearing one, or sending it back as it was, makes nothing worse.
func (old oldConsumers) allow(caller Caller, before, after webhook.Endpoint) error {
	if len(old) == 0 {
		return nil
	}
	was := deliveryFields(before)
	for i, field := range deliveryFields(after) {
		if !isEmpty(field.value) && !reflect.DeepEqual(field.value, was[i].value) {
			return old.refusal(caller, field.name)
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
	return refuse(Conflict, field, "cannot be used while %s runs an older version, which would ignore it; upgrade or stop that consumer", which)
}

type deliveryField struct {
	name  string
	value any
}

// deliveryFields leaves out name and direct_only, which only producers read.
func deliveryFields(e webhook.Endpoint) []deliveryField {
	r, c := e.Rules, e.Credentials
	return []deliveryField{
		{"method", r.Method}, {"format", r.Format}, {"script", c.Script}, {"success", r.Success}, {"final_statuses", r.FinalStatuses},
		{"timeout_seconds", r.Timeout}, {"retry_delays_seconds", r.RetryDelays}, {"debounce_seconds", r.Debounce},
		{"debounce_by", r.DebounceBy}, {"success_statuses", r.SuccessStatuses},
		{"oauth2", c.OAuth2}, {"tls", c.TLS}, {"signature", c.Signature},
	}
}

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}
