package rig

import (
	"net/http"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
)

// Management is a client of the node's management API, which its UI uses too. Paths start with /api.
func (r *Rabbit) Management() Client {
	return Client{URL: "http://guest:guest@" + r.ManagementAddr}
}

// Channel opens a connection that lasts as long as the test.
func (r *Rabbit) Channel(t testing.TB) *amqp.Channel {
	t.Helper()
	conn, err := amqp.Dial(r.URL())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	channel, err := conn.Channel()
	require.NoError(t, err)
	return channel
}

// Publish puts any bytes into a queue, the way the management UI does.
func (r *Rabbit) Publish(t testing.TB, queue, body string) {
	t.Helper()
	answer := r.Management().Call(t, http.StatusOK, "POST /api/exchanges/%2F/amq.default/publish",
		JSON{"routing_key": queue, "payload": body, "payload_encoding": "string", "properties": JSON{}})
	require.JSONEq(t, `{"routed":true}`, string(answer.Body))
}

// Depth counts the messages that are ready in a queue; it is -1 if there is no such queue.
func (r *Rabbit) Depth(t testing.TB, queue string) int {
	t.Helper()
	conn, err := amqp.Dial(r.URL())
	require.NoError(t, err)
	defer conn.Close()
	channel, err := conn.Channel()
	require.NoError(t, err)
	state, err := channel.QueueDeclarePassive(queue, true, false, false, false, nil)
	if err != nil {
		return -1
	}
	return state.Messages
}
