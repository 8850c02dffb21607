package shape

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// One pair of limits, counted after escaping, suits all three services.
const (
	maxTitle = 256  // Discord's limit for the title of an embed
	maxText  = 3000 // Slack's for a section; Discord takes 4096, and the whole stays under the 28 KB of Teams
)

// These keep a message short enough to read at a glance.
const (
	summaryLines = 10
	maxLine      = 280 // so that a whole summary fits in maxText
)

// message is what to say in a chat. Its title and lines are plain text, not yet escaped.
type message struct {
	title string
	lines []string
	link  string // made by safeLink, or empty
}

// add appends a line, unless its value is empty.
func (m *message) add(label, value string) {
	value = OneLine(value)
	if value == "" {
		return
	}
	if label != "" {
		value = OneLine(label) + ": " + value
	}
	m.lines = append(m.lines, fit(value, maxLine, unescaped))
}

func (m *message) escaped(escape func(string) string) (title, text string) {
	return fit(OneLine(m.title), maxTitle, escape), fit(strings.Join(m.lines, "\n"), maxText, escape)
}

// fields is a JSON object to write.
type fields = map[string]any

// chatBody gives what native makes of a payload in the service's own shape, and otherwise a message about the payload.
func chatBody(w Webhook, native func(payload []byte, top object) []byte, render func(message) fields) ([]byte, error) {
	if !webhook.IsJSON(w.Payload) {
		return nil, errNotJSON
	}
	top := objectOf(w.Payload)
	if body := native(w.Payload, top); body != nil {
		return body, nil
	}
	return json.Marshal(render(describe(w, top)), json.Deterministic(true))
}

func describe(w Webhook, top object) message {
	eventType := cmp.Or(w.EventType, top.text("type"))
	data := objectOf(top["data"])
	if m, known := wordpressMessage(eventType, top.text("site"), data); known {
		return m
	}
	if m, known := engineMessage(eventType, data); known {
		return m
	}
	if m, known := alertMessage(eventType, top["data"]); known {
		return m
	}
	return summary(eventType, w.Payload)
}

// summary lists a payload's first values. It has no link, since nothing says who wrote the payload's URLs.
func summary(eventType string, payload []byte) message {
	m := message{title: cmp.Or(OneLine(eventType), "Webhook")}
	_ = walk(payload, func(path []string, value jsontext.Token) error {
		if len(m.lines) == summaryLines {
			m.lines = append(m.lines, ellipsis)
			return errors.New("enough")
		}
		if !slices.Equal(path, []string{"type"}) || value.String() != eventType {
			m.add(strings.Join(path, "."), value.String())
		}
		return nil
	})
	return m
}
