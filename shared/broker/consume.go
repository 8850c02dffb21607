package broker

import (
	"context"
	"slices"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// prefetch lets the next batch arrive while one is being claimed.
const prefetch = 2 * maxBatch

// resubscribePause keeps a broker that drops each subscription at once from being dialled without a break.
const resubscribePause = 100 * time.Millisecond

type subscription struct {
	*session
	deliveries <-chan amqp.Delivery
}

func (r *rabbit) Consume(ctx context.Context, claim func([]Message) error) error {
	for {
		var sub subscription
		if err := r.link.Retry(ctx, func() (err error) { sub, err = r.subscribe(ctx); return err }); err != nil {
			return err
		}
		r.consuming.Store(true)
		err := r.receive(ctx, sub, claim)
		r.consuming.Store(false)
		sub.close()
		if err != nil {
			return err
		}
		if err := loop.Sleep(ctx, resubscribePause); err != nil {
			return err
		}
	}
}

func (r *rabbit) subscribe(ctx context.Context) (subscription, error) {
	s, err := r.open(ctx, "consuming")
	if err != nil {
		return subscription{}, err
	}
	var deliveries <-chan amqp.Delivery
	err = s.within(ctx, func() (err error) {
		if err = s.channel.Qos(prefetch, 0, false); err == nil {
			deliveries, err = s.channel.Consume(r.after(0), r.name(), false, false, false, false, nil)
		}
		return err
	})
	if err != nil {
		s.close()
		return subscription{}, err
	}
	// The library hands over one delivery at a time; a buffer shows how many are waiting.
	// It holds all that the broker may send unacknowledged, so the copying never blocks.
	waiting := make(chan amqp.Delivery, prefetch)
	go func() {
		defer close(waiting)
		for delivery := range deliveries {
			waiting <- delivery
		}
	}()
	return subscription{s, waiting}, nil
}

// receive returns nil when the subscription is lost: with its connection, or alone, when the queue was deleted.
func (r *rabbit) receive(ctx context.Context, sub subscription, claim func([]Message) error) error {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case first, open := <-sub.deliveries:
			if !open {
				return nil
			}
			deliveries := batch.Gather(first, sub.deliveries, prefetch/2)
			messages := r.ours(ctx, deliveries)
			for chunk := range slices.Chunk(messages, maxBatch) {
				if err := claim(chunk); err != nil {
					return err
				}
			}
			if deliveries[len(deliveries)-1].Ack(true) != nil {
				return nil // The messages will come again, and be dropped as stale.
			}
			batch.Rest(len(messages))
		}
	}
	return ctx.Err()
}

// ours parses deliveries, and moves the others aside.
func (r *rabbit) ours(ctx context.Context, deliveries []amqp.Delivery) []Message {
	messages := make([]Message, 0, len(deliveries))
	var foreign []amqp.Publishing
	for _, delivery := range deliveries {
		if bundle := decode(delivery.Body); len(bundle) > 0 {
			messages = append(messages, bundle...)
		} else {
			foreign = append(foreign, amqp.Publishing{
				ContentType: delivery.ContentType, DeliveryMode: amqp.Persistent, Body: delivery.Body,
			})
		}
	}
	if len(foreign) > 0 {
		telemetry.InvalidMessages.Add(float64(len(foreign)))
		log := r.log.WithField("count", len(foreign))
		err := r.send(ctx, r.invalid(), foreign)
		if err != nil { // A second try finds the queue declared again, should it have been deleted.
			err = r.send(ctx, r.invalid(), foreign)
		}
		if err == nil {
			log.Warn("moved messages that are not hookqueue's to " + r.invalid())
		} else {
			log.Warn("dropped messages that are not hookqueue's, since " + r.invalid() + " did not take them")
		}
	}
	return messages
}
