package behaviour_test

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// The ranges are a table in shared/egress. Here every address leads to the test's own receiver.
func TestAPrivateAddressIsRefusedUntilItIsAllowed(t *testing.T) {
	s, receiver := anywhere(t).start(t, settings{"ALLOW_NETWORKS": ""}), rig.NewReceiver(t)
	s.insertMany(t, 1, receiver.URL, strings.Replace(receiver.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1))

	s.AwaitCount(t, 2, "status = 'failed' AND reason = 'forbidden_address'")
	require.Contains(t, s.Webhook(t, 1).AttemptLog[0].Error, "HOOKQUEUE_ALLOW_NETWORKS")
	require.Zero(t, receiver.Count())

	s.stop(t)
	s.start(t).act(t, http.StatusOK, 1, "retry", nil)
	s.AwaitWebhook(t, 1, "completed", 1)
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	s, proxy, receiver := anywhere(t), rig.NewReceiver(t), rig.NewReceiver(t)
	s.start(t, settings{"$HTTP_PROXY": proxy.URL, "$http_proxy": proxy.URL, "$HTTPS_PROXY": proxy.URL, "$ALL_PROXY": proxy.URL})

	// Go never proxies 127.0.0.1. It would proxy 0.0.0.0, which is another name for the same receiver, and is not allowed.
	s.Insert(t, strings.Replace(receiver.URL, "127.0.0.1", "0.0.0.0", 1), "{}")

	s.AwaitCount(t, 1, "status = 'failed' AND reason = 'forbidden_address'")
	require.Zero(t, proxy.Count()+receiver.Count())
}

func TestAReceiversCertificateIsVerified(t *testing.T) {
	s, receiver := anywhere(t).start(t), rig.NewTLSReceiver(t, authority.server)
	id := s.send(t, receiver.URL)
	require.Contains(t, s.AwaitWebhook(t, id, "pending", 1).AttemptLog[0].Error, "certificate")
	require.Zero(t, receiver.Count())

	s.stop(t)
	s.start(t, settings{"CA_FILE": authority.caFile}).act(t, http.StatusOK, id, "retry", nil)

	s.AwaitWebhook(t, id, "completed", 1)
}

func TestTheBrokerIsReachedOverVerifiedTLS(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		s.requireVerifiedTLS(t, settings{"AMQP_URL": "amqps://guest:guest@" + amqpsAddr[s.stack] + "/"})
	})
}

func TestTheDatabaseIsReachedOverVerifiedTLS(t *testing.T) {
	on(t, everyMySQL, func(t *testing.T, s *site) {
		user := s.createUser(t, "secret", "REQUIRE SSL")
		s.requireVerifiedTLS(t, settings{"DATABASE_URL": fmt.Sprintf("mysql://%s:secret@%s/%s?tls=true", user, s.MySQL.Addr, s.Database)})
	})
}

func (s *site) requireVerifiedTLS(t *testing.T, link settings) {
	t.Helper()
	distrustful := s.Spawn(t, "serve", link)
	rig.Eventually(t, "the unknown authority is named", func() bool { return strings.Contains(distrustful.Log(), "unknown authority") })
	distrustful.Kill()

	s.start(t, link, settings{"CA_FILE": authority.caFile})
	s.AwaitWebhook(t, s.send(t, rig.NewReceiver(t).URL), "completed", 1)
}

// createUser makes a database user who may use this site's database only.
func (s *site) createUser(t *testing.T, password, options string) string {
	t.Helper()
	account := s.Database + "@'127.0.0.1'"
	s.Exec(t, "CREATE USER "+account+" IDENTIFIED BY ? "+options+"; GRANT ALL ON "+s.Database+".* TO "+account, password)
	return s.Database
}

