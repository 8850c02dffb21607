package store

import (
	"context"
	"database/sql"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

var pauseEndpoint = define("pauseEndpoint", `UPDATE {endpoints} SET status = 'paused', disabled_reason = NULL WHERE id = :id`)

// PauseEndpoint makes an endpoint's rows wait.
func (s *Store) PauseEndpoint(ctx context.Context, id int64) error {
	defer s.noteDue(webhook.DestinationID(id)) // Admission must look, to take back the room that it had given.
	return s.transactForPerson(ctx, func(tx *sql.Tx) error {
		return mustMatch(s.execOn(ctx, tx, s.bind(pauseEndpoint, args{"id": id})))
	})
}

var (
	resumeIfPaused = define("resumeIfPaused", `
	UPDATE {endpoints} SET status = 'active', disabled_reason = NULL, resumed_ms = {now} WHERE id = :id AND status <> 'active'`)

	// The first release disables an endpoint by failing_since, so that starts again too.
	restartHealth = define("restartHealth", `
	UPDATE {destinations} SET failing_since = CASE WHEN failing_since = 0 THEN 0 ELSE {now} END,
		streak_since = 0, strikes = NULL, visit_at = {now}
	WHERE id = :id`)
)

// ResumeEndpoint ends a pause, whether a person or the engine began it.
// The visit that it asks for cuts the backoff short, or probes a destination that is down.
func (s *Store) ResumeEndpoint(ctx context.Context, id int64) error {
	defer s.noteDue(webhook.DestinationID(id))
	return s.transactForPerson(ctx, func(tx *sql.Tx) error {
		resumed, err := s.execOn(ctx, tx, s.bind(resumeIfPaused, args{"id": id}))
		if err != nil || resumed == 0 {
			return err
		}
		return s.execAll(ctx, tx, s.bind(restartHealth, args{"id": id}))
	})
}

var disableIfActive = define("disableIfActive", `
	UPDATE {endpoints} SET status = 'disabled', disabled_reason = :reason WHERE id IN (:ids) AND url = :url AND status = 'active'`)

// DisableEndpoint reports whether the endpoint was active until now, and still has the URL that is to blame.
func (s *Store) DisableEndpoint(ctx context.Context, id int64, url, reason string) (bool, error) {
	disabled, err := s.update(ctx, Disabling, disableIfActive, []int64{id}, args{"url": url, "reason": reason})
	return disabled > 0, err
}
