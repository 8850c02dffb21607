package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
)

const anyScope = "any"

var errUnknownToken = newProblem(http.StatusUnauthorized, "Authorization",
	"must be the word Bearer, a space, and the administrator's token or an API key")

// callerKey carries the caller across huma, which gives a middleware no other way to reach the handler.
// register takes it out again, and from there on it is a parameter.
type callerKey struct{}

// require turns a request away before anything else of it is read.
func (s *server) require(scope string) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		w.Header().Set("Cache-Control", "no-store")
		needed := scope
		if reveal, _ := strconv.ParseBool(ctx.Query("reveal")); reveal {
			needed = manage.ScopeAdmin
		}
		caller, err := s.admit(r.Context(), r.Header.Get("Authorization"), needed)
		if err != nil {
			writeProblem(w, s.problem(err))
			return
		}
		next(huma.WithValue(ctx, callerKey{}, caller))
	}
}

func (s *server) admit(ctx context.Context, authorization, scope string) (manage.Caller, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return manage.Caller{}, errUnknownToken
	}
	caller, err := s.manager.Authenticate(ctx, strings.TrimSpace(token))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return caller, errUnknownToken
	case err != nil || !s.manager.Loaded():
		return caller, errUnavailable
	case scope == anyScope:
		return caller, nil
	default:
		return caller, caller.Require(scope)
	}
}
