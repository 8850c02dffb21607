package telemetry

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hookqueue/hookqueue/shared/config"
)

// HandleHealth adds /healthz, which says that the process lives, and /readyz, which asks ready.
func HandleHealth(mux *http.ServeMux, ready func(context.Context) error) {
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		if ready(ctx) != nil {
			// There is no token on this route, so the cause stays in the log.
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ready\n")
	})
}

// Monitor serves metrics and health.
func Monitor(ready func(context.Context) error) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.Handler())
	HandleHealth(mux, ready)
	return mux
}

// Listen opens the address that the named setting gives.
func Listen(ctx context.Context, setting, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		problem := fmt.Errorf("cannot be used (%w); choose another address, or stop the program that uses this one", err)
		return nil, &config.Error{Setting: setting, Problem: problem}
	}
	return listener, nil
}

// Serve answers until ctx ends, and then gives open requests a few seconds to finish.
// Its connections take only a share of the process's file descriptors.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	return serve(ctx, newBoundedListener(listener, connectionLimit(DescriptorLimit())), handler)
}

func serve(ctx context.Context, listener *boundedListener, handler http.Handler) error {
	server := &http.Server{
		Handler:           trackIdleness(handler),
		ConnContext:       withConnection,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}
