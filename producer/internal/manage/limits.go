package manage

import "github.com/hookqueue/hookqueue/shared/wire"

// The refusals of a list that is too long. They give no count, since the API and the dashboard stop reading at the limit.
var (
	ErrTooManyHeaders    = refuse(Invalid, "headers", "has too many headers; send at most %d", wire.MaxHeaders)
	ErrTooManyEventTypes = refuse(Invalid, "event_types",
		"has too many types; give at most %d, or patterns such as post.*", wire.MaxEventTypes)
	ErrTooManySearches = refuse(Invalid, "payload", "has too many searches; give at most %d", wire.MaxSearches)
	ErrTooManyStatuses = refuse(Invalid, "final_statuses", "has too many statuses; give at most %d", wire.MaxFinalStatuses)
	ErrTooManyDelays   = refuse(Invalid, "retry_delays_seconds", "has too many delays; give at most %d", wire.MaxRetryDelays)
	ErrTooManyScopes   = refuse(Invalid, "oauth2.scopes", "has too many scopes; give at most %d", wire.MaxScopes)
	ErrTooManyParams   = refuse(Invalid, "oauth2.params", "has too many fields; give at most %d", wire.MaxParams)

	ErrTooManySuccessStatuses = refuse(Invalid, "success_statuses", "has too many statuses; give at most %d", wire.MaxSuccessStatuses)
)