func TestLimitsAreExact(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		url := rig.NewReceiver(t).URL + "/"
		s.start(t, settings{"MAX_PAYLOAD": "64KiB"})
		text := func(n int) any { return strings.Repeat("x", n) }
		for _, limit := range []struct {
			field  string
			most   int
			status int
			value  func(n int) any
		}{
			{"url", 2048, 422, func(n int) any { return url + strings.Repeat("x", n-len(url)) }},
			{"payload", 64 << 10, 413, func(n int) any { return text(n - len(`""`)) }},
			{"payload", 31, 422, func(n int) any { return json.RawMessage(strings.Repeat("[", n) + strings.Repeat("]", n)) }},
			{"headers", 32, 422, manyHeaders},
			{"headers", 1, 422, func(n int) any { return object{"X-Long": text(n * 8000)} }},
			{"idempotency_key", 255, 422, text},
			{"ordering_key", 255, 422, text},
		} {
			s.AwaitWebhook(t, s.send(t, url, object{limit.field: limit.value(limit.most)}), "completed", 1)
			s.refuses(t, limit.status, "POST /v1/webhooks", with(object{"url": url, "payload": 1}, object{limit.field: limit.value(limit.most + 1)}), limit.field)
		}

		batch := slices.Repeat([]object{{"url": url, "payload": 1, "deliver_at": never}}, 1001)
		s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/webhooks/batch", object{"webhooks": batch}, "1000")
		s.sendAll(t, "webhooks", batch[:1000])
	})
}

func manyHeaders(n int) any {
	headers := object{}
	for i := range n {
		headers[fmt.Sprint("X-", i)] = "1"
	}
	return headers
}

func TestALargePayloadArrivesWhole(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		size := 4 << 20
		if s.MySQL != nil {
			// Where the packet is the smaller limit, it has to hold the payload twice, and escaped.
			size = min(size, s.Int(t, "SELECT @@max_allowed_packet")/5)
		}
		receiver, payload := rig.NewReceiver(t), `{"b":1,"a":"`+strings.Repeat("x", size-14)+`"}`
		s.start(t).Publish(t, `{"url":"`+receiver.URL+`","payload":`+payload+`}`)

		got := receiver.Next(t)
		require.Equal(t, sha256.Sum256([]byte(payload)), sha256.Sum256([]byte(got.Payload)))
		require.NoError(t, got.Verify(rig.Secret))
		s.awaitCompleted(t, 1)
		require.True(t, s.list(t, "")[0].PayloadOmitted)
	})
}

func TestAnOversizedBodyIsRefusedBeforeItIsSent(t *testing.T) {
	s := anywhere(t).start(t)
	for _, path := range []string{"/v1/webhooks", "/v1/webhooks/batch", "/v1/events", "/v1/events/batch"} {
		conn := s.begin(t, path, fmt.Sprintf("Content-Length: %d\r\n\r\n", 17<<20))

		line, err := bufio.NewReader(conn).ReadString('\n')
		require.NoError(t, err)
		require.Contains(t, line, " 413 ", path)
	}
}

func TestSlowClientsAreCutOffAndHoldUpNobody(t *testing.T) {
	s := anywhere(t).start(t)
	var stalled []net.Conn
	for range 10 {
		stalled = append(stalled,
			s.begin(t, "/v1/webhooks", "X-Unfinished: "),
			s.begin(t, "/v1/webhooks", "Content-Length: 100\r\n\r\n{"))
	}

	s.AwaitWebhook(t, s.send(t, rig.NewReceiver(t).URL), "completed", 1)

	for _, conn := range stalled {
		_, err := io.Copy(io.Discard, conn)
		require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	}
}

// begin sends the start of a request and leaves the connection open.
func (s *site) begin(t *testing.T, path, rest string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(rig.Patience)))
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n%s", path, s.Token, rest)
	require.NoError(t, err)
	return conn
}

func TestSmallChunkedBodiesDoNotWaitForEachOther(t *testing.T) {
	s, body := anywhere(t).start(t), `{"url":"`+rig.NewReceiver(t).URL+`","payload":1}`
	for range 8 {
		s.begin(t, "/v1/webhooks", "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n")
	}
	s.settle(t)

	conn := s.begin(t, "/v1/webhooks", fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(body), body))

	line, err := bufio.NewReader(conn).ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, line, " 202 ")
}
