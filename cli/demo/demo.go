// Package demo is the tour of `hookqueue demo`, and the made-up shop that may follow it.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// Program is the parts of hookqueue that the demo runs. They are handed in because the commands import this package.
type Program struct {
	Serve         func(ctx context.Context, cfg config.Config, listening func(address string)) error
	Command       func(ctx context.Context, out io.Writer, args []string) error
	DefaultSecret func(ctx context.Context, cfg config.Config) (string, error)
}

// demo is an engine in a temporary folder, with a receiver of its own.
type demo struct {
	program  Program
	out      io.Writer
	api      *client.Client
	receiver *receiver
}

// Run serves the API on address and gives the tour. With keep, the shop then opens.
func Run(ctx context.Context, program Program, out io.Writer, address string, keep bool) error {
	dir, err := os.MkdirTemp("", "hookqueue-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cfg, err := replaceSettings(dir, address)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	d := demo{program: program, out: out}
	d.receiver = &receiver{url: client.LocalURL(listener.Addr().String()), out: out}

	ctx, end := context.WithCancel(ctx)
	defer end()
	engineAt := make(chan string, 1)
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return telemetry.Serve(running, listener, d.receiver) })
	group.Go(func() error { return program.Serve(running, cfg, func(address string) { engineAt <- address }) })
	group.Go(func() error {
		defer end()
		select {
		case <-running.Done():
			return running.Err()
		case address := <-engineAt:
			return d.play(running, client.LocalURL(address), keep)
		}
	})
	err = group.Wait()
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // The user stopped it.
	}
	return err
}

// replaceSettings replaces this process's settings, so that the commands of the tour find the demo's engine too.
func replaceSettings(dir, address string) (config.Config, error) {
	var errs []error
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HOOKQUEUE_") {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"DATA_DIR": dir, "LISTEN": address, "ALLOW_NETWORKS": "127.0.0.1", "LOG_LEVEL": "error",
		"RETRY_DELAYS": "1s,2s,4s,8s,16s,32s", // longer than the shop's outage, which would otherwise disable its endpoint
	} {
		errs = append(errs, os.Setenv("HOOKQUEUE_"+name, value))
	}
	cfg, err := config.Load()
	return cfg, errors.Join(append(errs, err)...)
}

func (d *demo) play(ctx context.Context, url string, keep bool) error {
	if err := d.connect(ctx, url); err != nil {
		return err
	}
	if err := d.tour(ctx); err != nil {
		return err
	}
	if keep {
		return d.runShop(ctx)
	}
	fmt.Fprintln(d.out, "\nThat was the tour. To try the dashboard, run 'hookqueue demo --keep'. "+
		"To start your own engine, run 'hookqueue serve'.")
	return nil
}

func (d *demo) connect(ctx context.Context, url string) error {
	if err := os.Setenv("HOOKQUEUE_URL", url); err != nil {
		return err
	}
	cfg, err := config.Load()
	if err != nil {
		return err
	}
	if d.api, err = client.New(cfg); err != nil {
		return err
	}
	ready := func() bool { return d.api.Call(ctx, "GET /v1/whoami", nil, nil) == nil }
	if err := await(ctx, "the engine is ready", ready); err != nil {
		return err
	}
	secret, err := d.program.DefaultSecret(ctx, cfg)
	d.receiver.secret.Store(&secret)
	return err
}

func await(ctx context.Context, what string, done func() bool) error {
	for deadline := time.Now().Add(30 * time.Second); !done(); {
		if time.Now().After(deadline) {
			return errors.New("gave up waiting until " + what)
		}
		if err := loop.Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}
