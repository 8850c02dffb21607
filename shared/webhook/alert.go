package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// mostListed is how many incidents an alert names. Its counts cover them all.
const mostListed = 100

// Incident is something that people should hear of. It holds no payload or secret.
type Incident struct {
	Type        string        `json:"type"` // that of the engine's event about the same thing
	Tenant      string        `json:"tenant,omitempty"`
	To          DestinationID `json:"-"`
	Destination string        `json:"destination,omitempty"` // the origin
	EndpointID  int64         `json:"endpoint_id,omitzero"`
	Reason      string        `json:"reason,omitempty"`
	Count       int           `json:"count"`       // of the webhooks that failed or, for the other types, that wait
	WebhookID   int64         `json:"id,omitzero"` // of the last that failed
	LastAnswer  string        `json:"last_answer,omitempty"`
	URL         string        `json:"url,omitempty"`
}

// NewIncident makes one about a destination.
func NewIncident(eventType string, d Destination, lastAnswer string) Incident {
	i := Incident{Type: eventType, Tenant: d.Tenant, To: d.ID, Destination: d.Origin(), LastAnswer: lastAnswer}
	if d.ID.IsEndpoint() {
		i.EndpointID = int64(d.ID)
	}
	return i
}

// Alert is one message about a burst of incidents.
type Alert struct {
	Down      int        `json:"destinations_down"`
	Up        int        `json:"destinations_up"`
	Disabled  int        `json:"endpoints_disabled"`
	Failed    int        `json:"webhooks_failed"`
	Incidents []Incident `json:"incidents"`
	Unlisted  int        `json:"unlisted"`
	URL       string     `json:"url,omitempty"`
}

// NewAlert sums up incidents. It has links if the dashboard's address is known.
func NewAlert(incidents []Incident, dashboard string) Alert {
	a := Alert{Incidents: slices.Clone(incidents[:min(len(incidents), mostListed)]), Unlisted: max(len(incidents)-mostListed, 0)}
	for _, i := range incidents {
		switch i.Type {
		case EventDestinationDown:
			a.Down++
		case EventDestinationUp:
			a.Up++
		case EventEndpointDisabled:
			a.Disabled++
		case EventWebhookFailed:
			a.Failed += i.Count
		}
	}
	if dashboard != "" {
		for n, i := range a.Incidents {
			a.Incidents[n].URL = dashboard + i.page()
		}
		a.URL = dashboard + a.page()
	}
	return a
}

func (i Incident) page() string {
	switch {
	case i.WebhookID != 0:
		return fmt.Sprint("/webhooks/", i.WebhookID)
	case i.EndpointID != 0:
		return fmt.Sprint("/endpoints/", i.EndpointID)
	default:
		return "/destinations"
	}
}

func (a Alert) page() string {
	switch {
	case len(a.Incidents) == 1 && a.Failed <= 1:
		return a.Incidents[0].page()
	case a.Down+a.Up+a.Disabled == 0:
		return "/webhooks?status=failed"
	default:
		return "/destinations"
	}
}

// Title has only the counts, so it holds no text from outside.
func (a Alert) Title() string {
	var parts []string
	add := func(n int, noun, state string) {
		if n > 0 {
			parts = append(parts, counted(n, noun)+" "+state)
		}
	}
	add(a.Down, "receiver", "down")
	add(a.Up, "receiver", "back")
	add(a.Disabled, "endpoint", "disabled")
	add(a.Failed, "webhook", "failed")
	return strings.Join(parts, ", ")
}

// Sentence says what happened. It can hold a receiver's text, so it is not yet safe to show.
func (i Incident) Sentence() string {
	who, waiting := cmp.Or(i.Destination, "an unknown destination"), counted(i.Count, "webhook")+" waiting"
	if i.EndpointID != 0 {
		who += fmt.Sprintf(" (endpoint %d)", i.EndpointID)
	}
	sentence := map[string]string{
		EventDestinationDown:  fmt.Sprintf("%s went down; %s.", who, waiting),
		EventDestinationUp:    fmt.Sprintf("%s is back; %s.", who, waiting),
		EventEndpointDisabled: fmt.Sprintf("%s was disabled (%s); %s until it is resumed.", who, i.Reason, waiting),
		EventWebhookFailed:    fmt.Sprintf("%s to %s failed for good (%s).", counted(i.Count, "webhook"), who, i.Reason),
	}[i.Type]
	if i.LastAnswer != "" {
		sentence += " Last answer: " + i.LastAnswer
	}
	return sentence
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
