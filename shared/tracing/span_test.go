package tracing

import (
	"testing"

	"github.com/stretchr/testify/require"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// SQL can write anything into a row's traceparent. What goes on to a receiver is well formed all the same.
func FuzzTraceparent(f *testing.F) {
	const valid = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	for _, stored := range []string{"", valid, valid + "\r\nX: y", "01" + valid[2:] + "-more", "00-" + valid[:32] + valid[35:]} {
		f.Add(stored, "msg_1")
	}
	tracer := &Tracer{tracer: sdk.NewTracerProvider().Tracer("test")}
	f.Fuzz(func(t *testing.T, stored, identity string) {
		next := func(stored string) string {
			return tracer.Continue(stored, identity, "attempt", trace.SpanKindClient).Traceparent
		}
		traceID := func(traceparent string) string { return traceparent[3:35] }

		first := next(stored)
		require.Regexp(t, `^00-[0-9a-f]{32}-[0-9a-f]{16}-0[0-3]$`, first)
		require.Equal(t, traceID(first), traceID(next(stored)), "every process finds the same trace")
		require.Equal(t, traceID(first), traceID(next(first)), "the next step stays in it")
	})
}
