package manage

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Limits on an endpoint's rules. Each is a promise of the API, stated in docs/api.md.
const (
	shortestWait    webhook.Seconds = 0.1
	longestDelay    webhook.Seconds = 365 * longestDebounce
	longestDebounce webhook.Seconds = 24 * 60 * 60

	lowestFinal, highestFinal = 300, 599 // every status that is a failure
	highestSuccess            = 499      // a 5xx says that the receiver did not do its work
)

// changedRules keeps a default as the zero value, so that an endpoint which names it is still a plain one.
func changedRules(s wire.DeliverySettings, old webhook.Rules) (r webhook.Rules, err error) {
	r = webhook.Rules{
		Method:          unlessDefault(strings.ToUpper(s.Method.Or(old.Method)), http.MethodPost),
		Format:          unlessDefault(strings.ToLower(s.Format.Or(old.Format)), string(shape.JSON)),
		Success:         old.Success,
		SuccessStatuses: s.SuccessStatuses.Or(old.SuccessStatuses),
		FinalStatuses:   s.FinalStatuses.Or(old.FinalStatuses),
		Timeout:         s.Timeout.Or(old.Timeout),
		RetryDelays:     s.RetryDelays.Or(old.RetryDelays),
		Debounce:        s.Debounce.Or(old.Debounce),
		DebounceBy:      unlessDefault(strings.ToLower(s.DebounceBy.Or(old.DebounceBy)), webhook.ByEndpoint),
		DirectOnly:      s.DirectOnly.Or(old.DirectOnly),
	}
	if s.Success != nil {
		if r.Success, err = webhook.ParseFilter(s.Success); err != nil {
			return r, refuse(Invalid, "success", `must be a filter for the answer, such as {"ok": true}; as a filter, it %v`, err)
		}
	}
	return r, cmp.Or(checkChoices(r), checkFinalStatuses(r.FinalStatuses), checkSuccessStatuses(r), checkTimes(r))
}

func unlessDefault(choice, usual string) string {
	if choice = strings.TrimSpace(choice); choice == usual {
		return ""
	}
	return choice
}

func checkChoices(r webhook.Rules) error {
	switch {
	case r.Method != "" && !slices.Contains(shape.Methods, r.Method):
		return refuse(Invalid, "method", "must be POST, PUT, PATCH, GET or DELETE")
	case r.Format != "" && !slices.Contains(shape.Formats, shape.Format(r.Format)):
		return refuse(Invalid, "format", "must be json, form, slack, discord or teams")
	case r.DebounceBy != "" && r.DebounceBy != webhook.ByOrderingKey:
		return refuse(Invalid, "debounce_by", "must be endpoint or ordering_key")
	default:
		return nil
	}
}

func checkFinalStatuses(statuses []int) error {
	if len(statuses) > wire.MaxFinalStatuses {
		return ErrTooManyStatuses
	}
	for _, status := range statuses {
		if status < lowestFinal || status > highestFinal {
			return refuse(Invalid, "final_statuses", "has %d; each must be from %d to %d, such as 422", status, lowestFinal, highestFinal)
		}
	}
	return nil
}

func checkSuccessStatuses(r webhook.Rules) error {
	if len(r.SuccessStatuses) > wire.MaxSuccessStatuses {
		return ErrTooManySuccessStatuses
	}
	for _, status := range r.SuccessStatuses {
		if status < lowestFinal || status > highestSuccess {
			return refuse(Invalid, "success_statuses", "has %d; each must be from %d to %d, such as 302", status, lowestFinal, highestSuccess)
		}
		if slices.Contains(r.FinalStatuses, status) {
			return refuse(Invalid, "success_statuses", "has %d, which is a final status too; keep it in one list", status)
		}
	}
	return nil
}

func checkTimes(r webhook.Rules) error {
	longestTimeout := webhook.Seconds(webhook.LongestTimeout.Seconds())
	switch {
	case r.Timeout != 0 && !within(r.Timeout, shortestWait, longestTimeout):
		return refuse(Invalid, "timeout_seconds", "must be from %g to %g seconds, or 0 to use HOOKQUEUE_TIMEOUT", shortestWait, longestTimeout)
	case !within(r.Debounce, 0, longestDebounce):
		return refuse(Invalid, "debounce_seconds", "must be up to %g seconds, which is a day, or 0 for none", longestDebounce)
	case len(r.RetryDelays) > wire.MaxRetryDelays:
		return ErrTooManyDelays
	}
	for _, delay := range r.RetryDelays {
		if !within(delay, shortestWait, longestDelay) {
			return refuse(Invalid, "retry_delays_seconds",
				"has %g; each must be from %g to %.0f seconds, which is a year", delay, shortestWait, longestDelay)
		}
	}
	return nil
}

// within is false for NaN, which a form can hold.
func within(value, least, most webhook.Seconds) bool { return value >= least && value <= most }
