package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Observation is what a consumer has learnt about one destination.
type Observation struct {
	Destination   webhook.DestinationID
	Tenant        string
	FirstName     string        // set after its first attempt, to put it on record
	ProbeInterval time.Duration // should its breaker open
	Apply         func(h webhook.Health, now time.Time) webhook.Health
}

// HealthChange is a destination before and after UpdateHealth.
type HealthChange struct {
	Before webhook.Destination
	After  webhook.Health
	At     time.Time
}

// UpdateHealth applies up to a Batch of observations, each under a lock on its destination.
// Opening a breaker plans the first probe, and closing one asks for the release of the backlog.
func (s *Store) UpdateHealth(ctx context.Context, observations []Observation) (changes []HealthChange, err error) {
	byID := map[int64]Observation{}
	var ids []int64
	for _, o := range observations {
		if id := int64(o.Destination); !s.Resting(Observing, id) {
			byID[id], ids = o, append(ids, id)
		}
	}
	slices.Sort(ids)
	_, err = s.take(ctx, Observing, ids, func(ids []int64) error {
		var part []HealthChange
		err := s.transact(ctx, func(tx *sql.Tx) (err error) {
			part, err = s.updateHealth(ctx, tx, ids, byID)
			return err
		})
		if err == nil {
			changes = append(changes, part...)
		}
		return err
	})
	return changes, err
}

var lockDestinations = define("lockDestinations", `SELECT {destination}, {now} FROM {destinations} WHERE id IN (:ids) {for_update}`)

func (s *Store) updateHealth(ctx context.Context, tx *sql.Tx, ids []int64, byID map[int64]Observation) ([]HealthChange, error) {
	observations := batch.Map(ids, func(id int64) Observation { return byID[id] })
	first := batch.Keep(observations, func(o Observation) bool { return o.FirstName != "" })
	if err := s.insertUntried(ctx, tx, first); err != nil {
		return nil, err
	}
	fields := func(c *HealthChange) []any { return append(destinationFields(&c.Before), moment{&c.At}) }
	changes, err := collect(ctx, s, tx, fields, s.bind(lockDestinations, args{"ids": ids}))
	for i := 0; i < len(changes) && err == nil; i++ {
		o := byID[int64(changes[i].Before.ID)]
		changes[i].After = o.Apply(changes[i].Before.Health, changes[i].At)
		err = s.writeHealth(ctx, tx, changes[i], o)
	}
	return changes, err
}

var (
	destinationValues = define("destinationValues", `(:id, :name, :tenant)`)
	nameDestinations  = define("nameDestinations", `{insert_ignore} INTO {destinations} (id, name, tenant) VALUES :destinations`)
)

// insertUntried gives each destination its row. It passes over an endpoint that was deleted during its first attempt.
func (s *Store) insertUntried(ctx context.Context, tx *sql.Tx, first []Observation) error {
	endpoints, err := s.endpointsAmong(ctx, tx, batch.Map(first, func(o Observation) webhook.DestinationID { return o.Destination }))
	first = batch.Keep(first, func(o Observation) bool { return !o.Destination.IsEndpoint() || endpoints[o.Destination] != nil })
	if err != nil || len(first) == 0 {
		return err
	}
	values := batch.Map(first, func(o Observation) args {
		return args{"id": o.Destination, "name": o.FirstName, "tenant": key(o.Tenant)}
	})
	_, err = s.execOn(ctx, tx, s.bind(nameDestinations, args{"destinations": s.bindEach(destinationValues, ",", values)}))
	return err
}

var setHealth = define("setHealth", `
	UPDATE {destinations} SET down_since = :down_since, failing_since = :failing_since, strikes = :strikes, setbacks = :setbacks,
		last_error = :last_error, streak_since = :streak_since, failed_ms = :failed_ms, name = COALESCE(name, :name),
		visit_at = CASE WHEN :opens THEN {now} + :probe_interval WHEN :closes THEN {now} ELSE visit_at END,
		probe_id = CASE WHEN :opens THEN 0 ELSE probe_id END
	WHERE id = :id`)

func (s *Store) writeHealth(ctx context.Context, tx *sql.Tx, c HealthChange, o Observation) error {
	strikes, err := json.Marshal(c.After.Strikes)
	getsName := c.Before.Name == "" && o.FirstName != ""
	if err != nil || !getsName && reflect.DeepEqual(c.After, c.Before.Health) {
		return err
	}
	_, err = s.execOn(ctx, tx, s.bind(setHealth, args{
		"id": c.Before.ID, "down_since": millis(c.After.DownSince), "failing_since": millis(c.After.FailingSince),
		"strikes": string(strikes), "setbacks": c.After.Setbacks, "last_error": c.After.LastError,
		"opens": c.After.Down() && !c.Before.Down(), "closes": c.Before.Down() && !c.After.Down(), "probe_interval": o.ProbeInterval,
		"streak_since": millis(c.After.StreakSince), "failed_ms": millis(c.After.LastFailure), "name": orNull(o.FirstName),
	}))
	return err
}

var closeBreaker = define("closeBreaker", `
	UPDATE {destinations} SET down_since = 0, strikes = NULL, visit_at = {now} WHERE id IN (:ids)`)

// CloseBreaker stops the probes, and asks for the release of the backlog. The destination is failing until an attempt succeeds.
func (s *Store) CloseBreaker(ctx context.Context, id webhook.DestinationID) error {
	_, err := s.update(ctx, Observing, closeBreaker, []int64{int64(id)}, nil)
	return err
}
