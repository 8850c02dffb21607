package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func (d *db) destination(id webhook.DestinationID) webhook.Destination {
	d.t.Helper()
	return must(d.Destinations(d.ctx, []webhook.DestinationID{id}))(d.t)[id]
}

// setDown opens or closes a destination's breaker.
func (d *db) setDown(id webhook.DestinationID, down bool) store.HealthChange {
	d.t.Helper()
	apply := func(_ webhook.Health, now time.Time) webhook.Health {
		if !down {
			return webhook.Health{}
		}
		return webhook.Health{DownSince: now, FailingSince: now, Strikes: []int64{4, 7}, Setbacks: 2, LastError: "HTTP 503"}
	}
	seen := store.Observation{Destination: id, FirstName: "https://receiver.test:443", ProbeInterval: time.Minute, Apply: apply}
	return must(d.UpdateHealth(d.ctx, []store.Observation{seen}))(d.t)[0]
}

func TestOpenBreakerIsProbedByOneProducerAtATime(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		require.Equal(t, webhook.Destination{ID: here}, d.destination(here))
		change := d.setDown(here, true)
		require.Equal(t, change.After, d.destination(here).Health)
		require.Equal(t, 1, must(d.OpenBreakers(d.ctx, store.Everywhere))(t))
		require.Equal(t, []webhook.DestinationID{here}, must(d.DestinationIDs(d.ctx, store.Everywhere, 0, 10))(t))
		require.Empty(t, must(d.Visits(d.ctx))(t))

		d.sql.Exec(t, "UPDATE wp_webhook_destinations SET visit_at = 1")
		visit := must(d.Visits(d.ctx))(t)[0]
		require.True(t, must(d.PlanProbe(d.ctx, visit, 42, time.Minute))(t))
		require.False(t, must(d.PlanProbe(d.ctx, visit, 43, time.Minute))(t))
		require.EqualValues(t, 42, d.destination(here).ProbeID)
	})
}

func TestARetryThatTheBrokerLostCanBeTheProbe(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		d.publish(hook("{}"))
		id := d.finish(d.hold(), inBroker).Claim.ID
		d.edit(id, "next_attempt_at = '2020-01-01 00:00:00', planned_at = '2020-01-01 00:00:00'")

		candidates := must(d.ProbeCandidates(d.ctx, here, time.Minute))(t)

		require.Contains(t, ids(candidates), id)
		require.Len(t, must(d.Admit(d.ctx, candidates[:1], time.Minute))(t), 1)
	})
}

func TestReleaseCutsOnlyOurOwnBackoff(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		wait := func(move store.Move) int64 {
			d.publish(hook("{}"))
			return d.finish(d.hold(), move).Claim.ID
		}
		asked, scheduled := backOff, hook("{}")
		asked.Asked, scheduled.DeliverAt = time.Hour, time.Now().Add(time.Hour)
		wait(asked)
		d.publish(scheduled)
		d.edit(wait(backOff), "next_attempt_at = '2037-01-01 00:00:00'")
		ours := wait(backOff)
		planned := d.row(ours).NextAttemptAt

		d.setDown(here, true)
		require.Equal(t, []int64{ours}, ids(must(d.ProbeCandidates(d.ctx, here, time.Minute))(t)))
		d.setDown(here, false)
		require.NoError(t, d.Release(d.ctx, must(d.Visits(d.ctx))(t)[0]))
		require.Empty(t, must(d.Visits(d.ctx))(t))

		claim := d.hold()
		require.Equal(t, ours, claim.ID)
		require.True(t, claim.Early)

		d.finish(claim, failedProbe)
		require.Equal(t, planned, d.row(ours).NextAttemptAt, "a failed early send leaves the schedule as it was")
		require.Equal(t, 1, d.row(ours).Attempts)
	})
}

func TestReleaseLeavesABackoffThatBeganAfterTheDestinationCameBack(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		d.publish(hook("{}"))
		d.setDown(here, true)
		d.setDown(here, false)
		d.sql.Exec(t, "UPDATE wp_webhook_destinations SET visit_at = visit_at - 1000") // The producer is a second late.
		id := d.finish(d.hold(), backOff).Claim.ID
		planned := d.row(id).NextAttemptAt

		require.NoError(t, d.Release(d.ctx, must(d.Visits(d.ctx))(t)[0]))

		require.Equal(t, planned, d.row(id).NextAttemptAt)
		require.Empty(t, must(d.Visits(d.ctx))(t))
	})
}
