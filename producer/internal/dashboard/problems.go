package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

// pageError takes the place of a page.
type pageError struct {
	Status      int
	Title, Cure phrase
}

func (e *pageError) Error() string { return string(e.Title) }

var (
	errNoPage = &pageError{
		http.StatusNotFound, "There is no such page",
		"Check the address, or go back to the start.",
	}
	errNotFound = &pageError{
		http.StatusNotFound, "Not found",
		"Nothing has this id. Somebody may have deleted it, or its retention period has ended.",
	}
	errStale = &pageError{
		http.StatusConflict, "Nothing was changed",
		"Something changed after you opened that page, so the secret may already be new. " +
			"Open the page again, and check before you rotate.",
	}
	errBadForm = &pageError{
		http.StatusBadRequest, "This request cannot be read",
		"The address is incomplete, or the form is too large. " +
			"A form can have 100 fields and 64 KiB (512 KiB for an endpoint). Go back and try again.",
	}
	errReadOnly = &pageError{
		http.StatusForbidden, "Your key can only read",
		"To make changes or see secrets, log in with a key that has the admin scope.",
	}
	errUnavailable = &pageError{
		http.StatusServiceUnavailable, "The database is not answering",
		"Stored webhooks are safe, and delivery continues when the database is back. " +
			"To find the cause, run `hookqueue doctor` or read the producer’s log.",
	}
	errUnavailableForTenant = &pageError{
		http.StatusServiceUnavailable, "This service is not answering",
		"Stored webhooks are safe. Try again in a moment.",
	}

	errSupportOnly = &pageError{
		http.StatusForbidden, "Your key can only read, retry and cancel",
		"To make other changes or see secrets, log in with a key that has the admin scope.",
	}
	errOperatorOnly = &pageError{
		http.StatusForbidden, "Only the operator can do that",
		"Your key belongs to one tenant. Ask the person who runs this service.",
	}
	errNoTenant = &pageError{
		http.StatusNotFound, "There is no such tenant",
		"Check its id. It may have been deleted.",
	}
	errNotByLink = &pageError{
		http.StatusForbidden, "Your link does not allow that",
		"Ask whoever gave you the link.",
	}
	errLinkEnded = &pageError{
		http.StatusGone, "This link has expired or was revoked",
		"Ask whoever gave it to you for a new one. " +
			"If you know that it still works, open it again, and allow cookies for this site.",
	}

	errCrossOrigin = &pageError{
		http.StatusForbidden, "This form came from another site",
		"Nothing was changed. If you sent it from the dashboard, configure your proxy to forward the Host header.",
	}
)

// showError is the one place where an error becomes a page.
func (d *dashboard) showError(v *visit, err error) {
	if errors.Is(err, errNotLoggedIn) {
		_ = v.redirect(loginPath(v.r))
		return
	}
	if limited, is := errors.AsType[*manage.RateError](err); is {
		v.w.Header().Set("Retry-After", strconv.Itoa(limited.RetryAfter()))
	}
	page := cmp.Or(v.callersProblem(err), v.installationsProblem(err))
	if page == nil && errors.Is(v.ctx().Err(), context.Canceled) {
		return
	}
	if page == nil {
		d.log.WithError(err).WithField("route", v.r.Pattern).Warn("a page of the dashboard failed")
		page = errUnavailable
	}
	// Only a GET is retried: reloading the address of a form would not send the form again.
	retrying := page == errUnavailable && v.r.Method == http.MethodGet
	if page == errUnavailable && !v.byOperator() {
		page = errUnavailableForTenant
	}
	v.status = page.Status
	if err := v.show("problem", page.Title, map[string]any{"Cure": page.Cure, "Retrying": retrying}); err != nil {
		http.Error(v.w, v.say(page.Title), page.Status)
	}
}

// callersProblem is nil unless the visitor asked for something that it cannot have.
func (v *visit) callersProblem(err error) *pageError {
	var (
		page    *pageError
		narrow  *manage.ScopeError
		refusal *manage.Refusal
		limited *manage.RateError
	)
	switch {
	case errors.As(err, &page):
		return page
	case errors.As(err, &narrow):
		return tooNarrow(narrow)
	case errors.Is(err, store.ErrNotFound):
		return errNotFound
	case errors.As(err, &refusal):
		return &pageError{refusalStatus(refusal), "That cannot be done", phrase(v.told(v.sentence(refusal)))}
	case errors.As(err, &limited):
		cure := v.say("This tenant may publish only %s per second. Nothing was sent. Try again in %d s.",
			v.number(limited.Rate), limited.RetryAfter())
		return &pageError{http.StatusTooManyRequests, "Too many webhooks for now", phrase(cure)}
	default:
		return nil
	}
}

func tooNarrow(err *manage.ScopeError) *pageError {
	switch {
	case err.Portal:
		return errNotByLink
	case err.Has == manage.ScopeSupport:
		return errSupportOnly
	default:
		return errReadOnly
	}
}

// installationsProblem is nil unless a setting or the database is at fault. Only the operator is told which.
func (v *visit) installationsProblem(err error) (page *pageError) {
	var (
		setting *config.Error
		missing *store.MissingTableError
		fault   *store.RowError
	)
	switch {
	case errors.As(err, &setting):
		page = &pageError{http.StatusInternalServerError, "A setting is wrong", phrase(setting.Error())}
	case errors.As(err, &missing):
		page = &pageError{http.StatusConflict, "This feature is not set up", phrase(v.say(
			"The table `%s` is missing, or the engine has no permission for it. "+
				"Run `hookqueue migrate` as a user who can create tables, then run this SQL: %s",
			missing.Table, missing.Grant))}
	case errors.Is(err, store.ErrRefused):
		page = &pageError{http.StatusUnprocessableEntity, "The database refused this",
			"`hookqueue doctor` checks its character set and packet size."}
	case errors.As(err, &fault):
		page = &pageError{http.StatusConflict, "Nothing was changed",
			phrase(v.say("The database refused to change this row: %v.", fault))}
	}
	if page != nil && !v.byOperator() {
		page.Cure = askTheOperator
	}
	return page
}
