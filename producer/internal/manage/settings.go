package manage

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Limits on an endpoint's settings.
const (
	longestDescription = 1000
	highestLimit       = 1_000_000
	lowestRate         = 0.001
)

// ErrEditedSince refuses a change that would undo another.
var ErrEditedSince = refuse(Conflict, "if_version", "is older than the endpoint: somebody has changed it since you looked; read it again")

// prepare does the slow part of checking some settings, and gives the change that saves them.
func (m *Manager) prepare(ctx context.Context, caller Caller, s wire.EndpointSettings) (func(*webhook.Endpoint) error, error) {
	if err := m.compile(ctx, s.Script.Value); err != nil {
		return nil, err
	}
	old, err := m.oldConsumers(ctx)
	retyped := retypedSecrets(s)
	return func(e *webhook.Endpoint) error {
		if s.IfVersion != nil && *s.IfVersion != e.Version {
			return ErrEditedSince
		}
		before := *e
		before.Credentials = new(*e.Credentials)
		if err := m.apply(s, e); err != nil {
			return err
		}
		if caller.IsPortal() {
			if err := checkSecretsStay(before, *e, retyped); err != nil {
				return err
			}
		}
		if !caller.seesWholeURLs() && e.URL != before.URL && strings.Contains(*s.URL, wire.Masked) {
			return refuse(Invalid, "url", "still has asterisks in place of a hidden part; type the whole URL, or leave it as it was")
		}
		if caller.EndpointID != 0 {
			if err := checkNoWider(before, *e); err != nil {
				return err
			}
		}
		return old.allow(caller, before, *e)
	}, err
}

func (m *Manager) apply(s wire.EndpointSettings, e *webhook.Endpoint) (err error) {
	// A URL that was read masked keeps the real one, as any other masked value does.
	if s.URL != nil && (e.URL == "" || *s.URL != maskURLOf(e.URL, isChat(e))) {
		target, err := m.target(*s.URL)
		if err != nil {
			return err
		}
		e.URL = target.String()
	}
	if s.Filter != nil {
		if e.Filter, err = webhook.ParseFilter(s.Filter); err != nil {
			return invalid("filter", err)
		}
	}
	if s.Headers != nil {
		if e.Credentials.Headers, err = unmask("headers", *s.Headers, e.Credentials.Headers); err != nil {
			return err
		}
		if err := webhook.CheckHeaders(e.Credentials.Headers); err != nil {
			return invalid("headers", err)
		}
	}
	if e.Rules, err = changedRules(s.DeliverySettings, e.Rules); err != nil {
		return err
	}
	e.Name = strings.TrimSpace(s.Name.Or(e.Name))
	set(&e.Description, s.Description)
	set(&e.EventTypes, (*[]string)(s.EventTypes))
	set(&e.MaxConcurrency, s.MaxConcurrency)
	set(&e.RateLimit, s.RateLimit)
	return cmp.Or(checkName(e.Name), atMost("description", e.Description, longestDescription), checkEventTypes(e.EventTypes),
		checkLimits(*e), applyCredentials(s.DeliverySettings, e.Credentials))
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func checkName(name string) error {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return refuse(Invalid, "name", "has a line break or control character; remove it")
	}
	return atMost("name", name, webhook.MaxKey)
}

func checkEventTypes(patterns []string) error {
	if len(patterns) > wire.MaxEventTypes {
		return ErrTooManyEventTypes
	}
	for _, pattern := range patterns {
		if pattern != "*" && webhook.CheckEventType(strings.TrimSuffix(pattern, ".*")) != nil {
			return refuse(Invalid, "event_types", "has %.60q; each must be a type such as post.published, a pattern such as post.*, or *", pattern)
		}
	}
	return nil
}

func checkLimits(e webhook.Endpoint) error {
	if e.MaxConcurrency < 0 || e.MaxConcurrency > highestLimit {
		return refuse(Invalid, "max_concurrency", "must be from 1 to %d, or 0 for no limit", highestLimit)
	}
	if e.RateLimit != 0 && !isRate(e.RateLimit) {
		return refuse(Invalid, "rate_limit", "must be from %g to %d requests a second, or 0 for no limit", lowestRate, highestLimit)
	}
	return nil
}

// isRate is false for NaN, which a form can hold.
func isRate(rate float64) bool { return rate >= lowestRate && rate <= highestLimit }
