package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TokenFile is where the generated administrator's token is kept.
func (c Config) TokenFile() string { return filepath.Join(c.DataDir, "api-token") }

// Token is the administrator's token: the setting, else the one generated earlier.
func (c Config) Token() (string, error) {
	if c.APIToken != "" {
		return c.APIToken, nil
	}
	content, err := os.ReadFile(c.TokenFile())
	if err == nil && tidy(string(content)) == "" {
		err = fmt.Errorf("%s is empty; delete it, and hookqueue makes a new token", c.TokenFile())
	}
	return tidy(string(content)), err
}

// EnsureToken is Token, generating one the first time.
func (c Config) EnsureToken() (string, error) {
	if token, err := c.Token(); !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	if err := c.generateToken(); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", &Error{"DATA_DIR", fmt.Errorf("cannot hold a token (%w); name a writable folder, or set %sAPI_TOKEN", err, prefix)}
	}
	return c.Token()
}

// generateToken links a finished file into place, so that processes starting together agree on one token.
func (c Config) generateToken() error {
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(c.DataDir, "api-token-")
	if err != nil {
		return err
	}
	_, err = draft.WriteString("hq_" + rand.Text() + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Link(draft.Name(), c.TokenFile())
	}
	return errors.Join(err, os.Remove(draft.Name()))
}
