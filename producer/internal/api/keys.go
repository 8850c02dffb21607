package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

const anyScope = "any"

// require turns a request away before anything else of it is read.
func (s *server) require(scope string) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		w.Header().Set("Cache-Control", "no-store")
		needed := scope
		if reveal, _ := strconv.ParseBool(ctx.Query("reveal")); reveal {
			needed = manage.ScopeAdmin
		}
		switch key, err := s.authenticate(r.Context(), r.Header.Get("Authorization")); {
		case errors.Is(err, store.ErrNotFound):
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeProblem(w, newProblem(http.StatusUnauthorized, "Authorization", "must be Bearer and then the administrator's token or an API key"))
		case err != nil || !s.manager.Loaded():
			writeProblem(w, errUnavailable)
		case needed != anyScope && key.Scope != needed && key.Scope != manage.ScopeAdmin:
			writeProblem(w, newProblem(http.StatusForbidden, "", "This key's scope is "+key.Scope+"; use one whose scope is "+needed+"."))
		default:
			next(ctx)
		}
	}
}

func (s *server) authenticate(ctx context.Context, authorization string) (store.Key, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return store.Key{}, store.ErrNotFound
	}
	return s.manager.Authenticate(ctx, strings.TrimSpace(token))
}

type newKey struct {
	Name  string `json:"name" example:"shop.example.com"`
	Scope string `json:"scope" enum:"publish,read,admin"`
}

type key struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Scope     string    `json:"scope" enum:"publish,read,admin"`
	CreatedAt time.Time `json:"created_at"`
	Token     string    `json:"token,omitempty" doc:"Shown once, when the key is made."`
}

func keyOf(k store.Key) key {
	return key{ID: k.ID, Name: k.Name, Scope: k.Scope, CreatedAt: k.CreatedAt}
}

type caller struct {
	Name    string `json:"name"`
	Scope   string `json:"scope" enum:"publish,read,admin"`
	Version string `json:"version" doc:"Of hookqueue."`
}

func (s *server) keyRoutes() {
	handle(s, route{pattern: "POST /v1/keys", id: "createKey", summary: "Make an API key", status: http.StatusCreated},
		func(ctx context.Context, in *sent[newKey]) (key, error) {
			made, token, err := s.manager.CreateKey(ctx, in.value.Name, in.value.Scope)
			shown := keyOf(made)
			shown.Token = token
			return shown, err
		})
	handle(s, route{pattern: "GET /v1/keys", id: "listKeys", summary: "List the API keys"},
		func(ctx context.Context, _ *struct{}) (page[key], error) {
			keys, err := s.manager.Keys(ctx)
			return page[key]{Items: batch.Map(keys, keyOf)}, err
		})
	handleDelete(s, route{pattern: "DELETE /v1/keys/{id}", id: "revokeKey", summary: "Revoke an API key"}, s.manager.RevokeKey)

	type credentials struct {
		Authorization string `header:"Authorization" hidden:"true"`
	}
	handle(s, route{pattern: "GET /v1/whoami", id: "whoami", summary: "Test a token", scope: anyScope},
		func(ctx context.Context, in *credentials) (caller, error) {
			k, err := s.authenticate(ctx, in.Authorization)
			return caller{k.Name, k.Scope, config.Version()}, err
		})
}
