package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// sealed starts a value that is stored encrypted: AES-256-GCM, in base64.
const sealed = "sealed:1:"

// ErrWrongKey means that this process cannot read a secret that is stored encrypted.
var ErrWrongKey error = &config.Error{
	Setting: "ENCRYPTION_KEY", Problem: errors.New("must be the key that this database's secrets were encrypted with"),
}

func newVault(passphrase string) (cipher.AEAD, error) {
	if passphrase == "" {
		return nil, nil
	}
	key, err := hkdf.Key(sha256.New, []byte(passphrase), nil, "hookqueue secrets", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (s *Store) seal(plain string) string {
	if s.vault == nil {
		return plain
	}
	return sealed + base64.StdEncoding.EncodeToString(s.vault.Seal(nil, nil, []byte(plain), nil))
}

func (s *Store) unseal(stored string) (string, error) {
	encoded, isSealed := strings.CutPrefix(stored, sealed)
	if !isSealed {
		return stored, nil
	}
	if box, err := base64.StdEncoding.DecodeString(encoded); err == nil && s.vault != nil {
		if plain, err := s.vault.Open(nil, nil, box, nil); err == nil {
			return string(plain), nil
		}
	}
	return "", ErrWrongKey
}

func (s *Store) sealCredentials(c *webhook.Credentials) string {
	plain, _ := json.Marshal(c) //nolint:gosec // Sealed below. Texts and times always encode.
	return s.seal(string(plain))
}

// openCredentials gives nil if this process lacks the key.
func (s *Store) openCredentials(stored string) (c *webhook.Credentials) {
	if plain, err := s.unseal(stored); err != nil || json.Unmarshal([]byte(plain), &c) != nil {
		return nil
	}
	return c
}

var (
	selectDefaultSecret = define("selectDefaultSecret", `SELECT value FROM {settings} WHERE name = 'signing_secret'`)
	insertDefaultSecret = define("insertDefaultSecret", `{insert_ignore} INTO {settings} (name, value) VALUES ('signing_secret', :secret)`)
)

// DefaultSecret signs the webhooks that have no endpoint: the setting, else the one generated for this database.
// The stored one is opened either way, which proves the encryption key.
func (s *Store) DefaultSecret(ctx context.Context) (string, error) {
	stored, err := one(ctx, s, s.reader, scalar[string], s.bind(selectDefaultSecret, nil))
	if errors.Is(err, ErrNotFound) {
		return "", errNotMigrated
	}
	if err != nil {
		return "", err
	}
	secret, err := s.unseal(stored)
	if s.cfg.SigningSecret != "" {
		secret = s.cfg.SigningSecret
	}
	return secret, err
}

func (s *Store) createDefaultSecret(ctx context.Context) error {
	created, err := s.exec(ctx, s.bind(insertDefaultSecret, args{"secret": s.seal(signature.NewSecret())}))
	if created > 0 && s.cfg.MySQL == nil { // So the file is new.
		_, err = s.exec(ctx, s.bind(noteScrubbed, nil))
	}
	return err
}

var (
	selectPlainDefaultSecret = define("selectPlainDefaultSecret", `
	SELECT name, value FROM {settings} WHERE name = 'signing_secret' AND value NOT LIKE 'sealed:%'`)
	sealDefaultSecret = define("sealDefaultSecret", `UPDATE {settings} SET value = :sealed WHERE name = :row AND value = :plain`)

	selectPlainCredentials = define("selectPlainCredentials", `
	SELECT id, credentials FROM {endpoints} WHERE credentials NOT LIKE 'sealed:%'`)
	sealCredentials = define("sealCredentials", `
	UPDATE {endpoints} SET credentials = :sealed WHERE id = :row AND credentials = :plain`)

	selectPlainTenantSecrets = define("selectPlainTenantSecrets", `
	SELECT id, credentials FROM {tenants} WHERE credentials NOT LIKE 'sealed:%'`)
	sealTenantSecret = define("sealTenantSecret", `
	UPDATE {tenants} SET credentials = :sealed WHERE id = :row AND credentials = :plain`)
)

// sealPlainSecrets encrypts what was stored before there was a key.
func (s *Store) sealPlainSecrets(ctx context.Context) error {
	if s.vault == nil {
		return nil
	}
	return errors.Join(
		s.sealAll(ctx, selectPlainDefaultSecret, sealDefaultSecret),
		s.sealAll(ctx, selectPlainCredentials, sealCredentials),
		unlessMissingTable(s.sealAll(ctx, selectPlainTenantSecrets, sealTenantSecret)))
}

func (s *Store) sealAll(ctx context.Context, find, seal *statement) error {
	rows, err := collect(ctx, s, s.reader, pair[string], s.bind(find, nil))
	for i := 0; i < len(rows) && err == nil; i++ {
		_, err = s.exec(ctx, s.bind(seal, args{"row": rows[i][0], "plain": rows[i][1], "sealed": s.seal(rows[i][1])}))
	}
	return err
}
