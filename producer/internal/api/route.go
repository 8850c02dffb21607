package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
)

// route is one operation. Its pattern is a method and a path.
type route struct {
	pattern, id, summary string
	scope                string        // the use case's, for the document and for an early refusal; admin unless given
	status               int           // of success; 200 unless given
	largestBody          int           // smallBody unless given
	timeout              time.Duration // usualTime unless given
	unlogged             bool          // it is no change of anybody's, or it logs its own; a GET need not say so
}

type output[T any] struct{ Body T }

// handler serves one route for a caller whom require has let in.
type handler[In, Out any] func(context.Context, manage.Caller, *In) (Out, error)

// handle adds a route that answers with JSON.
func handle[In, Out any](s *server, r route, serve handler[In, Out]) {
	register(s, r, func(ctx context.Context, caller manage.Caller, in *In) (*output[Out], error) {
		out, err := serve(ctx, caller, in)
		return &output[Out]{out}, err
	})
}

// handleDelete adds a route that answers with nothing.
func handleDelete(s *server, r route, remove func(context.Context, manage.Caller, int64) error) {
	r.status = http.StatusNoContent
	register(s, r, func(ctx context.Context, caller manage.Caller, in *ByID) (*struct{}, error) {
		return &struct{}{}, remove(ctx, caller, in.ID)
	})
}

func register[In, Out any](s *server, r route, serve handler[In, *Out]) {
	method, path, _ := strings.Cut(r.pattern, " ")
	scope := cmp.Or(r.scope, manage.ScopeAdmin)
	middlewares := huma.Middlewares{s.require(scope)}
	if method != http.MethodGet && !r.unlogged {
		middlewares = append(middlewares, s.logSuccess)
	}
	op := huma.Operation{
		Method: method, Path: path, OperationID: r.id, Summary: r.summary, DefaultStatus: r.status,
		Security: []map[string][]string{{"token": documentedScopes(scope)}}, Middlewares: middlewares,
	}
	huma.Register(s.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		if body, has := any(in).(withBody); has {
			release, err := body.read(&s.memory, cmp.Or(r.largestBody, smallBody))
			defer release()
			if err != nil {
				return nil, s.problem(err)
			}
		}
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.timeout, usualTime))
		defer cancel()
		caller, _ := ctx.Value(callerKey{}).(manage.Caller)
		if query, has := any(in).(interface{ tenant() string }); has {
			var err error
			if caller, err = caller.Narrow(query.tenant()); err != nil {
				return nil, s.problem(err)
			}
		}
		out, err := serve(ctx, caller, in)
		if err != nil {
			headers := http.Header{}
			setRetryAfter(headers, err)
			return nil, huma.ErrorWithHeaders(s.problem(err), headers)
		}
		return out, nil
	})
	if body, has := any(new(In)).(withBody); has {
		s.documentBody(method, path, body.documentedType())
	}
}

type withBody interface {
	documentedType() reflect.Type
	read(memory *bodyMemory, limit int) (release func(), err error)
}
