package manage

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (m *Manager) checkWebhook(in wire.NewWebhook, to address) (w store.NewWebhook, err error) {
	deliverAt, timeErr := parseDeliverAt(in.DeliverAt)
	if err := cmp.Or(to.err, m.checkContent(in.Content), invalid("headers", webhook.CheckHeaders(in.Headers)), timeErr); err != nil {
		return w, err
	}
	w = store.NewWebhook{Route: to.route, Destination: to.destination, DeliverAt: deliverAt}
	if !deliverAt.After(time.Now()) {
		w.Debounce = to.rules.DebounceFor(in.OrderingKey)
	}
	if len(in.Headers) > 0 {
		headers, err := json.Marshal(in.Headers)
		if w.Headers = string(headers); err != nil {
			return w, err
		}
	}
	w.Content = storedContent(in.Content, to.identity, w.Headers, deliverAt.UnixMilli())
	return w, nil
}

func (m *Manager) checkEvent(in wire.NewEvent) (e store.Content, err error) {
	if in.Type == "" {
		return e, refuse(Invalid, "type", "is required; give one such as post.published")
	}
	if webhook.IsEngineEvent(in.Type) {
		return e, refuse(Invalid, "type", "starts with hookqueue., which is reserved for the engine's own events; choose another")
	}
	if err := cmp.Or(invalid("type", webhook.CheckEventType(in.Type)), m.checkContent(in.Content)); err != nil {
		return e, err
	}
	e = storedContent(in.Content, in.Type)
	e.EventType = in.Type
	return e, nil
}

func (m *Manager) checkContent(c wire.Content) error {
	if limit := m.store.Limits().Payload; len(c.Payload) > limit {
		cure := "raise HOOKQUEUE_MAX_PAYLOAD"
		if limit < m.cfg.MaxPayload {
			cure = "raise the database's max_allowed_packet"
		}
		return refuse(TooLarge, "payload", "is %d bytes, and the limit is %d; send a link to the data, or %s", len(c.Payload), limit, cure)
	}
	return cmp.Or(invalid("payload", webhook.CheckPayload(c.Payload)),
		atMost("ordering_key", c.OrderingKey, webhook.MaxKey), atMost("idempotency_key", c.IdempotencyKey, webhook.MaxKey))
}

// storedContent is the content for the table. Its fingerprint covers the rest of what was published too.
func storedContent(c wire.Content, rest ...any) store.Content {
	content := store.Content{Payload: string(c.Payload), OrderingKey: c.OrderingKey, IdempotencyKey: c.IdempotencyKey}
	if c.IdempotencyKey != "" {
		hash := sha256.New()
		for _, part := range append(rest, c.OrderingKey) {
			fmt.Fprintf(hash, "%q,", fmt.Sprint(part))
		}
		hash.Write(c.Payload)
		content.Fingerprint = int64(binary.BigEndian.Uint64(hash.Sum(nil))>>1) | 1
	}
	return content
}
