package behaviour_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func (s *site) awaitDepth(t *testing.T, queue string, want int) {
	t.Helper()
	got := want
	defer func() {
		if got != want {
			t.Logf("%s held %d messages", queue, got)
		}
	}()
	rig.Eventually(t, fmt.Sprintf("%s holds %d messages", queue, want), func() bool {
		got = s.Rabbit.Depth(t, s.Queue(queue))
		return got == want
	})
}

// take removes the next message from the queue.
func (s *site) take(t *testing.T, queue string) amqp.Delivery {
	t.Helper()
	// A producer is ready before it has declared the queues, and a Get from a missing queue closes the channel.
	rig.Eventually(t, queue+" holds a message", func() bool { return s.Rabbit.Depth(t, s.Queue(queue)) > 0 })
	message, found, err := s.Rabbit.Channel(t).Get(s.Queue(queue), true)
	require.NoError(t, err)
	require.True(t, found)
	return message
}

// stuckConsumer subscribes, so that producers admit rows, and claims none. When it leaves, its messages return to the queue.
func (s *site) stuckConsumer(t *testing.T) (leave func()) {
	t.Helper()
	s.awaitDepth(t, "deliver", 0)
	channel := s.Rabbit.Channel(t)
	_, err := channel.Consume(s.Queue("deliver"), "", false, false, false, false, nil)
	require.NoError(t, err)
	return func() { require.NoError(t, channel.Close()) }
}

func TestAMessageThatIsNotOursIsSetAside(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		junk := []string{"not JSON", "", "{}", "null", `[1]`, `{"id":"one"}`, `{"url":"` + receiver.URL + `","payload":{}}`}
		s.start(t).settle(t)

		for _, body := range junk {
			s.Rabbit.Publish(t, s.Queue("deliver"), body)
			s.send(t, receiver.URL)
		}

		s.awaitCompleted(t, len(junk))
		var aside []string
		for range junk {
			aside = append(aside, string(s.take(t, "invalid").Body))
		}
		require.ElementsMatch(t, junk, aside)
		requireOnceEach(t, receiver, len(junk))
	})
}

func TestADoubledMessageMakesOneRequest(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		id := s.startRoles(t, []string{"producer"}).send(t, receiver.URL)
		message := string(s.take(t, "deliver").Body)
		for range 4 {
			s.Rabbit.Publish(t, s.Queue("deliver"), message)
		}

		s.startRoles(t, []string{"consumer", "consumer"})
		s.AwaitWebhook(t, id, "completed", 1)
		s.Rabbit.Publish(t, s.Queue("deliver"), message)

		s.settle(t)
		require.Equal(t, 1, receiver.Count())
		s.awaitDepth(t, "deliver", 0)
		s.awaitDepth(t, "invalid", 0)
	})
}

func TestAMessageNamesItsRowAndNothingSecret(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		address := strings.TrimPrefix(rig.NewReceiver(t).URL, "http://")
		id := s.startRoles(t, []string{"producer"}).send(t, "http://user:hush@"+address+"/hush?hush",
			object{"payload": "hush", "headers": object{"X-Key": "hush"}})

		message := s.take(t, "deliver")
		require.Equal(t, amqp.Persistent, message.DeliveryMode)
		require.Contains(t, string(message.Body), fmt.Sprintf(`"id":%d,`, id))
		require.Contains(t, string(message.Body), address)
		require.NotContains(t, fmt.Sprint(string(message.Body), message.Headers, message.MessageId), "hush")
	})
}

func TestARetryWaitsInTheQuorumQueueNamedAfterItsDelay(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		s.start(t, settings{"RETRY_DELAYS": "1h,90s,1500ms"}).send(t, rig.NewReceiver(t, 500).URL)

		s.awaitDepth(t, "retry.60m", 1)
		for name, ttl := range map[string]float64{"retry.60m": 3_600_000, "retry.90s": 90_000, "retry.1500ms": 1500} {
			queue := rig.Decode[struct{ Arguments object }](t, s.Rabbit.Management().Call(t, http.StatusOK, "GET /api/queues/%2F/"+s.Queue(name), nil))
			require.Subset(t, queue.Arguments, object{
				"x-queue-type": "quorum", "x-message-ttl": ttl, "x-dead-letter-routing-key": s.Queue("deliver"),
				"x-dead-letter-strategy": "at-least-once", "x-overflow": "reject-publish",
			})
		}
	})
}

func TestDefinitionsLoadAtBootAndTheEngineRunsOnThem(t *testing.T) {
	aloneOn(t, brokers, func(t *testing.T, s *site) {
		committed, err := os.ReadFile(filepath.Join(rig.Root(), "definitions.json"))
		require.NoError(t, err)
		defaults := settings{"QUEUE_PREFIX": "", "RETRY_DELAYS": ""}
		generated, _ := s.Run(t, defaults, "definitions")
		require.Equal(t, string(committed), generated, "definitions.json has drifted from the code")

		// The committed file has no user. A second, with other queues, brings the one that the rig logs in as.
		withUser, err := rig.Command(s.Settings, "definitions", "--user", "guest")
		require.NoError(t, err)
		withUser.Stdin = strings.NewReader("guest\n")
		second, err := withUser.Output()
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "1.json"), committed, 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "2.json"), second, 0o600))

		s.Rabbit, err = rig.StartRabbit(map[string]rig.RabbitVersion{rabbit3: rig.Rabbit3, rabbit4: rig.Rabbit4}[s.stack], "load_definitions = "+dir)
		require.NoError(t, err)
		t.Cleanup(s.Rabbit.Close)
		for _, queue := range []string{"deliver", "retry.2m", "retry.2048m", "invalid"} {
			rig.Eventually(t, queue+" exists", func() bool { return s.Rabbit.Depth(t, "webhooks."+queue) == 0 })
		}

		s.start(t, defaults, settings{"AMQP_URL": s.Rabbit.URL()}).send(t, rig.NewReceiver(t, 500).URL)
		rig.Eventually(t, "the retry waits in webhooks.retry.2m", func() bool { return s.Rabbit.Depth(t, "webhooks.retry.2m") == 1 })
	})
}

func TestAConsumerLeavesTheTablesToAProducer(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		consumer := s.Spawn(t, "consumer")
		rig.Eventually(t, "the consumer says that it is not ready", func() bool {
			answer, _ := consumer.Monitor.Do("GET /readyz", nil)
			return answer.Status == http.StatusServiceUnavailable && consumer.Log() != ""
		})
		require.Empty(t, s.Strings(t, "SHOW TABLES"))

		id := s.startRoles(t, []string{"producer"}).send(t, rig.NewReceiver(t).URL)

		s.AwaitWebhook(t, id, "completed", 1)
	})
}

func TestServeUsesTheFirstBrokerThatAnswers(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		s.startRoles(t, []string{"serve"}, settings{"AMQP_URL": "amqp://" + rig.FreeAddr() + "/, " + s.Rabbit.URL()})

		s.AwaitWebhook(t, s.send(t, rig.NewReceiver(t, 500).URL), "pending", 1)
		s.awaitDepth(t, "retry.60m", 1)
	})
}
