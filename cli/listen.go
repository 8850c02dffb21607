package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/arrival"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// receiver prints the requests that it gets.
type receiver struct {
	cmd      *cobra.Command
	cfg      config.Config
	address  string
	statuses []int
	json     bool
	narrow   fields

	mu      sync.Mutex
	secrets []string
}

func listenCommand() *cobra.Command {
	r := new(receiver)
	r.cmd = &cobra.Command{
		Use:   "listen",
		Short: "Receive webhooks on this machine, verify them and print them",
		Long: `Run a test receiver. It accepts webhooks on any path, verifies their signatures and prints them. Stop it with Ctrl-C.

Run it in the engine's folder, or with the engine's settings, and it finds the default signing secret.
It always answers with the code in --status, even if the signature is wrong.`,
		Example: `  hookqueue listen
  hookqueue listen --status 503,503,200    # fail each webhook twice, to see the retries
  hookqueue listen --secret whsec_…        # an endpoint's own secret`,
		Args: arguments(0, 0),
		RunE: configured(func(cmd *cobra.Command, cfg config.Config) error {
			r.cfg = cfg
			return r.run(cmd.Context())
		}),
	}
	flags := r.cmd.Flags()
	flags.StringVar(&r.address, "address", "127.0.0.1:9000", "listen on this `host:port`")
	flags.IntSliceVar(&r.statuses, "status", []int{http.StatusOK},
		"answer attempts 1, 2, … of each webhook with these HTTP `codes`; the last one repeats")
	flags.StringArrayVar(&r.secrets, "secret", nil, "verify with this `secret` instead of the default one; can be repeated")
	r.narrow = tenantFlag(r.cmd, "verify with the default secret of the tenant with this `id`")
	r.cmd.MarkFlagsMutuallyExclusive("secret", "tenant")
	flags.BoolVar(&r.json, "json", false, "print one line of JSON for each request")
	return r.cmd
}

func (r *receiver) run(ctx context.Context) error {
	if slices.ContainsFunc(r.statuses, func(code int) bool { return code < 200 || code > 599 }) {
		return usageError{errors.New("--status takes codes from 200 to 599, such as 503,503,200")}
	}
	for _, secret := range r.secrets {
		if err := signature.CheckSecret(secret); err != nil {
			return usageError{fmt.Errorf("--secret %w", err)}
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", r.address)
	if err != nil {
		return fmt.Errorf("%w; give another --address, such as 127.0.0.1:9001", err)
	}
	r.printInstructions(ctx, client.LocalURL(listener.Addr().String()))
	return telemetry.Serve(ctx, listener, r)
}

func (r *receiver) printInstructions(ctx context.Context, url string) {
	r.cmd.PrintErrln("Listening on", url)
	own, err := netip.ParseAddrPort(strings.TrimPrefix(url, "http://"))
	if err == nil && new(egress.Guard).Check(own.Addr()) != nil {
		r.cmd.PrintErrf("This is a private address, so the engine must allow it:  "+
			"HOOKQUEUE_ALLOW_NETWORKS=%s hookqueue serve\n", own.Addr())
	}
	if tenant := r.narrow.tenant(); tenant != "" {
		r.cmd.PrintErrf("The tenant also needs permission:  hookqueue tenant set %s --allow-networks\n", tenant)
	}
	r.cmd.PrintErrf("Then try:  hookqueue send --url %s/hook --data '{\"user_id\": 42}'%s\n", url, r.narrow.sameTenant())
	if _, err := r.findSecrets(ctx); err != nil {
		r.cmd.PrintErrf("Signatures stay unchecked until there is a secret: %s\n", terminal.Printable(err.Error()))
	}
}

// findSecrets keeps looking for the default secret, since the engine that makes it may start later.
func (r *receiver) findSecrets(ctx context.Context) ([]string, error) {
	r.mu.Lock()
	secrets := r.secrets
	r.mu.Unlock()
	if len(secrets) > 0 {
		return secrets, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	secret, err := secretOf(ctx, r.cfg, r.narrow.tenant())
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secrets = []string{secret}
	return r.secrets, nil
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	secrets, _ := r.findSecrets(request.Context())
	got, err := arrival.Read(w, request, secrets)
	got.Answer(r.statuses...)
	if err != nil {
		got.Answered = http.StatusBadRequest
	}
	r.print(got)
	w.WriteHeader(got.Answered)
}

func (r *receiver) print(got arrival.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	out := r.cmd.OutOrStdout()
	if r.json {
		terminal.PrintJSON(out, got)
		return
	}
	fmt.Fprintf(out, "\n%s\n", got.Summary())
	if got.EventType != "" {
		fmt.Fprintln(out, "Event", terminal.Printable(got.EventType))
	}
	if got.WronglySigned() && got.EventType != "" {
		fmt.Fprintln(out, "Each endpoint has its own secret. Find it with 'hookqueue endpoint show ID --reveal', and give it as --secret.")
	}
	fmt.Fprintln(out, terminal.Indented([]byte(got.Body)))
}
