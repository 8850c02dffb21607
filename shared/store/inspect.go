package store

import (
	"context"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// existing is a column or an index that the database has.
type existing struct {
	name      string
	dataType  string
	width     int
	collation string
	nullable  bool
}

func existingFields(e *existing) []any {
	return []any{&e.name, &e.dataType, &e.width, &e.collation, &e.nullable}
}

func find(all []existing, name string) (existing, bool) {
	i := slices.IndexFunc(all, func(e existing) bool { return strings.EqualFold(e.name, name) })
	if i < 0 {
		return existing{}, false
	}
	return all[i], true
}

// inspect lists a table's columns and indexes; nothing if there is no such table.
func (s *Store) inspect(ctx context.Context, on runner, table string) ([]existing, error) {
	query := `SELECT name, 'text', 2048, '', 0 FROM pragma_table_info(?)
		UNION ALL SELECT name, 'index', 0, '', 0 FROM pragma_index_list(?)`
	if s.cfg.MySQL != nil {
		query = `SELECT column_name, data_type, COALESCE(character_maximum_length, 0), COALESCE(collation_name, ''), is_nullable = 'YES'
			FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?
			UNION ALL SELECT index_name, 'index', 0, '', 0
			FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = ?`
	}
	return collect(ctx, s, on, existingFields, query, s.table(table), s.table(table))
}

// Load succeeds if the tables are as this version needs them, and learns the database's limits.
func (s *Store) Load(ctx context.Context) error {
	for _, t := range tables {
		have, err := s.inspect(ctx, s.reader, t.name)
		if err != nil {
			return err
		}
		if len(s.changes(t, have)) > 0 {
			return errNotMigrated
		}
	}
	limits, err := s.readLimits(ctx)
	if err != nil {
		return err
	}
	if _, err := s.DefaultSecret(ctx); err != nil {
		return err
	}
	s.limits.Store(&limits)
	return nil
}

// Intact is a cheap check that the queue has not been dropped or replaced since the store was loaded.
func (s *Store) Intact(ctx context.Context) error {
	_, err := collect(ctx, s, s.reader, scalar[int64], "SELECT due_since FROM {queue} {by_due} WHERE status = 'pending' LIMIT 0")
	return err
}

func (s *Store) readLimits(ctx context.Context) (Limits, error) {
	have, err := s.inspect(ctx, s.reader, "queue")
	if err != nil {
		return Limits{}, err
	}
	url, _ := find(have, "url")
	payload, _ := find(have, "payload")
	limits := Limits{URL: min(url.width, webhook.MaxURL), Payload: s.cfg.MaxPayload, statement: 2 << 20, rewritesJSON: payload.dataType == "json"}
	if s.cfg.MySQL != nil {
		packet, err := one(ctx, s, s.reader, func(packet *int) []any { return []any{packet, &limits.returnsIDs} },
			"SELECT @@max_allowed_packet, FALSE /*M!100500 OR TRUE */")
		if err != nil {
			return Limits{}, err
		}
		room := (packet - 32<<10) / 2 // Escaping can double a text.
		limits.Payload, limits.statement = min(limits.Payload, room), min(limits.statement, room)
	}
	return limits, nil
}
