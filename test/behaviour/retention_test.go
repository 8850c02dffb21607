package behaviour_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestRetentionDeletesOnlyWhatIsOldAndFinished(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		s.start(t).awaitEvent(t, s.emit(t, "unheard", 1), "no_subscribers")
		s.subscribe(t, receiver.URL, object{"event_types": []string{"done", "half.done"}})
		s.subscribe(t, rig.NewReceiver(t, 500).URL, object{"event_types": []string{"half.done"}})
		s.emit(t, "done", 1)
		s.emit(t, "half.done", 1)
		s.send(t, rig.NewReceiver(t, 410).URL)
		s.insertMany(t, 1200, receiver.URL)
		s.AwaitCount(t, 1204, "attempts = 1")
		s.Exec(t, "UPDATE wp_webhook_queue SET created_at = "+s.in(-7200)+"; UPDATE wp_webhook_events SET created_at = "+s.in(-7200))
		s.awaitEvent(t, s.emit(t, "recent", 1), "no_subscribers")
		s.AwaitWebhook(t, s.send(t, receiver.URL), "completed", 1)
		s.stop(t)
		s.start(t).settle(t)
		require.Equal(t, 1205, s.Count(t, "TRUE"), "by default nothing is deleted")
		s.stop(t)
		attempts := s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts")

		s.start(t, settings{"RETENTION": "1h"})

		s.AwaitCount(t, 2, "TRUE")
		rig.Eventually(t, "two events are deleted", func() bool { return s.Int(t, "SELECT COUNT(*) FROM wp_webhook_events") == 2 })
		require.Equal(t, []string{"pending", "completed"}, s.Strings(t, "SELECT status FROM wp_webhook_queue ORDER BY id"))
		require.Equal(t, []string{"half.done", "recent"}, s.Strings(t, "SELECT type FROM wp_webhook_events ORDER BY id"))
		require.Equal(t, attempts-1203, s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts"))
	})
}
