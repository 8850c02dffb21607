package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/signature"
)

// sealed starts a value that is stored encrypted: AES-256-GCM, in base64.
const sealed = "sealed:1:"

var errWrongKey = errors.New("must be the key that this database's secrets were encrypted with")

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
	return "", &config.Error{Setting: "ENCRYPTION_KEY", Problem: errWrongKey}
}

// DefaultSecret signs the webhooks that have no endpoint: the setting, else the one generated for this database.
// The stored one is opened either way, which proves the encryption key.
func (s *Store) DefaultSecret(ctx context.Context) (string, error) {
	stored, err := one(ctx, s, s.reader, scalar[string], "SELECT value FROM {settings} WHERE name = 'signing_secret'")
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
	_, err := s.exec(ctx, "{insert_ignore} INTO {settings} (name, value) VALUES ('signing_secret', ?)", s.seal(signature.NewSecret()))
	return err
}

// sealPlainSecrets encrypts what was stored before there was a key.
func (s *Store) sealPlainSecrets(ctx context.Context) error {
	if s.vault == nil {
		return nil
	}
	return errors.Join(s.sealColumn(ctx, "{settings}", "name", "value"), s.sealColumn(ctx, "{endpoints}", "id", "credentials"))
}

func (s *Store) sealColumn(ctx context.Context, table, key, column string) error {
	rows, err := collect(ctx, s, s.reader, func(r *[2]string) []any { return []any{&r[0], &r[1]} },
		"SELECT "+key+", "+column+" FROM "+table+" WHERE "+column+" NOT LIKE 'sealed:%'")
	for i := 0; i < len(rows) && err == nil; i++ {
		_, err = s.exec(ctx, "UPDATE "+table+" SET "+column+" = ? WHERE "+key+" = ? AND "+column+" = ?", s.seal(rows[i][1]), rows[i][0], rows[i][1])
	}
	return err
}
