// Package alerts tells people of incidents, with one message for a burst.
//
// Whichever process sees an incident writes it to a table. When an audience's burst is over, one producer claims its
// rows, sends one alert, and deletes them. Until then they stay, through restarts and a mail server's outage.
package alerts

import (
	"context"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/mail"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// A burst that does not end gets its alert after longestBurst times HOOKQUEUE_ALERT_WAIT.
	longestBurst = 10
	// lease outlasts a conversation with the mail server, so that no other producer sends the same alert meanwhile.
	lease = 2 * mail.Timeout
	// lastWrite is how long a stopping producer may take to record what became of an alert.
	lastWrite = 2 * time.Second
)

// Services are what alerts are made with.
type Services struct {
	Config config.Config
	Log    logrus.FieldLogger
	Store  *store.Store
}

// A channel is a way to people.
type channel interface {
	serves(store.Audience) bool
	// notify sends the alert, or returns the webhooks that will carry it.
	notify(context.Context, []webhook.Incident) ([]store.NewWebhook, error)
}

// Notifier makes the alerts of one channel. While there is no incident, it asks the database nothing.
type Notifier struct {
	Services
	Woken loop.Signal // there is a new incident

	channel  channel
	nextLook time.Time
	failing  bool
}

// Pass sends an alert for each burst that is over.
func (n *Notifier) Pass(ctx context.Context) (time.Duration, error) {
	// Each new incident wakes us, but none is due before the look that is already planned.
	if pause := time.Until(n.nextLook); pause > 0 {
		return pause, nil
	}
	bursts, err := n.Store.Bursts(ctx)
	if err != nil {
		return 0, err
	}
	pause := loop.UntilWoken
	for _, b := range bursts {
		if !n.channel.serves(b.Audience) {
			continue
		}
		left := timeLeft(b, n.Config.AlertWait)
		if left <= 0 {
			n.report(ctx, n.notify(ctx, b))
			left = n.Config.AlertWait
		}
		pause = min(pause, left)
		n.nextLook = time.Now().Add(pause)
	}
	return pause, nil
}

// timeLeft is how long a burst must still wait for more incidents, or for the producer that holds it.
func timeLeft(b store.Burst, wait time.Duration) time.Duration {
	if b.Held {
		return wait
	}
	return min(wait-b.Now.Sub(b.Latest), longestBurst*wait-b.Now.Sub(b.First))
}

func (n *Notifier) notify(ctx context.Context, b store.Burst) error {
	incidents, err := n.Store.ClaimBurst(ctx, b, lease)
	var hooks []store.NewWebhook
	if err == nil && len(incidents) > 0 {
		hooks, err = n.channel.notify(ctx, incidents)
	}
	// If shutdown cancelled this write, a mail that has left would be sent again.
	ctx, done := loop.Linger(ctx, lastWrite)
	defer done()
	if err == nil {
		err = n.Store.EndBurstIfHeld(ctx, b, hooks)
	}
	if err != nil {
		_ = n.Store.ReleaseBurst(ctx, b) // Otherwise its lease ends.
	}
	return err
}

// report logs once for an outage. The error goes no further, since it is no reason to take the database for down.
func (n *Notifier) report(ctx context.Context, err error) {
	if err != nil && !n.failing && ctx.Err() == nil {
		n.Log.WithError(err).Warn("could not send an alert; retrying until it goes")
	}
	n.failing = err != nil
}

func (s Services) newAlert(ctx context.Context, incidents []webhook.Incident) (webhook.Alert, error) {
	alert := webhook.NewAlert(incidents, s.Config.PublicURL)
	err := s.Store.CountWaiting(ctx, &alert)
	return alert, err
}
