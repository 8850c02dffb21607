package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
)

// refused gives the refusal in err, if that is what it is, for a form to show beside what was typed.
func (v *visit) refused(err error) *manage.Refusal {
	refusal, is := errors.AsType[*manage.Refusal](err)
	if is {
		v.status = refusalStatus(refusal)
	}
	return refusal
}

func refusalStatus(r *manage.Refusal) int {
	switch r.Objection {
	case manage.Forbidden:
		return http.StatusForbidden
	case manage.Conflict:
		return http.StatusConflict
	default:
		return http.StatusUnprocessableEntity
	}
}

func invalid(field, problem string) error {
	return &manage.Refusal{Objection: manage.Invalid, Field: field, Problem: problem}
}

var fieldNames = map[string]phrase{ //nolint:gosec // Labels, and no credentials.
	"url": "The URL", "event_types": "The list of event types", "headers": "The list of headers", "payload": "A payload search",
	"max_concurrency": "The limit on requests in flight", "rate_limit": "The rate limit", "overlap_seconds": "The overlap in seconds",
	"since": "The first day", "until": "The end day", "endpoint_id": "The endpoint", "event_id": "The event’s id",
	"success": "The success filter", "final_statuses": "The list of final statuses", "timeout_seconds": "The time-out",
	"retry_delays_seconds": "The list of retry delays", "debounce_seconds": "The debounce", "debounce_by": "What to merge by",
	"success_statuses": "The list of success statuses",
	"max_endpoints":    "The limit on endpoints", "publish_rate": "The publishing rate", "ttl_seconds": "The link’s life in seconds",
	"name": "The name", "description": "The description", "filter": "The filter", "script": "The script", "secret": "The secret",
	"method": "The method", "format": "The format", "tenant": "The tenant", "id": "The id", "type": "The type", "example": "The example",
	"status": "The status", "status_code": "The answer’s status", "value": "The value", "reason": "The reason",
	"tls.legacy": "The setting “Legacy TLS”", "allow_networks": "The access to private networks",
	"oauth2": "The OAuth2 client secret", "direct_only": "The setting “Direct only”",
	"oauth2.token_url": "The token URL", "oauth2.client_id": "The client id", "oauth2.client_secret": "The client secret",
	"oauth2.scopes": "The list of scopes", "oauth2.params": "The list of token request fields",
	"tls.certificate": "The client certificate", "tls.key": "The private key", "tls.ca": "The list of authorities",
	"signature.scheme": "The signature’s scheme", "signature.secret": "The signature’s secret", "signature.header": "The signature’s header",
}

func fieldName(field string) phrase { return cmp.Or(fieldNames[field], phrase(field)) }

// refusalWords translate a problem that was made from a format, by whichever package checks that field.
type refusalWords struct {
	made        *regexp.Regexp
	translation string // with %s for each of the format's verbs
}

var verb = regexp.MustCompile(`%(\\\.\d+)?[dgqsv]`) // in a quoted format

// compileRefusals puts the longest first, since a short format may also fit a longer one's text.
func compileRefusals(pairs map[string]string) (all []refusalWords) {
	for format, translation := range pairs {
		all = append(all, refusalWords{regexp.MustCompile("^" + verb.ReplaceAllString(regexp.QuoteMeta(format), "(.*)") + "$"), translation})
	}
	slices.SortFunc(all, func(a, b refusalWords) int { return len(b.made.String()) - len(a.made.String()) })
	return all
}

// sentence names the field as the screen does. A rare refusal has no translation, and is all in English.
func (l *language) sentence(r *manage.Refusal) string {
	for _, words := range l.refusals {
		if match := words.made.FindStringSubmatch(r.Problem); match != nil {
			values := batch.Map(match[1:], func(value string) any { return value })
			return l.say(fieldName(r.Field)) + ": " + fmt.Sprintf(words.translation, values...) + "."
		}
	}
	return string(fieldName(r.Field)) + " " + r.Problem + "."
}
