// Package tracing sends OpenTelemetry spans, when the standard variables name a collector.
//
// A trace passes from one process to the next in the table: a row's hookqueue_trace holds the traceparent of the span
// that stored it. No span may hold a payload, a secret, or more of a URL than its host and port.
package tracing

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/hookqueue/hookqueue/shared/config"
)

const (
	// lastSpans is how long a stopping role waits for the collector. It fits in the ten seconds that shutdown is promised.
	lastSpans = time.Second
	// longestQueue is a second's attempts at full speed, and about 15 MiB. Beyond it, spans are dropped.
	longestQueue = 8192
)

// Tracer makes the spans of one role. It is nil while traces are off.
type Tracer struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// New only warns of variables that cannot work, since a platform may set them for all its programs.
func New(ctx context.Context, log logrus.FieldLogger, role string) *Tracer {
	if !wanted() {
		return nil
	}
	otel.SetErrorHandler(&errorLog{log: log})
	provider, err := newProvider(ctx, role)
	if err != nil {
		log.WithError(err).Warn("running without traces")
		return nil
	}
	return &Tracer{provider: provider, tracer: provider.Tracer("hookqueue")}
}

// Close sends the last spans.
func (t *Tracer) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lastSpans)
	defer cancel()
	if err := t.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
}

func exporterSetting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

func wanted() bool {
	disabled := strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true")
	return exporterSetting("ENDPOINT") != "" && !disabled && strings.Contains(cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp"), "otlp")
}

func newProvider(ctx context.Context, role string) (*sdk.TracerProvider, error) {
	// After a wrong address, the exporter would quote it and then send to its default.
	if u, err := url.Parse(exporterSetting("ENDPOINT")); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must start with http:// or https://, such as http://collector:4318")
	}
	if exporterSetting("PROTOCOL") == "grpc" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_PROTOCOL is grpc; set it to http/protobuf, and use the collector's HTTP port, 4318")
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	// The variables come last, so that they win. The provider reports those that are wrong.
	service, _ := resource.New(ctx, resource.WithTelemetrySDK(), resource.WithHost(), resource.WithAttributes(
		attribute.String("service.name", "hookqueue"), attribute.String("service.version", config.Version()),
		attribute.String("hookqueue.role", role),
	), resource.WithFromEnv())
	var batching []sdk.BatchSpanProcessorOption
	if os.Getenv("OTEL_BSP_MAX_QUEUE_SIZE") == "" {
		batching = append(batching, sdk.WithMaxQueueSize(longestQueue))
	}
	return sdk.NewTracerProvider(sdk.WithBatcher(exporter, batching...), sdk.WithResource(service)), nil
}

// errorLog writes at most one line a minute, since a collector that is down fails every batch.
type errorLog struct {
	log    logrus.FieldLogger
	minute atomic.Int64
}

func (e *errorLog) Handle(err error) {
	if now := time.Now().Unix() / 60; e.minute.Swap(now) != now {
		e.log.WithError(err).Warn("could not send traces")
	}
}
