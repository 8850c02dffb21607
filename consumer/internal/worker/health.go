package worker

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// mostTroubled bounds a set that only the rows claimed before a failure need; later ones bring that news with them.
const mostTroubled = 10_000

// observe tells the cluster what the jobs showed about their destinations, and returns what is worth announcing.
// It tries once: results matter more, and the next attempts will show the same.
func (w *Worker) observe(ctx context.Context, jobs []*job) (notices []webhook.Notice) {
	groups := batch.Group(jobs, jobDestination)
	maps.DeleteFunc(groups, func(id webhook.DestinationID, group []*job) bool {
		return !w.troubled[id] && !slices.ContainsFunc(group, (*job).isNews)
	})
	changes, err := w.store.UpdateHealth(ctx, slices.Collect(maps.Keys(groups)), func(d webhook.Destination, now time.Time) webhook.Health {
		for _, j := range groups[d.ID] {
			if j.attempt != nil {
				d.Health = retry.Observe(d.Health, j.ID, j.attempt.Outcome, now)
			} else if j.crowded {
				d.Setbacks++
			}
		}
		return d.Health
	})
	if err != nil {
		return nil
	}
	for _, change := range changes {
		notices = append(notices, w.react(ctx, change, groups[change.Before.ID])...)
	}
	return notices
}

// isNews is false for the common case, which then costs no write: a quick success at a destination known to be well.
func (j *job) isNews() bool {
	if j.attempt == nil {
		return j.crowded
	}
	return !j.attempt.Succeeded() || !j.to.FailingSince.IsZero() || j.to.Down() || j.attempt.Duration > time.Second
}

func (w *Worker) react(ctx context.Context, change store.HealthChange, jobs []*job) (notices []webhook.Notice) {
	d := jobs[0].to
	d.Name, d.Health = change.Before.Name, change.After
	if len(w.troubled) >= mostTroubled {
		clear(w.troubled)
	}
	if delete(w.troubled, d.ID); !d.FailingSince.IsZero() {
		w.troubled[d.ID] = true
	}
	if d.Down() {
		go w.handBack(w.gate.evictFor(d.ID)) // They come back to this very goroutine.
	}
	log := w.log.WithField("destination", d.Origin())
	switch {
	case d.Down() && !change.Before.Down():
		log.WithField("error", d.LastError).Warn("destination down; its webhooks wait while it is probed")
		notices = append(notices, webhook.NewNotice(webhook.EventDestinationDown, d, "last_error", d.LastError))
	case change.Before.Down() && !d.Down():
		log.Info("destination up; sending its backlog")
		notices = append(notices, webhook.NewNotice(webhook.EventDestinationUp, d, "down_since", change.Before.DownSince))
	}
	if reason, url := w.reasonToDisable(change, jobs); reason != "" {
		if disabled, _ := w.store.DisableEndpoint(ctx, int64(d.ID), url, reason); disabled {
			go w.handBack(w.gate.evictFor(d.ID))
			log.WithField("reason", reason).Warn("endpoint disabled; its webhooks wait until it is resumed")
			notices = append(notices, webhook.NewNotice(webhook.EventEndpointDisabled, d, "reason", reason))
		}
	}
	return notices
}

// reasonToDisable also gives the URL that it holds for, since the endpoint may have been corrected meanwhile.
func (w *Worker) reasonToDisable(change store.HealthChange, jobs []*job) (reason, url string) {
	failingFor := change.At.Sub(change.After.FailingSince)
	for _, j := range jobs {
		switch {
		case j.to.Endpoint == nil || j.attempt == nil:
		case j.move.Reason == webhook.Gone:
			return "gone", j.to.Endpoint.URL
		case !change.After.FailingSince.IsZero() && failingFor >= w.cfg.RetryDelays.Total():
			return "failing", j.to.Endpoint.URL
		}
	}
	return "", ""
}
