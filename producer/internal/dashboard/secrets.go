package dashboard

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// secretCard is the signing secret's part of an endpoint's or a tenant's page.
type secretCard struct {
	Secret       string    // only when it was asked for
	OverlapUntil time.Time // zero unless an old secret still signs
	// Version goes with the form that rotates, so that a repeated form is refused.
	// Rotating twice would drop the secret that the receiver has.
	Version int64
}

func overlapUntil(c *webhook.Credentials) time.Time {
	if time.Now().Before(c.OldSecretUntil) {
		return c.OldSecretUntil
	}
	return time.Time{}
}

// readRotation gives the overlap that the form asks for, unless its page showed another version than the current one.
func readRotation(v *visit, current int64) (time.Duration, error) {
	overlap, err := time.ParseDuration(v.field("overlap"))
	if err != nil {
		return 0, invalid("overlap", "must be a time such as 24h")
	}
	if seen := v.version(); seen != nil && *seen != current {
		return 0, errStale
	}
	return overlap, nil
}

func (d *dashboard) endpointSecret(v *visit) error {
	secret, err := d.manager.SigningSecret(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	return d.showEndpoint(v, secret)
}

func (d *dashboard) rotateEndpointSecret(v *visit) error {
	e, err := d.manager.Endpoint(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	overlap, err := readRotation(v, e.Version)
	if err != nil {
		return err
	}
	if _, err := d.manager.RotateSecret(v.ctx(), v.caller, v.id(), "", overlap); err != nil {
		return err
	}
	return d.done(v, endpointPath(v.id())+"/secret", "The secret is new. Give it to the receiver.")
}

func (d *dashboard) tenantSecret(v *visit) error { return d.showTenant(v, true) }

// tenantSecretCard uses the end of the last overlap as the version: a tenant has no other, and each rotation changes it.
func (d *dashboard) tenantSecretCard(v *visit, reveal bool) (secretCard, error) {
	t, err := d.manager.RevealTenant(v.ctx(), v.caller, v.tenantID())
	switch {
	case err != nil:
		return secretCard{}, err
	case t.Credentials == nil && reveal:
		return secretCard{}, store.ErrWrongKey
	case t.Credentials == nil:
		return secretCard{}, nil
	}
	card := secretCard{OverlapUntil: overlapUntil(t.Credentials), Version: t.Credentials.OldSecretUntil.UnixMilli()}
	if reveal {
		card.Secret = t.Credentials.Secret
	}
	return card, nil
}

func (d *dashboard) rotateTenantSecret(v *visit) error {
	card, err := d.tenantSecretCard(v, false)
	if err != nil {
		return err
	}
	overlap, err := readRotation(v, card.Version)
	if err != nil {
		return err
	}
	if _, err := d.manager.RotateTenantSecret(v.ctx(), v.caller, v.tenantID(), "", overlap); err != nil {
		return err
	}
	return d.done(v, tenantPath(v.tenantID())+"/secret", "The secret is new. Give it to the tenant’s receivers.")
}
