package webhook

import (
	"slices"
	"time"
)

var incidentTypes = []string{EventDestinationDown, EventDestinationUp, EventEndpointDisabled, EventWebhookFailed}

// GetsSingly reports that an event of the type becomes a webhook of its own for the endpoint, if it passes the filter.
// A program gets an event for each incident, but a chat is read by people, who get one alert for a burst.
func (e Endpoint) GetsSingly(eventType string) bool {
	inAlert := e.Rules.IsChat() && slices.Contains(incidentTypes, eventType)
	return e.Subscribes(eventType) && !inAlert
}

// GetsInAlert reports that the endpoint's alerts include the incident. A program must ask for alerts by their full name,
// so that hookqueue.* brings it nothing new.
func (e Endpoint) GetsInAlert(i Incident) bool {
	asChat := e.Subscribes(i.Type) && !e.GetsSingly(i.Type)
	byName := e.Subscribes(EventAlert) && slices.Contains(e.EventTypes, EventAlert)
	if e.Tenant != i.Tenant || !asChat && !byName {
		return false
	}
	return len(e.Filter) == 0 || e.Filter.Matches(i.asEvent())
}

// asEvent lets one filter serve for events and for alerts.
func (i Incident) asEvent() any {
	payload, _ := payloadOf(i.Type, i, time.Now())
	return Decode([]byte(payload))
}
