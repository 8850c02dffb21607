package sender

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func TestEachErrorIsHeldAgainstItsOwner(t *testing.T) {
	dialling := func(err error) error { return &net.OpError{Op: "dial", Net: "tcp", Err: err} }
	for name, c := range map[string]struct {
		err   error
		fault webhook.Fault
		says  string
	}{
		"the guard refused": {
			dialling(egress.Guard{}.Check(netip.MustParseAddr("10.0.0.1"))), webhook.AddressForbidden, "^10.0.0.1 is a private address; ",
		},
		"no descriptor is left":       {dialling(os.NewSyscallError("socket", syscall.EMFILE)), webhook.RouteFault, "ulimit -n$"},
		"a shared connection is lost": {errors.New(connectionLost), webhook.RouteFault, "HTTP/2 connection stopped answering"},
		"dialling timed out":          {dialling(os.ErrDeadlineExceeded), webhook.ReceiverFault, "^timeout: no answer within 1m0s$"},
		"the receiver refused":        {dialling(syscall.ECONNREFUSED), webhook.ReceiverFault, "^dial tcp: connection refused$"},
		"an unknown error, cut short": {errors.New(strings.Repeat("x", 1000)), webhook.ReceiverFault, "^x{400}$"},
	} {
		t.Run(name, func(t *testing.T) {
			got := judgeError(t.Context(), c.err, requestTo(t, "https://shop.test"))
			require.Equal(t, c.fault, got.Fault)
			require.Regexp(t, c.says, got.Error)
		})
	}
}

func TestABodyThatStallsDoesNotChangeTheAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		body, receiver := io.Pipe()
		go func() { _, _ = io.WriteString(receiver, "the start") }()
		got := judgeAnswer(&http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: body}, retry.Policy{}, nil, func() { _ = body.Close() })
		require.Equal(t, webhook.Outcome{StatusCode: http.StatusOK, Response: "the start"}, got)
		require.Equal(t, bodyTimeout, time.Since(start))
	})
}

func TestALongBodyIsNotReadToItsEnd(t *testing.T) {
	body := strings.NewReader(strings.Repeat("x", longestSuccess+longestBody+5))
	judgeAnswer(&http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(body)}, retry.Policy{}, nil, func() {})
	require.Equal(t, 5, body.Len())
}
