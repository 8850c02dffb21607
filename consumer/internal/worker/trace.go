package worker

import (
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/tracing"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// startSpan gives the zero span while traces are off. One that is never ended, because no attempt was made, is not sent.
func (d *deliverer) startSpan(j *job) tracing.Span {
	if d.Tracer == nil {
		return tracing.Span{}
	}
	id := webhook.PublicID(j.Nonce, j.ID)
	return d.Tracer.Continue(j.Trace, id, "attempt", trace.SpanKindClient,
		attribute.Int64("hookqueue.id", j.ID), attribute.String("hookqueue.webhook_id", id),
		attribute.String("server.address", j.target.Hostname()))
}

func endSpan(span tracing.Span, j *job, move store.Move) {
	if span.Span == nil {
		return
	}
	a := j.attempt
	attributes := []attribute.KeyValue{
		attribute.Int("hookqueue.attempt", a.Number), attribute.String("hookqueue.attempt.kind", string(a.Kind)),
	}
	addIf := func(known bool, a attribute.KeyValue) {
		if known {
			attributes = append(attributes, a)
		}
	}
	addIf(a.StatusCode != 0, attribute.Int("http.response.status_code", a.StatusCode))
	addIf(j.Tenant != "", attribute.String("hookqueue.tenant", j.Tenant))
	addIf(j.EndpointID != 0, attribute.Int64("hookqueue.endpoint.id", j.EndpointID))
	addIf(j.EventType != "", attribute.String("hookqueue.event.type", webhook.Storable(j.EventType)))
	addIf(move.Reason != "", attribute.String("hookqueue.reason", string(move.Reason)))
	span.SetAttributes(attributes...)
	if !a.Succeeded() {
		span.Fail(outcomeLabel(a.Outcome))
	}
	span.End()
}
