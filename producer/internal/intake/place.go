package intake

import (
	"context"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Placer decides in which state a new webhook is born: admitted, waiting or parked. One that is debouncing stays so.
type Placer struct {
	Store     *store.Store
	Admission *admission.Admission
	Publisher *admission.Publisher
}

// place changes the webhooks of the lists, which will be inserted in this order.
func (p Placer) place(ctx context.Context, lists ...[]store.NewWebhook) error {
	var (
		hooks []*store.NewWebhook
		lines []store.Line
	)
	for _, list := range lists {
		for i := range list {
			hooks, lines = append(hooks, &list[i]), append(lines, list[i].Line())
		}
	}
	empty, err := p.Store.EmptyLines(ctx, lines)
	if err != nil {
		return err
	}
	ready := map[webhook.DestinationID][]*store.NewWebhook{}
	for _, w := range hooks {
		p.Admission.Introduce(w.Destination, w.Tenant)
		w.Head, empty[w.Line()] = empty[w.Line()], false
		switch {
		case w.Parked():
			p.Admission.Watch(w.Destination)
		case w.EventType == webhook.EventTest && w.Ready() && p.Publisher.Up(): // It needs no room, so that it passes a pause.
			w.AdmitFor = p.Publisher.ClaimTimeout()
		case w.Ready() && store.LargeBytes(len(w.Payload)) == 0:
			ready[w.Destination] = append(ready[w.Destination], w)
		}
	}
	for id, group := range ready {
		for _, w := range group[:p.Admission.Reserve(id, len(group))] {
			w.AdmitFor = p.Publisher.ClaimTimeout()
		}
	}
	return nil
}
