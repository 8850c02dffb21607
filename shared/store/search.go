package store

import (
	"context"
	"errors"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Search is the filters on webhooks, or on events. A zero field lets everything through.
type Search struct {
	Scope
	EventType string
	Fields    []Field
	Value     webhook.Value
	OfWebhooks
}

// OfWebhooks is the filters that no event can pass.
type OfWebhooks struct {
	URL        string // any part of it
	WholeURL   bool   // or all of it
	Reason     webhook.Reason
	StatusCode int   // of the last attempt
	MaxID      int64 // leaves out what was published after a preview
	Unfinished bool
}

// Field asks for a value in the payload, whether it is there as a number or as text.
type Field struct {
	Path  string // a JSON path
	Value string
}

// conditions is the rest of a WHERE clause that is composed. The row's table is named t.
type conditions query

func (c *conditions) andIf(wanted bool, condition string, values ...any) {
	if wanted {
		c.text, c.values = c.text+" AND "+condition, append(c.values, values...)
	}
}

// conditions has the cheap ones first. It leaves the value to be confirmed.
func (search Search) conditions() (where conditions) {
	status, eventType := "status = ?", "event_type = ?"
	if search.Events {
		status, eventType = "{event_status} = ?", "type = ?"
	}
	where.andIf(search.Within != Everywhere, "hookqueue_tenant = ?", string(search.Within))
	where.andIf(search.Status != "", status, search.Status)
	where.andIf(search.Unfinished, "{unfinished}")
	where.andIf(search.EndpointID != 0, "endpoint_id = ?", search.EndpointID)
	where.andIf(search.MaxID != 0, "id <= ?", search.MaxID)
	where.andIf(!search.Since.IsZero(), "created_at >= ?", timestamp(search.Since))
	where.andIf(!search.Until.IsZero(), "created_at < ?", timestamp(search.Until.Add(time.Second-1)))
	where.andIf(search.EventType != "", eventType, search.EventType)
	where.andIf(search.Reason != "", "{reason} = ?", search.Reason)
	where.andIf(search.URL != "", "INSTR(LOWER({present_url}), LOWER(?)) > 0", search.URL)
	where.andIf(search.WholeURL, "LENGTH({present_url}) = LENGTH(?)", search.URL)
	where.andIf(search.StatusCode != 0, "{last_status_code} = ?", search.StatusCode)
	for _, field := range search.Fields {
		where.andIf(true, "{field_is}", field.Path, field.Value)
	}
	clue := search.Value.Clue()
	where.andIf(clue != "", "{payload_like}", "%"+clue+"%") // A clue is ASCII, with no % or _.
	return where
}

// Matching returns those of up to a Batch of rows that pass the search.
func (s *Store) Matching(ctx context.Context, search Search, ids []int64) ([]int64, error) {
	where := search.conditions()
	if len(ids) == 0 || where.text == "" && search.Value == "" {
		return ids, nil
	}
	from := " FROM {queue} t {by_id} WHERE id IN "
	if search.Events {
		from = " FROM {events} t {by_id} WHERE id IN "
	}
	if search.Value == "" {
		return collect(ctx, s, s.searcher, scalar[int64], s.compose("SELECT id"+from+list(ids)+where.text, where.values...))
	}
	candidates, err := collect(ctx, s, s.searcher, payloadFields,
		s.compose("SELECT id, {payload_start}"+from+list(ids)+where.text, where.values...))
	if err != nil {
		return nil, err
	}
	var matching []int64
	for _, c := range candidates {
		if len(c.payload) > SmallPayload { // Large ones are read one at a time.
			whole := s.compose("SELECT {exact_payload}" + from + list([]int64{c.id}))
			c.payload, err = one(ctx, s, s.searcher, scalar[[]byte], whole)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return nil, err
			}
		}
		if search.Value.In(c.payload) {
			matching = append(matching, c.id)
		}
	}
	return matching, nil
}

type payloadRow struct {
	id      int64
	payload []byte
}

func payloadFields(r *payloadRow) []any { return []any{&r.id, &r.payload} }
