package api

import (
	"context"
	"fmt"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (s *server) applyRoutes() {
	handle(s, route{pattern: "POST /v1/endpoints/apply", id: "applyEndpoints", summary: "Create, change and delete endpoints to match a list",
		largestBody: largestBatch, timeout: bulkTime, unlogged: true},
		func(ctx context.Context, caller manage.Caller, in *sent[wire.EndpointFile]) (wire.Applied, error) {
			list, err := s.decodeEndpoints(in.value.Endpoints)
			if err != nil {
				return wire.Applied{}, err
			}
			if caller, err = caller.Narrow(in.value.Tenant); err != nil {
				return wire.Applied{}, err
			}
			applied, err := s.manager.ApplyEndpoints(ctx, caller, list, manage.ApplyOptions{Prune: in.value.Prune, DryRun: in.value.DryRun})
			if !in.value.DryRun {
				for _, change := range applied.Changes {
					s.logChange(caller, fmt.Sprintf("apply: %s endpoint %d", change.Action, change.ID))
				}
			}
			return applied, err
		})
	type exporting struct {
		Narrowing
		Scripts bool `query:"scripts" doc:"Show the scripts, which are masked otherwise."`
	}
	handle(s, route{pattern: "GET /v1/endpoints/export", id: "exportEndpoints",
		summary: "Export the named endpoints, in the form that apply takes"},
		func(ctx context.Context, caller manage.Caller, in *exporting) (wire.Export, error) {
			return s.manager.ExportEndpoints(ctx, caller, in.Scripts)
		})
}

func (s *server) decodeEndpoints(items []wire.Item[wire.NewEndpoint]) ([]wire.NewEndpoint, error) {
	if items == nil {
		return nil, notABatch("endpoints")
	}
	list := make([]wire.NewEndpoint, len(items))
	for i, item := range items {
		if err := decode(item.RawMessage, &list[i]); err != nil {
			field := s.problem(err).Errors[0]
			return nil, manage.InList(i, &manage.Refusal{Objection: manage.Invalid, Field: field.Location, Problem: field.Message})
		}
	}
	return list, nil
}
