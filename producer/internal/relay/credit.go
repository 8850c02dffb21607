package relay

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const creditTime = time.Second

// credit is the room that a destination had left when admission last found nothing more waiting for it.
// Rows published meanwhile take it, and are admitted by their very INSERT, which saves a commit.
type credit struct {
	room, spent int
	until       time.Time
}

func (c credit) runsLow() bool { return 2*c.spent > c.room }

// Insert stores webhooks that Fit, and sets them on their way.
func (r *Relay) Insert(ctx context.Context, hooks []store.NewWebhook) ([]store.Receipt, error) {
	r.inserting.RLock()
	defer r.inserting.RUnlock()
	r.spendCredit(hooks)
	receipts, err := r.store.InsertWebhooks(ctx, hooks)
	if err != nil {
		return nil, err
	}
	var (
		admitted []store.Candidate
		keyed    []int64
		waiting  []webhook.DestinationID
	)
	for i, hook := range hooks {
		switch {
		case hook.Ticket != 0:
			admitted = append(admitted, store.Candidate{Route: hook.Route, ID: receipts[i].ID, Ticket: hook.Ticket})
		case hook.OrderingKey != "":
			keyed = append(keyed, receipts[i].ID)
		case !hook.DeliverAt.After(time.Now()):
			waiting = append(waiting, hook.Destination)
		}
	}
	r.post(ctx, admitted)
	r.NoteDue(waiting...)
	_ = r.Advance(ctx, keyed) // They are stored, and the patrol would find them.
	return receipts, nil
}

func (r *Relay) spendCredit(hooks []store.NewWebhook) {
	now, fence, up := time.Now(), store.NewFence(), r.broker.Up()
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range hooks {
		hook := &hooks[i]
		c := r.credits[hook.Destination]
		if hook.Ticket = 0; !up || c.spent >= c.room || now.After(c.until) || !needsOnlyRoom(hook, now) {
			continue
		}
		hook.Ticket, hook.Patience = fence+int64(i), r.patience()
		c.spent++
		if r.credits[hook.Destination] = c; c.runsLow() {
			r.hint(hook.Destination)
			r.admission.raise()
		}
	}
}

func needsOnlyRoom(hook *store.NewWebhook, now time.Time) bool {
	return hook.OrderingKey == "" && !hook.DeliverAt.After(now) && store.Bulk(len(hook.Payload)) == 0
}

// post never waits for the publisher, so that a blocked broker cannot hold up a 202.
func (r *Relay) post(ctx context.Context, admitted []store.Candidate) {
	if len(admitted) == 0 {
		return
	}
	select {
	case r.outbox <- admitted:
		telemetry.Admitted.Add(float64(len(admitted)))
	default:
		r.withdraw(ctx, admitted)
	}
}

// collectCredit tells a lane what was spent of its credit.
func (r *Relay) collectCredit(l *lane) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c, has := r.credits[l.id]; has {
		l.processing, l.pressed = l.processing+c.spent, c.runsLow()
		r.credits[l.id] = credit{room: c.room - c.spent, until: c.until}
	}
}

// grantCredit replaces a destination's credit. What was spent during the pass counts against the new one.
func (r *Relay) grantCredit(id webhook.DestinationID, room int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.credits[id] = credit{room: room, spent: r.credits[id].spent, until: time.Now().Add(creditTime)}
}

// endCredit waits for the inserts that are under way, after which none admits a row.
func (r *Relay) endCredit() {
	r.inserting.Lock()
	defer r.inserting.Unlock()
	clear(r.credits)
}
