package faults

import (
	"net/http"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var queues = []string{"deliver", "retry.300ms", "retry.1s", "retry.60m", "invalid"}

// What a person can do in the management UI.
var (
	purgeQueues = fault{"queues purged", broker, waits, func(w *world) func() {
		for _, name := range queues {
			w.manage("DELETE", name, "/contents")
		}
		return nothingToMend
	}}
	deleteDeliver = fault{"delivery queue deleted", broker, waits, deleteQueue("deliver")}
	deleteRetry   = fault{"retry queue deleted", broker, 0, deleteQueue("retry.300ms")}
	publishJunk   = fault{"junk published", broker, 0, func(w *world) func() {
		w.push("deliver", junk)
		w.push("retry.300ms", junk)
		return nothingToMend
	}}
	// The retries come back too early, and must then wait in the table. That counts in whole seconds, so a short delay is cut.
	shortenTTL = fault{"message-ttl policy on the retry queues", broker, earlyRetries, func(w *world) func() {
		policy := " /api/policies/%2F/" + w.Queue("ttl")
		w.Rabbit.Management().Call(w.t, http.StatusCreated, "PUT"+policy,
			rig.JSON{"pattern": "^" + w.Queue("retry"), "apply-to": "queues", "definition": rig.JSON{"message-ttl": 50}})
		return func() { w.Rabbit.Management().Call(w.t, http.StatusNoContent, "DELETE"+policy, nil) }
	}}
	// One more copy of each message comes at once, and another when it is stale.
	doubleMessages = fault{"messages doubled", broker, 0, func(w *world) func() {
		bodies := w.peek(5)
		again := func() { w.push("deliver", bodies) }
		again()
		return again
	}}
)

var junk = []string{
	"", "hello", "null", "[]", `{"id":"seven"}`, `{"id":-1,"ticket":-1}`, `{"id":1e400}`,
	`{"id":999999999,"ticket":1,"attempt":1,"destination":"nowhere.invalid:443"}`,
	`{"id":1,"ticket":7,"attempt":200,"destination":""}`,
}

func (w *world) manage(method, queue, rest string) {
	w.t.Helper()
	w.Rabbit.Management().Call(w.t, http.StatusNoContent, method+" /api/queues/%2F/"+w.Queue(queue)+rest, nil)
}

func deleteQueue(name string) func(*world) func() {
	return func(w *world) func() {
		w.manage("DELETE", name, "")
		return func() {
			rig.Eventually(w.t, name+" is declared again", func() bool { return w.Rabbit.Depth(w.t, w.Queue(name)) >= 0 })
		}
	}
}

// push waits for nothing. The management API, or closing the channel, would wait for ever for a queue that does not answer.
func (w *world) push(queue string, bodies []string) {
	w.t.Helper()
	channel := w.Rabbit.Channel(w.t)
	for _, body := range bodies {
		require.NoError(w.t, channel.Publish("", w.Queue(queue), false, false, amqp.Publishing{Body: []byte(body)}))
	}
}

// peek reads n messages on their way to the consumers, and puts them back.
func (w *world) peek(n int) (bodies []string) {
	w.t.Helper()
	channel := w.Rabbit.Channel(w.t)
	defer channel.Close()
	require.NoError(w.t, channel.Qos(n, 0, false))
	messages, err := channel.Consume(w.Queue("deliver"), "", false, false, false, false, amqp.Table{"x-priority": 1})
	require.NoError(w.t, err)
	rig.Eventually(w.t, "messages pass by", func() bool {
		for {
			select {
			case message, open := <-messages:
				require.True(w.t, open, "the broker closed the channel")
				bodies = append(bodies, string(message.Body))
			default:
				return len(bodies) >= n
			}
		}
	})
	return bodies
}

func TestQueuesPurged(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, purgeQueues)

	// The delivery queue holds something only while nobody reads it.
	restart := w.terminate(w.consumers...)
	rig.Eventually(t, "messages wait", func() bool { return w.Rabbit.Depth(t, w.Queue("deliver")) >= 20 })
	purgeQueues.strike(w)
	restart()
	w.awaitRecovery()
	w.verify()
}

func TestQueuesDeleted(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, deleteRetry)
	w.suffer(0, deleteDeliver)
	w.verify()
}

func TestJunkAndDoubledMessages(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, publishJunk)
	w.suffer(0, doubleMessages)
	w.verify()
	require.Positive(t, w.Rabbit.Depth(t, w.Queue("invalid")))
}
