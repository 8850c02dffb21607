package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Burst is the incidents that one audience has not heard of.
type Burst struct {
	Audience           Audience
	First, Latest, Now time.Time
	Held               bool // a producer is making an alert of some

	newest, holder int64
}

var selectIncidentBursts = define("selectIncidentBursts", `
	SELECT audience, MIN(created_ms), MAX(created_ms), {now}, MAX(lease_until) > {now}, MAX(id) FROM {incidents} GROUP BY audience`)

// Bursts gives one for each audience that has any incident.
func (s *Store) Bursts(ctx context.Context) ([]Burst, error) {
	bursts, err := collect(ctx, s, s.reader, func(b *Burst) []any {
		b.holder = NewFence()
		return []any{&b.Audience, moment{&b.First}, moment{&b.Latest}, moment{&b.Now}, &b.Held, &b.newest}
	}, s.bind(selectIncidentBursts, nil))
	return bursts, unlessMissingTable(err)
}

func (b Burst) held() args { return args{"audience": key(b.Audience), "holder": b.holder} }

var (
	claimIncidentsIfFree = define("claimIncidentsIfFree", `
	UPDATE {incidents} SET holder = :holder, lease_until = {now} + :lease
	WHERE audience = :audience AND id <= :newest AND lease_until <= {now}`)

	// A webhook that an outage outlasted made no last attempt, so the answer is that of the last probe.
	selectHeldIncidents = define("selectHeldIncidents", `
	SELECT i.type, i.tenant, i.destination, i.origin, i.reason, alike.webhooks, i.queue_id,
		CASE WHEN i.reason = 'destination_down' THEN COALESCE(d.last_error, '') ELSE i.last_answer END
	FROM (SELECT MAX(id) AS id, SUM(webhooks) AS webhooks FROM {incidents} WHERE audience = :audience AND holder = :holder
		GROUP BY type, tenant, destination, reason) alike
	JOIN {incidents} i ON i.id = alike.id LEFT JOIN {destinations} d ON d.id = i.destination
	ORDER BY i.id`)

	countUnfinishedByDestination = define("countUnfinishedByDestination", `
	SELECT destination, COUNT(*) FROM {queue} {by_due}
	WHERE status IN ('pending', 'processing') AND parked IN (0, 1, 2) AND destination IN (:ids) GROUP BY destination`)

	releaseHeldIncidents = define("releaseHeldIncidents", `
	UPDATE {incidents} SET holder = 0, lease_until = 0 WHERE audience = :audience AND holder = :holder`)

	deleteHeldIncidents = define("deleteHeldIncidents", `DELETE FROM {incidents} WHERE audience = :audience AND holder = :holder`)
)

// ClaimBurst takes a burst for a time, and returns its incidents, oldest first, with those that are alike summed up.
// It returns none if another producer was first.
func (s *Store) ClaimBurst(ctx context.Context, b Burst, lease time.Duration) ([]webhook.Incident, error) {
	named := b.held()
	named["newest"], named["lease"] = b.newest, lease
	if claimed, err := s.exec(ctx, s.bind(claimIncidentsIfFree, named)); err != nil || claimed == 0 {
		return nil, err
	}
	incidents, err := collect(ctx, s, s.reader, func(i *webhook.Incident) []any {
		return []any{&i.Type, &i.Tenant, &i.To, &i.Destination, &i.Reason, &i.Count, &i.WebhookID, &i.LastAnswer}
	}, s.bind(selectHeldIncidents, named))
	for n, i := range incidents {
		if i.To.IsEndpoint() {
			incidents[n].EndpointID = int64(i.To)
		}
	}
	return incidents, err
}

// CountWaiting completes an alert: each incident that is about a destination gets the number of its unfinished webhooks.
func (s *Store) CountWaiting(ctx context.Context, alert *webhook.Alert) error {
	byDestination := map[int64][]*webhook.Incident{}
	var ids []int64
	for n, i := range alert.Incidents {
		if id := int64(i.To); i.Type != webhook.EventWebhookFailed {
			byDestination[id], ids = append(byDestination[id], &alert.Incidents[n]), append(ids, id)
		}
	}
	counts, err := collect(ctx, s, s.searcher, pair[int64], s.bind(countUnfinishedByDestination, args{"ids": batch.Distinct(ids)}))
	for _, count := range counts {
		for _, i := range byDestination[count[0]] {
			i.Count = int(count[1])
		}
	}
	return err
}

// ReleaseBurst gives a claimed burst back, for another try.
func (s *Store) ReleaseBurst(ctx context.Context, b Burst) error {
	_, err := s.exec(ctx, s.bind(releaseHeldIncidents, b.held()))
	return err
}

// EndBurstIfHeld forgets a claimed burst and, in the same commit, stores the webhooks that tell of it.
func (s *Store) EndBurstIfHeld(ctx context.Context, b Burst, alerts []NewWebhook) error {
	err := s.transact(ctx, func(tx *sql.Tx) error {
		deleted, err := s.execOn(ctx, tx, s.bind(deleteHeldIncidents, b.held()))
		if err == nil && deleted > 0 {
			_, err = s.insertFannedOut(ctx, tx, alerts)
		}
		return err
	})
	if err == nil {
		s.afterInsert(ctx, alerts)
	}
	return err
}
