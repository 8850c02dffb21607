package alerts

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/mail"
	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// ByEmail tells the operator of every tenant's incidents. Without a mail server, it only clears them away.
func ByEmail(s Services) *Notifier {
	return &Notifier{Services: s, Woken: loop.NewSignal(), channel: email{s}}
}

type email struct{ Services }

func (email) serves(a store.Audience) bool { return a == store.Operator }

func (c email) notify(ctx context.Context, incidents []webhook.Incident) ([]store.NewWebhook, error) {
	if c.Config.SMTP == nil {
		return nil, nil
	}
	alert, err := c.newAlert(ctx, incidents)
	if err != nil {
		return nil, err
	}
	reached, err := mail.Send(ctx, c.Config, "[hookqueue] "+alert.Title(), body(alert))
	if reached == 0 {
		return nil, err
	}
	// Trying again for one wrong address would flood the others.
	if err != nil {
		c.Log.WithError(err).Warn("an alert did not reach every address of HOOKQUEUE_ALERT_EMAIL")
	}
	c.Log.WithField("alert", alert.Title()).Info("alert mailed")
	return nil, nil
}

func body(alert webhook.Alert) string {
	paragraphs := []string{alert.Title() + ".\n" + alert.URL}
	for _, i := range alert.Incidents {
		sentence := i.Sentence()
		if i.Tenant != "" {
			sentence = "Tenant " + i.Tenant + ": " + sentence
		}
		paragraphs = append(paragraphs, shape.OneLine(sentence)+"\n"+i.URL)
	}
	if alert.Unlisted > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("And %d more.", alert.Unlisted))
	}
	var text strings.Builder
	for _, paragraph := range paragraphs {
		text.WriteString(strings.TrimSpace(paragraph) + "\n\n")
	}
	return text.String()
}
