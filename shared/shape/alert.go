package shape

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

func alertMessage(eventType string, data []byte) (m message, known bool) {
	var alert webhook.Alert
	if eventType != webhook.EventAlert || json.Unmarshal(data, &alert) != nil || len(alert.Incidents) == 0 {
		return message{}, false
	}
	m.title, m.link = alert.Title(), safeLink(alert.URL)
	shown := alert.Incidents[:min(len(alert.Incidents), summaryLines)]
	for _, incident := range shown {
		m.add("", incident.Sentence())
	}
	if more := len(alert.Incidents) - len(shown) + alert.Unlisted; more > 0 {
		m.add("", fmt.Sprintf("And %d more.", more))
	}
	return m, true
}
