package store

import (
	"context"
	"time"
)

// Key is an API key, of which only a hash is kept.
type Key struct {
	ID        int64
	Name      string
	Scope     string
	CreatedAt time.Time
}

const selectKeys = "SELECT id, name, scope, created_ms FROM {keys} "

func keyFields(k *Key) []any { return []any{&k.ID, &k.Name, &k.Scope, moment{&k.CreatedAt}} }

// CreateKey stores a key and returns it.
func (s *Store) CreateKey(ctx context.Context, name, scope, tokenHash string) (Key, error) {
	if _, err := s.insert(ctx, "INSERT INTO {keys} (name, scope, token_hash, created_ms) VALUES (?, ?, ?, {ms})", name, scope, tokenHash); err != nil {
		return Key{}, err
	}
	return s.Key(ctx, tokenHash)
}

// Key finds the key of a token.
func (s *Store) Key(ctx context.Context, tokenHash string) (Key, error) {
	return one(ctx, s, s.reader, keyFields, selectKeys+"WHERE token_hash = ?", tokenHash)
}

// Keys lists them all.
func (s *Store) Keys(ctx context.Context) ([]Key, error) {
	return collect(ctx, s, s.reader, keyFields, selectKeys+"ORDER BY id")
}

// DeleteKey revokes one.
func (s *Store) DeleteKey(ctx context.Context, id int64) error {
	return mustMatch(s.exec(ctx, "DELETE FROM {keys} WHERE id = ?", id))
}
