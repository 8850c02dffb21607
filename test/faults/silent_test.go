package faults

import (
	"crypto/tls"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// In these faults the open connections go silent for ever, while new ones work at once.
var (
	forgetDatabaseConnections = fault{"connections to the database silent", database, laterRepeats | refusals, func(w *world) func() {
		return forget(w.producersToDatabase, w.consumersToDatabase)
	}}
	forgetBrokerConnections = fault{"connections to RabbitMQ silent", broker, waits, func(w *world) func() {
		return forget(w.toBroker)
	}}
	// It needs useHTTP2.
	forgetReceiverConnections = fault{"connections to receivers silent", receivers, repeats, func(w *world) func() {
		return forget(w.toReceivers...)
	}}
)

// useHTTP2 moves the first n of the receiver's hosts to HTTP/2, each behind a link. There one connection carries
// all of a consumer's requests, and a time-out does not close it. Call it before any process starts.
func (w *world) useHTTP2(n int) {
	w.t.Helper()
	// The standard library's test server lends its certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	w.Settings["CA_FILE"] = filepath.Join(w.t.TempDir(), "ca.pem")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})
	require.NoError(w.t, os.WriteFile(w.Settings["CA_FILE"], authority, 0o600))
	for i := range n {
		server := rig.NewTLSReceiver(w.t, &tls.Config{Certificates: lender.TLS.Certificates, NextProtos: []string{"h2"}})
		server.AnswerAndForget(w.receiver.answer)
		way := newLink(w.t, strings.TrimPrefix(server.URL, "https://"))
		w.receiver.hosts[i], w.toReceivers = "https://"+way.Listen, append(w.toReceivers, way)
	}
}

func TestSilentConnectionsToTheDatabaseAreReplaced(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, forgetDatabaseConnections)
	w.verify()
}

func TestSilentConnectionsToTheBrokerAreReplaced(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, forgetBrokerConnections)
	w.verify()
}

func TestSilentHTTP2ConnectionsToReceiversAreReplaced(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	w.useHTTP2(len(w.receiver.hosts))
	w.spawn("producer", "consumer", "consumer")
	w.startLoad()
	w.suffer(0, forgetReceiverConnections)
	w.verify()
}
