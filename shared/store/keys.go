package store

import (
	"context"
	"time"
)

// Key is an API key, of which only a hash is kept.
type Key struct {
	ID        int64
	Tenant    string
	Name      string
	Scope     string
	CreatedAt time.Time
}

var (
	insertKey = define("insertKey", `
	INSERT INTO {keys} (tenant, name, scope, token_hash, created_ms) VALUES (:tenant, :name, :scope, :hash, {now})`)
	selectKey  = define("selectKey", `SELECT id, tenant, name, scope, created_ms FROM {keys} WHERE token_hash = :hash`)
	selectKeys = define("selectKeys", `SELECT id, tenant, name, scope, created_ms FROM {keys} WHERE {within tenant} ORDER BY id`)
	deleteKey  = define("deleteKey", `DELETE FROM {keys} WHERE id = :id AND {within tenant}`)
)

func keyFields(k *Key) []any { return []any{&k.ID, &k.Tenant, &k.Name, &k.Scope, moment{&k.CreatedAt}} }

// CreateKey stores a key and returns it.
func (s *Store) CreateKey(ctx context.Context, k Key, tokenHash string) (Key, error) {
	named := args{"tenant": key(k.Tenant), "name": k.Name, "scope": k.Scope, "hash": tokenHash}
	if _, err := s.exec(ctx, s.bind(insertKey, named)); err != nil {
		return Key{}, err
	}
	return s.Key(ctx, tokenHash)
}

// Key finds the key of a token.
func (s *Store) Key(ctx context.Context, tokenHash string) (Key, error) {
	return one(ctx, s, s.reader, keyFields, s.bind(selectKey, args{"hash": tokenHash}))
}

// Keys lists them, oldest first.
func (s *Store) Keys(ctx context.Context, within Within) ([]Key, error) {
	return collect(ctx, s, s.reader, keyFields, s.bind(selectKeys, args{"within": within}))
}

// DeleteKey revokes one.
func (s *Store) DeleteKey(ctx context.Context, within Within, id int64) error {
	return mustMatch(s.exec(ctx, s.bind(deleteKey, args{"within": within, "id": id})))
}
