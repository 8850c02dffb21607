package manage

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/wire"
)

const (
	keyPrefix = "hqk_"
	// tenantKeyPrefix marks a token that the first release must not find, since it would let that key reach every tenant.
	tenantKeyPrefix = keyPrefix + "t_"
)

// Authenticate finds whose token this is. It gives store.ErrNotFound for nobody's.
func (m *Manager) Authenticate(ctx context.Context, token string) (Caller, error) {
	hash := hashToken(token)
	if subtle.ConstantTimeCompare([]byte(hash), []byte(m.adminHash)) == 1 {
		return Caller{Name: "administrator", Scope: ScopeAdmin}, nil
	}
	if !strings.HasPrefix(token, keyPrefix) {
		return Caller{}, store.ErrNotFound
	}
	key, err := m.keys.get(hash, func() (store.Key, error) { return m.store.Key(ctx, hash) })
	return callerOf(key), err
}

// CreateKey returns the key and its token, which is never shown again.
func (m *Manager) CreateKey(ctx context.Context, caller Caller, wanted wire.NewKey) (store.Key, string, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return store.Key{}, "", err
	}
	key := store.Key{Name: strings.TrimSpace(wanted.Name), Scope: wanted.Scope}
	if key.Name == "" || len(key.Name) > 255 {
		return store.Key{}, "", refuse(Invalid, "name", "must have 1 to 255 bytes, and say who uses the key, such as shop.example.com")
	}
	if !slices.Contains(keyScopes, key.Scope) {
		return store.Key{}, "", refuse(Invalid, "scope", "must be publish, read, support or admin")
	}
	if wanted.Tenant != nil && *wanted.Tenant == "" { // A variable that a script left empty must not make a key for every tenant.
		return store.Key{}, "", errBlankTenant
	}
	owner, err := m.ownerOf(ctx, caller, orZero(wanted.Tenant))
	if err != nil {
		return store.Key{}, "", err
	}
	key.Tenant = owner.ID
	token := keyPrefix + rand.Text()
	if key.Tenant != "" {
		token = tenantKeyPrefix + rand.Text()
	}
	key, err = m.store.CreateKey(ctx, key, hashToken(token))
	return key, token, err
}

// Keys lists them, oldest first.
func (m *Manager) Keys(ctx context.Context, caller Caller) ([]store.Key, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return nil, err
	}
	return m.store.Keys(ctx, caller.within())
}

// RevokeKey deletes one.
func (m *Manager) RevokeKey(ctx context.Context, caller Caller, id int64) error {
	if err := caller.Require(ScopeAdmin); err != nil {
		return err
	}
	defer m.keys.Clear()
	return m.store.DeleteKey(ctx, caller.within(), id)
}

// hashToken needs no salt or stretching, since a token is 128 random bits.
func hashToken(token string) string {
	if strings.HasPrefix(token, tenantKeyPrefix) {
		token = "of a tenant: " + token
	}
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
